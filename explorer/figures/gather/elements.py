"""The index, the input and the output side by side, and one thread's arithmetic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from textwrap import wrap

from explorer.core.lowering.simt.element import Element, follow
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.replay import Replay
from explorer.core.row_major import offset_of
from explorer.core.view.view import Index
from explorer.core.words import listed, shortened
from explorer.figures.figure import Figure
from explorer.figures.gather.excerpt import (
    MAX_LABEL_DIGITS,
    InputExcerpt,
    first_window,
    has_overviews,
    picked_coordinate,
)
from explorer.figures.gather.overview import input_overview
from explorer.figures.grid import (
    DIGIT_WIDTH,
    GRIDS,
    LONG_LABEL_PIXELS,
    TITLE_WIDTH,
    Cell,
    Domain,
    Panel,
    every_tick,
    used_legend,
)
from explorer.figures.overview import CLOSE_UP_SHARE, grid_with_overviews, other_dims_overview, plane_overview
from explorer.figures.theme import BAD, CHOSEN, NEUTRAL, SERIES
from explorer.figures.window import Window

MAX_MISREADS = 3
HOVER_CHARACTERS = 26
ROW_PIXELS, PLOT_PIXELS, FRAME_PIXELS = 42, 200, 100
PANEL_GAP = 0.08
WIDEST_CELL = 0.06

_VALUE_COLOURS = [colour for colour in SERIES if colour != NEUTRAL]
_LEGEND = {"not read in this window": NEUTRAL, "followed": CHOSEN, "✗ differs from NumPy": BAD}


def telling_element(lookup: Lookup, replay: Replay | None) -> Index:
    """Return the element to open on: the first that is read wrongly, or else one whose arithmetic is not all zeros."""
    if replay and replay.first_mismatch:
        element = replay.first_mismatch["element"]
        assert isinstance(element, list)
        return tuple(element)
    return element_within(first_window(lookup))


def element_within(window: Window) -> Index:
    row = window.indices[:2][-1]
    return row[:3][-1]


def elements_figure(
    lookup: Lookup, launch: Launch | None, window: Window, picked: Index, *, with_overviews: bool = True
) -> Figure:
    """Return the three tensors, with one colour for each index value. A click sends an output element's coordinates."""
    elements = {index: follow(lookup, launch, index) for row in window.indices for index in row}
    chosen = elements[picked]
    excerpt = InputExcerpt.of(lookup, window, elements.values(), chosen)
    values = {*excerpt.on_axis, *(picked_coordinate(lookup, each) for each in elements.values())}
    ranks = {value: rank for rank, value in enumerate(sorted(values))}
    readers = {element.source: element for element in (*reversed(elements.values()), chosen)}
    links, input_links = _links(elements.values())
    labels, are_offsets = excerpt.labels(list(filter(None, readers)))

    def colour(element: Element) -> str:
        return _VALUE_COLOURS[ranks[picked_coordinate(lookup, element)] % len(_VALUE_COLOURS)]

    def index_cell(index: Index) -> Cell:
        element = elements[index]
        hover = f"index {listed(index)} = {element.index_value}\nat offset {element.index_offset:,}"
        fill = CHOSEN if index == picked else colour(element)
        return Cell(fill, str(element.index_value), hover, listed(index), index == picked, links[index])

    def output_cell(index: Index) -> Cell:
        element = elements[index]
        fill = BAD if element.is_wrong else CHOSEN if index == picked else colour(element)
        label = labels[element.source] if element.source and not element.reads_wrong_input else ""
        if are_offsets and element.reads and len(read := str(element.reads.input_offset)) <= MAX_LABEL_DIGITS:
            label = read
        # Narrow, so that it does not hide the partners.
        hover = "\n".join([f"output {listed(index)}", *wrap(outcome(element), HOVER_CHARACTERS)])
        return Cell(fill, "✗" * element.is_wrong + label, hover, listed(index), index == picked, links[index])

    def input_cell(index: Index) -> Cell:
        offset, reader = offset_of(index, lookup.input_strides), readers.get(index)
        hover = f"input {listed(index)}\nat offset {offset:,}"
        if not reader:
            return Cell(NEUTRAL, labels[index], hover, links=input_links[offset])
        fill = CHOSEN if reader is chosen else colour(reader)
        return Cell(fill, labels[index], hover, listed(reader.coordinates), reader is chosen, input_links[offset])

    titles = ("Index", "Input" + " (a part)" * excerpt.skips_some, "Output: read from")
    if are_offsets:
        titles = (
            "Index: its values",
            "Input: its offsets" + " (an excerpt)" * excerpt.skips_some,
            "Output: the offsets read",
        )
    cells = [list(map(input_cell, row)) for row in excerpt.indices]
    axis_titles = map(excerpt.title_of, (excerpt.row_dim, excerpt.column_dim))
    panels = [
        Panel.of_window("index", titles[0], window, index_cell),
        Panel("input", titles[1], cells, excerpt.rows, excerpt.columns, *axis_titles),
        Panel.of_window("output", titles[2], window, output_cell),
    ]
    overviews = []
    if with_overviews and has_overviews(lookup):
        read = {index: input_links[offset_of(index, lookup.input_strides)] for index in readers if index}
        overviews.append(input_overview(lookup, excerpt.row_dim, excerpt.column_dim, read))
        if not window.is_whole:
            overviews += [plane_overview("whole output", "Whole output", window), *other_dims_overview(window)]
    legend = {"colours go by index value": _VALUE_COLOURS[0]} | used_legend(_LEGEND, panels)
    height = min(PLOT_PIXELS, ROW_PIXELS * max(len(panel.cells) for panel in panels)) + FRAME_PIXELS
    domains = _domains(panels, CLOSE_UP_SHARE if overviews else 1)
    figure = grid_with_overviews(panels, legend, overviews, domains=domains, height=height)
    figure = figure if are_offsets else figure.with_traces(GRIDS, textfont={"size": LONG_LABEL_PIXELS})
    if excerpt.skips_some and excerpt.column_dim == lookup.axis:
        # These coordinates are not consecutive, so none can be guessed from its neighbours.
        return figure.with_layout(xaxis2=every_tick(excerpt.on_axis))
    return figure


def outcome(element: Element) -> str:
    """Say what the element reads, and how that stands to NumPy."""
    read = f"reads offset {element.reads.input_offset:,}, but " if element.reads else ""
    if element.source is None:
        return f"{read}the index value {element.index_value} is out of range, and NumPy would raise an error"
    taken = f"input {listed(element.source)} at offset {element.offset:,}"
    if element.reads_wrong_input:
        return f"{read}NumPy takes {taken}"
    if element.misread:
        return f"reads {taken}, but misreads {shortened(element.misread[0][0], 30)}"
    return f"reads {taken}, as NumPy does" if element.reads else f"takes {taken}"


def working_text(element: Element) -> str:
    """Return the thread's arithmetic, a line a step, with the numbers put in."""
    who = f"Thread {element.position}, for output" if element.reads else "Output"
    width = max((len(line.name) for line in element.working), default=0)
    lines = [f"{who} {listed(element.coordinates)}{',' if element.reads else ''} {outcome(element)}"]
    for line in element.working:
        overflow = "  ← overflows" if line.wrapped else ""
        lines.append(f"  {line.name:<{width}} = {line.formula} = {line.value}{overflow}")
    lines += [
        f"  ✗ {node} is read at offset {real}, not {right}" for node, real, right in element.misread[:MAX_MISREADS]
    ]
    return "\n".join(lines)


def _links(elements: Iterable[Element]) -> tuple[dict[Index, list[int]], dict[int, list[int]]]:
    """Return the links of each output element, and those of each offset in the input that is read, or should be."""
    of_outputs, of_offsets = {}, defaultdict(list)
    for link, element in enumerate(elements, start=1):
        of_outputs[element.coordinates] = [link]
        if element.offset is not None and not element.reads_wrong_input:
            of_offsets[element.offset].append(link)
            continue
        if element.reads:
            of_offsets[element.reads.input_offset].append(link)
        if element.offset is not None:
            of_outputs[element.coordinates].append(-link)
            of_offsets[element.offset].append(-link)
    return of_outputs, of_offsets


def _domains(panels: Sequence[Panel], share: float) -> list[Domain]:
    """Give all cells one size, but leave each panel room for its title. They get a `share` of the figure's width."""
    digits = max((len(str(label)) for panel in panels[1:] for label in panel.row_labels), default=0)
    gap = max(PANEL_GAP * share, TITLE_WIDTH + DIGIT_WIDTH * min(digits, 14)) / share
    widths = [max(len(panel.cells[0]), 3) for panel in panels]
    cell = min(WIDEST_CELL / share, (1 - 2 * gap) / sum(widths))
    most_rows = max(len(panel.cells) for panel in panels)
    domains, left = [], 0.0
    for panel, width in zip(panels, widths, strict=True):
        domains.append(((left, min(1.0, left + len(panel.cells[0]) * cell)), (1 - len(panel.cells) / most_rows, 1.0)))
        left += width * cell + gap
    return domains
