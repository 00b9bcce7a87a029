"""A view's logical elements, above the memory that they occupy."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache

from explorer.core.view.addresses import AddressMap, Aliases
from explorer.core.view.kind import ViewReport
from explorer.core.view.view import Index
from explorer.core.words import listed
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, grid_figure, last_digits, used_legend
from explorer.figures.theme import CHOSEN, DATA, DATA_ALTERNATE, FAINT, NEUTRAL, SHARED
from explorer.figures.window import Window

MEMORY_COLUMNS = 32
MEMORY_ROWS = 6
LEAD_IN = 8
ROW_PIXELS = 44
HEIGHT = 420
GAP_PIXELS, FRAME_PIXELS = 66, 100
LEGEND = {
    "element (shades alternate by row)": DATA,
    "shared address (×elements)": SHARED,
    "element outside the window": NEUTRAL,
    "skipped": FAINT,
    "followed": CHOSEN,
}


def elements_figure(addresses: AddressMap, window: Window, picked: Index | None = None) -> Figure:
    """Return the window's elements and their stretch of memory. A click sends an element's index."""
    aliases = cache(addresses.aliases)
    lit = None if picked is None else addresses.address(picked)
    shown = {addresses.address(index): (row, index) for row, line in enumerate(window.indices) for index in line}
    links = {address: [number] for number, address in enumerate(shown, start=1)}

    def colour(address: int) -> str:
        if address == lit:
            return CHOSEN
        if address not in shown:
            return NEUTRAL
        return SHARED if aliases(address).count > 1 else (DATA, DATA_ALTERNATE)[shown[address][0] % 2]

    def element_cell(index: Index) -> Cell:
        address = addresses.address(index)
        hover = f"element {listed(index)}\naddress {address:,}"
        return Cell(colour(address), last_digits(address, 7), hover, listed(index), address == lit, links[address])

    def memory_cell(address: int) -> Cell:
        found = aliases(address)
        hover = f"address {address:,}\n{describe_aliases(found)}"
        if address not in shown and not found.count:
            return Cell(FAINT, hover=hover) if found.is_exact else Cell(NEUTRAL, "?", hover)
        label = last_digits(address, 4) + (
            f"\n×{found.count if found.count < 1000 else '…'}" if found.count > 1 else ""
        )
        index = shown[address][1] if address in shown else found.first[0]
        return Cell(colour(address), label, hover, listed(index), address == lit, links.get(address, ()))

    elements = Panel.of_window("elements", "Elements, each labelled with its address", window, element_cell)
    memory = _memory_panel(addresses, sorted(shown), lit, memory_cell)
    upper, lower = len(elements.cells), len(memory.cells)
    row_pixels = min(ROW_PIXELS, (HEIGHT - FRAME_PIXELS - GAP_PIXELS) / (upper + lower))
    plot_pixels = (upper + lower) * row_pixels + GAP_PIXELS
    domains = [
        ((0.0, min(1.0, len(window.columns) / 10)), (1 - upper * row_pixels / plot_pixels, 1.0)),
        ((0.0, min(1.0, len(memory.column_labels) / 16)), (0.0, lower * row_pixels / plot_pixels)),
    ]
    legend = used_legend(LEGEND, [elements, memory])
    return grid_figure([elements, memory], legend, domains=domains, height=round(plot_pixels) + FRAME_PIXELS)


def telling_dims(report: ViewReport) -> list[int]:
    """Return the dimensions that best show why the view has its class: the deciding one and the innermost."""
    deciding = report.decision.classification.deciding if report.decision else None
    return [deciding.dim, report.case.view.rank - 1] if deciding else []


def describe_aliases(aliases: Aliases) -> str:
    if not aliases.count:
        return "skipped: no element lies here" if aliases.is_exact else "too many overlaps to search"
    if aliases.count == 1 and aliases.is_exact:
        return f"element {listed(aliases.first[0])}"
    examples = ", ".join(map(listed, aliases.first[:4])) + ", …" * (aliases.count > 4)
    return f"shared by {'' if aliases.is_exact else 'at least '}{aliases.count:,} elements: {examples}"


def _memory_panel(addresses: AddressMap, shown: list[int], lit: int | None, cell_at: Callable[[int], Cell]) -> Panel:
    lowest, highest = addresses.bounds
    starts = _row_starts(sorted({*shown, shown[0] if lit is None else lit}), min(lowest, 0), lit)
    columns = range(min(MEMORY_COLUMNS, highest + 1 - starts[0]))
    cells = [[cell_at(start + column) if start + column <= highest else None for column in columns] for start in starts]
    is_whole = starts[0] <= lowest and highest < starts[0] + len(starts) * MEMORY_COLUMNS
    extent = f"addresses {lowest:,} to {highest:,}, in elements"
    title = f"Memory: {extent}" if is_whole else f"Stretches of memory near these elements, out of {extent}"
    labels = [f"{start:,}" for start in starts], [f"+{column}" for column in columns]
    return Panel("memory", title, cells, *labels, "row starts at" * (len(starts) > 2))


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
