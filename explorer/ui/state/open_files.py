"""The files that a visitor has open, and what their list remembers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from explorer.core.analysis import analyze
from explorer.core.case import Case
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.overview.changes import Change
from explorer.core.overview.row import Row
from explorer.formats.files.opened import Opened
from explorer.formats.overview.rows import rows_of

if TYPE_CHECKING:
    from pandas import DataFrame


class EarlierRun(NamedTuple):
    name: str
    rows: Sequence[Row]


@dataclass(eq=False)
class OpenFiles:
    """`other_reading` is a pasted view with its strides in the other unit. The server keeps files that it serves.

    The list is compared with `earlier`, or narrowed to the verdict `group`. `chosen` is the row last opened. `table`
    and `changes` keep what the page has worked out from the rows.
    """

    opened: Opened
    other_reading: Case | None = None
    is_served: bool = False
    earlier: EarlierRun | None = None
    group: str | None = None
    chosen: Row | None = field(default=None, init=False)
    table: "tuple[Sequence[Row], DataFrame] | None" = field(default=None, init=False)
    changes: list[Change] | None = field(default=None, init=False)
    _rows: list[Row] | None = field(default=None, init=False)
    _edited: dict[int, Case] = field(default_factory=dict)
    _summaries: dict[int, CaseSummary] = field(default_factory=dict)

    @cached_property
    def positions(self) -> dict[int, int]:
        """By the `id` of each entry."""
        return {id(entry): position for position, entry in enumerate(self.opened.entries)}

    def follow_edits(self, by_entry: Mapping[int, Case]) -> None:
        edited = {self.positions[entry]: case for entry, case in by_entry.items() if entry in self.positions}
        for position in edited.keys() | self._edited.keys():
            if edited.get(position) is not self._edited.get(position):
                self._summaries.pop(position, None)
                self._rows = self.changes = None
        self._edited = edited

    def rows(self) -> list[Row]:
        if self._rows is None:
            self._rows = rows_of(self.opened, self._edited, self._summaries)
        return self._rows

    def is_edited(self, position: int | None) -> bool:
        return position in self._edited

    def title(self, row: Row) -> str:
        return row.title + " (edited)" * self.is_edited(row.position)

    def is_known_to_fail(self, position: int) -> bool:
        """A stage is not read to find that out."""
        entry = self.opened.entries[position]
        if entry.is_on_demand and position not in self._summaries and position not in self._edited:
            return bool(entry.damage)
        return self.summary(position).is_failing

    def summary(self, position: int) -> CaseSummary:
        if position not in self._summaries:
            case = self._edited.get(position) or self.opened.entries[position].case
            self._summaries[position] = CaseSummary.of(analyze(case))
        return self._summaries[position]
