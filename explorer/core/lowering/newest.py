"""What the newest upstream source does otherwise. It supplies notes on findings, and changes no result."""

from collections.abc import Sequence

from explorer.core.graph.findings import GraphFinding, Objection, quoted
from explorer.core.graph.graph import Graph
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.operands import Operand
from explorer.core.view.findings import in_newest, is_packed_permutation
from explorer.core.view.layout import Layout
from explorer.core.view.view import View
from explorer.core.words import listed

PADDING_NOTE = in_newest("rows that cannot be proved packed count as padded instead")


def several_gathers_note(graph: Graph, gathers: Sequence[str]) -> str:
    """Say whether the gathers would share a kernel."""
    if any(len(graph.inputs[name]) != 2 or not graph.nodes[name].outputs for name in gathers):
        return in_newest("several gathers may fuse, but not these: each needs an input, an index and an output")
    first, *others = gathers
    behind, traits = set(graph.downstream([first])) - {first}, _traits(graph, first)
    # One walk upstream finds every node that shares a downstream node with the first gather.
    meeting = set(graph.upstream(behind))
    for name in others:
        own = _traits(graph, name)
        if trait := next((each for each in traits if own[each] != traits[each]), None):
            obstacle = f"{quoted(name)} has the {trait} {own[trait]}, and {quoted(first)} has {traits[trait]}"
            return in_newest(f"several gathers may fuse, but not these: {obstacle}")
        if name not in meeting:
            return in_newest(
                f"several gathers may fuse, but not these: no node uses both {quoted(first)} and {quoted(name)}"
            )
    shared = "these gathers would fuse: they share their axis, rank, index sizes and a later node"
    ends = _first_ends(graph, first)
    if any(_first_ends(graph, name) != ends for name in others):
        return in_newest(f"{shared}. Their first Store or reduction differs, so SIMD and SIMT cannot be used")
    return in_newest(shared)


def refusal_note(objection: Objection, operands: Sequence[Operand], graph: Graph, gather: str) -> str:
    """Say what becomes of a candidate's refusal; "" if it holds. `graph` is the candidate's own."""
    if objection.what is GatherFinding.LAYOUT_REFUSED:
        refused = [each.view for each in operands if each.layout is Layout.UNSUPPORTED]
        if all(map(is_packed_permutation, refused)):
            return in_newest("this restriction is removed: a transposed view with no gaps counts as strided")
    if objection.what is GraphFinding.NO_SCALAR_FORM:
        is_in_index = not set(objection.nodes).isdisjoint(graph.upstream([graph.producer(gather, 1)]))
        is_flat = len(graph.output(gather).sizes) == 1 and graph.reductions.isdisjoint(graph.downstream([gather]))
        if not (is_in_index or is_flat):
            return in_newest("this restriction is removed: SIMT gathers, and vector code does the rest")
    if objection.what is GraphFinding.SIMT_INPUT:
        return in_newest("this is refused less often, because folding and hoisting are repeated")
    if objection.what is GraphFinding.REDUCE_BEFORE_AXIS:
        return in_newest("this is still refused, but a fifth candidate, staged SIMT, is added beside SK")
    return ""


def embedding_note(source: View, axis: int, payload_dims: Sequence[int]) -> str:
    """Say so if a row lookup with a symbolic row width would be recognised."""
    is_packed = source.only([axis, *payload_dims]).is_dense
    return (
        in_newest("this restriction is removed: a stride that equals the row's length is enough") if is_packed else ""
    )


def symbolic_layout_note(operands: Sequence[Operand]) -> str:
    """Say so if an operand is strided only because it has a symbol."""
    is_demoted = any(
        each.layout is Layout.STRIDED and not each.transposed and each.view.is_dynamic and each.view.is_dense
        for each in operands
    )
    return in_newest("a symbol no longer makes a contiguous operand strided") if is_demoted else ""


def _traits(graph: Graph, gather: str) -> dict[str, object]:
    rank, axis = len(graph.output(gather).sizes), graph.nodes[gather].attrs.get("axis")
    return {
        "output rank": rank,
        "axis": axis + rank if isinstance(axis, int) and axis < 0 else axis,
        "index sizes": listed(graph.input(gather, 1).sizes),
    }


def _first_ends(graph: Graph, gather: str) -> tuple[str | None, str | None]:
    is_store = graph.is_op("Store")
    behind = graph.downstream([gather], stop_at=is_store)
    return next(filter(is_store, behind), None), next(filter(graph.reductions.__contains__, behind), None)
