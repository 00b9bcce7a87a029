"""The sizes that would suit SIMT better: padded to powers of two, or cut into pieces. Graphs use them too."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

from explorer.core.graph.builder.inference import Dim, packed
from explorer.core.lowering.simt.policy import DIVISOR_LIMIT, OFFSET_LIMIT, Policy, SimtPolicy
from explorer.core.symbolic import Expr, constants
from explorer.core.view.view import View
from explorer.core.words import listed


@dataclass(frozen=True, slots=True)
class Pieces:
    """The output cut along `dim`, which has `size`, into pieces of `length`. The last may be shorter."""

    dim: int
    size: int
    length: int

    @property
    def count(self) -> int:
        return -(-self.size // self.length)

    @property
    def title(self) -> str:
        return f"Split the work into {self.count:,} pieces along dim {self.dim}"

    @property
    def cost(self) -> str:
        last = self.size - (self.count - 1) * self.length
        lengths = f"{self.length:,} of {self.size:,}{f', and the last has {last:,}' if last != self.length else ''}"
        return f"{self.count:,} launches. The case shown is the first piece: it has {lengths}."


def paddings(policy: SimtPolicy) -> Iterator[tuple[int, ...]]:
    """Yield output sizes whose inner span is a power of two, and then those whose axis span is one too."""
    sizes = constants(policy.output.sizes)
    if sizes and policy.policy in (Policy.STRUCTURED_MAGIC, Policy.STATIC_INNER):
        yield from dict.fromkeys(
            padded
            for first in (policy.axis + 1, policy.axis)
            if (padded := (*sizes[:first], *(1 << (size - 1).bit_length() for size in sizes[first:]))) != sizes
        )


def padding_title(sizes: Sequence[Expr], padded: Sequence[int]) -> str:
    return f"Pad the output from {listed(sizes)} to {listed(padded)}"


def fewest_pieces(policy: SimtPolicy) -> Pieces | None:
    """Return the cut, along the outermost dimension that allows one, whose pieces are safe with 32-bit offsets."""
    views = (policy.input, policy.index.view, policy.output)
    sizes = constants(policy.output.sizes)
    if not sizes or any(view.max_offset is None for view in views):
        return None
    for dim, size in enumerate(sizes):

        def is_too_long(length: int, dim: int = dim) -> bool:
            source = policy.input if dim == policy.axis else piece_of(policy.input, dim, length)
            offsets = (source.max_offset, piece_of(policy.index.view, dim, length).max_offset)
            elements = prod(sizes) // sizes[dim] * length
            return elements > DIVISOR_LIMIT or any(each is None or each >= OFFSET_LIMIT for each in offsets)

        if 0 < (longest := bisect_left(range(1, size + 1), True, key=is_too_long)) < size:
            return Pieces(dim, size, -(-size // Pieces(dim, size, longest).count))
    return None


def needs_copy(view: View, dim: int) -> bool:
    """Tell whether a slice along `dim` would leave gaps."""
    return dim in view.moving_dims[1:]


def piece_of(view: View, dim: int, length: int) -> View:
    """Return the first piece of a view: a slice, or a packed copy where a slice would leave gaps.

    >>> print(piece_of(View((6, 4), (5, 1)), 0, 3), piece_of(View((6, 4), (5, 1)), 1, 2))
    [3, 4] / [5, 1] [6, 2] / [2, 1]
    """
    sizes = (*view.sizes[:dim], length, *view.sizes[dim + 1 :])
    is_packed = needs_copy(view, dim) or view.dense_equivalent(view.only(view.moving_dims).sizes)
    return repacked(view, sizes) if is_packed else View(sizes, view.strides)


def repacked(view: View, sizes: Sequence[Expr]) -> View:
    """Return a row-major view of the sizes that keeps the view's zero strides."""
    dims = packed([Dim("", size, stride) for size, stride in zip(sizes, view.strides, strict=True)])
    return View.of_dims((dim.size, dim.stride) for dim in dims)
