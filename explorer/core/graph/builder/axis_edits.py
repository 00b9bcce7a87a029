"""The builder's edits of axes, as pure functions from case to case. The tensors on an axis follow it."""

from collections.abc import Callable

from explorer.core.case import checked_expression
from explorer.core.errors import CaseError
from explorer.core.graph.builder.inference import changed_tensor, dims_of, packed, view_fields
from explorer.core.graph.case import Axis, GraphCase, Node, Tensor
from explorer.core.words import shortened


def add_axis(case: GraphCase, name: str, size: int | str) -> GraphCase:
    _check_new_name(case, name)
    return case.changed(axes=(*case.axes, Axis(name=name, size=checked_expression(size))))


def rename_axis(case: GraphCase, position: int, name: str) -> GraphCase:
    old = case.axes[position].name
    if name == old:
        return case
    _check_new_name(case, name)

    def renamed(tensor: Tensor) -> Tensor:
        lists = {"axes": tensor.axes, "vectorized_axes": tensor.vectorized_axes}
        changes = {key: tuple(name if axis == old else axis for axis in axes) for key, axes in lists.items() if axes}
        return tensor.model_copy(update=changes)

    nodes = tuple(_with_template_axis(node, old, name) for node in _with_tensors(case, renamed))
    return _with_axis(case, position, name=name).changed(nodes=nodes)


def resize_axis(case: GraphCase, position: int, size: int | str) -> GraphCase:
    """Resize an axis, and each dimension on it that had its size. Row-major strides stay row-major, and others stay."""
    axis, new_size = case.axes[position], checked_expression(size)

    def resized(tensor: Tensor) -> Tensor:
        dims = dims_of(tensor)
        changed = [
            dim._replace(size=new_size) if dim[:2] == (axis.name, axis.size) and not dim.is_collapsed else dim
            for dim in dims
        ]
        if changed == dims:
            return tensor
        return changed_tensor(tensor, view_fields(packed(changed) if dims == packed(dims) else changed))

    return _with_axis(case, position, size=new_size).changed(nodes=_with_tensors(case, resized))


def delete_axis(case: GraphCase, position: int) -> GraphCase:
    name = case.axes[position].name
    users = (node for node in case.nodes for tensor in node.outputs if name in tensor.axes + tensor.vectorized_axes)
    if user := next(users, None):
        raise CaseError("", f"the axis {shortened(name)!r} is still used by {shortened(user.name)!r}")
    return case.changed(axes=case.axes[:position] + case.axes[position + 1 :])


def _check_new_name(case: GraphCase, name: str) -> None:
    if not name:
        raise CaseError("", "an axis needs a name")
    if any(axis.name == name for axis in case.axes):
        raise CaseError("", f"there is already an axis named {shortened(name)!r}")


def _with_axis(case: GraphCase, position: int, **fields: object) -> GraphCase:
    axes = list(case.axes)
    axes[position] = axes[position].model_copy(update=fields)
    return case.changed(axes=tuple(axes))


def _with_tensors(case: GraphCase, change: Callable[[Tensor], Tensor]) -> tuple[Node, ...]:
    return tuple(
        node.model_copy(update={"outputs": tuple(map(change, node.outputs))}) if node.outputs else node
        for node in case.nodes
    )


def _with_template_axis(node: Node, old: str, new: str) -> Node:
    axes = node.attrs.get("template_axes")
    if not isinstance(axes, dict):
        return node
    renamed = {place: new if axis == old else axis for place, axis in axes.items()}
    return node.model_copy(update={"attrs": node.attrs | {"template_axes": renamed}})
