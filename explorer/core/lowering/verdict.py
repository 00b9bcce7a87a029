"""The verdict on a graph's candidates, and their refusals as findings."""

from dataclasses import replace

from explorer.core.graph.checks.verdict import REJECTED
from explorer.core.graph.findings import GraphFinding, Objection
from explorer.core.lowering.choice_words import ONLY_READ, choice_headline, choice_reason, dropped_reason, titles_are
from explorer.core.lowering.decision import Refusal, Tried
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.newest import refusal_note, symbolic_layout_note
from explorer.core.lowering.templates import Template
from explorer.core.report import Severity, Status, Trace, Verdict
from explorer.core.words import listed

_FAILURE_HEADLINES = {
    GraphFinding.MULTIPLE_INDIRECT_LOADS: "more than one gather",
    GraphFinding.UNSUPPORTED_OP: "an operator cannot be fused with the gather",
    GraphFinding.BAD_ARITY: "a node is malformed",
    GraphFinding.NO_TEMPLATE_AXES: "the template has no outer axis",
    GatherFinding.BAD_AXIS: "the axis is not valid",
    GatherFinding.RANK_MISMATCH: "the ranks differ",
    GatherFinding.INDEX_SHAPE: "the index and the output differ in shape",
    GatherFinding.INPUT_TOO_SMALL: "the input is too small",
    GatherFinding.OUTPUT_NOT_DENSE: "the output is not row-major",
    GatherFinding.NO_CANDIDATE: "every candidate is refused",
}
_SIMD_METHOD = "SIMD copies a part of the input (a window) into UB, and gathers there."
_METHODS = {
    Template.SIMD: _SIMD_METHOD,
    Template.SIMD_GATHER_API: _SIMD_METHOD,
    Template.SIMT: "SIMT uses many threads, which read the input directly from GM.",
    Template.SK: "SK splits the kernel into stages, which pass their results through GM.",
}


def add_objection(objection: Objection, trace: Trace, field: str | None = None) -> None:
    trace.find(objection.what, objection.reason, objection.nodes[0], objection.nodes[1:], field)


def failure_verdict(objection: Objection) -> Verdict:
    cause = _FAILURE_HEADLINES.get(objection.what, "the SIMT lowering fails")
    return Verdict(f"{REJECTED}: {cause}", objection.reason)


def judge_candidates(decision: Tried, trace: Trace) -> tuple[Status, Verdict]:
    """Add a finding for each refusal, and sum the candidates up. The hazards must be on the trace already."""
    refused: dict[Objection, list[Template]] = {}
    failure = None
    for candidate in decision.candidates.values():
        if isinstance(candidate, Refusal) and candidate.fatal:
            failure = candidate.objection
        elif isinstance(candidate, Refusal):
            refused.setdefault(_with_note(candidate, decision), []).append(candidate.template)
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
    if decision.too_large:
        _add_dropped(decision, trace)
    return Status.OK, _choice_verdict(decision, trace)


def _with_note(refusal: Refusal, decision: Tried) -> Objection:
    note = refusal_note(refusal.objection, refusal.operands or (), refusal.rewrite.graph, decision.gather.name)
    return replace(refusal.objection, reason=refusal.objection.reason + note)


def _refusal(templates: list[Template], objection: Objection) -> str:
    return f"{titles_are(templates)} refused. {objection.reason}"


def _no_candidate(refused: dict[Objection, list[Template]]) -> Objection:
    # SIMT takes the most, so its refusal is the one to fix.
    ordered = sorted(refused.items(), key=lambda item: Template.SIMT not in item[1])
    (main, templates), others = ordered[0], [template for _, each in ordered[1:] for template in each]
    reason = f"No candidate can be used. {main.reason}"
    if others:
        reason = f"{_refusal(templates, main)} No other candidate can be used."
    nodes = dict.fromkeys(node for objection, _ in ordered for node in objection.nodes)
    return Objection(GatherFinding.NO_CANDIDATE, reason, tuple(nodes))


def _add_dropped(decision: Tried, trace: Trace) -> None:
    windows = next(iter(decision.too_large.values()))
    message = (
        f"{dropped_reason(decision)} The input's window is {listed(windows.input_sizes)}, since it holds the whole "
        f"axis, and the output's is {listed(windows.output_sizes)}. {ONLY_READ}"
    )
    trace.find(GatherFinding.WINDOW_EXCEEDS_UB, message, decision.gather.name)
    if not decision.order:
        staged = " It may still compile if SK becomes a staged SIMT kernel, which is not modelled."
        message = (
            "No candidate can be used. "
            f"{_why_no_simt(decision)}{dropped_reason(decision)}{staged if Template.SK in decision.accepted else ''} "
            f"{ONLY_READ}"
        )
        trace.find(GatherFinding.NOTHING_FITS_UB, message, decision.gather.name)


def _why_no_simt(decision: Tried) -> str:
    simt = decision.candidates.get(Template.SIMT)
    return f"{_refusal([Template.SIMT], simt.objection)} " if isinstance(simt, Refusal) else ""


def _choice_verdict(decision: Tried, trace: Trace) -> Verdict:
    simt, chosen = decision.simt, decision.chosen
    identifiers = tuple(template.value for template in decision.accepted)
    if not chosen:
        [finding] = (each for each in trace.findings if each.code == GatherFinding.NOTHING_FITS_UB.code)
        return Verdict("Unlikely to compile: no candidate fits UB", finding.message, identifiers)
    headline, reason = choice_headline(decision, chosen), choice_reason(decision, chosen)
    method = _METHODS[chosen.template]
    if not simt:
        how = f" · {chosen.title}" if chosen.simd else ""
        refused = " · no SIMT" if Template.SIMT in decision.candidates else ""
        return Verdict(
            f"{headline}{how}{refused}", f"{method} {reason} {_why_no_simt(decision)}{ONLY_READ}", identifiers
        )

    policy = simt.policy
    role, whose = (
        ("", "SIMT's policy")
        if chosen.simt
        else (" · fallback SIMT", "The policy and the replay are for the fallback, SIMT")
    )
    headline += f"{role} ({simt.label} · {policy.offset_bits}-bit offsets)"
    if error := next((each for each in trace.findings if each.severity is Severity.ERROR), None):
        fault = "Division overflows" if error.code == GatherFinding.DIVISION_WRAPS.code else "Wrong addresses"
        headline = f"{fault}{'' if chosen.simt else ' in the fallback'} · {headline}"
        reason = f"{error.message} {reason} {ONLY_READ}"
    else:
        reason = f"{method} {reason} {ONLY_READ} {whose}: {simt.reason}{symbolic_layout_note(chosen.operands)}"
    return Verdict(headline, reason, (policy.policy.identifier, f"uint{policy.offset_bits}"))
