"""Whole and short labels for the elements of a close-up."""

from collections.abc import Sequence

from explorer.core.roll.axes import Axes
from explorer.core.roll.plan import Place
from explorer.core.view.view import Index
from explorer.figures.grid import pair_labels
from explorer.figures.window import Window

INDEX_DIGITS, COORDINATE_DIGITS = 3, 4


def close_up_labels(
    written: Axes, window: Window, shown: list[int], tiles: dict[int, Place]
) -> tuple[dict[int, str], str]:
    """Return the first kind of label that is short for all, and the words for it unless it is a plain number."""
    if tiles and all(place.number < 10**COORDINATE_DIGITS for place in tiles.values()):
        return {position: str(place.number) for position, place in tiles.items()}, ""
    if shown[-1] < 10**INDEX_DIGITS:
        return {position: str(position) for position in shown}, ""
    dims = [dim for dim in (window.row_dim, window.column_dim) if dim is not None]
    indices = {position: written.coordinates(position) for position in shown}
    pairs: dict[int, Sequence[object]] = {position: [index[dim] for dim in dims] for position, index in indices.items()}
    if all(index[dim] < 10**COORDINATE_DIGITS for index in indices.values() for dim in dims):
        return pair_labels(pairs, COORDINATE_DIGITS + 1), ": coordinates"

    def steps(index: Index, dim: int) -> int:
        """Count the shorter way round."""
        size = window.sizes[dim]
        return (index[dim] - window.origin[dim] + size // 2) % size - size // 2

    distances = {position: [steps(index, dim) for dim in dims] for position, index in indices.items()}
    pairs = {
        position: [f"{step:+}" for step in each]
        for position, each in distances.items()
        if max(map(abs, each)) < 10**INDEX_DIGITS
    }
    return pair_labels(pairs, COORDINATE_DIGITS), ": steps from the start"
