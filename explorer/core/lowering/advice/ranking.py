"""How the outcomes of changes to a gather or a graph are ranked and worded, and which combinations are worth it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from explorer.core.advice import FREE, Proposal, finding_codes, health
from explorer.core.graph.findings import GraphFinding, joined
from explorer.core.lowering.choice_words import exceeds_at_examples, likely_to_run
from explorer.core.lowering.decision import GraphReport, Lowering, Refusal, tried
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.simd import FALLBACK_TITLES, Fallback, SimdPlan
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.simt.policy import Policy
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Severity, Status
from explorer.core.rules import Rules

Fields = dict[str, Any]

# Both of the last decode every coordinate.
POLICY_MERIT = {
    Policy.EMBEDDING: 5,
    Policy.STATIC_POWER_OF_TWO: 4,
    Policy.STATIC_INNER: 3,
    Policy.STRUCTURED_MAGIC: 2,
    Policy.RECURSIVE: 1,
    Policy.STRIDED: 1,
}
_MENDED = {
    GatherFinding.DIVISION_WRAPS.code: "The division no longer overflows.",
    GraphFinding.LOAD_ADDRESS_MISMATCH.code: "A load that was read at wrong offsets is now read correctly.",
    GraphFinding.INPUT_VIEW_MISMATCH.code: "The input is read with its own strides.",
    GraphFinding.ARANGE_HIDES_VARIATION.code: "The index is no longer wrongly treated as one value per row.",
    GraphFinding.SCALAR_FORM_UNTESTED.code: "The threads can compute all their nodes.",
    GatherFinding.NEGATIVE_AXIS.code: "The axis no longer makes SK's test for an invariant index fail.",
    GatherFinding.PADDING_UNPROVEN.code: "SIMD can tell whether the rows are padded in UB.",
}


@dataclass(frozen=True, slots=True)
class Edit:
    """A proposal that can follow another: `apply` takes a case's fields, and returns those to replace."""

    title: str
    apply: Callable[[Fields], Fields]
    cost: str = FREE
    cost_bytes: int = 0
    pytorch: str = ""


def worthwhile(rules: Rules, report: GraphReport, choices: Sequence[Sequence[Edit]]) -> Iterator[Proposal]:
    """Try at most one edit of each choice together, and yield what achieves more than everything cheaper."""
    combinations = [[edit for edit in edits if edit] for edits in product(*([None, *each] for each in choices))]
    combinations.sort(key=lambda edits: (sum(edit.cost_bytes for edit in edits), len(edits)))
    best = (health(report), merit(report))
    for edits in combinations[1:]:
        fields = report.case.fields()
        for edit in edits:
            fields |= edit.apply(fields)
        after = rules.analyze(fields)
        # Getting SIMT refused would silence its errors, and mend nothing.
        if after.status is Status.OK and (_simt(after) or not _simt(report)) and (health(after), merit(after)) > best:
            best = (health(after), merit(after))
            yield replace(_together(edits, fields), after=after)


def compiles(report: GraphReport) -> bool:
    return report.status is Status.OK


def merit(report: GraphReport) -> tuple[int, ...]:
    if finding_codes(report, Severity.ERROR):
        return ()  # While there are errors, only mending them counts.
    simt, simd, codes = _simt(report), _simd(report), _codes(report)
    return (
        -codes[GatherFinding.NOTHING_FITS_UB.code],
        -codes[GraphFinding.ARANGE_HIDES_VARIATION.code] - codes[GraphFinding.SCALAR_FORM_UNTESTED.code],
        *((POLICY_MERIT[simt.policy.policy], simt.row_copy, -simt.policy.offset_bits) if simt else (0, 0, 0)),
        len(_accepted(report)),
        *((simd.try_embedding, simd.fallback is not Fallback.STRIDED) if simd else (0, 0)),
        -sum(codes[code] for code in _MENDED),
    )


def is_felt(before: GraphReport, after: GraphReport) -> bool:
    """Tell whether a change does more than improve candidates that do not run."""
    return not _running(before) or _outlook(before) != _outlook(after)


def effect(before: GraphReport, after: GraphReport) -> str:
    had, has = _accepted(before), _accepted(after)
    sentences = [] if had else ["It compiles."]
    sentences += _choice_changes(before, after)
    sentences += [_MENDED[code] for code in _codes(before) - _codes(after) if code in _MENDED]
    for templates, others, state in ((has, had, "now accepted" if had else "accepted"), (had, has, "now refused")):
        if titles := [TEMPLATE_TITLES[each] for each in templates if each not in others]:
            sentences.append(f"{joined(titles)} {'is' if len(titles) == 1 else 'are'} {state}.")
    running, felt = _running(after), is_felt(before, after)
    for template, changes in (
        (Template.SIMT, list(_simt_changes(_simt(before), _simt(after)))),
        (Template.SIMD, list(_simd_changes(_simd(before), _simd(after)))),
    ):
        sentences += changes
        if changes and felt and running and running.template is not template:
            sentences.append(f"{TEMPLATE_TITLES[template]} {_standing(after, template)}.")
    if errors := finding_codes(after, Severity.ERROR):
        sentences.append(f"Remaining errors: {', '.join(errors)}.")
    return " ".join(sentences)


def _together(edits: Sequence[Edit], fields: Fields) -> Proposal:
    first, *others = (edit.title for edit in edits)
    title = "; ".join([first, *(each[0].lower() + each[1:] for each in others)])
    cost = " ".join(edit.cost for edit in edits if edit.cost != FREE) or FREE
    lines = "\n".join(edit.pytorch for edit in edits if edit.pytorch)
    return Proposal(title, fields, cost, sum(edit.cost_bytes for edit in edits), lines)


def _choice_changes(before: GraphReport, after: GraphReport) -> Iterator[str]:
    was, now = _running(before), _running(after)
    if not now:
        if _accepted(after):
            yield "No candidate fits UB."
        return
    runs = f"{TEMPLATE_TITLES[now.template]} runs{' if its buffers fit' if now.windows else ''}"
    if not is_felt(before, after):
        yield f"This only improves a candidate that is not chosen: {runs}, just as before."
    elif not was:
        yield f"{runs}."
    elif was.template is not now.template:
        yield f"{runs}, instead of {TEMPLATE_TITLES[was.template]}."


def _standing(report: GraphReport, template: Template) -> str:
    decision = tried(report)
    is_too_large = decision and exceeds_at_examples(decision, decision.accepted[template].windows)
    return "does not run, since it exceeds UB" if is_too_large else "is only the fallback"


def _running(report: GraphReport) -> Lowering | None:
    return likely_to_run(decision) if (decision := tried(report)) and report.status is Status.OK else None


def _outlook(report: GraphReport) -> tuple[object, ...]:
    """Return how the running candidate works, and the errors and warnings other than refusals."""
    if not ((running := _running(report)) and (decision := tried(report))):
        return ()
    refusals = {each.objection.what.code for each in decision.candidates.values() if isinstance(each, Refusal)}
    faults = [each.code for each in report.findings if each.severity is not Severity.INFO and each.code not in refusals]
    return running.template, running.title, running.simt and running.simt.policy.offset_bits, faults


def _simt_changes(before: SimtPlan | None, after: SimtPlan | None) -> Iterator[str]:
    if after and not before:
        yield f"SIMT's policy is {after.label.lower()}, with {after.policy.offset_bits}-bit offsets."
    if after and before:
        if after.label != before.label:
            yield f"SIMT's policy becomes {after.label.lower()} instead of {before.label.lower()}."
        if after.policy.offset_bits != before.policy.offset_bits:
            yield f"Offsets take {after.policy.offset_bits} bits instead of {before.policy.offset_bits}."


def _simd_changes(before: SimdPlan | None, after: SimdPlan | None) -> Iterator[str]:
    if after and before:
        if after.try_embedding != before.try_embedding:
            yield f"SIMD {'now' if after.try_embedding else 'no longer'} tries to copy whole rows."
        if after.fallback is not before.fallback:
            yield f"SIMD uses the {FALLBACK_TITLES[after.fallback]} instead of the {FALLBACK_TITLES[before.fallback]}."


def _accepted(report: GraphReport) -> dict[Template, Lowering]:
    return decision.accepted if (decision := tried(report)) and report.status is Status.OK else {}


def _simt(report: GraphReport) -> SimtPlan | None:
    return lowering.simt if (lowering := _accepted(report).get(Template.SIMT)) else None


def _simd(report: GraphReport) -> SimdPlan | None:
    return lowering.simd if (lowering := _accepted(report).get(Template.SIMD)) else None


def _codes(report: GraphReport) -> Counter[str]:
    return Counter(finding.code for finding in report.findings)
