"""Trying each candidate: the scheduler's preparation, then the lowering (`FinalizeLoweringMetadata`)."""

from collections.abc import Callable
from functools import cache

from explorer.core.graph.findings import GraphFinding, ObjectionError, RejectionError, quoted
from explorer.core.graph.graph import Graph
from explorer.core.lowering.access import analyze_access, score
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.decision import Candidate, Lowering
from explorer.core.lowering.operands import Operand, logical_operand
from explorer.core.lowering.scheduler.marking import Marks, annotated_marks, mark
from explorer.core.lowering.scheduler.reductions import (
    Tail,
    find_tail,
    refuse_reduce_before_axis,
    refuse_reduce_ending,
    refuse_reduce_layout,
)
from explorer.core.lowering.scheduler.refusals import refuse_dtype, refuse_layout, refuse_rank
from explorer.core.lowering.scheduler.rewrites import Rewrite, fold, hoist, takes_hoist, write_back
from explorer.core.lowering.scheduler.roles import plan_nodes, skipped_chain_result
from explorer.core.lowering.simd import plan_simd
from explorer.core.lowering.simt.plan import plan_simt
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace


def try_candidates(graph: Graph, gather: Gather, trace: Trace) -> dict[Template, Candidate]:
    """Try all four on a raw graph, or the one that an annotated graph names. A fatal refusal ends the trying."""
    annotated = graph.nodes[gather.name].attrs.get("template")
    hoisted = None if annotated else hoist(graph, gather)
    tail_of = cache(lambda rewritten: find_tail(rewritten, gather))  # Most candidates leave the graph as it is.
    candidates = {}
    for template in [Template(str(annotated))] if annotated else Template:
        candidates[template] = _try(graph, gather, template, hoisted, tail_of, trace.about(template))
        if candidates[template].fatal:
            break
    return candidates


def _try(
    graph: Graph,
    gather: Gather,
    template: Template,
    hoisted: Rewrite | None,
    tail_of: Callable[[Graph], Tail],
    trace: Trace,
) -> Candidate:
    """`hoisted` is None for an annotated graph, which the scheduler does not prepare."""
    rewrite, operands = Rewrite(graph), None
    try:
        if hoisted:
            if template is not Template.SK:
                refuse_reduce_before_axis(graph, gather, trace)
            refuse_dtype(graph, gather, template, trace)
        source, index = graph.inputs[gather.name]
        operands = (
            logical_operand(graph, source, template, trace.about("input")),
            logical_operand(graph, index, template, trace.about("index")),
        )
        refuse_layout(operands, trace)
        if not hoisted:
            marks = annotated_marks(graph, gather)
        else:
            if takes_hoist(graph, gather, template, hoisted.hoisted, trace):
                rewrite = hoisted
            rewrite = fold(rewrite, gather, template, operands, trace)
            if template is Template.SIMT:
                rewrite = write_back(rewrite, gather, operands, trace)
            tail = tail_of(rewrite.graph)
            refuse_reduce_ending(rewrite.graph, gather, tail, trace)
            refuse_reduce_layout(rewrite.graph, gather, template, tail, trace)
            marks = mark(rewrite.graph, gather, template, operands, tail, trace)
        return Candidate(template, rewrite, operands, _lower(rewrite.graph, gather, template, operands, marks, trace))
    except ObjectionError as error:
        return Candidate(template, rewrite, operands, refusal=error.objection, fatal=isinstance(error, RejectionError))


def _lower(
    graph: Graph, gather: Gather, template: Template, operands: tuple[Operand, Operand], marks: Marks, trace: Trace
) -> Lowering:
    is_simt = template is Template.SIMT
    outer = marks.tiling.tile_axis
    if template is not Template.SK and not trace.check("Is there an outer axis?", outer is not None, outer=outer):
        reason = f"{quoted(gather.name)} names a template but no outer axis. Give it template_axes with 'outer'."
        raise RejectionError(GraphFinding.NO_TEMPLATE_AXES, reason, gather.name)
    if is_simt:
        refuse_rank(gather, trace)
    reduced = graph.producer(gather.post_reduce) if gather.post_reduce else None
    plans = plan_nodes(graph, marks.roles, gather.name if is_simt else None, reduced)
    access = analyze_access(graph, gather, *operands, trace)
    simd = plan_simd(template, *operands, gather.output, access, trace) if template.is_simd else None
    simt = plan_simt(graph, gather, operands, access, plans, marks.row_broadcasts, trace) if is_simt else None
    points = score(template, access, bool(gather.post_reduce and graph.op(gather.post_reduce) == "Softmax"), trace)
    return Lowering(
        access, points, reduced, plans, skipped_chain_result(graph, gather.name, plans), marks.tiling, simd, simt
    )
