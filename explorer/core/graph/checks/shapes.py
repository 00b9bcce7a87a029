"""Whether a node's axes and sizes fit those of its inputs. Each function returns the reason why not, or nothing."""

from explorer.core.graph.case import Tensor
from explorer.core.graph.findings import quoted
from explorer.core.symbolic import Expr, Truth, is_equal
from explorer.core.words import listed


def repeated_axis(tensor: Tensor) -> str | None:
    if len(set(tensor.axes)) == len(tensor.axes):
        return None
    return next(axis for at, axis in enumerate(tensor.axes) if axis in tensor.axes[:at])


def reduce_fault(source: Tensor, result: Tensor) -> str | None:
    how = "Write a reduced axis with size 1 and stride 0."
    if source.axes != result.axes:
        return (
            f"turns the axes {listed(source.axes)} into {listed(result.axes)}, but must keep them all, in the same "
            f"order. {how}"
        )
    may_reduce = False
    for axis, (size, stride), (new_size, new_stride) in zip(
        source.axes, source.view.dims, result.view.dims, strict=False
    ):
        is_reduced = _is_reduced(size, stride, new_stride)
        may_reduce = may_reduce or is_reduced is not Truth.FALSE
        if is_reduced and _differs(new_size, 1):
            return f"reduces {quoted(axis)}, since it has stride 0 there, but gives it size {new_size}. {how}"
        if is_reduced is Truth.FALSE and _differs(size, new_size):
            return f"changes the size of {quoted(axis)} from {size} to {new_size}, but does not reduce it. {how}"
    return None if may_reduce else f"reduces no axis: it turns {source.view} into {result.view}. {how}"


def transpose_fault(source: Tensor, result: Tensor) -> str | None:
    if sorted(source.axes) != sorted(result.axes):
        return f"turns the axes {listed(source.axes)} into {listed(result.axes)}, but may only reorder them."
    sizes = sizes_by_axis(result)
    for axis, size in sizes_by_axis(source).items():
        if _differs(size, sizes.get(axis, size)):
            return f"changes the size of {quoted(axis)} from {size} to {sizes[axis]}. A size must move with its axis."
    return None


def size_fault(source: Tensor, result: Tensor) -> str | None:
    """Dimensions are matched by the names of their axes."""
    sizes = sizes_by_axis(result)
    for axis, size in sizes_by_axis(source).items():
        if axis not in result.axes:
            return f"has the axis {quoted(axis)}, which the output does not have"
        if _differs(size, sizes.get(axis, size)) and _differs(size, 1):
            rule = "An input's size must be the output's, or 1"
            return f"has size {size} on {quoted(axis)}, where the output has {sizes[axis]}. {rule}"
    return None


def stretched_axis(source: Tensor, result: Tensor) -> str | None:
    """Return a vectorized axis on which the input has size 1 and the output more. Before tiling, that is the last."""
    own, sizes = sizes_by_axis(source), sizes_by_axis(result)
    axes = result.vectorized_axes or result.axes[-1:]
    return next((axis for axis in axes if own.get(axis) == 1 and _differs(sizes.get(axis, 1), 1)), None)


def sizes_by_axis(tensor: Tensor) -> dict[str, Expr]:
    return dict(zip(tensor.axes, tensor.sizes, strict=False))


def _differs(left: Expr, right: Expr) -> bool:
    return is_equal(left, right) is Truth.FALSE


def _is_reduced(size: Expr, stride: Expr, new_stride: Expr) -> Truth:
    if _differs(new_stride, 0) or (stride == 0 and _differs(size, 1)):
        return Truth.FALSE
    return Truth.TRUE if new_stride == 0 and (_differs(stride, 0) or size == 1) else Truth.UNKNOWN
