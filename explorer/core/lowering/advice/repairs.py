"""What would fix a graph that fails a check of its gather, or the SIMT lowering."""

from collections.abc import Callable, Iterator

from explorer.core.advice import Proposal
from explorer.core.graph.builder import node_edits
from explorer.core.graph.builder.axis_edits import resize_axis
from explorer.core.graph.case import GraphCase, Tensor
from explorer.core.graph.checks.nodes import Checked
from explorer.core.graph.findings import GraphFinding, Objection, joined, quoted
from explorer.core.graph.operators import GATHER, LOADS, SINKS
from explorer.core.lowering.advice.patches import IN_KERNEL, Patch, broadcast_like, stretches_to
from explorer.core.lowering.advice.rewiring import cut_off, namer
from explorer.core.lowering.decision import FailedCheck, Refusal, Tried
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.scheduler.roles import Role
from explorer.core.report import FindingType

Repair = Callable[[GraphCase, Checked, str, Objection], Iterator[Proposal]]


def repair_proposals(decision: FailedCheck | Tried, checked: Checked) -> Iterator[Proposal]:
    if isinstance(decision, FailedCheck):
        objections = [decision.objection]
    else:
        objections = [
            each.objection for each in decision.candidates.values() if isinstance(each, Refusal) and each.fatal
        ]
    gather = decision.graph.in_order(decision.graph.names_of(GATHER))[0]
    for objection in objections:
        if objection.what in _REPAIRS:
            yield from _REPAIRS[objection.what](decision.case, checked, gather, objection)


def _load_sources(case: GraphCase, checked: Checked, _: str, __: Objection) -> Iterator[Proposal]:
    graph = checked.graph
    patch = Patch(checked, namer(graph))
    sources = [
        name
        for name in graph.in_order(graph.names_of("Data"))
        if graph.consumers[name] and not any(map(graph.is_op(*LOADS, *SINKS), graph.consumers[name]))
    ]
    for name in sources:
        own, read = graph.output(name), graph.output(graph.consumers[name][0])
        patch.follow(name, "Load", [own if own.has_view else broadcast_like(own, read)])
        patch.change(name, outputs=(Tensor(dtype=own.dtype),))
    if sources:
        yield Proposal(f"Add a Load after {joined(map(graph.label, sources))}", {"nodes": tuple(patch.nodes())})


def _broadcast_index(case: GraphCase, checked: Checked, gather: str, _: Objection) -> Iterator[Proposal]:
    graph = checked.graph
    index, output = graph.input(gather, 1), graph.output(gather)
    if stretches_to(index, output):
        patch = Patch(checked, namer(graph))
        patch.feed(gather, 1, "Broadcast", [broadcast_like(index, output)])
        title = f"Insert a Broadcast of {quoted(graph.producer(gather, 1))} before {graph.label(gather)}"
        yield Proposal(title, {"nodes": tuple(patch.nodes())}, IN_KERNEL)


def _narrow_index(case: GraphCase, checked: Checked, gather: str, objection: Objection) -> Iterator[Proposal]:
    source, output = checked.graph.input(gather), checked.graph.output(gather)
    positions = {axis.name: position for position, axis in enumerate(case.axes)}
    for dim in objection.dims:
        case = resize_axis(case, positions[output.axes[dim]], str(source.sizes[dim]))
    dim = objection.dims[0]
    title = f"Narrow the index and the output from {output.sizes[dim]} to {source.sizes[dim]} on dim {dim}"
    cost = "The output loses the elements that lie outside the input, and the index must be stored at the new size."
    yield Proposal(title, {"axes": case.axes, "nodes": case.nodes}, cost)


def _name_outer_axis(case: GraphCase, checked: Checked, gather: str, _: Objection) -> Iterator[Proposal]:
    graph = checked.graph
    outer, given = graph.output(gather).axes[0], graph.nodes[gather].attrs.get("template_axes")
    axes = (given if isinstance(given, dict) else {}) | {"outer": outer}
    named = node_edits.set_attr(case, graph.positions[gather], "template_axes", axes)
    yield Proposal(f"Name {quoted(outer)} as the gather's outer axis", {"nodes": named.nodes})


def _store_result(case: GraphCase, checked: Checked, gather: str, _: Objection) -> Iterator[Proposal]:
    graph = checked.graph
    last = graph.in_order(graph.downstream([gather]))[-1]
    stored = _with_store_roles(node_edits.add_output(case, node_edits.free_name(case, "y"), last), case)
    yield Proposal(f"Store the result of {graph.label(last)}", {"nodes": stored.nodes}, "The kernel gains an output.")


def _move_function(case: GraphCase, checked: Checked, gather: str, objection: Objection) -> Iterator[Proposal]:
    """A graph does not hold the function's body, so it cannot be written out."""
    function = objection.nodes[0]
    if "template" in checked.graph.nodes[gather].attrs and function in checked.graph.downstream([gather]):
        cut = _with_store_roles(case.changed(nodes=cut_off(checked.graph, gather, [function]).nodes), case)
        title = f"Move {checked.graph.label(function)}, with what follows, to a later kernel"
        yield Proposal(title, {"nodes": cut.nodes}, "One more kernel. The case shown is the gather's kernel.")


def _with_store_roles(case: GraphCase, earlier: GraphCase) -> GraphCase:
    """In a graph that names its roles, a new Store needs the one that the scheduler would give it."""
    known = {node.name for node in earlier.nodes}
    if any("role" in node.attrs for node in earlier.nodes):
        for position, node in enumerate(case.nodes):
            if node.op == "Store" and node.name not in known:
                case = node_edits.set_attr(case, position, "role", Role.SIMT_DIRECT_GM_BOUNDARY.value)
    return case


_REPAIRS: dict[FindingType, Repair] = {
    GraphFinding.DANGLING_SOURCE: _load_sources,
    GraphFinding.NO_TEMPLATE_AXES: _name_outer_axis,
    GraphFinding.NO_OUTPUT_CHAIN: _store_result,
    GraphFinding.VECTOR_FUNC: _move_function,
    GatherFinding.INDEX_SHAPE: _broadcast_index,
    GatherFinding.INPUT_TOO_SMALL: _narrow_index,
}
