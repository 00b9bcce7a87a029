"""The verdict on a graph's candidates, and their refusals as findings."""

from explorer.core.graph.findings import GraphFinding, Objection, joined, quoted
from explorer.core.lowering.decision import Candidate, GraphDecision
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.simd import FALLBACK_TITLES
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.simt.policy import Policy, is_power_of_two
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Severity, Status, Trace, Verdict
from explorer.core.view.findings import layout_reason
from explorer.core.view.layout import Layout
from explorer.core.words import listed

_FAILURE_HEADLINES = {
    GraphFinding.MULTIPLE_INDIRECT_LOADS: "more than one gather",
    GraphFinding.UNSUPPORTED_OP: "an operator cannot be fused with the gather",
    GraphFinding.BAD_ARITY: "a node is malformed",
    GraphFinding.NO_TEMPLATE_AXES: "the template has no outer axis",
    GatherFinding.BAD_AXIS: "bad axis",
    GatherFinding.RANK_MISMATCH: "the ranks differ",
    GatherFinding.INDEX_SHAPE: "the index and the output differ in shape",
    GatherFinding.INPUT_TOO_SMALL: "the input is too small",
    GatherFinding.OUTPUT_NOT_DENSE: "the output is not row-major",
    GatherFinding.NO_CANDIDATE: "every candidate is refused",
}


def add_objection(objection: Objection, trace: Trace, field: str | None = None) -> None:
    trace.find(objection.what, objection.reason, objection.nodes[0], objection.nodes[1:], field)


def failure_verdict(objection: Objection) -> Verdict:
    cause = _FAILURE_HEADLINES.get(objection.what, "the SIMT lowering fails")
    return Verdict(f"Does not compile: {cause}", objection.reason)


def judge_candidates(decision: GraphDecision, trace: Trace) -> tuple[Status, Verdict]:
    """Add a finding for each refusal, and sum the candidates up. The hazards must be on the trace already."""
    candidates = list(decision.candidates.values())
    refused: dict[Objection, list[Template]] = {}
    for candidate in candidates:
        if candidate.refusal and not candidate.fatal:
            refused.setdefault(candidate.refusal, []).append(candidate.template)
    for objection, templates in refused.items():
        if isinstance(objection.what, GraphFinding):
            trace.find(objection.what, _refusal(templates, objection), objection.nodes[0], objection.nodes[1:])
            continue
        for template in templates:
            trace.find(objection.what, _refusal([template], objection), template.value, objection.nodes)

    failure = candidates[-1].refusal if candidates[-1].fatal else None
    if not failure and not any(each.lowering for each in candidates):
        failure = _no_candidate(refused)
    if failure:
        add_objection(failure, trace)
        return Status.REJECTED, failure_verdict(failure)
    if simt := decision.simt:
        return Status.OK, _simt_verdict(decision.candidates[Template.SIMT], simt, trace)
    return Status.OK, _verdict_without_simt(decision)


def policy_reason(candidate: Candidate, simt: SimtPlan) -> str:
    """Say in one sentence why the threads get their policy."""
    policy = simt.policy
    inner_span, axis_span = policy.spans.inner_span, policy.spans.output_axis_span
    if policy.policy is Policy.EMBEDDING:
        copy = "Rows are copied whole." if simt.row_copy else f"No row copy: {simt.no_row_copy}."
        return f"Each index picks a contiguous row of {inner_span} elements. {copy if policy.compact else ''}".strip()
    if policy.policy is Policy.STRIDED:
        return _why_strided(candidate, simt)
    if policy.policy is Policy.RECURSIVE:
        return _why_recursive(simt)
    if not policy.static:
        return "A span is not a constant below 2^64, so the threads get all four at run time and divide twice."
    if not is_power_of_two(inner_span):
        return (
            f"The inner span {inner_span} is not a power of two, so each thread divides by it and by the axis span "
            f"{axis_span}."
        )
    if is_power_of_two(axis_span):
        return (
            f"The inner span {inner_span} and the axis span {axis_span} are powers of two: a shift and a mask, no "
            "division."
        )
    return (
        f"The inner span {inner_span} is a power of two; the axis span {axis_span} is not, so each thread divides once."
    )


def _refusal(templates: list[Template], objection: Objection) -> str:
    titles = joined(TEMPLATE_TITLES[template] for template in templates)
    return f"{titles} {'is' if len(templates) == 1 else 'are'} refused. {objection.reason}"


def _no_candidate(refused: dict[Objection, list[Template]]) -> Objection:
    # SIMT takes the most, so its refusal is the one to mend.
    ordered = sorted(refused.items(), key=lambda item: Template.SIMT not in item[1])
    (main, templates), others = ordered[0], [template for _, each in ordered[1:] for template in each]
    reason = f"No candidate is left. {main.reason}"
    if others:
        reason = f"{_refusal(templates, main)} No other candidate is left."
    nodes = dict.fromkeys(node for objection, _ in ordered for node in objection.nodes)
    return Objection(GatherFinding.NO_CANDIDATE, reason, tuple(nodes))


def _simt_verdict(candidate: Candidate, simt: SimtPlan, trace: Trace) -> Verdict:
    policy = simt.policy
    parts = [f"{policy.policy.label}{' with row copy' if simt.row_copy else ''}", f"{policy.offset_bits}-bit offsets"]
    reason = policy_reason(candidate, simt)
    if error := next((each for each in trace.findings if each.severity is Severity.ERROR), None):
        parts.append("division overflows" if error.code == GatherFinding.DIVISION_WRAPS.code else "wrong addresses")
        reason = error.message
    return Verdict(" · ".join(parts), reason, (policy.policy.identifier, f"uint{policy.offset_bits}"))


def _verdict_without_simt(decision: GraphDecision) -> Verdict:
    accepted = {template: each.lowering for template, each in decision.candidates.items() if each.lowering}
    titles = joined(TEMPLATE_TITLES[template] for template in accepted)
    identifiers = tuple(template.value for template in accepted)
    if (simt := decision.candidates.get(Template.SIMT)) and simt.refusal:
        return Verdict(f"No SIMT: only {titles}", simt.refusal.reason, identifiers)
    simd = next(iter(accepted.values())).simd
    how = f" · {FALLBACK_TITLES[simd.fallback]}" if simd else ""
    return Verdict(f"{titles}{how}", "The graph names its template, so no other candidate is tried.", identifiers)


def _why_strided(candidate: Candidate, simt: SimtPlan) -> str:
    assert candidate.operands
    for name, operand in zip(("input", "index"), candidate.operands, strict=True):
        if operand.transposed:
            return f"The {name} is transposed by {quoted(operand.stored)}, so each thread decodes every coordinate."
        if operand.layout is not Layout.DENSE:
            return (
                f"The {name} is not dense, so each thread decodes every coordinate. "
                f"{layout_reason(operand.view, operand.classification)}"
            )
    index = simt.policy.index
    cause = (
        f"{quoted(index.borrowed_from)} has a stride of 0"
        if index.borrowed_from
        else "its loads differ in their strides"
    )
    return f"The index is dense, but {cause}, so each thread decodes every coordinate."


def _why_recursive(simt: SimtPlan) -> str:
    policy = simt.policy
    for dim, (size, wanted) in enumerate(zip(policy.input.sizes, policy.output.sizes, strict=True)):
        if dim != policy.axis and size != wanted:
            return (
                f"On dim {dim} the input has size {size} and the output {wanted}, so each thread decodes every "
                "coordinate."
            )
    if not policy.output.is_dense:
        return (
            f"The output's strides {listed(policy.output.strides)} are not row-major on a dimension of size 1, so "
            "each thread decodes every coordinate."
        )
    return f"The axis span {policy.spans.output_axis_span} is too large for a magic division."
