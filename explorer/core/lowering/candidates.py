"""Trying each candidate: the scheduler's preparation, then the lowering (`FinalizeLoweringMetadata`)."""

from collections.abc import Iterable

from explorer.core.dtypes import dtype_bytes
from explorer.core.graph.case import GraphCase
from explorer.core.graph.findings import GraphFinding, ObjectionError, RejectionError, quoted
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import GATHER
from explorer.core.lowering.access import analyze_access, score
from explorer.core.lowering.checks import Gather, check_graph
from explorer.core.lowering.choice import order_of_trial
from explorer.core.lowering.decision import Candidate, FailedCheck, Lowering, NoGather, Refusal, Tried
from explorer.core.lowering.operands import Operand, logical_operand
from explorer.core.lowering.scheduler.annotations import annotated_marks
from explorer.core.lowering.scheduler.marking import Marks, mark
from explorer.core.lowering.scheduler.reductions import (
    find_tail,
    refuse_reduce_before_axis,
    refuse_reduce_ending,
    refuse_reduce_layout,
)
from explorer.core.lowering.scheduler.refusals import refuse_dtype, refuse_layout, refuse_rank
from explorer.core.lowering.scheduler.rewrites import Rewrite, fold, hoist, takes_hoist, write_back
from explorer.core.lowering.scheduler.roles import plan_nodes
from explorer.core.lowering.simd import plan_simd
from explorer.core.lowering.simt.plan import plan_simt
from explorer.core.lowering.templates import Template
from explorer.core.lowering.windows import windows_of
from explorer.core.report import Trace


def lower_graph(
    case: GraphCase, trace: Trace, templates: Iterable[Template] = Template
) -> NoGather | FailedCheck | Tried:
    """Check a well-formed graph and try the templates, or the one that it names. A fatal refusal ends the trying."""
    graph = Graph.of(case.nodes)
    gathers = graph.in_order(graph.names_of(GATHER))
    if not trace.check("Is there a gather?", bool(gathers)):
        return NoGather(case, graph)
    try:
        gather = check_graph(graph, gathers, trace)
    except RejectionError as error:
        return FailedCheck(case, graph, error.objection)

    annotated = graph.nodes[gather.name].attrs.get("template")
    hoisted = None if annotated else hoist(graph, gather)
    candidates = {}
    for template in [Template(str(annotated))] if annotated else templates:
        candidates[template] = candidate = _try(graph, gather, template, hoisted, trace.about(template))
        if isinstance(candidate, Refusal) and candidate.fatal:
            break
    return Tried(case, graph, gather, candidates, order_of_trial(candidates, trace))


def _try(graph: Graph, gather: Gather, template: Template, hoisted: Rewrite | None, trace: Trace) -> Candidate:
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
            tail = find_tail(rewrite.graph, gather)
            refuse_reduce_ending(rewrite.graph, gather, tail, trace)
            refuse_reduce_layout(rewrite.graph, gather, template, tail, trace)
            marks = mark(rewrite.graph, gather, template, operands, tail, trace)
        return _lower(rewrite, gather, template, operands, marks, trace)
    except ObjectionError as error:
        return Refusal(template, rewrite, operands, error.objection, fatal=isinstance(error, RejectionError))


def _lower(
    rewrite: Rewrite, gather: Gather, template: Template, operands: tuple[Operand, Operand], marks: Marks, trace: Trace
) -> Lowering:
    graph, is_simt = rewrite.graph, template is Template.SIMT
    outer = marks.tiling.tile_axis
    if template is not Template.SK and not trace.check("Is there an outer axis?", outer is not None, outer=outer):
        reason = f"{quoted(gather.name)} names a template but no outer axis. Give it template_axes with 'outer'."
        raise RejectionError(GraphFinding.NO_TEMPLATE_AXES, reason, gather.name)
    if is_simt:
        refuse_rank(gather, trace)
    plans = plan_nodes(graph, marks.roles, gather.name if is_simt else None, gather.post_reduce_input(graph))
    access = analyze_access(graph, gather, *operands, trace)
    simd = plan_simd(template, *operands, gather.output, access, trace) if template.is_simd else None
    simt = plan_simt(graph, gather, operands, access, plans, marks.row_broadcasts, trace) if is_simt else None
    points = score(template, access, bool(gather.post_reduce and graph.op(gather.post_reduce) == "Softmax"), trace)
    element_bytes = dtype_bytes(graph.input(gather.name).dtype)
    windows = None if is_simt else windows_of(operands[0].view, gather.output.view, gather.axis, element_bytes)
    return Lowering(template, rewrite, operands, access, points, plans, marks.tiling, simd, simt, windows)
