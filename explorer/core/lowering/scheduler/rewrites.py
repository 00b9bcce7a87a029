"""What the scheduler changes in a candidate's own copy of the graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from explorer.core.graph.case import Node, Tensor
from explorer.core.graph.findings import GraphFinding, RefusalError, named
from explorer.core.graph.graph import Graph, Port
from explorer.core.graph.operators import FEEDS, is_elementwise
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.symbolic import is_less, product
from explorer.core.view.layout import Layout
from explorer.core.words import counted


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A candidate's graph, with the nodes moved behind the gather, removed, and given an operand's logical view."""

    graph: Graph
    hoisted: tuple[str, ...] = ()
    folded: tuple[str, ...] = ()
    written_back: tuple[str, ...] = ()


def hoist(graph: Graph, gather: Gather) -> Rewrite:
    """Move the elementwise nodes that end at the gather's input behind it, so that only what is picked is computed."""
    run: list[str] = []
    last = source = graph.inputs[gather.name][0]
    while is_elementwise(graph.op(name := source.node)) and len(graph.inputs[name]) == len(graph.consumers[name]) == 1:
        run.append(name)
        source = graph.inputs[name][0]
    if not run:
        return Rewrite(graph)
    run.reverse()

    def gathered(dtype: str) -> Tensor:
        return gather.output.model_copy(update={"dtype": dtype})

    nodes = [graph.nodes[name] for name in run]
    moved = [_changed(node, outputs=tuple(gathered(tensor.dtype) for tensor in node.outputs)) for node in nodes]
    moved[0] = _changed(moved[0], inputs=(gather.name,))
    node = graph.nodes[gather.name]
    new_gather = _changed(node, inputs=(source.name, node.inputs[1]), outputs=(gathered(graph.tensor(source).dtype),))
    replacements: dict[str, Sequence[Node]] = dict.fromkeys(run, ())
    replacements |= _rewired(graph, gather.name, last) | {gather.name: (new_gather, *moved)}
    return Rewrite(_replaced(graph, replacements), tuple(run))


def takes_hoist(graph: Graph, gather: Gather, template: Template, hoisted: Sequence[str], trace: Trace) -> bool:
    """Tell whether a candidate works on the hoisted graph. SK never does, and SIMD not if the output is the larger."""
    if not hoisted or template is Template.SK:
        return False
    counts = {"input": product(graph.input(gather.name).sizes), "output": product(gather.output.sizes)}
    if template.is_simd and trace.check(
        "Would moving nodes after the gather (hoisting) add work?", is_less(*counts.values()), **counts
    ):
        return False
    trace.decide("Which nodes are moved after the gather?", named(hoisted))
    return True


def fold(rewrite: Rewrite, gather: Gather, template: Template, operands: Sequence[Operand], trace: Trace) -> Rewrite:
    """Remove the `Broadcast` nodes whose work the logical views' zero strides do."""
    graph, folded = rewrite.graph, []
    is_folded_by_simt = template is Template.SIMT and operands[0].broadcast == graph.producer(gather.name)
    for operand in operands if template is Template.SK else operands[:1] if is_folded_by_simt else ():
        if broadcast := operand.broadcast:
            _require_private_path(rewrite.graph, broadcast, operand.path, trace)
            graph = _replaced(graph, _rewired(graph, broadcast, graph.inputs[broadcast][0]) | {broadcast: ()})
            folded.append(broadcast)
    return Rewrite(graph, rewrite.hoisted, tuple(folded))


def write_back(rewrite: Rewrite, gather: Gather, operands: Sequence[Operand], trace: Trace) -> Rewrite:
    """Give the producer of a compact broadcast operand the view that SIMT threads really read."""
    graph, written = rewrite.graph, []
    for operand, producer in zip(operands, graph.producers(gather.name), strict=True):
        is_transposed = graph.op(producer) == "Load" and any(map(graph.is_op("Transpose"), graph.consumers[producer]))
        if operand.layout is Layout.ZERO_STRIDE_COMPACT and graph.op(producer) not in FEEDS and not is_transposed:
            view = {"sizes": operand.classification.physical_repeats, "strides": operand.view.strides}
            tensor = graph.output(producer).model_copy(update={"axes": operand.axes, **view})
            if tensor != graph.output(producer):
                written.append(trace.decide("Which node takes the logical view?", producer, **view))
                graph = graph.with_output(producer, tensor)
    return Rewrite(graph, rewrite.hoisted, rewrite.folded, tuple(written))


def _require_private_path(graph: Graph, broadcast: str, path: Sequence[str], trace: Trace) -> None:
    shared = next((name for name in path if len(graph.consumers[name]) != 1), None)
    between = next((name for name in path[: path.index(broadcast)] if not is_elementwise(graph.op(name))), "")
    if trace.check("Can the Broadcast be folded into the gather?", not (shared or between), broadcast=broadcast):
        return
    reason = f"{graph.label(broadcast)} must be folded into the gather, but"
    if shared:
        consumers = graph.consumers[shared]
        culprit = "it" if shared == broadcast else f"{graph.label(shared)} on its path"
        reason += f" {culprit} has {counted(len(consumers), 'consumer')} ({named(consumers)}), but only one is allowed."
        raise RefusalError(GraphFinding.BROADCAST_SHARED, reason, shared, broadcast)
    reason += f" {graph.label(between)} lies between them and is not elementwise."
    raise RefusalError(GraphFinding.BROADCAST_SHARED, reason, between, broadcast)


def _changed(node: Node, **fields: object) -> Node:
    return node.model_copy(update=fields)


def _rewired(graph: Graph, old: str, new: Port) -> dict[str, Sequence[Node]]:
    """Return the consumers of a node, reading another tensor in its place."""
    return {
        name: [
            _changed(graph.nodes[name], inputs=tuple((new if at.node == old else at).name for at in graph.inputs[name]))
        ]
        for name in set(graph.consumers[old])
    }


def _replaced(graph: Graph, replacements: Mapping[str, Sequence[Node]]) -> Graph:
    return Graph.of(new for name, node in graph.nodes.items() for new in replacements.get(name, (node,)))
