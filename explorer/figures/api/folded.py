"""The folded tile of a reduce as the API sees it, with its padding and its results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from explorer.core.api.case import ReduceCase
from explorer.core.api.reduce import Pattern, neutral_value
from explorer.core.api.replay.routes import FoldRouter
from explorer.core.words import listed
from explorer.figures.api.sheet import Excerpt, Sheet, sheets_figure
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, last_digits
from explorer.figures.theme import BAD, DATA, DATA_ALTERNATE, FAINT, GOOD, PADDING, note_figure

MOST_CELLS = (9, 26)


def folded_excerpt(router: FoldRouter, origin: Sequence[int] = (0, 0)) -> Excerpt:
    columns = max(router.columns, 1)
    source = router.source
    inner = 1 + sum(
        (size - 1) * step for size, step in zip(source.sizes, source.strides, strict=True) if step < columns
    )
    return Excerpt.of(
        Sheet(max(router.rows, 1) * columns, columns, min(inner, router.used_columns)), origin, MOST_CELLS
    )


def folded_figure(case: ReduceCase, router: FoldRouter, shown: Excerpt) -> Figure:
    """Return the tile. An element is labelled with the output that it belongs to; the green cells are the outputs."""
    if router.rows < 1 or router.columns < 1:
        return note_figure(f"The folded tile is {router.rows} × {router.columns}, so the call reads nothing.")
    neutral, by_rows = neutral_value(case.op, case.dtype), router.pattern is Pattern.AR
    title = f"The folded tile, {router.rows:,} × {router.columns:,}: each element points to its output"
    tile = shown.panel("tile", title, list(_cells(router, shown, neutral)))

    def result(place: int | None) -> Cell | None:
        hover = f"dst[{place}] = {case.op} of {'row' if by_rows else 'column'} {place}"
        return None if place is None else Cell(GOOD, last_digits(place, 4, kept=2), hover)

    if by_rows:
        cells = [[*row, None, result(place)] for row, place in zip(tile.cells, shown.rows, strict=True)]
        tile = replace(tile, cells=cells, column_labels=[*tile.column_labels, "→", "dst"])
        tile = replace(tile, row_title="rows: kept", column_title="columns: reduced")
    else:
        cells = [*map(list, tile.cells), [None] * len(shown.columns), list(map(result, shown.columns))]
        tile = replace(tile, cells=cells, row_labels=[*tile.row_labels, "↓", "dst"])
        tile = replace(tile, row_title="rows: reduced", column_title="columns: kept")
    legend = {
        "element": DATA,
        f"padding, filled with {neutral}": PADDING,
        "no element; not changed": FAINT,
        "✗ goes to the wrong output, or is overwritten": BAD,
        "output": GOOD,
    }
    return sheets_figure([tile], legend)


def _cells(router: FoldRouter, shown: Excerpt, neutral: str) -> Iterator[Cell]:
    positions, is_element = router.source.positions_of(shown.addresses)
    routes = router.routes(positions)
    columns = shown.addresses, is_element, routes.index.T, routes.wanted_target, routes.target, routes.handled
    for address, is_used, index, wanted, target, handled in zip(*(each.tolist() for each in columns), strict=True):
        where = f"UB address {address:,}"
        if not is_used and router.is_filled(address):
            yield Cell(PADDING, neutral if len(neutral) <= 4 else "pad", f"{where}\npadding, filled with {neutral}")
        elif not is_used:
            yield Cell(FAINT, hover=f"{where}\nno element: any data here is reduced too")
        elif handled and target == wanted:
            hover = f"{where}\nelement {listed(index)}, reduced into dst[{wanted}]"
            yield Cell((DATA, DATA_ALTERNATE)[wanted % 2], f"→{last_digits(wanted, 3)}", hover)
        else:
            fate = f"is reduced into dst[{target}]" if handled else "is overwritten as padding"
            yield Cell(
                BAD,
                f"✗{last_digits(wanted, 3)}",
                f"{where}\nelement {listed(index)} belongs to dst[{wanted}], but {fate}",
            )
