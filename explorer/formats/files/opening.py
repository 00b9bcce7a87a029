"""Files as users bring them: one or several, whole folders and zips, on disk or uploaded."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.errors import CaseError
from explorer.core.words import byte_size, counted
from explorer.formats.files.opened import JOINED_STAGE, Entry, Opened, PassedOver, dumped_as, entry_of
from explorer.formats.files.unpacking import GZIP_MAGIC, MAX_FILE_BYTES, FileTooLargeError, decoded, gunzipped, text_of
from explorer.formats.format import NotModelled
from explorer.formats.reading import format_of, read_as, recognise

# In one folder or zip.
MAX_FILES = 10_000
MAX_TOTAL_BYTES = 2**30

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_UTF_8_NAME_FLAG = 0x800
_UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)

Source = Path | tuple[str, IO[bytes]]


def open_files(sources: Iterable[Source]) -> Opened:
    """Return the cases in files, folders and zips, each given as a path or as a name with a stream of bytes.

    Bad input raises nothing: it gives an invalid case whose errors name the file. A memory log is joined with the
    dump of its graph, if that is among the files.
    """
    opening = _Opening()
    for source in sources:
        opening.add(source)
    return Opened(tuple(_with_logs_joined(opening.entries)), tuple(opening.passed_over))


def opened_cases(name: str, cases: Iterable[Case | InvalidCase]) -> Opened:
    """Return cases that were read already, as if from a file of that name."""
    opening = _Opening()
    opening.add_cases(name, cases)
    return Opened(tuple(opening.entries), tuple(opening.passed_over))


def together(earlier: Opened, later: Opened) -> Opened:
    """Return the files of two openings as if they had been opened at once."""
    entries = _with_logs_joined([*earlier.entries, *later.entries])
    return Opened(tuple(entries), earlier.passed_over + later.passed_over)


def read_paths(paths: Iterable[Path]) -> list[Case | InvalidCase]:
    """Return the cases in the files, in order."""
    return open_files(paths).cases


class _File(NamedTuple):
    name: str
    size_bytes: int
    opener: Callable[[], IO[bytes]]

    def read(self, most_bytes: int) -> bytes:
        try:
            with self.opener() as stream:
                return stream.read(most_bytes)
        except _UNREADABLE as error:
            raise _unreadable(error) from None

    def whole(self) -> bytes:
        if self.size_bytes > MAX_FILE_BYTES:
            raise FileTooLargeError
        # A pipe states no size.
        return self.read(MAX_FILE_BYTES + 1)

    def unpacked_bytes(self) -> int:
        """Return how much text there is to read: none in a file that will be passed over as too large or damaged."""
        if self.size_bytes > MAX_FILE_BYTES:
            return 0
        try:
            is_gzip = self.read(len(GZIP_MAGIC)) == GZIP_MAGIC
            return sum(map(len, gunzipped(self.whole()))) if is_gzip else self.size_bytes
        except FileTooLargeError as error:
            # Only unpacking showed it, and many such files would take minutes.
            raise CaseError(PurePosixPath(self.name).name, f"{error.message} once unpacked") from None
        except CaseError:
            return 0


@dataclass
class _Opening:
    entries: list[Entry] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)

    def add(self, source: Source) -> None:
        name = _name_of(source) if isinstance(source, Path) else source[0]
        try:
            if isinstance(source, Path) and source.is_dir():
                self._add_members(_file_at(path) for path in source.rglob("*") if path.is_file())
                return
            data = _file_at(source).whole() if isinstance(source, Path) else source[1].read(MAX_FILE_BYTES + 1)
            if data.startswith(ZIP_MAGIC) and len(data) <= MAX_FILE_BYTES:
                self._add_members(_zip_files(name, data))
            else:
                text = text_of(data)
                text_format = recognise(text)
                self.add_cases(name, read_as(text_format, text), text_format.name)
        except CaseError as error:
            self.add_cases(name, [InvalidCase((error,))])
        except OSError as error:
            self.add_cases(name, [InvalidCase((_unreadable(error),))])

    def _add_members(self, members: Iterable[_File]) -> None:
        files = sorted(islice(members, MAX_FILES + 1), key=lambda file: _natural_key(file.name))
        if len(files) > MAX_FILES:
            raise CaseError("", f"it holds more than the limit of {MAX_FILES:,} files; open a part of it")
        if any(total > MAX_TOTAL_BYTES for total in accumulate(file.unpacked_bytes() for file in files)):
            limit = byte_size(MAX_TOTAL_BYTES)
            raise CaseError("", f"its files are past the limit of {limit} in all; open a part of it")
        entries_before = len(self.entries)
        for file in files:
            self._add_member(file)
        if len(self.entries) == entries_before:
            raise CaseError("", f"it holds {counted(len(files), 'file')}, and no dump, log or case")

    def _add_member(self, file: _File) -> None:
        """Add a file of a folder or zip, or pass over it."""
        try:
            self.add_cases(file.name, *_read_dump(file.whole()))
        except CaseError as error:
            # A file that is named as a stage's dump must not drop out unseen.
            if entry_of(invalid := InvalidCase((error,)), file.name).stage:
                self.add_cases(file.name, [invalid])
            else:
                self.passed_over.append(PassedOver(file.name, error.message))

    def add_cases(self, name: str, cases: Iterable[Case | InvalidCase], format_name: str = "") -> None:
        for case in cases:
            if isinstance(case, NotModelled):
                error = case.errors[0]
                source = f"{name}: {error.field}" if error.field else name
                self.passed_over.append(PassedOver(source, error.message, case.name, case.usage or Usage()))
                continue
            if isinstance(case, InvalidCase):
                errors = (
                    CaseError(f"{name}: {each.field}" if each.field else name, each.message) for each in case.errors
                )
                case = replace(case, errors=tuple(errors))
            self.entries.append(replace(entry_of(case, name), format_name=format_name))


def _name_of(path: Path) -> str:
    """A name that is not UTF-8, as an unpacked Chinese zip leaves it, could otherwise not be printed."""
    return path.as_posix().encode(errors="replace").decode()


def _file_at(path: Path) -> _File:
    return _File(_name_of(path), path.stat().st_size, lambda: path.open("rb"))


def _zip_files(name: str, data: bytes) -> Iterator[_File]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _UNREADABLE as error:
        raise CaseError("", f"the zip is damaged or cut off ({error})") from None
    for member in archive.infolist():
        # Python unpacks the other methods in one go, however far they expand.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CaseError("", "the zip is not packed with Deflate, the usual method; unpack it, or pack it again")
        if not member.filename.endswith("/"):
            yield _File(f"{name}/{_member_name(member)}", member.file_size, partial(archive.open, member))


def _member_name(member: zipfile.ZipInfo) -> str:
    """Windows writes names in its own code page, and macOS in UTF-8. Neither says so, and Python assumes CP437."""
    is_clear = member.flag_bits & _UTF_8_NAME_FLAG or member.filename.isascii()
    return member.filename if is_clear else decoded(member.orig_filename.encode("cp437"))


def _read_dump(data: bytes) -> tuple[list[Case | InvalidCase], str]:
    """Return a file's cases and its format's name, or raise why it is passed over."""
    if data.startswith(ZIP_MAGIC):
        raise CaseError("", "a zip; open it by itself")
    if text_format := format_of(text := text_of(data), in_folder=True):
        cases = read_as(text_format, text)
        if not text_format.is_read and isinstance(cases[0], InvalidCase):
            raise cases[0].errors[0]
        is_damaged = isinstance(cases[0], InvalidCase) and cases[0].errors[0].field.startswith("line")
        if text_format.name != "case" or any(case.kind for case in cases) or (is_damaged and '"kind"' in text):
            return cases, text_format.name
    raise CaseError("", "no dump, log or case")


def _unreadable(error: Exception) -> CaseError:
    return CaseError("", (isinstance(error, OSError) and error.strerror) or f"the file cannot be read ({error})")


def _natural_key(name: str) -> list[tuple[int, str]]:
    """Sort `kernel_2` before `kernel_10`."""
    return [(len(part) if position % 2 else 0, part) for position, part in enumerate(re.split(r"([0-9]+)", name))]


def _with_logs_joined(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Lay each memory log on the dump of its graph, which it then replaces. A case file is left as it was saved."""
    logs = [entry for entry in entries if entry.format_name == "memory_log" and isinstance(entry.case, Case)]
    models = (entry for entry in entries if dumped_as(entry.case) == "model")
    dumps = [entry for entry in models if entry.format_name in ("ge_proto", "ge_onnx")]
    if not logs or not dumps:
        return entries
    from explorer.core.memory.join import join_logs

    shown = join_logs([entry.case for entry in (*logs, *dumps) if isinstance(entry.case, Case)])
    kept = {id(case) for case in shown}
    used = [dump for dump in dumps if isinstance(dump.case, Case) and id(dump.case) not in kept]
    changed: dict[int, Entry | None] = dict.fromkeys(map(id, used))
    for log, case in zip(logs, shown, strict=False):
        # A log that fits no dump keeps its description, and gains only the list of unmatched names.
        is_joined = isinstance(log.case, Case) and case.description != log.case.description
        source = " + ".join(entry.source for entry in (log, *used))
        changed[id(log)] = Entry(case, source, stage=JOINED_STAGE) if is_joined else replace(log, case=case)
    return [shown_entry for entry in entries if (shown_entry := changed.get(id(entry), entry))]
