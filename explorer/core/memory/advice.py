"""What would pass GE's memory checks: moves, larger blocks, and copies where constraints contradict each other."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from explorer.core.advice import Adviser, Proposal, finding_changes
from explorer.core.errors import CaseError
from explorer.core.memory import edits
from explorer.core.memory.case import MemoryCase, Port
from explorer.core.memory.decision import LayoutKey, MemoryDecision, MemoryReport, decide
from explorer.core.memory.explain import exact_bytes, short_name
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.moves import fewest_moves
from explorer.core.memory.values import Constraint, Layout, Mode, Row
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Status, Trace
from explorer.core.words import counted, shortened

# A larger block can push its neighbours on, and a move can push a part out of its block.
MAX_ROUNDS = 12
MAX_NAMED_CHANGES = 3
_MENDABLE = (MemoryFinding.OFFSET_MISMATCH, MemoryFinding.OVERRUN)
_UNPADDED = {Constraint.CONTINUOUS_INPUT: Constraint.CONCAT, Constraint.CONTINUOUS_OUTPUT: Constraint.SPLIT}


class _Placed(NamedTuple):
    """A row that the walk reached, and how far into its layout it belongs."""

    number: int
    tensor: Port
    offset: int
    place: int


class Blocks(Enum):
    """Which blocks of concats and splits move with their parts. GE never checks that, but the data needs it."""

    THAT_HOLD_A_PART = auto()
    ALL = auto()
    NONE = auto()


def _propose(report: MemoryReport) -> Iterator[Proposal]:
    failures = report.decision.failures
    nodes = {failure.node for failure in failures if failure.finding in _MENDABLE}
    # Beside another fault of the same node, the expected offsets mean little.
    if not nodes or any(failure.node in nodes and failure.finding not in _MENDABLE for failure in failures):
        return
    is_mended = False
    for blocks in Blocks:
        if blocks is Blocks.NONE and is_mended:
            return
        with suppress(CaseError):
            if (mended := _mended(report.case, report.decision, blocks)) and mended.nodes != report.case.nodes:
                is_mended = True
                yield _proposal(report.decision.wiring, mended, blocks)


def _mended(case: MemoryCase, decision: MemoryDecision, blocks: Blocks) -> MemoryCase | None:
    if not decision.is_reproduced:
        return _as_logged(case, decision)
    tied = {layout.key for layout in _checked(decision) if _is_tied(decision.wiring, layout, blocks)}
    for _ in range(MAX_ROUNDS):
        if not any(failure.finding in _MENDABLE for failure in decision.failures):
            return case
        if not (changed := _next_change(case, decision, tied)):
            return None
        case, decision = changed, decide(changed, Trace())
    return None


def _as_logged(case: MemoryCase, decision: MemoryDecision) -> MemoryCase | None:
    """Of a log that was cut short, only the headline is known: this tensor belongs at that offset."""
    failure = decision.failures[0]
    layout = decision.layout_of(failure)
    rows = layout.rows[failure.index :] if layout and failure.index is not None else ()
    return edits.with_tensor(case, rows[0].tensor, offset=failure.expected) if rows and rows[0].tensor else None


def _next_change(case: MemoryCase, decision: MemoryDecision, tied: set[LayoutKey]) -> MemoryCase | None:
    wiring, layouts = decision.wiring, _checked(decision)
    ties = [tie for layout in layouts if layout.key in tied and (tie := _block_tie(wiring, layout))]
    blamed = [failure.tensor for failure in decision.failures if failure.finding in _MENDABLE and failure.tensor]
    linked = {row.tensor for layout in (*layouts, *ties) if layout.walked > 1 for row in layout.rows[: layout.walked]}
    moves, clashes = fewest_moves(wiring, [*layouts, *ties], [tensor for tensor in blamed if tensor in linked])
    if clashes:
        return _without_double_flag(case, decision) or _with_copies(case, wiring, layouts, tied)
    if moves:
        return edits.with_moves(case, moves)
    extents = sorted((each.extent for each in layouts if each.extent), key=lambda extent: extent.tail_end)
    sizes = {extent.block: extent.tail_end - extent.block_start for extent in extents if extent.overrun}
    return edits.with_sizes(case, sizes) if sizes else None


def _checked(decision: MemoryDecision) -> list[Layout]:
    return [layout for layout in decision.layouts.values() if not layout.skipped]


def _places(layout: Layout) -> list[_Placed]:
    rows, by_stride = layout.rows[: layout.walked], layout.mode is Mode.STRIDE
    strides = (row.stride or 0 for row in rows)
    places = accumulate(strides, initial=0) if by_stride else (row.entry or 0 for row in rows)
    return [
        _Placed(number, row.tensor, row.offset, place)
        for number, (row, place) in enumerate(zip(rows, places, strict=False))
        if row.tensor and row.offset is not None and (by_stride or number == 0 or row.expected is not None)
    ]


def _is_tied(wiring: Wiring, layout: Layout, blocks: Blocks) -> bool:
    block = wiring.block(layout.node, layout.constraint)
    if blocks is Blocks.NONE or not block or (start := wiring.tensor(block).offset) is None:
        return False
    return blocks is Blocks.ALL or any(row.offset - row.place == start for row in _places(layout))


def _block_tie(wiring: Wiring, layout: Layout) -> Layout | None:
    """Return a made-up layout of two rows that keeps the first part in its place in the block."""
    if not (places := _places(layout)):
        return None
    rows = Row(wiring.block(layout.node, layout.constraint), stride=places[0].place), Row(places[0].tensor)
    return replace(layout, constraint=Constraint.CONTINUOUS_INPUT, mode=Mode.STRIDE, rows=rows, walked=2)


def _without_double_flag(case: MemoryCase, decision: MemoryDecision) -> MemoryCase | None:
    """Where a node wants its tensors both padded and unpadded, a copy would be under both flags again."""
    for layout in _checked(decision):
        if layout.constraint.is_padded and (
            unpadded := decision.layouts.get((layout.node, _UNPADDED[layout.constraint]))
        ):
            pairs = zip(_places(layout), _places(unpadded), strict=False)
            if len({one.place - other.place for one, other in pairs}) > 1:
                return edits.with_attribute(case, layout.node, layout.constraint.flag, None)
    return None


def _with_copies(
    case: MemoryCase, wiring: Wiring, layouts: Sequence[Layout], tied: set[LayoutKey]
) -> MemoryCase | None:
    """Join the layouts up one row at a time. An input whose tensor is by then tied elsewhere gets a copy."""
    above: dict[object, tuple[object, int]] = {}

    def anchored(point: object) -> tuple[object, int]:
        root, distance = point, 0
        while root in above:
            root, step = above[root]
            distance += step
        if root != point:
            above[point] = root, distance
        return root, distance

    def joins(layout: Layout, tensor: Port | None, place: int) -> bool:
        (anchor, start), (tensor_anchor, distance) = anchored(layout.key), anchored(tensor)
        if anchor != tensor_anchor:
            above[tensor_anchor] = anchor, start + place - distance
        return anchor != tensor_anchor or distance == start + place

    # Blocks and a node's own outputs cannot be swapped for copies, so they go first.
    for layout in layouts:
        if layout.key in tied:
            joins(layout, wiring.block(*layout.key), 0)
    copies: dict[Port, int] = {}
    for layout in sorted(layouts, key=lambda layout: layout.constraint.on_inputs):
        rows = _places(layout)
        for row in rows:
            if not joins(layout, row.tensor, row.place) and layout.constraint.on_inputs:
                copies[Port(layout.node, row.number)] = rows[0].offset - rows[0].place + row.place
    return edits.with_copies(case, copies) if copies else None


def _proposal(before: Wiring, mended: MemoryCase, blocks: Blocks) -> Proposal:
    after = Wiring(mended)
    cleared, copied, moved, grown, added_bytes = [], [], [], [], 0
    for position, (old, new) in enumerate(zip(before.nodes, after.nodes, strict=False)):
        cleared += [f"clear {flag} on {shortened(new.name)}" for flag in old.attrs if flag not in new.attrs]
        for was_read, source in zip(before.sources[position], after.sources[position], strict=True):
            if was_read and source and source != was_read:
                copied.append(f"give {shortened(new.name)} its own copy of {short_name(before, was_read)}")
                added_bytes += max(after.tensor(source).size, 0)
        for port, was, now in zip(after.outputs(position), old.outputs, new.outputs, strict=True):
            if now.offset != was.offset:
                moved.append(f"move {short_name(after, port)} to {now.offset:,}")
            if now.size != was.size:
                grown.append(f"give {short_name(after, port)} {now.size:,} B instead of {was.size:,}")
                added_bytes += now.size - was.size
    phrases = [
        *_named(cleared, "clear", "flag"),
        *_named(copied, "copy", "shared tensor"),
        *_named(moved, "move", "tensor"),
        *_named(grown, "enlarge", "block"),
    ]
    costs = {
        "A node cannot have its tensors both padded and unpadded: check which its kernel expects.": cleared,
        f"{exact_bytes(added_bytes)} more of device memory.": added_bytes,
        f"{counted(len(copied), 'copy', 'copies')} at run time.": copied,
        f"{counted(len(moved), 'offset')} to change. The explorer does not check whether other tensors use the new "
        "addresses.": moved,
        "A block is not moved together with its parts. GE does not check this either.": moved and blocks is Blocks.NONE,
    }
    title = "; ".join(phrases)
    fields = {"logged": None} | mended.fields()
    cost = " ".join(sentence for sentence, applies in costs.items() if applies)
    return Proposal(title[0].upper() + title[1:], fields, cost, added_bytes + len(moved))


def _named(changes: list[str], verb: str, noun: str) -> list[str]:
    if len(changes) <= MAX_NAMED_CHANGES:
        return changes
    return [changes[0], f"{verb} {len(changes) - 1:,} more {noun}s"]


def _effect(before: MemoryReport, after: MemoryReport) -> str:
    shown = " for which the log has numbers" if after.case.excerpt else ""
    left = f"{counted(len(after.decision.failures), 'failure')} left of {len(before.decision.failures):,}."
    return (f"Every check{shown} passes." if after.status is Status.OK else left) + finding_changes(before, after)


ADVISER = Adviser(_propose, lambda _: (), _effect)
