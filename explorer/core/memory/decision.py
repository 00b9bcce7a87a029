"""Both of GE's passes over a case, and which of their failures count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from explorer.core.memory.case import Logged, MemoryCase, Port
from explorer.core.memory.checks.attributes import attribute_failures
from explorer.core.memory.checks.layouts import work_out_layouts
from explorer.core.memory.checks.log_text import log_messages
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.moves import Clash, Move, fewest_moves
from explorer.core.memory.values import Constraint, Failure, Layout, constraint_of
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Report, Trace

LayoutKey = tuple[int, Constraint]
_FINDINGS_BY_CODE = {finding.code: finding for finding in MemoryFinding}


@dataclass(frozen=True, slots=True)
class MemoryDecision:
    """What GE's checks find. `failures[0]` is where GE stops, and `log` is what it prints there.

    `moves` remove every mismatch, by tensor. `is_reproduced` is false if the case came with a
    logged failure that the checks do not find in it.
    """

    wiring: Wiring = field(repr=False, compare=False)
    layouts: Mapping[LayoutKey, Layout]
    failures: tuple[Failure, ...]
    moves: Mapping[Port, Move]
    clashes: tuple[Clash, ...]
    log: tuple[str, ...]
    is_reproduced: bool

    def layout_of(self, failure: Failure) -> Layout | None:
        return self.layouts.get(layout_key(failure))


MemoryReport = Report[MemoryCase, MemoryDecision]


def layout_key(failure: Failure) -> LayoutKey:
    return failure.node, constraint_of(failure.check)


def decide(case: MemoryCase, trace: Trace) -> MemoryDecision:
    wiring = Wiring(case)
    failures = list(attribute_failures(wiring, trace))
    layouts = {layout.key: layout for layout in work_out_layouts(wiring, case.offsets_assigned, trace)}
    checked = [layout for layout in layouts.values() if not layout.skipped]
    failures += [failure for layout in checked for failure in layout.failures]
    is_reproduced = True
    if case.logged:
        failures, is_reproduced = _around_logged(wiring, case.logged, case.logged_tensor, failures)
    elif case.excerpt:
        failures = [failure for failure in failures if not _is_for_lack_of_data(wiring, failure)]
    mismatched = (each.tensor for each in failures if each.finding is MemoryFinding.OFFSET_MISMATCH and each.tensor)
    moves, clashes = fewest_moves(wiring, checked, mismatched)
    log = log_messages(wiring, layouts[layout_key(failures[0])], failures[0]) if failures and is_reproduced else []
    by_tensor = {move.tensor: move for move in moves}
    return MemoryDecision(wiring, layouts, tuple(failures), by_tensor, clashes, tuple(log), is_reproduced)


def _around_logged(wiring: Wiring, logged: Logged, tensor: str, found: Sequence[Failure]) -> tuple[list[Failure], bool]:
    """A log shows one node, so only its failure and that walk's other mismatches count."""
    node = wiring.positions[logged.node]
    stated = Failure(_FINDINGS_BY_CODE[logged.code], logged.check, node, logged.index, logged.actual, logged.expected)
    same = next((failure for failure in found if failure.stated == stated.stated), None)
    others = [
        failure
        for failure in found
        if (failure.finding, failure.node, failure.check) == (MemoryFinding.OFFSET_MISMATCH, node, logged.check)
        and failure is not same
    ]
    return [same or replace(stated, logged_tensor=tensor), *others], same is not None


def _is_for_lack_of_data(wiring: Wiring, failure: Failure) -> bool:
    if failure.finding is MemoryFinding.BAD_SIZE and failure.tensor:
        return wiring.tensor(failure.tensor).offset is None
    if failure.finding is MemoryFinding.SPLIT_ARITY:
        return failure.actual == 0
    return failure.finding in (MemoryFinding.UNCONNECTED, MemoryFinding.OFFSET_MISSING)
