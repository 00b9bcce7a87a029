"""Padding a graph's output, or cutting it into pieces, with all the tensors that run along it."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from explorer.core.advice import Proposal
from explorer.core.graph.case import Tensor
from explorer.core.graph.operators import LOADS, is_reduction
from explorer.core.lowering.advice.ranking import Fields
from explorer.core.lowering.advice.sizes import fewest_pieces, needs_copy, padding_title, paddings, piece_of, repacked
from explorer.core.lowering.decision import Tried
from explorer.core.view.advice import copy_cost
from explorer.core.view.view import View
from explorer.core.words import byte_size

# Takes a view and its new sizes by dimension. None says that the view cannot be resized.
Resize = Callable[[View, Mapping[int, int]], View | None]


def resizing_proposals(decision: Tried) -> Iterator[Proposal]:
    if not decision.simt:
        return
    policy = decision.simt.policy
    for sizes in paddings(policy):
        grown = {dim: size for dim, size in enumerate(sizes) if size != policy.output.sizes[dim]}
        if fields := _resized(decision, grown, _padded):
            copied = sum(
                copy_cost(decision.case, new.outputs[0].view, new.outputs[0].dtype)[1]
                for old, new in zip(decision.case.nodes, fields["nodes"], strict=True)
                if new.op in LOADS and new != old
            )
            cost = f"{byte_size(copied)} of inputs copied with padding, which must give valid index values."
            yield Proposal(padding_title(policy.output.sizes, sizes), fields, cost, copied)
    if (pieces := fewest_pieces(policy)) and (fields := _resized(decision, {pieces.dim: pieces.length}, _sliced)):
        yield Proposal(pieces.title, fields, pieces.cost)


def _padded(view: View, sizes: Mapping[int, int]) -> View:
    return repacked(view, [sizes.get(dim, size) for dim, size in enumerate(view.sizes)])


def _sliced(view: View, sizes: Mapping[int, int]) -> View | None:
    (dim, length), *others = sizes.items()
    return None if others or needs_copy(view, dim) else piece_of(view, dim, length)


def _resized(decision: Tried, sizes: Mapping[int, int], resize: Resize) -> Fields | None:
    """Return the graph with new sizes on some of the output's dimensions; None if that could change its values."""
    graph, gather, case = decision.graph, decision.gather, decision.case
    source, index, output = graph.input(gather.name), graph.input(gather.name, 1), gather.output
    table = set(graph.upstream([graph.producer(gather.name)]))
    readers = {reader for name in table if graph.output(name).has_view for reader in graph.consumers[name]}
    if readers - table != {gather.name} or graph.producer(gather.name, 1) in table or index.axes != output.axes:
        return None
    in_output = {(output.axes[dim], output.sizes[dim]): size for dim, size in sizes.items()}
    in_table = {(source.axes[dim], output.sizes[dim]): size for dim, size in sizes.items() if dim != gather.axis}

    @cache
    def changes(tensor: Tensor, of_table: bool) -> dict[int, int]:
        wanted = in_table if of_table else in_output
        return {
            dim: wanted[key] for dim, key in enumerate(zip(tensor.axes, tensor.sizes, strict=False)) if key in wanted
        }

    @cache
    def resized(tensor: Tensor, of_table: bool) -> Tensor | None:
        if not (new_sizes := changes(tensor, of_table)):
            return tensor
        view = None if tensor.vectorized_axes else resize(tensor.view, new_sizes)
        return tensor.model_copy(update={"sizes": view.sizes, "strides": view.strides}) if view else None

    nodes = []
    for name, node in graph.nodes.items():
        of_table = name in table
        if is_reduction(node.op):
            taken, given = graph.input(name), graph.output(name)
            mixed = {len(taken.sizes) - 1} if node.op == "Softmax" else set()
            if changes(taken, of_table).keys() != changes(given, of_table).keys() - mixed:
                return None
        if node.outputs and name != gather.name and node.op != "Transpose":
            given = node.outputs[0]
            for taken in map(graph.tensor, graph.inputs[name]):
                # Nodes match dimensions by position, so those of one size must change together, whatever their axes.
                lone = changes(taken, of_table).keys() ^ changes(given, of_table).keys()
                if any(taken.sizes[dim : dim + 1] == given.sizes[dim : dim + 1] for dim in lone):
                    return None
        outputs = tuple(resized(tensor, of_table) for tensor in node.outputs)
        # An Arange counts positions, and those move.
        if None in outputs or (node.op == "Arange" and outputs != node.outputs):
            return None
        nodes.append(node if outputs == node.outputs else node.model_copy(update={"outputs": outputs}))
    declared = in_table | in_output
    axes = (axis.model_copy(update={"size": declared.get((axis.name, axis.size), axis.size)}) for axis in case.axes)
    return {"axes": tuple(axes), "nodes": tuple(nodes)}
