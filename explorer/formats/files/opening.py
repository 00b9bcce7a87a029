"""Files as users bring them: one or several, whole folders and zips, on disk or uploaded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import IO

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.errors import CaseError
from explorer.core.words import byte_size, counted
from explorer.formats import progress
from explorer.formats.files.contents import (
    Contents,
    OnDemand,
    StageReader,
    read_file,
    read_member,
    stage_reader,
    with_source,
)
from explorer.formats.files.joining import with_logs_joined
from explorer.formats.files.listing import File, folder_files, name_of, unreadable, zip_files
from explorer.formats.files.model_files import refuse_model_file
from explorer.formats.files.opened import Entry, Opened, PassedOver, entry_of
from explorer.formats.files.stage_names import NAMELESS_MODEL, place_of, place_unread
from explorer.formats.files.unpacking import MAX_FILE_BYTES, FileTooLargeError
from explorer.formats.format import NotModelled

# Of what is read to open one folder or zip. A stage that is read later has only the limit of a file.
MAX_TOTAL_BYTES = 2**30

Source = Path | tuple[str, IO[bytes]]


def open_files(sources: Iterable[Source]) -> Opened:
    """Return the cases in files, folders and zips, each given as a path or as a name with a stream of bytes.

    Of a kernel's or model's stages, only the lead is read. The others are listed by name, and read on demand.
    Bad input raises nothing: it gives an invalid case whose errors name the file. A memory log is joined with the
    dump of its graph, if that is among the files.
    """
    opening, sources = _Opening(), list(sources)
    for done, source in enumerate(sources):
        with progress.step(_name(source), done, len(sources)):
            opening.add(source)
    return _finished(_with_twins_named(opening.entries), opening.passed_over)


def opened_cases(name: str, cases: Iterable[Case | InvalidCase]) -> Opened:
    """Return cases that were read already, as if from a file of that name."""
    return _finished([entry_of(case, name) for case in with_source(name, cases)], ())


def together(earlier: Opened, later: Opened) -> Opened:
    """Return the files of two openings as if they had been opened at once."""
    return _finished([*earlier.entries, *later.entries], earlier.passed_over + later.passed_over)


def read_paths(paths: Iterable[Path]) -> list[Case | InvalidCase]:
    """Return the cases in the files, in order."""
    return open_files(paths).cases


@dataclass
class _Opening:
    entries: list[Entry] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    read_stage: StageReader = field(default_factory=stage_reader)

    def add(self, source: Source) -> None:
        name = _name(source)
        try:
            if isinstance(source, Path) and source.is_dir():
                self._add_members(folder_files(source))
                return
            file = (
                File.at(source) if isinstance(source, Path) else File.of_bytes(name, source[1].read(MAX_FILE_BYTES + 1))
            )
            refuse_model_file(file)
            if not file.is_zip:
                self.entries += [stage] if (stage := self._listed(file)) else _entries_of(name, read_file(file))
            elif isinstance(source, Path) and source.is_file():
                self._add_members(zip_files(name, source))
            elif file.size_bytes > MAX_FILE_BYTES:
                raise FileTooLargeError
            else:
                self._add_members(zip_files(name, file.opener()))
        except CaseError as error:
            self.entries.append(_failed(name, error))
        except OSError as error:
            self.entries.append(_failed(name, unreadable(error)))

    def _listed(self, file: File) -> Entry | None:
        """Return a stage's entry without reading it, if the file is named as one."""
        if not (place := place_unread(file)).kernel:
            return None
        form = next((each for each in ("ge_proto", "ge_onnx") if file.name.rpartition("/")[2].startswith(each)), "")
        content = _failed(file.name, CaseError("", file.fault)).content if file.fault else None
        return Entry.placed(content or OnDemand(file, self.read_stage), file.name, place, form)

    def _add_members(self, files: Sequence[File]) -> None:
        files = list(map(_cut_to_what_is_read, files))
        stages = [self._listed(file) for file in files]
        listed = Opened(tuple(_with_twins_named(list(filter(None, stages)))))
        leads = {listed.entries[lead].source for lead in listed.leads}
        due = (file for file, stage in zip(files, stages, strict=True) if not stage or file.name in leads)
        if any(total > MAX_TOTAL_BYTES for total in accumulate(file.unpacked_bytes() for file in due)):
            limit = byte_size(MAX_TOTAL_BYTES)
            raise CaseError("", f"the files to be read at once exceed the limit of {limit} in all; open a part of it")
        entries_before = len(self.entries)
        for done, (file, stage) in enumerate(zip(files, stages, strict=True)):
            if file.fault:
                self.passed_over.append(PassedOver(file.name, file.fault))
            if stage:
                self.entries.append(stage)
            elif not file.fault:
                with progress.step(file.name, done, len(files)):
                    self._add_member(file)
        if len(self.entries) == entries_before:
            raise CaseError("", f"it holds {counted(len(files), 'file')}, and no dump, log or case")

    def _add_member(self, file: File) -> None:
        """Add a file of a folder or zip, or pass over it."""
        try:
            self.entries += _entries_of(file.name, read_member(file))
        except CaseError as error:
            # A file that is named as a stage's dump must not drop out unseen.
            if place_of(file.name).stage:
                self.entries.append(_failed(file.name, error))
            else:
                self.passed_over.append(PassedOver(file.name, error.message))


def _name(source: Source) -> str:
    return name_of(source) if isinstance(source, Path) else source[0]


def _entries_of(name: str, contents: Contents) -> list[Entry]:
    entries = (entry_of(case, name, contents.format_name) for case in contents.cases)
    return [replace(each, line=contents.lines[at]) if at in contents.lines else each for at, each in enumerate(entries)]


def _failed(name: str, error: CaseError) -> Entry:
    return entry_of(with_source(name, [InvalidCase((error,))])[0], name)


def _cut_to_what_is_read(file: File) -> File:
    """GE may write a readable dump of each stage, and its first lines show that this format is not read."""
    head = file.head() if file.name.rpartition("/")[2].startswith("ge_readable") else ""
    return File.of_bytes(file.name, head.encode()) if "= Node[type=" in head else file


def _with_twins_named(entries: Sequence[Entry]) -> list[Entry]:
    """An ONNX-style dump names its graph only at its end, so it takes the name from its ge_proto twin."""
    graphs = {(each.folder, each.number): each.kernel for each in entries if each.is_model and not each.is_onnx_style}
    return [
        replace(each, kernel=graphs.get((each.folder, each.number), each.kernel))
        if each.kernel == NAMELESS_MODEL and each.is_on_demand
        else each
        for each in entries
    ]


def _finished(entries: Sequence[Entry], passed_over: Sequence[PassedOver]) -> Opened:
    """Read the leads, join logs with their dumps, and move the calls that are not modelled to those passed over."""
    entries, left_out = with_logs_joined(_with_leads_read(entries)), list(passed_over)
    for entry in entries:
        if isinstance(call := entry.content, NotModelled):
            left_out.append(PassedOver(call.errors[0].field, call.errors[0].message, call.name, call.usage or Usage()))
    return Opened(tuple(entry for entry in entries if not isinstance(entry.content, NotModelled)), tuple(left_out))


def _with_leads_read(entries: Sequence[Entry]) -> Sequence[Entry]:
    """A lead may turn out to hold no stage at all, and then the next one leads."""
    while any(entry.is_on_demand for entry in entries):
        stages = {lead: entries[lead].content for lead in Opened(tuple(entries)).leads}
        if not (due := [lead for lead, stage in stages.items() if isinstance(stage, OnDemand) and stage.part < 0]):
            break
        read = {}
        for done, lead in enumerate(due):
            with progress.step(entries[lead].source, done, len(due)):
                read[lead] = entries[lead].read()
        entries = [each for position, entry in enumerate(entries) for each in read.get(position, [entry])]
    return entries
