"""The analysis of the four kinds of API call."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from explorer.core.advice import Adviser
from explorer.core.api import broadcast, copy, copy_findings, reduce, reduce_findings, transpose
from explorer.core.api.case import BroadcastCase, CopyCase, ReduceCase, TileCase, TransposeCase
from explorer.core.api.findings import WRONG_DATA_WARNINGS, ApiFinding, RefusedError
from explorer.core.api.misplacement import find_misplacement
from explorer.core.api.tile import C_TYPES
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Report, Severity, Status, Trace, Verdict
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.scope import ASCEND_950, JULY_COMMIT, Evidence, Scope

CaseT = TypeVar("CaseT", bound=TileCase)
PlanT = TypeVar("PlanT")


@dataclass(frozen=True, slots=True)
class _Analysis(Generic[CaseT, PlanT]):
    """The steps of one kind. The report's decision is the plan, or None for a case that is refused."""

    plan: Callable[[CaseT, Trace], PlanT]
    add_findings: Callable[[CaseT, PlanT, Trace], None]
    verdict: Callable[[CaseT, PlanT], Verdict]
    result: Callable[[CaseT, PlanT], object]

    def __call__(self, case: CaseT) -> Report[CaseT, PlanT | None]:
        trace = Trace()
        try:
            if not trace.check("Does the dtype have a C type?", case.dtype in C_TYPES, dtype=case.dtype):
                reason = f"The generator has no C type for {case.dtype}. It supports {', '.join(C_TYPES)}."
                raise RefusedError(ApiFinding.UNSUPPORTED_DTYPE, reason)
            plan = self.plan(case, trace)
        except RefusedError as refusal:
            trace.find(refusal.what, str(refusal))
            return trace.report(case, Status.REJECTED, Verdict("No call is generated", str(refusal)), None, {})
        self.add_findings(case, plan, trace)
        verdict = self.verdict(case, plan)
        if errors := [finding for finding in trace.findings if finding.severity is Severity.ERROR]:
            verdict = replace(verdict, headline=f"Incorrect call · {verdict.headline}", reason=errors[0].message)
        elif {finding.code for finding in trace.findings}.isdisjoint(each.code for each in WRONG_DATA_WARNINGS):
            find_misplacement(case, plan, trace)
        return trace.report(case, Status.OK, verdict, plan, self.result(case, plan))


_SCOPE = Scope(
    (ASCEND_950,),
    "in a kernel that graph-autofusion generates",
    "eager mode or hand-written kernels",
    "graph-autofusion",
    JULY_COMMIT,
    Evidence.PARTLY_CHECKED,
    "what the kernels do with the call's parameters, and so all of replay",
)


def _scope(case: TileCase) -> Scope:
    is_older = isinstance(case, BroadcastCase) and case.generation == 1
    return replace(_SCOPE, chips=(f"chips before {ASCEND_950}",)) if is_older else _SCOPE


def _replay(report: AnyReport) -> Replay | None:
    from explorer.core.api.replay.run import replay_call  # Only replay needs NumPy.

    return replay_call(report)


def _adviser() -> Adviser:
    from explorer.core.api.advice import ADVISER

    return ADVISER


def _sweeper(kind: str) -> Sweeper:
    from explorer.core.api.sweep import SWEEPER_OF_KIND

    return SWEEPER_OF_KIND[kind]


_COPY = _Analysis(copy.plan_copy, copy_findings.add_copy_findings, copy_findings.copy_verdict, copy.copy_result)
_REDUCE = _Analysis(
    reduce.plan_reduce, reduce_findings.add_reduce_findings, reduce_findings.reduce_verdict, reduce.reduce_result
)
_TRANSPOSE = _Analysis(
    transpose.plan_transpose, transpose.add_transpose_findings, transpose.transpose_verdict, lambda _, plan: plan
)
_BROADCAST = _Analysis(
    broadcast.plan_broadcast, broadcast.add_broadcast_findings, broadcast.broadcast_verdict, broadcast.broadcast_result
)
_KINDS = {
    "copy": Kind(CopyCase, _COPY),
    "reduce": Kind(ReduceCase, _REDUCE),
    "transpose": Kind(TransposeCase, _TRANSPOSE),
    "broadcast": Kind(BroadcastCase, _BROADCAST),
}
RULES = Rules(
    _KINDS,
    ApiFinding,
    _adviser,
    _sweeper,
    _replay,
    scope=_scope,
    wrong_data_warnings=WRONG_DATA_WARNINGS,
    other_chips=f"the generator of {ASCEND_950} is modelled, and of older chips only the broadcast (generation 1)",
)
