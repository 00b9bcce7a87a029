"""Why a candidate runs, and how sure that is, in words."""

from contextlib import suppress

from explorer.core.errors import CaseError
from explorer.core.graph.findings import joined
from explorer.core.lowering.decision import Lowering, Tried
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.lowering.windows import UB_BYTES, Windows
from explorer.core.symbolic import lower_bound, symbols_in
from explorer.core.words import byte_size

UB = f"UB's {byte_size(UB_BYTES)}"
ONLY_READ = "This choice is based on reading the compiler's source, not on running it."
LOG_WORDS = "Among all schedule results"


def titles_are(templates: list[Template]) -> str:
    """Return the subject and verb of a sentence about candidates.

    >>> titles_are([Template.SIMD, Template.SK])
    'SIMD and SK are'
    """
    return f"{joined(TEMPLATE_TITLES[each] for each in templates)} {'is' if len(templates) == 1 else 'are'}"


def example_floor(decision: Tried, windows: Windows) -> int | None:
    """Return the floor at the symbols' example values, unless those give no whole number."""
    with suppress(CaseError):
        return decision.case.example(windows.floor_bytes)
    return None


def exceeds_at_examples(decision: Tried, windows: Windows | None) -> bool:
    return bool(windows and (example_floor(decision, windows) or 0) > UB_BYTES)


def misses_at_launch(decision: Tried) -> bool:
    """Tell whether the choice has symbolic windows that exceed UB at the example values."""
    return exceeds_at_examples(decision, decision.chosen.windows if decision.chosen else None)


def likely_to_run(decision: Tried) -> Lowering | None:
    """Return the choice, or SIMT where the choice exceeds UB at the example values."""
    return decision.accepted.get(Template.SIMT) if misses_at_launch(decision) else decision.chosen


def choice_headline(decision: Tried, chosen: Lowering) -> str:
    title = TEMPLATE_TITLES[chosen.template]
    if misses_at_launch(decision):
        return f"{title} is tried first, but exceeds UB at the example values"
    return f"{title} runs{'' if decision.choice_certain else ' if its buffers fit'}"


def choice_reason(decision: Tried, chosen: Lowering) -> str:
    """Say why the choice wins, and what it needs of UB."""
    if not chosen.windows:
        needs = "" if decision.choice_certain else " Its reduction needs buffers in UB, which are not modelled."
        return _why_first(decision, chosen) + needs
    return f"{_why_first(decision, chosen)} {_need(decision, chosen.windows)}"


def dropped_reason(decision: Tried) -> str:
    """Say which candidates compilation drops. There must be some."""
    dropped = decision.too_large
    least = min(floor for each in dropped.values() if isinstance(floor := each.floor_bytes, int))
    whose = "its" if len(dropped) == 1 else "their"
    return f"{titles_are(list(dropped))} dropped: {whose} windows need at least {byte_size(least)}, more than {UB}."


def fallback_note(decision: Tried) -> str:
    """Return a sentence for whatever holds only if SIMT runs; "" if SIMT is the choice."""
    if not decision.simt or decision.choice in (None, Template.SIMT):
        return ""
    first = TEMPLATE_TITLES[decision.order[0]]
    if misses_at_launch(decision):
        return f"SIMT is the fallback, and is likely to run: {first} is tried first, but exceeds UB at these values."
    return f"SIMT is only the fallback: this applies only if the buffers of {first}, which is tried first, do not fit."


def _why_first(decision: Tried, chosen: Lowering) -> str:
    others = [decision.accepted[template] for template in decision.order[1:]]
    if not others:
        if decision.too_large:
            return dropped_reason(decision)
        if len(decision.candidates) == 1:
            return "The graph names its template, so no other candidate is tried."
        return "It is the only candidate that is accepted."
    runner_up = others[0]
    if runner_up.score < chosen.score:
        against = f"{chosen.score} against {runner_up.score} for {TEMPLATE_TITLES[runner_up.template]}"
        return f"{TEMPLATE_TITLES[chosen.template]} has the highest score, {against}."
    tied = joined(TEMPLATE_TITLES[each.template] for each in others if each.score == chosen.score)
    return (
        f"{TEMPLATE_TITLES[chosen.template]} has the same score ({chosen.score}) as {tied}, and is chosen because it "
        "comes first."
    )


def _need(decision: Tried, windows: Windows) -> str:
    floor = windows.floor_bytes
    if isinstance(floor, int):
        return f"Its windows need at least {byte_size(floor)} of {UB}."
    need = f"Its windows need at least {floor} bytes, which the tiling checks at launch"
    if lower_bound(floor, 1) > UB_BYTES:
        return f"{need}. That is more than {UB} at any size, so it cannot run."
    if (example := example_floor(decision, windows)) is None:
        return f"{need}."
    where = decision.case.example_phrase(sorted(symbols_in([floor])))
    return f"{need}: {byte_size(example)} at {where}, {'more than' if example > UB_BYTES else 'within'} {UB}."
