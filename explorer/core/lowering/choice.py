"""Which accepted candidate runs. These rules were read in the compiler's source, and never run."""

from collections.abc import Mapping

from explorer.core.lowering.decision import Candidate, Lowering, Refusal
from explorer.core.lowering.templates import Template
from explorer.core.lowering.windows import UB_BYTES
from explorer.core.report import Trace


def order_of_trial(candidates: Mapping[Template, Candidate], trace: Trace) -> tuple[Template, ...]:
    """Return the candidates that compilation keeps, the highest score first and the earliest on a tie.

    Tiling takes the first if it can. Only if it cannot does the performance model rank the others.
    """
    if any(isinstance(each, Refusal) and each.fatal for each in candidates.values()):
        return ()
    scores = {
        template: each.score
        for template, each in candidates.items()
        if isinstance(each, Lowering) and _is_kept(each, trace.about(template))
    }
    order = tuple(sorted(scores, key=lambda template: -scores[template]))
    values = {template.value: score for template, score in scores.items()}
    trace.decide(
        "Which remaining candidate has the highest score (the first, if scores are equal)?",
        (*order, "none")[0],
        **values,
    )
    return order


def _is_kept(lowering: Lowering, trace: Trace) -> bool:
    if not (windows := lowering.windows):
        return True
    return not trace.check(
        "Are its windows certain to exceed UB?", windows.exceed_ub, floor_bytes=windows.floor_bytes, ub_bytes=UB_BYTES
    )
