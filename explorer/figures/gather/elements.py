"""The index, the input and the output side by side, and one thread's arithmetic."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from explorer.core.lowering.simt.element import Element, follow
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.replay import Replay
from explorer.core.row_major import offset_of
from explorer.core.view.view import Index
from explorer.core.words import listed, shortened
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Domain, Panel, every_tick, grid_figure, last_digits, used_legend
from explorer.figures.theme import BAD, CHOSEN, NEUTRAL, SERIES
from explorer.figures.window import Window

MAX_ROWS = 6
MAX_COLUMNS = 6
MAX_INPUT_ROWS = 8
MAX_INPUT_COLUMNS = 12
MAX_LABEL_DIGITS = 5
MAX_MISREADS = 3
ROW_PIXELS, PLOT_PIXELS, FRAME_PIXELS = 42, 200, 100
PANEL_GAP = 0.08
WIDEST_CELL = 0.06

_VALUE_COLOURS = [colour for colour in SERIES if colour != NEUTRAL]
_LEGEND = {"not read in this window": NEUTRAL, "followed": CHOSEN, "✗ differs from NumPy": BAD}


def telling_dims(lookup: Lookup) -> list[int]:
    """Return the dimensions to draw first: the axis, and the innermost one."""
    return [lookup.axis, len(lookup.sizes) - 1]


def telling_element(lookup: Lookup, replay: Replay | None) -> Index:
    """Return the element to open on: the first that is read wrongly, or else one whose arithmetic is not all zeros."""
    if replay and replay.first_mismatch:
        element = replay.first_mismatch["element"]
        assert isinstance(element, list)
        return tuple(element)
    window = Window.of(lookup.sizes, MAX_ROWS, MAX_COLUMNS, telling_dims(lookup))
    return element_within(window)


def element_within(window: Window) -> Index:
    row = window.indices[:2][-1]
    return row[:3][-1]


def elements_figure(lookup: Lookup, launch: Launch | None, window: Window, picked: Index) -> Figure:
    """Return the three tensors, with one colour for each index value. A click sends an output element's coordinates."""
    elements = {index: follow(lookup, launch, index) for row in window.indices for index in row}
    chosen = elements[picked]
    rows, columns, on_axis = _input_window(lookup, window, list(elements.values()), chosen)
    ranks = {
        value: rank
        for rank, value in enumerate(sorted({*on_axis, *(_value(lookup, each) for each in elements.values())}))
    }
    readers = {element.source: element for element in (*reversed(elements.values()), chosen)}
    links, input_links = _links(elements.values())

    def colour(element: Element) -> str:
        return _VALUE_COLOURS[ranks[_value(lookup, element)] % len(_VALUE_COLOURS)]

    def index_cell(index: Index) -> Cell:
        element = elements[index]
        hover = f"index {listed(index)} = {element.index_value}\nat offset {element.index_offset:,}"
        fill = CHOSEN if index == picked else colour(element)
        return Cell(
            fill,
            last_digits(element.index_value, MAX_LABEL_DIGITS),
            hover,
            listed(index),
            index == picked,
            links[index],
        )

    def output_cell(index: Index) -> Cell:
        element = elements[index]
        offset = element.reads.input_offset if element.reads else element.offset
        fill = BAD if element.is_wrong else CHOSEN if index == picked else colour(element)
        label = ("✗" if element.is_wrong else "") + ("" if offset is None else last_digits(offset, MAX_LABEL_DIGITS))
        return Cell(
            fill, label, f"output {listed(index)}\n{outcome(element)}", listed(index), index == picked, links[index]
        )

    def input_cell(index: Index) -> Cell:
        offset, reader = offset_of(index, lookup.input_strides), readers.get(index)
        hover = f"input {listed(index)}\nat offset {offset:,}"
        if not reader:
            return Cell(NEUTRAL, last_digits(offset, MAX_LABEL_DIGITS), hover, links=input_links[offset])
        fill = CHOSEN if reader is chosen else colour(reader)
        return Cell(
            fill,
            last_digits(offset, MAX_LABEL_DIGITS),
            hover,
            listed(reader.coordinates),
            reader is chosen,
            input_links[offset],
        )

    def input_index(row: int, column: int) -> Index:
        moved = {rows[0]: row, columns[0]: column}
        return tuple(moved.get(dim, coordinate) for dim, coordinate in enumerate(picked))

    def axis_title(dim: int | None) -> str:
        return "" if dim is None else f"dim {dim} (the axis)" if dim == lookup.axis else f"dim {dim}"

    is_excerpt = len(on_axis) < lookup.values.limit
    source = Panel(
        "input",
        f"Input: its offsets{' (an excerpt)' if is_excerpt else ''}",
        [[input_cell(input_index(row, column)) for column in columns[1]] for row in rows[1]],
        () if rows[0] is None else [last_digits(row, MAX_LABEL_DIGITS + 1) for row in rows[1]],
        columns[1],
        axis_title(rows[0]),
        axis_title(columns[0]),
    )
    panels = [
        Panel.of_window("index", "Index: its values", window, index_cell),
        source,
        Panel.of_window("output", "Output: the offsets read", window, output_cell),
    ]
    legend = {"colours go by index value": _VALUE_COLOURS[0]} | used_legend(_LEGEND, panels)
    plot_pixels = min(PLOT_PIXELS, ROW_PIXELS * max(len(panel.cells) for panel in panels))
    figure = grid_figure(panels, legend, domains=_domains(panels), height=plot_pixels + FRAME_PIXELS)
    if is_excerpt and columns[0] == lookup.axis:
        # These coordinates are not consecutive, so none can be guessed from its neighbours.
        ticks = [last_digits(coordinate, MAX_LABEL_DIGITS) for coordinate in on_axis]
        return figure.with_layout(xaxis2=every_tick(ticks))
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


def _value(lookup: Lookup, element: Element) -> int:
    return element.index_value % lookup.values.limit


_Side = tuple[int | None, Sequence[int]]


def _input_window(
    lookup: Lookup, window: Window, elements: Sequence[Element], chosen: Element
) -> tuple[_Side, _Side, Sequence[int]]:
    """Return the input's rows and columns, each as a dimension and its coordinates, and the coordinates on the axis.

    The axis is always drawn. Where it is too long, only the coordinates that the window's index values pick are.
    """
    axis, limit = lookup.axis, lookup.values.limit
    row_dim = window.row_dim if axis in (window.row_dim, window.column_dim) else axis
    room = MAX_INPUT_ROWS if row_dim == axis else MAX_INPUT_COLUMNS
    if row_dim != axis and limit > 1000:
        room = MAX_COLUMNS
    nearest_first = sorted(elements, key=lambda element: abs(element.position - chosen.position))
    picked = list(dict.fromkeys(_value(lookup, element) for element in nearest_first))
    on_axis = range(limit) if limit <= room else sorted(picked[:room])

    def side(dim: int | None) -> _Side:
        if dim is None or dim == axis:
            return dim, range(1) if dim is None else on_axis
        shown = window.along(dim)
        # Where the input is the larger, what the output leaves out is part of the story.
        return dim, range(shown.start, min(lookup.input_sizes[dim], shown.start + MAX_COLUMNS))

    return side(row_dim), side(window.column_dim), on_axis


def _domains(panels: Sequence[Panel]) -> list[Domain]:
    """Give all cells one size, but leave each panel room for its title."""
    widths = [max(len(panel.cells[0]), 3) for panel in panels]
    cell = min(WIDEST_CELL, (1 - 2 * PANEL_GAP) / sum(widths))
    most_rows = max(len(panel.cells) for panel in panels)
    domains, left = [], 0.0
    for panel, width in zip(panels, widths, strict=True):
        domains.append(((left, min(1.0, left + len(panel.cells[0]) * cell)), (1 - len(panel.cells) / most_rows, 1.0)))
        left += width * cell + PANEL_GAP
    return domains
