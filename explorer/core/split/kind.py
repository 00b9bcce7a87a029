"""The analysis of a `split` case."""

from math import prod

from explorer.core.advice import Adviser
from explorer.core.presets import chip_title
from explorer.core.report import Status, Trace, Verdict
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.scope import Evidence, Scope
from explorer.core.split.case import CHIP_TITLES, PRESETS, SplitCase
from explorer.core.split.copy_out import copy_out
from explorer.core.split.cutting import Cutting
from explorer.core.split.decision import SplitDecision, SplitReport
from explorer.core.split.findings import SplitFinding, add_helper_findings, add_operator_findings
from explorer.core.split.index_map import Fetch, map_index
from explorer.core.split.plan import is_too_big_to_plan, plan_copies
from explorer.core.split.replay import replay_split
from explorer.core.split.tensor_list import look_up
from explorer.core.split.tiling import MAX_KERNEL_RANK, Tiling, find_refusal
from explorer.core.split.verdict import REFUSAL_TITLES, accepted_verdict, qualified, refusal_reason

TRACED_PROBES = 16


def analyze_split(case: SplitCase) -> SplitReport:
    trace = Trace()
    cutting = Cutting.of(case, trace)
    refusal = find_refusal(case, cutting, trace)
    tiling = None if refusal else Tiling.of(case, cutting, trace)
    has_plan = tiling and cutting.is_partition and not is_too_big_to_plan(cutting)
    image = case.tensor_list
    decision = SplitDecision(
        cutting,
        refusal,
        probes=_probe(case, cutting, trace) if cutting.rank <= MAX_KERNEL_RANK else None,
        copies=tuple(copy_out(each.address, each.count, case.element_bytes, each.block_bytes) for each in case.copies),
        lookups=tuple(look_up(image.words, tensor) for tensor in image.lookups) if image else (),
        tiling=tiling,
        plan=plan_copies(cutting, tiling) if tiling and has_plan else None,
    )
    helpers = Trace()
    add_helper_findings(case, decision, helpers)
    if refusal:
        reason = refusal_reason(case, cutting, refusal)
        trace.find(SplitFinding[refusal.name], reason)
        verdict = Verdict(REFUSAL_TITLES[refusal], reason, (refusal.value,))
    else:
        assert tiling is not None
        add_operator_findings(case, decision, tiling, trace)
        verdict = accepted_verdict(decision, tiling, trace.findings, helpers.findings)
    trace.findings.extend(helpers.findings)
    status = Status.REJECTED if refusal else Status.OK
    return trace.report(case, status, qualified(verdict, case), decision, decision.result())


def _scope(case: SplitCase) -> Scope:
    return Scope(
        (chip_title(case.hardware, PRESETS, CHIP_TITLES),),
        "only if you build and install this kernel",
        "torch.split, torch.chunk, or the built-in Split and SplitV",
        "ops-math",
        "c41933244",
        Evidence.CHECKED,
        "whether a real call reaches each fault",
    )


def _probe(case: SplitCase, cutting: Cutting, trace: Trace) -> tuple[Fetch, ...]:
    return tuple(
        map_index(cutting, probe.slice, probe.local, trace.about(f"probe {number}") if number < TRACED_PROBES else None)
        for number, probe in enumerate(case.probes)
    )


def _adviser() -> Adviser:
    from explorer.core.split.advice import ADVISER

    return ADVISER


def _sweeper(_kind: str) -> Sweeper:
    from explorer.core.split.sweep import SWEEPER

    return SWEEPER


RULES = Rules(
    {"split": Kind(SplitCase, analyze_split)},
    SplitFinding,
    _adviser,
    _sweeper,
    replay_split,
    scope=_scope,
    moved_bytes=lambda report: 2 * prod(report.case.shape) * report.case.element_bytes,
)
