"""All the memory that a view spans, folded into rows so that its gaps line up."""

from collections.abc import Collection

from explorer.core.view.addresses import AddressMap
from explorer.core.view.coverage import Coverage
from explorer.core.words import percentage
from explorer.figures.grid import Cell
from explorer.figures.overview import COLUMN_BINS, ROW_BINS, Overview, Side, near
from explorer.figures.theme import DATA, PADDING, mixed


def memory_overview(addresses: AddressMap, shown: Collection[int]) -> Overview:
    """Return the map, with a frame around the `shown` addresses. A cell's colour is the share of it that is used."""
    coverage, lowest = Coverage.of(addresses), addresses.bounds[0]
    pitch, used_rows, used_columns = coverage.folded()
    rows = Side.of("rows" if used_rows.span > 1 else "", used_rows.span, ROW_BINS)
    columns = Side.of("addresses in a row" if rows.name else "addresses", pitch, COLUMN_BINS, [used_columns.span])
    at_most = "" if coverage.is_exact else "at most "
    across = [(columns.aim(each), used_columns.used_in(each), each.stop - each.start) for each in columns.bins]

    def line(down: range) -> list[Cell]:
        start, height, rows_used = lowest + rows.aim(down) * pitch, down.stop - down.start, used_rows.used_in(down)
        cells = []
        for column, columns_used, width in across:
            used, area = rows_used * columns_used, height * width
            hover = f"near address {start + column:,}\n{at_most}{percentage(used, area)} used"
            cells.append(
                Cell(mixed(PADDING, DATA, used, area), "", hover, near(addresses.element_near(start + column)))
            )
        return cells

    down, along = zip(*(divmod(address - lowest, pitch) for address in shown), strict=True)
    frame = rows.span(range(min(down), max(down) + 1)), columns.span(range(min(along), max(along) + 1))
    note = f"Of the span, {at_most}{percentage(coverage.used, coverage.span)} is used."
    if len(rows.bins) * len(columns.bins) < rows.size * columns.size:
        note += "\nA colour averages many addresses."
    return Overview("whole memory", "Whole memory", note, rows, columns, list(map(line, rows.bins)), [frame])
