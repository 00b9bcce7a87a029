"""What opening files gives: their cases, and the kernels and compiler stages that the files' names place them in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.kinds import KINDS
from explorer.formats import progress
from explorer.formats.files.contents import OnDemand
from explorer.formats.files.stage_names import SCRIPT_STAGE, Place, place_of
from explorer.formats.table import FORMATS

OFFSET_STAGES = ("Build", "AfterAssignResource")
JOINED_STAGE = "Log on its graph"
# The best stage to open first. The gather's candidates are made from AfterMergeAxis, and the next two are the kernel
# as it was handed in. Only a model's last two stages hold offsets.
LEADING_STAGES = (JOINED_STAGE, "AfterMergeAxis", "AutoFuseBeforeOptimize", SCRIPT_STAGE, *OFFSET_STAGES)


@dataclass(frozen=True, slots=True)
class Entry:
    """A case and its file. A stage's dump also has its kernel (or model graph), and the number that orders stages.

    Only `case` reads a stage that is listed by name, which may take seconds.
    """

    content: Case | InvalidCase | OnDemand
    source: str = ""
    kernel: str = ""
    stage: str = ""
    number: int = -1
    format_name: str = ""
    is_model: bool = False
    line: int = 0  # In a sheet.

    @classmethod
    def placed(cls, content: Case | InvalidCase | OnDemand, source: str, place: Place, format_name: str) -> Self:
        return cls(content, source, place.kernel, place.stage, place.number, format_name, place.is_model)

    @property
    def case(self) -> Case | InvalidCase:
        return self.content.case() if isinstance(self.content, OnDemand) else self.content

    @property
    def is_on_demand(self) -> bool:
        return isinstance(self.content, OnDemand)

    @property
    def damage(self) -> InvalidCase | None:
        """Why there is no case, as far as is known without reading."""
        known = self.content.damage if isinstance(self.content, OnDemand) else self.content
        return known if isinstance(known, InvalidCase) else None

    @property
    def folder(self) -> str:
        return self.source.rpartition("/")[0]

    @property
    def sheet_line(self) -> str:
        return f"{self.source}:{self.line}" if self.line else ""

    @property
    def title(self) -> str:
        name = self.kernel if isinstance(self.content, OnDemand) else self.content.name
        return name or self.source.rpartition("/")[2]

    @property
    def is_onnx_style(self) -> bool:
        return self.format_name == "ge_onnx"

    @property
    def stage_title(self) -> str:
        """A stage is often dumped in two forms."""
        return f"{self.stage} (ONNX)" if self.is_onnx_style else self.stage

    def read(self) -> list["Entry"]:
        """Return an entry that holds its case for each case that this one stands for: its kernels, then itself."""
        if not isinstance(self.content, OnDemand):
            return [self]
        cases, format_name, _ = self.content.read(self.content.file)
        entries = [entry_of(case, self.source, format_name) for case in cases]
        if not cases[-1].kind or dumped_as(cases[-1]) == ("model" if self.is_model else "kernel"):
            entries[-1] = replace(self, content=cases[-1], format_name=format_name or self.format_name)
        return entries


class PassedOver(NamedTuple):
    """A file in a folder or zip that is no dump, or a call in code that is not modelled. Only a call has `usage`."""

    source: str
    reason: str
    name: str = ""
    usage: Usage | None = None


@dataclass(frozen=True)
class Opened:
    """The entries stand in the order of their files. A position is an index into them."""

    entries: tuple[Entry, ...]
    passed_over: tuple[PassedOver, ...] = ()

    @property
    def cases(self) -> list[Case | InvalidCase]:
        """Every case. This reads all stages, and `read_all` does so without holding them."""
        return [entry.case for _, entry in self.read_all()]

    @property
    def damaged(self) -> list[InvalidCase]:
        """What is known to be invalid, without reading any further stage."""
        return [damage for entry in self.entries if (damage := entry.damage)]

    @property
    def is_unreadable(self) -> bool:
        return len(self.damaged) == len(self.entries)

    def read_all(self) -> Iterator[tuple[int, Entry]]:
        """Yield every case's entry in order, a file at a time. A kernel in an unread stage has its position."""
        for position, entry in enumerate(self.entries):
            if not isinstance(entry.content, OnDemand):
                yield position, entry
            elif entry.content.part < 0:
                with progress.step(entry.source, position, len(self.entries)):
                    entries = entry.read()
                yield from ((position, each) for each in entries)

    def with_kernels_of(self, entry: Entry) -> "Opened":
        """Read a stage, and list at the end the kernels that its file carries. Positions stay as they are."""
        stage = entry.content
        if not isinstance(stage, OnDemand) or sum(each.source == entry.source for each in self.entries) > 1:
            return self
        carried = [replace(each, content=OnDemand(stage.file, stage.read, at)) for at, each in enumerate(entry.read())]
        return replace(self, entries=(*self.entries, *carried[:-1])) if len(carried) > 1 else self

    @cached_property
    def kernels(self) -> dict[str, tuple[int, ...]]:
        """Each kernel's positions, in the order of its stages. Kernels of one name are told apart by their folders."""
        found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position, entry in enumerate(self.entries):
            if entry.kernel:
                found[entry.kernel][entry.folder].append(position)
        return {
            f"{folder}/{kernel}" if folder and len(folders) > 1 else kernel: tuple(
                sorted(positions, key=lambda at: (self.entries[at].number, self.entries[at].is_onnx_style))
            )
            for kernel, folders in found.items()
            for folder, positions in folders.items()
        }

    @cached_property
    def leads(self) -> tuple[int, ...]:
        """The positions worth opening, in order: the best stage of each kernel, and every case outside a kernel.

        The names decide, so a stage that is damaged still leads.
        """
        loose = (position for position, entry in enumerate(self.entries) if not entry.kernel)
        return tuple(sorted((*loose, *(min(stages, key=self._rank) for stages in self.kernels.values()))))

    @property
    def first(self) -> int:
        """The position of the case to open first."""
        return min(self.leads, key=lambda at: (bool(self.entries[at].damage), self._rank(at)[0], at))

    @property
    def is_pair(self) -> bool:
        """All that was opened is one text's two sides, such as the tensor that arrived and the expected one."""
        origins = [(entry.source, entry.format_name) for entry in self.entries]
        pairing = [each.name for each in FORMATS if each.gives_pair]
        return len(origins) == 2 and origins[0] == origins[1] and origins[0][1] in pairing

    def stages_beside(self, position: int) -> tuple[int, ...]:
        """Return the stages of the kernel that a position belongs to, or none."""
        return self._stages_by_position.get(position, ())

    @cached_property
    def _stages_by_position(self) -> dict[int, tuple[int, ...]]:
        return {position: stages for stages in self.kernels.values() for position in stages}

    def _rank(self, position: int) -> tuple[int, int, bool]:
        entry = self.entries[position]
        if entry.stage in LEADING_STAGES:
            return LEADING_STAGES.index(entry.stage), 0, entry.is_onnx_style
        # A kernel is truest before it is scheduled, and a model at its latest. An ONNX-style twin loses some fields.
        return len(LEADING_STAGES), -entry.number if entry.is_model else entry.number, entry.is_onnx_style


def dumped_as(case: Case | InvalidCase) -> str | None:
    """An invalid case may name no kind, or an unknown one."""
    return KINDS[case.kind].dumped_as if case.kind in KINDS else None


def entry_of(case: Case | InvalidCase, source: str, format_name: str = "") -> Entry:
    """Return the case with the kernel and stage that its file's name gives. The format never goes by the name."""
    holds = dumped_as(case)
    place = place_of(source, holds, case.name) if holds or case.kind is None else Place()
    return Entry.placed(case, source, place, format_name)
