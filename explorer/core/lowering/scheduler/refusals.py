"""The refusals that turn on an operand, or on the graph's shape. Each raises `RefusalError` if it applies."""

from collections.abc import Sequence

from explorer.core.dtypes import UNDEFINED, dtype_bytes
from explorer.core.graph.findings import GraphFinding, RefusalError, joined, named, quoted
from explorer.core.graph.graph import Graph
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.scheduler.reductions import Tail
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.view.findings import layout_obstacle, layout_reason
from explorer.core.view.layout import Layout
from explorer.core.words import counted

MAX_SIMT_RANK = 63
OPERAND_NAMES = ("input", "index")


def refuse_dtype(graph: Graph, gather: Gather, template: Template, trace: Trace) -> None:
    dtype = graph.input(gather.name).dtype
    too_narrow = template is not Template.SIMT and dtype != UNDEFINED and dtype_bytes(dtype) == 1
    too_wide = template is Template.SK and dtype in ("int64", "uint64")
    if not trace.check("Does the candidate support the input's dtype?", not (too_narrow or too_wide), dtype=dtype):
        rule = "only SIMT gathers 1-byte elements" if too_narrow else "SK does not gather 64-bit integers"
        raise RefusalError(
            GatherFinding.DTYPE_REFUSED, f"The input is {dtype}, and {rule}.", graph.producer(gather.name)
        )


def refuse_layout(operands: Sequence[Operand], trace: Trace) -> None:
    by_name = dict(zip(OPERAND_NAMES, operands, strict=True))
    refused = {name: operand for name, operand in by_name.items() if operand.layout is Layout.UNSUPPORTED}
    if not trace.check(
        "Are both layouts supported?", not refused, **{name: each.layout for name, each in by_name.items()}
    ):
        reason = " ".join(
            f"The {name} {operand.view}, from {quoted(operand.stored)}, is unsupported. "
            f"{layout_obstacle(operand.view, operand.classification)}. "
            f"{layout_reason(operand.view, operand.classification)}"
            for name, operand in refused.items()
        )
        raise RefusalError(GatherFinding.LAYOUT_REFUSED, reason, *(operand.stored for operand in refused.values()))


def refuse_simt_input(graph: Graph, gather: Gather, trace: Trace) -> None:
    producer = graph.producer(gather.name)
    if not trace.check("Is the input in GM?", graph.op(producer) in ("Load", "Transpose"), producer=producer):
        reason = (
            f"The input comes from {graph.label(producer)}, which cannot be moved after the gather. Threads read the "
            "input from GM, so it must come from a Load, directly or through a Transpose."
        )
        raise RefusalError(GraphFinding.SIMT_INPUT, reason, producer)


def refuse_sk_topology(graph: Graph, gather: Gather, tail: Tail, trace: Trace) -> None:
    reason, nodes = _sk_obstacle(graph, gather, tail)
    if not trace.check("Can the graph be split into stages?", not reason):
        raise RefusalError(GraphFinding.SK_TOPOLOGY, reason, *nodes)


def refuse_rank(gather: Gather, trace: Trace) -> None:
    if not trace.check("Does the rank fit the stride masks?", gather.rank <= MAX_SIMT_RANK, rank=gather.rank):
        reason = f"The gather has {gather.rank} dimensions, and the limit is {MAX_SIMT_RANK}."
        raise RefusalError(GatherFinding.RANK_LIMIT, reason, gather.name)


def _sk_obstacle(graph: Graph, gather: Gather, tail: Tail) -> tuple[str, Sequence[str]]:
    if transposes := list(filter(graph.is_op("Transpose"), graph.nodes)):
        return f"Its stages do not support Transpose, and the graph has {named(transposes)}.", transposes
    if len(reductions := [each.name for each in tail.reductions]) > 1:
        return f"Its stages support only one reduction, and the graph has {named(reductions)}.", reductions
    if len(consumers := graph.consumers[gather.name]) != 1:
        has = f"{counted(len(consumers), 'consumer')} ({named(consumers)})" if consumers else "none"
        return f"The gather must have one consumer, and it has {has}.", [gather.name, *consumers]
    for name in graph.upstream(consumers):
        producers = graph.producers(name)
        if len(producers) > 1 and (broadcasts := list(filter(graph.is_op("Broadcast"), producers))):
            mixed = joined(map(graph.label, dict.fromkeys(broadcasts)))
            return f"{graph.label(name)} mixes {mixed} with another input, which its stages do not support.", [
                name,
                *broadcasts,
            ]
    return "", ()
