"""The whole source and the whole result, beside a close-up."""

from explorer.core.roll.axes import Axes
from explorer.core.row_major import position_of
from explorer.core.view.view import Index
from explorer.figures.grid import Cell
from explorer.figures.overview import Overview, near, other_dims_overview, plane_overview
from explorer.figures.theme import NEUTRAL
from explorer.figures.window import Window


def plane_overviews(written: Axes, normalised: Axes, source: Window, result: Window) -> list[Overview]:
    """Return both planes with their wraps. A click on either sends an element of the source."""
    sizes, shifts, undo = written.sizes, written.shifts, normalised.reversed()

    def landed(index: Index) -> Cell:
        pick = near(written.coordinates(undo.destination(position_of(index, sizes))))
        return Cell(NEUTRAL, hover=f"{near(index)}\nfrom {pick}", pick=pick)

    cuts: dict[int | None, list[int]] = {dim: [sizes[dim] - shift] for dim, shift in enumerate(shifts) if shift}
    joins: dict[int | None, list[int]] = {dim: [shift] for dim, shift in enumerate(shifts) if shift}
    return [
        plane_overview("whole source", "Whole source", source, cuts=cuts),
        *other_dims_overview(source),
        plane_overview("whole result", "Whole result", result, cuts=joins, cell_at=landed),
    ]
