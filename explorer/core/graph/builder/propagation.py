"""What follows from an edit: the tensors downstream are inferred again, unless the user had set them otherwise."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from explorer.core.graph.builder.inference import Recipe, changed_tensor, dims_of, infer_output, view_fields
from explorer.core.graph.case import GraphCase, Node, Tensor
from explorer.core.symbolic import Expr
from explorer.core.tensor_names import split_tensor_name


def by_name(nodes: Sequence[Node]) -> dict[str, Node]:
    """Where a name repeats, it means the first node."""
    return {node.name: node for node in reversed(nodes)}


def axis_sizes(case: GraphCase) -> dict[str, Expr]:
    return {axis.name: axis.size for axis in case.axes}


def tensors_named(names: Sequence[str], nodes: Mapping[str, Node]) -> list[Tensor]:
    """Return the tensors, less those that do not exist."""
    sources = (split_tensor_name(name, nodes) for name in names)
    return [nodes[name].outputs[output] for name, output in sources if name in nodes and nodes[name].outputs[output:]]


def with_followers(case: GraphCase, nodes: Sequence[Node]) -> GraphCase:
    """Return the case with the edited nodes. A dtype or view that was as inferred before the edit stays inferred."""
    before, after, sizes = by_name(case.nodes), by_name(nodes), axis_sizes(case)
    firsts = dict(after)
    for name in _producers_first(firsts):
        node, old = after[name], before.get(name)
        if old is None or node.outputs != old.outputs or len(node.outputs) != 1:
            continue
        old_inputs, inputs = tensors_named(old.inputs, before), tensors_named(node.inputs, after)
        if inputs and (inputs != old_inputs or node.op != old.op):
            was = infer_output(Recipe.of(old), old_inputs, sizes)
            now = infer_output(Recipe.of(node), inputs, sizes)
            after[name] = node.model_copy(update={"outputs": (_followed(node.outputs[0], was, now),)})
    return case.changed(nodes=tuple(after[node.name] if node is firsts[node.name] else node for node in nodes))


def _followed(output: Tensor, was: Tensor, now: Tensor) -> Tensor:
    changes: dict[str, object] = {"dtype": now.dtype} if output.dtype == was.dtype else {}
    if dims_of(output) == dims_of(was) and not output.vectorized_axes:
        changes |= view_fields(dims_of(now))
    return changed_tensor(output, changes)


def _producers_first(nodes: Mapping[str, Node]) -> Iterator[str]:
    """Nodes with no edge, and those on or behind a cycle, are left out."""
    import networkx  # Advice on a plain gather edits no graph, and does not wait for this.

    edges = [(split_tensor_name(tensor, nodes)[0], name) for name, node in nodes.items() for tensor in node.inputs]
    with suppress(networkx.NetworkXUnfeasible):
        yield from filter(nodes.__contains__, networkx.topological_sort(networkx.DiGraph(edges)))
