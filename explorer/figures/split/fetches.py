"""What the index map fetches for each slice, where the cuts make no slices that NumPy would."""

from explorer.core.split.cutting import Cutting
from explorer.core.split.index_map import Exit, map_index
from explorer.core.words import counted
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, grid_figure
from explorer.figures.split.element import Element, element_pick
from explorer.figures.theme import BAD, CHOSEN, series_colour

SHOWN_SLICES = 11
SHOWN_INDICES = 16


def fetches_figure(cutting: Cutting, picked: Element | None = None) -> Figure:
    """Return a row for each slice, as long as the tiling takes it to be, from its first index on."""
    lengths = [cutting.slice_elements(number) for number in range(min(cutting.slice_count, SHOWN_SLICES))]
    columns = range(max(min(max(lengths), SHOWN_INDICES), 1))
    cells = [
        [_cell(cutting, (number, local), picked) if local < length else None for local in columns]
        for number, length in enumerate(lengths)
    ]
    names = [f"slice {number}: {counted(length, 'element')}" for number, length in enumerate(lengths)]
    panel = Panel("slices", "The input element that is fetched", cells, names, columns, "", "index in the slice")
    legend = {"✗ returned by a guard, or past the input's end": BAD}
    domain = ((0.0, len(columns) / SHOWN_INDICES), (0.0, 1.0))
    return grid_figure([panel], legend, domains=[domain], height=min(120 + 50 * len(cells), 400))


def _cell(cutting: Cutting, element: Element, picked: Element | None) -> Cell:
    fetch = map_index(cutting, *element)
    label, note = str(fetch.source), f"fetches element {fetch.source}"
    colour = CHOSEN if element == picked else series_colour(element[0])
    if fetch.source is None or fetch.exit is not Exit.MAPPED:
        colour, label, note = BAD, f"✗ {'÷ 0' if fetch.source is None else label}", f"guard {fetch.exit}"
    elif fetch.source >= cutting.elements:
        colour, label, note = BAD, f"✗ {label}", f"{note}, past the input's end"
    hover = f"slice {element[0]}, index {element[1]}\n{note}"
    return Cell(colour, label, hover, element_pick(*element), element == picked)
