"""A view's logical elements, above the memory that they occupy."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import prod

from explorer.core.view.addresses import AddressMap, Aliases
from explorer.core.view.kind import ViewReport
from explorer.core.view.view import Index
from explorer.core.words import listed
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, used_legend
from explorer.figures.overview import grid_with_overviews, is_large, other_dims_overview, plane_overview
from explorer.figures.theme import CHOSEN, DATA, DATA_ALTERNATE, NEUTRAL, PADDING, SHARED
from explorer.figures.view.overview import memory_overview
from explorer.figures.window import Window

MEMORY_COLUMNS = 32
MEMORY_ROWS = 6
LEAD_IN = 8
ELEMENT_CHARACTERS, MEMORY_CHARACTERS = 6, 3
ROW_PIXELS = 44
HEIGHT = 420
GAP_PIXELS, FRAME_PIXELS = 66, 100
LEGEND = {
    "element (shades alternate by row)": DATA,
    "shared address (×elements)": SHARED,
    "element outside the window": NEUTRAL,
    "skipped": PADDING,
    "followed": CHOSEN,
}


def elements_figure(addresses: AddressMap, window: Window, picked: Index | None = None) -> Figure:
    """Return the window's elements and their stretch of memory. A click sends an element's index.

    Where they leave much out, the whole tensor and the whole memory stand beside them.
    """
    aliases = cache(addresses.aliases)
    lit = None if picked is None else addresses.address(picked)
    shown = {addresses.address(index): (row, index) for row, line in enumerate(window.indices) for index in line}
    links = {address: [number] for number, address in enumerate(shown, start=1)}
    starts = _row_starts(sorted({*shown, *([] if lit is None else [lit])}), min(addresses.bounds[0], 0), lit)

    def colour(address: int) -> str:
        if address == lit:
            return CHOSEN
        if address not in shown:
            return NEUTRAL
        return SHARED if aliases(address).count > 1 else (DATA, DATA_ALTERNATE)[shown[address][0] % 2]

    def element_cell(index: Index) -> Cell:
        address = addresses.address(index)
        hover = f"element {listed(index)}\naddress {address:,}"
        return Cell(colour(address), "", hover, listed(index), address == lit, links[address])

    def memory_cell(address: int, label: str) -> Cell:
        found = aliases(address)
        hover = f"address {address:,}\n{describe_aliases(found)}"
        if address not in shown and not found.count:
            return Cell(PADDING, hover=hover) if found.is_exact else Cell(NEUTRAL, "?", hover)
        label += f"\n{f'×{found.count}' if found.count < 1000 else '≥1k'}" if found.count > 1 else ""
        index = shown[address][1] if address in shown else found.first[0]
        return Cell(colour(address), label, hover, listed(index), address == lit, links.get(address, ()))

    elements = _labelled(Panel.of_window("elements", "", window, element_cell), addresses, window)
    memory = _memory_panel(addresses, starts, memory_cell)
    overviews = []
    if is_large(prod(window.sizes)) and not window.is_whole:
        overviews += [plane_overview("whole tensor", "Whole tensor", window), *other_dims_overview(window)]
    if not _holds_all(starts, addresses) and is_large(addresses.bounds[1] - addresses.bounds[0]):
        overviews.append(memory_overview(addresses, shown))
    upper, lower = len(elements.cells), len(memory.cells)
    row_pixels = min(ROW_PIXELS, (HEIGHT - FRAME_PIXELS - GAP_PIXELS) / (upper + lower))
    plot_pixels = (upper + lower) * row_pixels + GAP_PIXELS
    domains = [
        ((0.0, min(1.0, len(window.columns) / 10)), (1 - upper * row_pixels / plot_pixels, 1.0)),
        ((0.0, min(1.0, len(memory.column_labels) / 16)), (0.0, lower * row_pixels / plot_pixels)),
    ]
    legend = used_legend(LEGEND, [elements, memory])
    return grid_with_overviews(
        [elements, memory], legend, overviews, domains=domains, height=round(plot_pixels) + FRAME_PIXELS
    )


def telling_dims(report: ViewReport) -> list[int]:
    """Return the dimensions that best show why the view has its class: the deciding one and the innermost."""
    deciding = report.decision.classification.deciding if report.decision else None
    return [deciding.dim, report.case.view.rank - 1] if deciding else []


def describe_aliases(aliases: Aliases) -> str:
    if not aliases.count:
        return "skipped: no element is here" if aliases.is_exact else "too many overlaps to search"
    if aliases.count == 1 and aliases.is_exact:
        return f"element {listed(aliases.first[0])}"
    examples = ", ".join(map(listed, aliases.first[:4])) + ", …" * (aliases.count > 4)
    return f"shared by {'' if aliases.is_exact else 'at least '}{aliases.count:,} elements: {examples}"


def _labelled(panel: Panel, addresses: AddressMap, window: Window) -> Panel:
    """Label the elements with their addresses or, where those are long, with the distance from their row's first."""
    lines = [list(map(addresses.address, line)) for line in window.indices]
    labels, title = [list(map(str, line)) for line in lines], "Elements, each labelled with its address"
    if max(len(label) for line in labels for label in line) > ELEMENT_CHARACTERS:
        stride, steps = addresses.strides[window.column_dim], range(len(window.columns))
        distances, title = (
            [f"{step * stride:+}" for step in steps],
            "Elements, labelled with the offset from the row's first address",
        )
        if len(distances[-1]) > ELEMENT_CHARACTERS:
            distances, title = [f"+{step}s" for step in steps], f"{title}; s = {stride:,}"
        labels = [distances] * len(lines)
        starts = [
            f"{row}: " * (window.row_dim is not None) + f"{line[0]:,}"
            for row, line in zip(window.rows, lines, strict=True)
        ]
        panel = replace(panel, row_labels=starts, row_title=f"{panel.row_title}: address" * (len(lines) > 2))
    cells = [
        [cell and replace(cell, label=label) for cell, label in zip(*pair, strict=True)]
        for pair in zip(panel.cells, labels, strict=True)
    ]
    return replace(panel, title=title, cells=cells)


def _memory_panel(addresses: AddressMap, starts: list[int], cell_at: Callable[[int, str], Cell]) -> Panel:
    lowest, highest = addresses.bounds
    columns = range(min(MEMORY_COLUMNS, highest + 1 - starts[0]))
    offsets = [f"+{column}" for column in columns]
    is_short = all(len(str(end)) <= MEMORY_CHARACTERS for end in (starts[0], min(starts[-1] + columns[-1], highest)))

    def cell(address: int, offset: str) -> Cell | None:
        return cell_at(address, str(address) if is_short else offset) if address <= highest else None

    cells = [[cell(start + column, offsets[column]) for column in columns] for start in starts]
    extent = f"addresses {lowest:,} to {highest:,}, in elements"
    title = f"Memory: {extent}" if _holds_all(starts, addresses) else f"Memory near them, out of {extent}"
    return Panel(
        "memory", title, cells, [f"{start:,}" for start in starts], offsets, "row starts at" * (len(starts) > 2)
    )


def _holds_all(starts: list[int], addresses: AddressMap) -> bool:
    lowest, highest = addresses.bounds
    return starts[0] <= lowest and highest < starts[0] + len(starts) * MEMORY_COLUMNS


def _row_starts(wanted: list[int], floor: int, lit: int | None) -> list[int]:
    """Return rows that hold the wanted addresses. A row that jumps starts early, to show what comes before it."""
    first = max(floor, wanted[0] - LEAD_IN)
    if wanted[-1] < first + MEMORY_ROWS * MEMORY_COLUMNS:
        return list(range(first, wanted[-1] + 1, MEMORY_COLUMNS))
    starts = [first]
    for address in wanted:
        if address >= (end := starts[-1] + MEMORY_COLUMNS):
            starts.append(max(end, address - LEAD_IN))
    last = max(MEMORY_ROWS, 0 if lit is None else bisect_right(starts, lit))
    return starts[last - MEMORY_ROWS : last]
