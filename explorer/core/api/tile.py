"""The vectorized axes of one tile, and how sizes change on the last tile of a split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from explorer.core.blocks import BLOCK_BYTES
from explorer.core.dtypes import dtype_bytes
from explorer.core.symbolic import Expr, ceil_div, substitute, symbol, symbols_in

C_TYPES = {
    "float32": "float",
    "float16": "half",
    "bfloat16": "bfloat16_t",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "bool": "bool",
}


def block_elements(dtype: str) -> int:
    """Return the elements in one 32-byte block of the unified buffer."""
    return BLOCK_BYTES // dtype_bytes(dtype)


def aligned(count: Expr, dtype: str) -> Expr:
    """Return the count of elements, rounded up to whole blocks.

    >>> aligned(100, "float16"), aligned(symbol("s1"), "float32")
    (112, 8*ceiling(s1/8))
    """
    return block_elements(dtype) * ceil_div(count, block_elements(dtype))


def scheduled_strides(sizes: Sequence[Expr], dtype: str, *, align_rows: bool) -> tuple[Expr, ...]:
    """Return the strides that the scheduler gives a tile: row-major, and 0 for a size of 1.

    With `align_rows`, the last size counts as rounded up to whole blocks.

    >>> scheduled_strides([4, 1, 100], "float16", align_rows=True), scheduled_strides([4, 1], "int8", align_rows=False)
    ((112, 0, 1), (1, 0))
    """
    strides: list[Expr] = []
    span: Expr = 1
    for size in reversed(sizes):
        is_row = not strides
        strides.append(0 if size == 1 else span)
        span = span * (aligned(size, dtype) if align_rows and is_row else size)
    return tuple(reversed(strides))


def actual_size_name(axis: str) -> str:
    return f"{axis}_actual_size"


@dataclass(frozen=True, slots=True)
class Tile:
    """The axes that one call covers, outermost first. A tile-inner axis is shorter on the last tile."""

    names: tuple[str, ...]
    sizes: tuple[Expr, ...]
    is_tile_inner: tuple[bool, ...]
    _actual_symbols: Mapping[str, Expr]

    @classmethod
    def of(cls, names: Sequence[str], sizes: Sequence[Expr], tile_inner: Sequence[str]) -> "Tile":
        actual_symbols: dict[str, Expr] = {}
        for name, size in zip(names, sizes, strict=True):
            if name in tile_inner and symbols_in([size]) == {str(size)}:
                actual_symbols.setdefault(str(size), symbol(actual_size_name(name)))
        return cls(tuple(names), tuple(sizes), tuple(name in tile_inner for name in names), actual_symbols)

    @property
    def rank(self) -> int:
        return len(self.sizes)

    def actual(self, value: Expr) -> Expr:
        """Return the value on the current tile. Only a size that is a bare symbol is replaced; a constant stays."""
        if symbols_in([value]).isdisjoint(self._actual_symbols):
            return value
        return substitute(value, self._actual_symbols)

    def length(self, axis: int) -> Expr:
        """Return the axis's length on the current tile, which is a symbol for every tile-inner axis."""
        return symbol(actual_size_name(self.names[axis])) if self.is_tile_inner[axis] else self.sizes[axis]

    def shortens(self, axis: int) -> bool:
        """Tell whether `actual` shortens the axis on the last tile."""
        return self.is_tile_inner[axis] and str(self.sizes[axis]) in self._actual_symbols

    def named(self, axes: Sequence[int]) -> str:
        return " × ".join(self.names[axis] for axis in axes)
