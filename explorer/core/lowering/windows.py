"""The two windows that every candidate but SIMT holds in UB, and the least room that they need."""

from dataclasses import dataclass

from explorer.core.symbolic import Expr, product
from explorer.core.view.view import View

UB_BYTES = 253_952


@dataclass(frozen=True, slots=True)
class Windows:
    """Sizes from the axis on. Any index value may come, so the input's window holds the whole axis.

    The input's window has size 1 where its stride is 0.
    """

    input_sizes: tuple[Expr, ...]
    output_sizes: tuple[Expr, ...]
    element_bytes: int

    @property
    def input_bytes(self) -> Expr:
        return product(self.input_sizes) * self.element_bytes

    @property
    def output_bytes(self) -> Expr:
        return product(self.output_sizes) * self.element_bytes

    @property
    def floor_bytes(self) -> Expr:
        """A lower bound: the real buffers are aligned, and the index and other nodes have buffers too."""
        return self.input_bytes + self.output_bytes

    @property
    def exceed_ub(self) -> bool:
        """A symbolic floor counts as fitting."""
        return isinstance(floor := self.floor_bytes, int) and floor > UB_BYTES


def windows_of(source: View, output: View, axis: int, element_bytes: int) -> Windows:
    """Return the windows of a gather.

    >>> windows_of(View.row_major([64, 8]), View.row_major([64, 2]), 1, 4).floor_bytes
    40
    """
    sizes = (source.sizes[axis], *output.sizes[axis + 1 :])
    held = tuple(1 if stride == 0 else size for size, stride in zip(sizes, source.strides[axis:], strict=True))
    return Windows(held, output.sizes[axis:], element_bytes)
