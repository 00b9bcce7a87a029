"""How each layout fares, and the order in which a user wants to see them."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum

from explorer.core.memory.decision import LayoutKey, MemoryDecision, layout_key
from explorer.core.memory.values import Failure, Layout, Skip
from explorer.core.words import counted


class State(Enum):
    """In the order of the list. The symbol carries the meaning where there is no colour."""

    FAILS = "✖", "fails"
    HIDDEN_FAULT = "▲", "skipped, and would fail"
    PASSES = "✔", "passes"
    SKIPPED = "–", "skipped"
    UNKNOWN = "?", "offsets not known"

    def __init__(self, symbol: str, words: str) -> None:
        self.symbol = symbol
        self.words = words


@dataclass(frozen=True, slots=True)
class LayoutStatus:
    """A layout, with the failures worth showing: those that count, or those that a skip hides."""

    layout: Layout
    state: State
    failures: tuple[Failure, ...]

    @property
    def summary(self) -> str:
        constraint = self.layout.constraint
        return f"{constraint.title}, {counted(len(self.layout.rows), constraint.side)}"


def layout_statuses(decision: MemoryDecision) -> dict[LayoutKey, LayoutStatus]:
    """Return every layout: failures first, in the order that GE meets them, and outer blocks before nested ones."""
    counting: dict[LayoutKey, list[Failure]] = defaultdict(list)
    for failure in decision.failures:
        counting[layout_key(failure)].append(failure)
    nested = {
        (inner, layout.constraint)
        for layout in decision.layouts.values()
        for row in layout.rows
        if row.tensor and (inner := decision.wiring.nested(row.tensor, layout.constraint)) is not None
    }
    failing = [
        LayoutStatus(decision.layouts[key], State.FAILS, tuple(each))
        for key, each in counting.items()
        if key in decision.layouts
    ]
    others = [_status(layout) for key, layout in decision.layouts.items() if key not in counting]
    rank = {state: position for position, state in enumerate(State)}
    others.sort(key=lambda status: (rank[status.state], status.layout.key in nested))
    return {status.layout.key: status for status in failing + others}


def _status(layout: Layout) -> LayoutStatus:
    if layout.skipped in (Skip.FFTS, Skip.BUFFER_POOL):
        return LayoutStatus(layout, State.HIDDEN_FAULT if layout.failures else State.SKIPPED, layout.failures)
    # A failure that does not count comes from an offset that a log or an early dump does not have.
    return LayoutStatus(layout, State.UNKNOWN if layout.skipped or layout.failures else State.PASSES, ())
