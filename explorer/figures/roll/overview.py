"""The whole source and the whole result, beside a close-up."""

from collections.abc import Mapping, Sequence
from itertools import product

from explorer.core.roll.axes import Axes
from explorer.core.row_major import position_of
from explorer.core.view.view import Index
from explorer.figures.grid import Cell
from explorer.figures.overview import Overview, near, other_dims_overview, plane_overview
from explorer.figures.theme import NEUTRAL
from explorer.figures.window import Window, stretches


def plane_overviews(
    written: Axes,
    normalised: Axes,
    source: Window,
    result: Window,
    lines: Mapping[int, Sequence[int]],
    unseen: Mapping[int, Sequence[int]],
) -> list[Overview]:
    """Return both planes with their wraps. A click on either sends an element of the source.

    The result's close-up shows `lines`. `unseen` has the links of the places outside it where the source's lands.
    """
    sizes, shifts, undo = written.sizes, written.shifts, normalised.reversed()

    def landed(index: Index) -> Cell:
        pick = near(written.coordinates(undo.destination(position_of(index, sizes))))
        return Cell(NEUTRAL, hover=f"{near(index)}\nfrom {pick}", pick=pick)

    cuts: dict[int | None, list[int]] = {dim: [sizes[dim] - shift] for dim, shift in enumerate(shifts) if shift}
    joins: dict[int | None, list[int]] = {dim: [shift] for dim, shift in enumerate(shifts) if shift}
    rows = [range(1)] if result.row_dim is None else stretches(lines[result.row_dim])
    shown = product(rows, stretches(lines[result.column_dim]))
    links = {written.coordinates(position): each for position, each in unseen.items()}
    return [
        plane_overview("whole source", "Whole source", source, cuts=cuts),
        *other_dims_overview(source),
        plane_overview("whole result", "Whole result", result, shown=shown, cuts=joins, links=links, cell_at=landed),
    ]
