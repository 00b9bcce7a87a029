"""The verdict on a graph's candidates, and their refusals as findings."""

from explorer.core.graph.findings import GraphFinding, Objection, joined
from explorer.core.lowering.decision import Refusal, Tried
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.simd import FALLBACK_TITLES
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Severity, Status, Trace, Verdict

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


def judge_candidates(decision: Tried, trace: Trace) -> tuple[Status, Verdict]:
    """Add a finding for each refusal, and sum the candidates up. The hazards must be on the trace already."""
    refused: dict[Objection, list[Template]] = {}
    failure = None
    for candidate in decision.candidates.values():
        if isinstance(candidate, Refusal) and candidate.fatal:
            failure = candidate.objection
        elif isinstance(candidate, Refusal):
            refused.setdefault(candidate.objection, []).append(candidate.template)
    for objection, templates in refused.items():
        if isinstance(objection.what, GraphFinding):
            trace.find(objection.what, _refusal(templates, objection), objection.nodes[0], objection.nodes[1:])
            continue
        for template in templates:
            trace.find(objection.what, _refusal([template], objection), template.value, objection.nodes)

    if not failure and not decision.accepted:
        failure = _no_candidate(refused)
    if failure:
        add_objection(failure, trace)
        return Status.REJECTED, failure_verdict(failure)
    if simt := decision.simt:
        return Status.OK, _simt_verdict(simt, trace)
    return Status.OK, _verdict_without_simt(decision)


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


def _simt_verdict(simt: SimtPlan, trace: Trace) -> Verdict:
    policy = simt.policy
    parts = [simt.label, f"{policy.offset_bits}-bit offsets"]
    reason = simt.reason
    if error := next((each for each in trace.findings if each.severity is Severity.ERROR), None):
        parts.append("division overflows" if error.code == GatherFinding.DIVISION_WRAPS.code else "wrong addresses")
        reason = error.message
    return Verdict(" · ".join(parts), reason, (policy.policy.identifier, f"uint{policy.offset_bits}"))


def _verdict_without_simt(decision: Tried) -> Verdict:
    accepted = decision.accepted
    titles = joined(TEMPLATE_TITLES[template] for template in accepted)
    identifiers = tuple(template.value for template in accepted)
    if isinstance(simt := decision.candidates.get(Template.SIMT), Refusal):
        return Verdict(f"No SIMT: only {titles}", simt.objection.reason, identifiers)
    simd = next(iter(accepted.values())).simd
    how = f" · {FALLBACK_TITLES[simd.fallback]}" if simd else ""
    return Verdict(f"{titles}{how}", "The graph names its template, so no other candidate is tried.", identifiers)
