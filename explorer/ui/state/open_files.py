"""The files that a visitor has open, and what their list remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from explorer.core.analysis import analyze
from explorer.core.case import Case
from explorer.core.compare.case_summary import CaseSummary
from explorer.formats.files.opened import Opened

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(eq=False)
class OpenFiles:
    """`other_reading` is a pasted view with its strides in the other unit. The server keeps files that it serves.

    `verdicts` is the list's table, once it has been made, and `group` the verdict that the list is narrowed to.
    """

    opened: Opened
    other_reading: Case | None = None
    is_served: bool = False
    verdicts: "DataFrame | None" = None
    group: str | None = None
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
                self.verdicts = None
        self._edited = edited

    def is_edited(self, position: int) -> bool:
        return position in self._edited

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
