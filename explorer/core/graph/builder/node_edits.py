"""The builder's edits of nodes, as pure functions from case to case.

A node is given by its position, since a broken graph may repeat a name. An edit may leave a graph that the compiler
refuses; it raises `CaseError` only where it cannot be carried out.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from pydantic import JsonValue

from explorer.core.errors import CaseError
from explorer.core.graph.builder.inference import (
    Dim,
    Recipe,
    changed_tensor,
    dims_of,
    infer_output,
    packed,
    view_fields,
)
from explorer.core.graph.builder.propagation import axis_sizes, by_name, tensors_named, with_followers
from explorer.core.graph.case import GraphCase, Node, Tensor
from explorer.core.graph.operators import GATHER
from explorer.core.tensor_names import split_tensor_name, tensor_name
from explorer.core.words import shortened

# An edge, by the position of its consumer and the input that it feeds.
Use = tuple[int, int]


def free_name(case: GraphCase, op: str) -> str:
    """Return a name for a new node: `reduce_sum` for `ReduceSum`, then `reduce_sum_2`."""
    stem = "gather" if op == GATHER else re.sub(r"(?<=[a-z])(?=[A-Z])", "_", op).lower()
    taken = {node.name for node in case.nodes}
    return next(name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken)


def uses_of(case: GraphCase, tensor: str) -> list[Use]:
    """Return the edges that carry a tensor."""
    names = by_name(case.nodes)
    wanted = split_tensor_name(tensor, names)
    return [
        (position, port)
        for position, node in enumerate(case.nodes)
        for port, source in enumerate(node.inputs)
        if split_tensor_name(source, names) == wanted
    ]


def add_node(case: GraphCase, name: str, recipe: Recipe, inputs: Sequence[str], feeds: Sequence[Use] = ()) -> GraphCase:
    """Add a node behind its inputs, with its output inferred. It takes over the edges in `feeds`."""
    _check_new_name(case, name)
    known = by_name(case.nodes)
    for source, _ in (split_tensor_name(tensor, known) for tensor in inputs):
        if source in known and known[source].op == "Output":
            raise CaseError("", f"{shortened(source)!r} is an Output, so no node can follow it; choose another tensor")
    fields: dict[str, object] = {"name": name, "op": recipe.op}
    if inputs:
        fields["inputs"] = inputs
    fields["outputs"] = [infer_output(recipe, tensors_named(inputs, known), axis_sizes(case))]
    if recipe.op == GATHER:
        fields["attrs"] = {"axis": recipe.gather_axis}
    nodes = list(case.nodes)
    for position, port in feeds:
        nodes[position] = _fed(nodes[position], port, name)
    producers = {split_tensor_name(tensor, known)[0] for tensor in inputs}
    last = max((position for position, node in enumerate(nodes) if node.name in producers), default=len(nodes))
    nodes.insert(last + 1, Node.model_validate(fields))
    return with_followers(case, nodes)


def add_input(case: GraphCase, name: str, load: Recipe) -> GraphCase:
    """Add a kernel input: a `Data` node with the recipe's dtype, and its `Load`."""
    case = add_node(case, name, Recipe("Data", load.dtype), [])
    return add_node(case, free_name(case, f"{name}_load"), replace(load, op="Load"), [name])


def add_output(case: GraphCase, name: str, tensor: str) -> GraphCase:
    """Make a tensor a kernel output: a `Store`, and an `Output` node."""
    store = free_name(case, f"{name}_store")
    return add_node(add_node(case, store, Recipe("Store"), [tensor]), name, Recipe("Output"), [store])


def rewire(case: GraphCase, use: Use, tensor: str | None) -> GraphCase:
    """Feed an input from another tensor. The input after the last is a new one, and None removes an input."""
    position, port = use
    node = case.nodes[position]
    if tensor is None and node.inputs[port + 1 :] and node.op != "Concat":
        raise CaseError(
            "", "the next input would move into this place; choose another tensor, or clear that input first"
        )
    if tensor is not None and port > len(node.inputs):
        raise CaseError("", "choose the inputs before this one first")
    return _replaced(case, position, _fed(node, port, tensor))


def rename_node(case: GraphCase, position: int, name: str) -> GraphCase:
    if name == case.nodes[position].name:
        return case
    _check_new_name(case, name)
    nodes = _redirected(case, position, lambda output: tensor_name(name, output))
    nodes[position] = nodes[position].model_copy(update={"name": name})
    return case.changed(nodes=tuple(nodes))


def delete_node(case: GraphCase, position: int) -> GraphCase:
    """Remove a node. Its consumers get its first input instead, or else lose that input if it is their last."""
    node = case.nodes[position]
    bridge = next((tensor for tensor in node.inputs if tensor != node.name), None)
    nodes = _redirected(case, position, lambda _: bridge)
    del nodes[position]
    return with_followers(case, nodes)


def set_op(case: GraphCase, position: int, op: str) -> GraphCase:
    node = case.nodes[position]
    attrs = {"attrs": {"axis": 0} | node.attrs} if op == GATHER else {}
    return _replaced(case, position, node.model_copy(update={"op": op} | attrs))


def set_attr(case: GraphCase, position: int, key: str, value: JsonValue) -> GraphCase:
    """Set one of a node's attributes; None removes it."""
    node = case.nodes[position]
    attrs = {name: each for name, each in (node.attrs | {key: value}).items() if name != key or value is not None}
    return _replaced(case, position, node.model_copy(update={"attrs": attrs}))


def set_output(case: GraphCase, position: int, output: int, fields: Mapping[str, object]) -> GraphCase:
    """Override fields of an output. Row-major strides follow new sizes, and the output after the last is a new one."""
    node = case.nodes[position]
    old = node.outputs[output] if node.outputs[output:] else Tensor()
    new = changed_tensor(old, {"dtype_guessed": False, **fields} if old.dtype_guessed and "dtype" in fields else fields)
    if "strides" not in fields and dims_of(old) == packed(dims_of(old)) and old.has_view:
        dims = [
            dim if dim.size == was.size else Dim(dim.axis, dim.size)
            for was, dim in zip(dims_of(old), dims_of(new), strict=False)
        ]
        new = changed_tensor(new, view_fields(packed(dims)))
    return _with_output(case, position, output, new)


def infer_again(case: GraphCase, position: int, output: int = 0) -> GraphCase:
    """Drop the overrides of an output."""
    node = case.nodes[position]
    tensor = infer_output(Recipe.of(node), tensors_named(node.inputs, by_name(case.nodes)), axis_sizes(case))
    return _with_output(case, position, output, tensor)


def _with_output(case: GraphCase, position: int, output: int, tensor: Tensor) -> GraphCase:
    node = case.nodes[position]
    outputs = (*node.outputs[:output], tensor, *node.outputs[output + 1 :])
    return _replaced(case, position, node.model_copy(update={"outputs": outputs}))


def _check_new_name(case: GraphCase, name: str) -> None:
    if not name:
        raise CaseError("", "a node needs a name")
    if any(node.name == name for node in case.nodes):
        raise CaseError("", f"there is already a node named {shortened(name)!r}")


def _fed(node: Node, port: int, tensor: str | None) -> Node:
    middle = () if tensor is None else (tensor,)
    return node.model_copy(update={"inputs": (*node.inputs[:port], *middle, *node.inputs[port + 1 :])})


def _replaced(case: GraphCase, position: int, node: Node) -> GraphCase:
    return with_followers(case, (*case.nodes[:position], node, *case.nodes[position + 1 :]))


def _redirected(case: GraphCase, position: int, substitute: Callable[[int], str | None]) -> list[Node]:
    """Return the nodes, with a substitute, by output, for each input that comes from the node at `position`."""
    known, name = by_name(case.nodes), case.nodes[position].name
    nodes = list(case.nodes)
    if any(node.name == name for node in nodes[:position]):
        return nodes
    for index, node in enumerate(nodes):
        sources = [split_tensor_name(tensor, known) for tensor in node.inputs]
        if any(source == name for source, _ in sources):
            pairs = zip(node.inputs, sources, strict=True)
            inputs = [substitute(output) if source == name else tensor for tensor, (source, output) in pairs]
            while inputs and inputs[-1] is None:
                inputs.pop()
            # An earlier input is left dangling, so that the later ones keep their places.
            kept = tuple(new or old for new, old in zip(inputs, node.inputs, strict=False))
            nodes[index] = node.model_copy(update={"inputs": kept})
    return nodes
