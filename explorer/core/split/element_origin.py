"""One output element, followed back through both passes to the input element that it receives."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.core.split.cutting import Cutting
from explorer.core.split.index_map import Fetch, map_index
from explorer.core.split.plan import Range, range_holding
from explorer.core.split.tensor_list import TENSOR_NUMBERS
from explorer.core.split.tiling import Tiling


class Mishap(StrEnum):
    """Why an element has no defined value. Each completes the words "the element"."""

    UNCOVERED = "is never written: no core's range reaches it"
    UNLISTED = "is never written: its slice's number wraps to another tensor"
    OVERRUN = "is undefined: the copy of its range overruns"


@dataclass(frozen=True, slots=True)
class ElementOrigin:
    """`copied_in` is the last range written over the element. That reads `workspace_position`, where the first pass
    put `fetch`. An element that is never written has none of the three."""

    mishap: Mishap | None
    copied_in: Range | None = None
    workspace_position: int | None = None
    fetch: Fetch | None = None

    @property
    def received(self) -> int | None:
        return self.fetch.source if self.fetch and not self.mishap else None


def origin_of(cutting: Cutting, tiling: Tiling, position: int) -> ElementOrigin:
    """Return what lands at a position of the output order."""
    number = cutting.locate(position)[0]
    if number >= TENSOR_NUMBERS:
        return ElementOrigin(Mishap.UNLISTED)
    if position >= tiling.covered:
        return ElementOrigin(Mishap.UNCOVERED)
    if cutting.slice_count > TENSOR_NUMBERS:
        # The last slice whose number wraps to this one overwrites it.
        lap = TENSOR_NUMBERS * len(cutting.positions(number))
        position += (tiling.covered - 1 - position) // lap * lap
    copied_in = range_holding(cutting, tiling, position)
    # The kernel leaves the core's own start out of the workspace address.
    workspace_position = position - tiling.core_positions(copied_in.core).start
    fetch = map_index(cutting, *cutting.locate(workspace_position))
    return ElementOrigin(Mishap.OVERRUN if copied_in.copy.overruns else None, copied_in, workspace_position, fetch)
