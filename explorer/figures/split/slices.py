"""The input coloured by slice, beside what the kernel really puts in the slices."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from explorer.core.row_major import position_of
from explorer.core.split.cutting import Cutting
from explorer.core.split.element_origin import origin_of
from explorer.core.split.tiling import Tiling
from explorer.core.view.view import Index
from explorer.core.words import listed
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Domain, Panel, every_tick, used_legend
from explorer.figures.overview import grid_with_overviews
from explorer.figures.split.element import Element, element_pick
from explorer.figures.split.excerpt import FIGURE_CHARACTERS, Excerpt, Piece
from explorer.figures.split.overview import input_overviews
from explorer.figures.theme import BAD, CHOSEN, NEUTRAL, series_colour

SIDE_BY_SIDE_CHARACTERS = 96
CELL_WIDTH = 0.07  # Of the figure, unless its label needs more.
PANEL_GAP = 0.11
FULL_HEIGHT = 395
MOST_TICKED_EXTENT = 10**6  # Longer coordinates would touch.
SKIPPED = Cell(NEUTRAL, "…", "not shown")
LEGEND = {"followed": CHOSEN, "wrong: the element that it gets ≠ NumPy's (? is undefined, ✖ is read instead)": BAD}

Line = list[Cell | None]


def slices_figure(excerpt: Excerpt, tiling: Tiling, picked: Element | None = None) -> Figure:
    """Return both grids. Each cell is labelled with the flat input index that it holds."""
    cutting, pieces = excerpt.cutting, excerpt.pieces
    source = None
    if picked and cutting.holds(*picked):
        source = origin_of(cutting, tiling, cutting.positions(picked[0])[picked[1]]).received
    shown = (along for piece in pieces for along in piece.coordinates if along is not None)
    cells = _linked_cells(
        excerpt, tiling, [excerpt.index(along, across) for along in shown for across in excerpt.across], picked, source
    )
    inputs: list[Line] = []
    outputs: list[Line] = []
    for piece in pieces:
        outputs += [[None] * len(excerpt.across)] if outputs else []
        for along in piece.coordinates:
            pairs = [
                (SKIPPED, SKIPPED) if along is None else cells[excerpt.index(along, across)]
                for across in excerpt.across
            ]
            inputs.append([given for given, _ in pairs])
            outputs.append([written for _, written in pairs])

    along_labels = ["" if along is None else along for piece in pieces for along in piece.coordinates]
    input_title = f"Input {listed(cutting.shape)}{', flattened' if cutting.flattens else ''}"
    panels = [
        _panel(excerpt, "input", input_title, inputs, along_labels, "" if cutting.flattens else f"dim {cutting.axis}"),
        _panel(excerpt, "slices", "Slices, as the kernel writes them", outputs, [], ""),
    ]
    legend = used_legend(LEGEND, panels)
    domains, height = _arrangement(panels, len(str(cutting.elements)), excerpt.width, BAD in legend.values())
    overviews = input_overviews(excerpt) if excerpt.has_overview else []
    figure = grid_with_overviews(panels, legend, overviews, domains=domains, height=height + 24 * bool(legend))
    cut_axis = "xaxis" if excerpt.cuts_columns else "yaxis"
    input_ticks = every_tick(along_labels) if cutting.extent < MOST_TICKED_EXTENT else {}
    return figure.with_layout(**{cut_axis: input_ticks, f"{cut_axis}2": _slice_ticks(cutting, pieces)})


def _linked_cells(
    excerpt: Excerpt, tiling: Tiling, indices: list[Index], picked: Element | None, source: int | None
) -> dict[Index, tuple[Cell, Cell]]:
    """Link each place to the element that it gets and, if that is wrong, to the one that it should get."""
    found = {index: _cells(excerpt, tiling, index, picked, source) for index in indices}
    receivers = defaultdict(list)
    for link, (_, _, received) in enumerate(found.values(), start=1):
        receivers[received].append(link)
    cells = {}
    for link, (index, (given, written, received)) in enumerate(found.items(), start=1):
        flat = position_of(index, excerpt.cutting.cut_shape)
        missed = [] if received == flat else [-link]
        cells[index] = replace(given, links=receivers[flat] + missed), replace(written, links=[link, *missed])
    return cells


def _cells(
    excerpt: Excerpt, tiling: Tiling, index: Index, picked: Element | None, source: int | None
) -> tuple[Cell, Cell, int | None]:
    """Return the cell of an input element, that of the place where NumPy puts it, and the element that gets there."""
    cutting, dim = excerpt.cutting, excerpt.cutting.cut_dim
    number = cutting.slice_holding(index[dim])
    in_slice = (*index[:dim], index[dim] - cutting.coordinates(number).start, *index[dim + 1 :])
    flat, local = position_of(index, cutting.cut_shape), position_of(in_slice, cutting.slice_shape(number))
    origin = origin_of(cutting, tiling, cutting.positions(number)[local])
    colour, pick, is_picked = series_colour(number), element_pick(number, local), picked == (number, local)
    belongs = f"input {listed(index)}, element {flat}\nbelongs in slice {number}"
    given = Cell(CHOSEN if is_picked else colour, str(flat), belongs, pick, is_picked)
    if flat == source and not is_picked:
        given = Cell(BAD, f"✖{flat}", f"{belongs}\nis read instead of the selected element", pick)
    place = f"slice {number} {listed(in_slice)}, index {local}"
    if origin.received == flat:
        hover = f"{place}\nholds element {flat}"
        return given, Cell(CHOSEN if is_picked else colour, str(flat), hover, pick, is_picked), flat
    got = "?" if origin.mishap else origin.received
    hover = f"{place}\n{origin.mishap or f'holds element {got}'}\nNumPy has element {flat}"
    label = f"{got}\n≠ {flat}" if excerpt.cuts_columns else f"{got} ≠ {flat}"
    return given, Cell(BAD, label, hover, pick, is_picked), None if origin.mishap else origin.received


def _panel(excerpt: Excerpt, name: str, title: str, lines: list[Line], along: Sequence[object], axis: str) -> Panel:
    """`lines` has one list of cells for each place along the cut."""
    across, other = ((), "") if excerpt.other_dim is None else (excerpt.across, f"dim {excerpt.other_dim}")
    if excerpt.cuts_columns:
        return Panel(name, title, list(zip(*lines, strict=True)), across, along, other, axis)
    return Panel(name, title, lines, along, across, axis, other)


def _arrangement(panels: list[Panel], digits: int, share: float, has_wrong: bool) -> tuple[list[Domain], int]:
    (input_columns, input_rows), (columns, rows) = ((len(each.cells[0]), len(each.cells)) for each in panels)
    widest = max(CELL_WIDTH, (2 * digits + 3) / FIGURE_CHARACTERS) / share
    if input_rows == rows and (input_columns + columns) * max(digits + 2, 6) > SIDE_BY_SIDE_CHARACTERS * share:
        width, height = min(widest, 1 / columns), min(FULL_HEIGHT, 150 + 90 * rows)
        # A wrong cell's label has two lines.
        upper, lower = (share * (1 - 68 / (height - 70)) for share in ((0.38, 0.62) if has_wrong else (0.5, 0.5)))
        above = ((0.0, min(1, input_columns * width)), (1 - upper, 1.0))
        return [above, ((0, min(1, columns * width)), (0, lower))], height
    gap = PANEL_GAP / share
    width = min(widest, (1 - gap) / (input_columns + columns))
    left = max(input_columns * width + gap, 0.25 / share)
    beside = ((left, min(1, left + columns * width)), (0.0, 1.0))
    return [((0, input_columns * width), (1 - input_rows / rows, 1)), beside], min(FULL_HEIGHT, 80 + 58 * rows)


def _slice_ticks(cutting: Cutting, pieces: list[Piece]) -> dict[str, Any]:
    centres, names, place = [], [], 0
    for piece in pieces:
        shape, count = listed(cutting.slice_shape(piece.number)), len(piece.coordinates)
        centres.append(place + (count - 1) / 2)
        names.append(f"slice {piece.number}" + (f"<br>{shape}" if len(shape) <= 7 * (count + 1) else ""))
        place += count + 1
    return {"tickvals": centres, "ticktext": names, "tickfont": {"size": 12}}
