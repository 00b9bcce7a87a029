"""A layout as lanes: its block, then each tensor, with nested concats and splits under the part that they make."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

from explorer.core.memory.case import Port
from explorer.core.memory.checks.sizes import no_align_size, slice_size
from explorer.core.memory.decision import LayoutKey, MemoryDecision
from explorer.core.memory.explain import displacement, exact_bytes
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.moves import Move, fewest_moves
from explorer.core.memory.seams import seams
from explorer.core.memory.values import Failure, Layout, Row, StrideSource, or_none
from explorer.figures.memory.layout_status import LayoutStatus, State

_FAULT_NOTES = {
    MemoryFinding.INPUT_ATTRS_CONFLICT: "lists disagree",
    MemoryFinding.OUTPUT_ATTRS_CONFLICT: "lists disagree",
    MemoryFinding.SPLIT_ARITY: "not the only input",
    MemoryFinding.CONCAT_ARITY: "not the only output",
    MemoryFinding.UNCONNECTED: "not connected",
    MemoryFinding.OFFSET_MISSING: "no offset",
    MemoryFinding.BAD_SIZE: "unusable size",
    MemoryFinding.NO_LIST_ENTRY: "no list entry",
    MemoryFinding.NEGATIVE_BASE: "below its entry",
    MemoryFinding.BAD_DIM_INDEX: "no such dimension",
    MemoryFinding.UNKNOWN_SIZE: "size unknown",
    MemoryFinding.UNSUPPORTED_FORMAT: "format has no size",
    MemoryFinding.OVERFLOW: "overflows int64",
}


class Blame(Enum):
    NONE = auto()
    # GE reports it, only because the tensor before it is misplaced.
    BYSTANDER = auto()
    GUILTY = auto()


@dataclass(frozen=True, slots=True)
class Lane:
    """A row of a layout, or with no `index` its block. `holds` counts the lanes after it that lie inside it.

    From its offset, the tensor has `data` bytes of data (None if unknown), padding up to `padded`, and takes `length`.
    """

    layout: Layout
    index: int | None
    row: Row
    depth: int
    data: int | None
    padded: int
    length: int
    move: Move | None = None
    blame: Blame = Blame.NONE
    note: str = ""
    holds: int = 0
    overrun_end: int | None = None

    @property
    def role(self) -> str:
        return "block" if self.index is None else f"{self.layout.constraint.side} {self.index}"


@dataclass(frozen=True, slots=True)
class Span:
    """A gap, an overlap or an overrun, and the lanes that it concerns."""

    what: str
    start: int
    end: int
    lanes: tuple[int, ...]
    is_fault: bool


@dataclass(frozen=True, slots=True)
class Lanes:
    lanes: tuple[Lane, ...]
    spans: tuple[Span, ...]

    @property
    def culprit(self) -> int | None:
        """The first lane that deserves a look."""
        return next((number for number, lane in enumerate(self.lanes) if lane.blame is Blame.GUILTY), None)


def lanes_of(decision: MemoryDecision, statuses: Mapping[LayoutKey, LayoutStatus], root: Layout) -> Lanes:
    lanes, parents = _unfolded(decision, root)
    holds = [0] * len(lanes)
    for number in reversed(range(len(lanes))):
        if (parent := parents[number]) is not None:
            holds[parent] += holds[number] + 1
    siblings: dict[LayoutKey, list[int]] = {}
    for number, lane in enumerate(lanes):
        if lane.index is not None:
            siblings.setdefault(lane.layout.key, []).append(number)
    failures = _failures_by_lane(lanes, [each for key in siblings for each in statuses[key].failures])
    # A skipped layout has no moves in the report, but its picture should not blame a bystander either.
    skipped = [statuses[key].layout for key in siblings if statuses[key].state is State.HIDDEN_FAULT]
    hidden = (row.tensor for layout in skipped for row in layout.rows if row.error and row.tensor)
    moves = {move.tensor: move for move in fewest_moves(decision.wiring, skipped, hidden)[0]} | dict(decision.moves)
    judged = [
        replace(_judged(moves, lane, failures.get(number)), holds=holds[number]) for number, lane in enumerate(lanes)
    ]
    spans = [
        Span(
            "overlap" if seam.is_overlap else "gap",
            seam.start,
            seam.end,
            (seam.lower, seam.upper),
            is_fault=seam.is_overlap or any(judged[each].blame is not Blame.NONE for each in (seam.lower, seam.upper)),
        )
        for numbers in siblings.values()
        for seam in seams((lanes[number].row.offset, lanes[number].length, number) for number in numbers)
    ]
    spans += [
        Span("overrun", failure.expected or 0, failure.actual or 0, (number,), is_fault=True)
        for number, failure in failures.items()
        # Numbers that are taken from a log may contradict its own headline.
        if failure.finding is MemoryFinding.OVERRUN and (failure.actual or 0) > (failure.expected or 0)
    ]
    return Lanes(tuple(judged), tuple(spans))


def _unfolded(decision: MemoryDecision, root: Layout) -> tuple[list[Lane], list[int | None]]:
    """Return the lanes, depth first, and the lane of the block that holds each. A shared node is unfolded once."""
    wiring, constraint = decision.wiring, root.constraint
    lanes: list[Lane] = []
    parents: list[int | None] = []
    if block := wiring.block(root.node, constraint):
        tensor = wiring.tensor(block)
        row = Row(block, tensor.offset, size=tensor.size, no_align_size=or_none(no_align_size, tensor))
        size, data = max(tensor.size, 0), _known(row.no_align_size)
        # A dump that was made before assignment records no sizes.
        length = size if size or tensor.offset is not None else data or 0
        lanes.append(Lane(root, None, row, 0, data and min(data, length), length, length))
        parents.append(None)
    pending = [(root, index, 0 if block else None) for index in reversed(range(len(root.rows)))]
    seen = {root.node}
    while pending:
        layout, index, parent = pending.pop()
        lanes.append(_row_lane(decision, layout, index, 0 if parent is None else lanes[parent].depth + 1))
        parents.append(parent)
        part = layout.rows[index].tensor
        if part and (node := wiring.nested(part, constraint)) is not None and node not in seen:
            seen.add(node)
            inner = decision.layouts[node, constraint]
            pending += [(inner, each, len(lanes) - 1) for each in reversed(range(len(inner.rows)))]
    return lanes, parents


def _known(size: int | None) -> int | None:
    return None if size is None or size < 0 else size


def _row_lane(decision: MemoryDecision, layout: Layout, index: int, depth: int) -> Lane:
    row = layout.rows[index]
    data, stride = _known(row.no_align_size), _known(row.stride)
    if layout.is_sliced and row.tensor:
        data = or_none(slice_size, decision.wiring.tensor(row.tensor), layout.slice_dim)
    if row.stride_source is StrideSource.ALIGNED and stride is not None:
        padded = row.size or 0
        return Lane(layout, index, row, depth, data and min(data, padded), padded, stride)
    return Lane(layout, index, row, depth, data, data or 0, max(data or 0, stride or 0))


def _failures_by_lane(lanes: list[Lane], failures: list[Failure]) -> dict[int, Failure]:
    by_row = {(lane.layout.node, lane.index): number for number, lane in enumerate(lanes)}
    by_tensor: dict[Port | None, int] = {lane.row.tensor: number for number, lane in enumerate(lanes)}
    found: dict[int, Failure] = {}
    for failure in failures:
        is_open_input = failure.finding is MemoryFinding.UNCONNECTED
        if failure.index is None and (failure.tensor or is_open_input):
            number = by_tensor.get(failure.tensor)
        else:
            number = by_row.get((failure.node, failure.index))
        if number is not None and (number not in found or failure.finding is MemoryFinding.OVERRUN):
            found[number] = failure
    return found


def _judged(moves: Mapping[Port, Move], lane: Lane, failure: Failure | None) -> Lane:
    row = lane.row
    move = moves.get(row.tensor) if row.tensor else None
    if failure and failure.finding is MemoryFinding.OVERRUN:
        excess = exact_bytes((failure.actual or 0) - (failure.expected or 0))
        return replace(lane, move=move, blame=Blame.GUILTY, note=f"{excess} past the end", overrun_end=failure.actual)
    if failure and failure.finding is not MemoryFinding.OFFSET_MISMATCH:
        return replace(lane, move=move, blame=Blame.GUILTY, note=_FAULT_NOTES[failure.finding])
    if move:
        return replace(lane, move=move, blame=Blame.GUILTY, note=displacement(move.error))
    if failure and _is_explained(moves, lane):
        return replace(lane, blame=Blame.BYSTANDER, note="correct, but GE reports it")
    if failure:
        return replace(lane, blame=Blame.GUILTY, note=displacement(row.error))
    if row.tensor is None:
        return replace(lane, note="not known")
    if row.offset is None:
        return replace(lane, note="no offset")
    return lane if lane.index is None or lane.index < lane.layout.walked else replace(lane, note="not reached")


def _is_explained(moves: Mapping[Port, Move], lane: Lane) -> bool:
    """Return whether the row that GE measures this one from is misplaced."""
    reference = 0 if lane.layout.base is not None else (lane.index or 0) - 1
    return lane.layout.rows[reference].tensor in moves
