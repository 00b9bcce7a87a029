"""What the scheduler marks on a candidate's graph for the lowering to read: roles, row broadcasts and template axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from explorer.core.graph.findings import GraphFinding, RefusalError
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import FEEDS
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.scheduler.reductions import Action, Tail
from explorer.core.lowering.scheduler.refusals import refuse_simt_input, refuse_sk_topology
from explorer.core.lowering.scheduler.roles import Role
from explorer.core.lowering.scheduler.scalar_forms import refuse_without_scalar_form
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.view.layout import Layout
from explorer.core.view.view import View


@dataclass(frozen=True, slots=True)
class Tiling:
    """The merged outer axis, and its split into tiles of one row. Without the split, tiling chooses the rows."""

    tile_axis: str | None
    tile_outer: str | None = None
    tile_inner: str | None = None


@dataclass(frozen=True, slots=True)
class Marks:
    roles: Mapping[str, Role]
    tiling: Tiling
    row_broadcasts: frozenset[str] = frozenset()


def mark(
    graph: Graph, gather: Gather, template: Template, operands: Sequence[Operand], tail: Tail, trace: Trace
) -> Marks:
    """Return the marks of a raw graph's candidate, or raise the candidate's own refusal."""
    if template.is_simd:
        return Marks(_simd_roles(graph, gather, operands, tail), _tiling(gather, gather.axis))
    if template is Template.SK:
        refuse_sk_topology(graph, gather, tail, trace)
        return Marks({}, _tiling(gather, gather.axis))

    roles = _simt_roles(graph, gather, tail, trace)
    loads = filter(graph.is_op("Load"), roles)
    row_broadcasts = frozenset(name for name in loads if _is_row_broadcast(graph.output(name).view))
    if not (first := tail.first_reduction):
        return Marks(roles, _tiling(gather, gather.rank), row_broadcasts)
    merged = gather.rank - 1 if first.is_softmax else first.reduced_dims[0]
    one_row = first.is_softmax or Action.KEEPS in first.actions[merged:]
    return Marks(roles, _tiling(gather, merged, one_row), row_broadcasts)


def _tiling(gather: Gather, merged_axes: int, one_row: bool = True) -> Tiling:
    outer = {0: "indirect_load_single_outer", 1: gather.output.axes[0]}.get(merged_axes, "indirect_load_outer")
    return Tiling(outer, f"{outer}T", f"{outer}t") if one_row else Tiling(outer)


def _feeding_nodes(graph: Graph, gather: Gather, start: str) -> list[str]:
    """Return the node and all upstream of it up to the loads, less the feeds and the gather."""
    return graph.upstream([start], graph.is_op("Load"), {gather.name, *graph.names_of(*FEEDS)}.__contains__)


def _simd_roles(graph: Graph, gather: Gather, operands: Sequence[Operand], tail: Tail) -> dict[str, Role]:
    input_nodes, index_nodes = (_feeding_nodes(graph, gather, producer) for producer in graph.producers(gather.name))
    roles: dict[str, Role] = {}
    for operand, feeding in zip(operands, (input_nodes, index_nodes), strict=True):
        window = View.of_dims(operand.view.dims[gather.axis :])
        if not tail.reductions and operand.layout is Layout.STRIDED and not window.is_dense:
            roles |= dict.fromkeys(feeding, Role.STRIDED_UB_PATH)
    for name in input_nodes:
        roles[name] = Role.SIMD_INPUT_PRE_STRIDED_UB_PATH if name in roles else Role.SIMD_INPUT_PRE
    if operands[1].broadcast or operands[1].transposed:
        roles |= dict.fromkeys(index_nodes, Role.SIMD_INDEX_PRE)
    return roles


def _simt_roles(graph: Graph, gather: Gather, tail: Tail, trace: Trace) -> dict[str, Role]:
    first = tail.first_reduction
    # Before a Softmax, the scheduler tolerates both an input that is not in GM and a region that it cannot make.
    tolerant = bool(first and first.is_softmax)
    if not tolerant:
        refuse_simt_input(graph, gather, trace)
    terminal = graph.producer(first.name) if first else tail.first_store
    main_path = _feeding_nodes(graph, gather, terminal) if terminal else []
    region = _scalar_region(graph, gather, main_path)
    reason, guilty = _region_obstacle(graph, gather, terminal, region)
    if not trace.check("Can the nodes around the gather run in its threads?", not reason, nodes=len(region)):
        if not tolerant:
            raise RefusalError(GraphFinding.SIMT_REGION, reason, *guilty)
        region = set()
    if not tolerant:
        refuse_without_scalar_form(graph, region, trace)

    producer = graph.producer(gather.name)
    roles = {producer: Role.SIMT_INPUT_BOUNDARY, gather.name: Role.SIMT_OP}
    if graph.op(producer) == "Transpose":
        roles |= {producer: Role.SIMT_INLINE_TRANSFORM, graph.producer(producer): Role.SIMT_INPUT_BOUNDARY}
    roles |= dict.fromkeys(region, Role.SIMT_INLINE_TRANSFORM)
    roles |= dict.fromkeys(region & graph.names_of("Load", "Store"), Role.SIMT_DIRECT_GM_BOUNDARY)
    ordinary: set[str] = set()
    if first:
        behind = graph.downstream([first.name], stop_at=graph.is_op("Store"))
        ordinary.update(graph.upstream(behind, skip=lambda name: name == gather.name))
    else:
        roles |= dict.fromkeys(filterfalse(graph.is_op("Store"), main_path), Role.SIMT_INLINE_TRANSFORM)
    roles |= _fanout_roles(graph, gather, roles, ordinary.union(main_path))
    return {name: role for name, role in roles.items() if name in region or name not in ordinary}


def _scalar_region(graph: Graph, gather: Gather, main_path: Sequence[str]) -> set[str]:
    index = graph.inputs[gather.name][1]
    index_chain = _feeding_nodes(graph, gather, index.node)
    readers = graph.consumers[index.node] if index_chain else ()
    index_stores = (name for name in readers if graph.op(name) == "Store" and graph.inputs[name][0] == index)
    return {*main_path, *index_chain, *index_stores}


def _region_obstacle(graph: Graph, gather: Gather, terminal: str | None, region: set[str]) -> tuple[str, Sequence[str]]:
    if not terminal:
        return "No Store or reduction takes the gather's result, so the threads have nowhere to write.", [gather.name]
    if not region:
        return "No node is left for the threads to run: the index is a graph input that no node loads.", [gather.name]
    if sourceless := [
        name for name, node in graph.nodes.items() if not node.inputs and name in region and node.op != "Arange"
    ]:
        return (
            f"{graph.label(sourceless[0])} has no input, and Arange is the only node without inputs that a thread can "
            "compute.",
            sourceless,
        )
    inside = region.union(graph.downstream([gather.name]))
    for name in _feeding_nodes(graph, gather, graph.producer(gather.name, 1)):
        if outsider := next(filterfalse(inside.__contains__, graph.consumers[name]), None):
            reason = (
                f"{graph.label(name)} of the index exists only inside the threads, but {graph.label(outsider)} "
                "outside them reads it."
            )
            return reason, [outsider, name]
    return "", ()


def _fanout_roles(graph: Graph, gather: Gather, roles: Mapping[str, Role], claimed: set[str]) -> dict[str, Role]:
    """Return the roles of the side branches behind the gather, and of the nodes that only they need."""
    off_limits = claimed.union([gather.name], graph.names_of(*FEEDS), graph.reductions)
    ends = graph.names_of("Store") | graph.reductions
    branches = [name for name in graph.downstream([gather.name], stop_at=ends.__contains__) if name not in off_limits]
    supplies = {
        name: Role.SIMT_DIRECT_GM_BOUNDARY if graph.op(name) == "Load" else Role.SIMT_FANOUT_BRANCH
        for name in graph.upstream(branches, skip=off_limits.__contains__)
        if name not in roles
    }
    return supplies | dict.fromkeys(branches, Role.SIMT_FANOUT_BRANCH)


def _is_row_broadcast(view: View) -> bool:
    return view.strides[-1:] == (0,) and View.of_dims(dim for dim in view.dims if dim[1] != 0).is_dense
