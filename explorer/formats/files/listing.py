"""The files of a folder or zip, found without reading them."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, Self

from explorer.core.errors import CaseError
from explorer.formats.files.unpacking import GZIP_MAGIC, MAX_FILE_BYTES, FileTooLargeError, decoded, gunzipped

# In one folder or zip.
MAX_FILES = 10_000
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_HEAD_BYTES = 2**14
_UTF_8_NAME_FLAG = 0x800
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class File(NamedTuple):
    """A file that can be read again and again. `fault` says why what was found under this name is no such file."""

    name: str
    size_bytes: int = 0
    opener: Callable[[], IO[bytes]] = io.BytesIO
    fault: str = ""
    is_member: bool = False  # Of a folder or zip.

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> Self:
        return cls(name, len(data), partial(io.BytesIO, data))

    @classmethod
    def at(cls, path: Path) -> Self:
        status, absolute = path.stat(), path.absolute()
        file = cls(name_of(path), status.st_size, lambda: absolute.open("rb"))
        # A pipe can be read only once.
        return file if stat.S_ISREG(status.st_mode) else cls.of_bytes(file.name, file.whole())

    def read(self, most_bytes: int) -> bytes:
        if self.fault:
            raise CaseError("", self.fault)
        try:
            with self.opener() as stream:
                return stream.read(most_bytes)
        except UNREADABLE as error:
            raise unreadable(error) from None

    def whole(self) -> bytes:
        if self.size_bytes > MAX_FILE_BYTES:
            raise FileTooLargeError
        return self.read(MAX_FILE_BYTES + 1)

    def head(self) -> str:
        """Return the start of the text, or nothing if it cannot be read."""
        try:
            data = self.read(_HEAD_BYTES)
            if data.startswith(GZIP_MAGIC):
                data = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(data, _HEAD_BYTES)
        except (CaseError, zlib.error):
            return ""
        return decoded(data)

    @property
    def is_zip(self) -> bool:
        return self.read(len(ZIP_MAGIC[0])) in ZIP_MAGIC

    def unpacked_bytes(self) -> int:
        """Return how much text there is to read: none in a file that will be passed over as too large or damaged."""
        if self.size_bytes > MAX_FILE_BYTES:
            return 0
        try:
            is_gzip = self.read(len(GZIP_MAGIC)) == GZIP_MAGIC
            return sum(map(len, gunzipped(self.whole()))) if is_gzip else self.size_bytes
        except FileTooLargeError as error:
            # Only unpacking showed it, and many such files would take minutes.
            raise CaseError(self.name.rpartition("/")[2], f"{error.message} once unpacked") from None
        except CaseError:
            return 0


def folder_files(folder: Path) -> list[File]:
    return _in_order(_walk(folder))


def zip_files(name: str, packed: Path | IO[bytes]) -> list[File]:
    return _in_order(_members(name, packed))


def name_of(path: Path) -> str:
    """A name that is not UTF-8, as an unpacked Chinese zip leaves it, could otherwise not be printed."""
    return path.as_posix().encode(errors="replace").decode()


def unreadable(error: Exception) -> CaseError:
    return CaseError("", (isinstance(error, OSError) and error.strerror) or f"the file cannot be read ({error})")


def _in_order(found: Iterable[File]) -> list[File]:
    files = [file._replace(is_member=True) for file in islice(found, MAX_FILES + 1)]
    if len(files) > MAX_FILES:
        raise CaseError("", f"it holds more than the limit of {MAX_FILES:,} files; open a part of it")
    return sorted(files, key=lambda file: _natural_key(file.name))


def _natural_key(name: str) -> list[tuple[int, str]]:
    """Sort `kernel_2` before `kernel_10`."""
    return [(len(part) if position % 2 else 0, part) for position, part in enumerate(re.split(r"([0-9]+)", name))]


def _walk(root: Path) -> Iterator[File]:
    waiting = list(root.iterdir())
    while waiting:
        path = waiting.pop()
        try:
            if stat.S_ISDIR(path.lstat().st_mode):
                waiting += path.iterdir()
            else:
                yield _found_at(path)
        except OSError as error:
            what = "the folder" if os.path.isdir(path) else "it"  # noqa: PTH112 (Path.is_dir raises if denied)
            yield File(name_of(path), fault=f"{what} cannot be read ({error.strerror})")


def _found_at(path: Path) -> File:
    if path.is_file():
        return File.at(path)
    if path.is_dir():
        fault = "a link to a folder, which is not followed; open it by itself"
    elif path.exists():
        fault = "a pipe, socket or device"
    else:
        fault = f"a broken link to {name_of(path.readlink())}"
    return File(name_of(path), fault=fault)


def _members(name: str, packed: Path | IO[bytes]) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(packed)
    except UNREADABLE as error:
        raise CaseError("", f"the zip is damaged or cut off ({error})") from None
    for member in archive.infolist():
        # Python unpacks the other methods in one go, however far they expand.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CaseError("", "the zip is not packed with Deflate, the usual method; unpack it, or pack it again")
        if not member.filename.endswith("/"):
            yield File(f"{name}/{_member_name(member)}", member.file_size, partial(archive.open, member))


def _member_name(member: zipfile.ZipInfo) -> str:
    """Windows writes names in its own code page, and macOS in UTF-8. Neither says so, and Python assumes CP437."""
    is_clear = member.flag_bits & _UTF_8_NAME_FLAG or member.filename.isascii()
    return member.filename if is_clear else decoded(member.orig_filename.encode("cp437"))
