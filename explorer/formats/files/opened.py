"""What opening files gives: their cases, and the kernels and compiler stages that the files' names place them in."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.kinds import KINDS
from explorer.formats.table import FORMATS

SCRIPT_STAGE = "Script"
JOINED_STAGE = "Log on its graph"
# The best stage to open first. The gather's candidates are made from AfterMergeAxis, and the next two are the kernel
# as it was handed in. Only a model's last two stages hold offsets.
LEADING_STAGES = (
    JOINED_STAGE,
    "AfterMergeAxis",
    "AutoFuseBeforeOptimize",
    SCRIPT_STAGE,
    "Build",
    "AfterAssignResource",
)

_STAGE_END = r"(?:\.txt|\.pbtxt|\.py)+(?:\.gz)?"
_KERNEL_NAMES = (
    rf"ascgraph_(?P<number>[0-9]{{1,18}})_(?P<kernel>.+)_(?P<stage>[^_]+)_\d+{_STAGE_END}",
    rf"ge_onnx_(?P<number>[0-9]{{1,18}})_(?P<kernel>.+)_(?P<stage>[^_]+?){_STAGE_END}",
    rf"py_code_(?P<kernel>.+?){_STAGE_END}",
    rf"(?P<kernel>.+)_graph_builder{_STAGE_END}",
    rf"asc_graph{_STAGE_END}",
)
_MODEL_NAME = rf"ge_(?:proto|onnx)_(?P<number>[0-9]{{1,18}})_(?:(?P<kernel>graph_\d+)_)?(?P<stage>.+?){_STAGE_END}"


@dataclass(frozen=True, slots=True)
class Entry:
    """A case and its file. A stage's dump also has its kernel (or model graph), and the number that orders stages."""

    case: Case | InvalidCase
    source: str = ""
    kernel: str = ""
    stage: str = ""
    number: int = -1
    format_name: str = ""

    @property
    def folder(self) -> str:
        return self.source.rpartition("/")[0]

    @property
    def title(self) -> str:
        return self.case.name or self.source.rpartition("/")[2]

    @property
    def is_onnx_style(self) -> bool:
        return self.format_name == "ge_onnx"

    @property
    def stage_title(self) -> str:
        """A stage is often dumped in two forms."""
        return f"{self.stage} (ONNX)" if self.is_onnx_style else self.stage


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
        return [entry.case for entry in self.entries]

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
        """The positions worth opening, in order: the best stage of each kernel, and every case outside a kernel."""
        loose = (position for position, entry in enumerate(self.entries) if not entry.kernel)
        return tuple(sorted((*loose, *(min(stages, key=self._rank) for stages in self.kernels.values()))))

    @property
    def first(self) -> int:
        """The position of the case to open first."""
        return min(self.leads, key=lambda position: (self._rank(position)[:2], position))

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

    def _rank(self, position: int) -> tuple[bool, int, int, bool]:
        entry = self.entries[position]
        stage = LEADING_STAGES.index(entry.stage) if entry.stage in LEADING_STAGES else len(LEADING_STAGES)
        # A kernel is truest before it is scheduled, and a model at its latest. An ONNX-style twin loses some fields.
        order = -entry.number if dumped_as(entry.case) == "model" else entry.number
        return (
            isinstance(entry.case, InvalidCase),
            stage,
            order if stage == len(LEADING_STAGES) else 0,
            entry.is_onnx_style,
        )


def dumped_as(case: Case | InvalidCase) -> str | None:
    """An invalid case may name no kind, or an unknown one."""
    return KINDS[case.kind].dumped_as if case.kind in KINDS else None


def entry_of(case: Case | InvalidCase, source: str) -> Entry:
    """Return the case with the kernel and stage that its file's name gives. The format never goes by the name."""
    path, holds = PurePosixPath(source), dumped_as(case)
    if case.kind is not None and not holds:
        return Entry(case, source)
    model = re.fullmatch(_MODEL_NAME, path.name)
    # A model's ge_proto file also carries kernels, while a kernel's own ge_onnx file is named much like a model's.
    if model and (holds == "model" or path.name.startswith("ge_proto_") or (model["kernel"] and not holds)):
        kernel = case.name if holds == "kernel" else model["kernel"] or case.name or "model"
        return Entry(case, source, kernel, model["stage"], int(model["number"]))
    for pattern in _KERNEL_NAMES:
        if found := re.fullmatch(pattern, path.name):
            parts = found.groupdict()
            kernel = parts.get("kernel") or (
                path.parent.name if path.parent.name.startswith("autofused") else case.name
            )
            return Entry(case, source, kernel, parts.get("stage", SCRIPT_STAGE), int(parts.get("number", -1)))
    return Entry(case, source)
