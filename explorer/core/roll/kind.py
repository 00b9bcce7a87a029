"""The analysis of a `roll` case."""

from dataclasses import dataclass, replace
from math import prod

from explorer.core.advice import Adviser
from explorer.core.dtypes import dtype_bytes
from explorer.core.presets import chip_title
from explorer.core.replay import Replay
from explorer.core.report import Report, Severity, Status, Trace, Verdict
from explorer.core.roll import findings
from explorer.core.roll.axes import Normalisation, normalise
from explorer.core.roll.case import RollCase
from explorer.core.roll.findings import RollFinding
from explorer.core.roll.plan import Plan, make_plan
from explorer.core.roll.platform import CHIP_TITLES, PRESETS
from explorer.core.roll.refusals import Refusal, attribute_refusal, tensor_refusal
from explorer.core.roll.tiling import IS_EMPTY, HostCrashError, Tiling, choose_tiling, empty_tiling
from explorer.core.roll.tiling_data import tiling_words, words_text
from explorer.core.roll.verdict import tiling_verdict
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.scope import Evidence, Scope

# Always asked for, though no kernel uses it.
WORKSPACE_BYTES = 16 * 2**20


@dataclass(frozen=True, slots=True)
class RollDecision:
    """As much as was decided. An empty tensor has only a tiling, and a refused call at most a normalisation."""

    normalisation: Normalisation | None = None
    tiling: Tiling | None = None
    plan: Plan | None = None


RollReport = Report[RollCase, RollDecision]


def analyze_roll(case: RollCase) -> RollReport:
    trace, platform, element_bytes = Trace(), case.hardware, dtype_bytes(case.dtype)
    if refusal := tensor_refusal(case, trace):
        return _refused(case, refusal, RollDecision(), trace)
    if trace.check(IS_EMPTY, 0 in case.shape, shape=case.shape):
        trace.find(RollFinding.EMPTY, "The tensor has no elements, so the shifts and dims are not checked.")
        if unchecked := attribute_refusal(case, Trace()):
            message = f"If the tensor were not empty, this call would be refused. {unchecked.message}"
            trace.find(RollFinding.UNCHECKED_ATTRS, message)
        return _accepted(case, None, empty_tiling(case.sizes, element_bytes), None, trace)
    if refusal := attribute_refusal(case, trace):
        return _refused(case, refusal, RollDecision(), trace)

    normalisation = normalise(case.sizes, case.shifts, case.dims, element_bytes, trace)
    try:
        tiling = choose_tiling(normalisation.axes, platform, trace)
    except HostCrashError as crash:
        refusal = Refusal(RollFinding.DIVIDE_BY_ZERO, f"The tiling function divides by zero: {crash}.")
        return _refused(case, refusal, RollDecision(normalisation), trace)
    plan = make_plan(tiling)
    findings.add_overflow_findings(case, normalisation, tiling, trace)
    findings.add_platform_findings(platform, tiling, plan, trace)
    findings.add_core_findings(platform, tiling, trace)
    findings.add_row_findings(tiling, trace)
    if plan:
        findings.add_tile_findings(plan, trace)
    return _accepted(case, normalisation, tiling, plan, trace)


def _refused(case: RollCase, refusal: Refusal, decision: RollDecision, trace: Trace) -> RollReport:
    trace.find(refusal.finding, refusal.message, field=refusal.field)
    result: dict[str, object] = {"refusal": refusal.name}
    if decision.normalisation:
        axes = decision.normalisation.axes
        result |= {"shape": axes.sizes, "shifts": axes.shifts, "strides": axes.strides}
    crashes = refusal.finding in (RollFinding.DIVIDE_BY_ZERO, RollFinding.NO_SHIFT)
    verdict = Verdict("The tiling crashes" if crashes else "The tiling refuses this roll", refusal.message)
    return trace.report(case, Status.REJECTED, verdict, decision, result)


def _accepted(
    case: RollCase, normalisation: Normalisation | None, tiling: Tiling, plan: Plan | None, trace: Trace
) -> RollReport:
    findings.add_dtype_finding(case, trace)
    if case.observed:
        findings.add_observed_finding(case.observed, tiling, trace)
    result = {
        "refusal": None,
        "shape": tiling.axes.sizes,
        "shifts": tiling.axes.shifts,
        "strides": tiling.axes.strides,
        "tiling_key": tiling.key.value,
        "block_dim": tiling.block_dim,
        "workspace_bytes": WORKSPACE_BYTES,
        "core_split": tiling.core_split,
        "main_ub": tiling.main_ub,
        "tail_ub": tiling.tail_ub,
        "flat_split": tiling.flat_split,
        "max_elements": tiling.max_elements,
        "moves": tiling.moves,
        "tiling_data": words_text(tiling_words(tiling)),
        "plan": plan and {"tiles": plan.tiles, "core_tiles": plan.core_tiles, "ub_bytes": plan.buffers.total_bytes},
        "probes": [_probe(plan, position) for position in case.probes] if plan else [],
    }
    decision = RollDecision(normalisation, tiling, plan)
    verdict = tiling_verdict(tiling, plan, case.hardware)
    if errors := [finding for finding in trace.findings if finding.severity is Severity.ERROR]:
        verdict = replace(verdict, headline=f"Unsafe roll · {verdict.headline}", reason=errors[0].message)
    return trace.report(case, Status.OK, verdict, decision, result)


def _probe(plan: Plan, position: int) -> dict[str, int]:
    place = plan.place_of(position)
    return {
        "destination": plan.tiling.axes.destination(position),
        "core": place.core,
        "tile": place.number,
        "start": place.tile.start,
        "rows": place.tile.rows,
        "length": place.tile.length,
        "stores": plan.stores(place.tile),
    }


def _scope(case: RollCase) -> Scope:
    return Scope(
        (chip_title(case.hardware, PRESETS, CHIP_TITLES),),
        "in torch.roll, eager mode too",
        "chips before Ascend 950",
        "ops-math",
        "c41933244",
        Evidence.CHECKED,
        "which dtypes have a kernel",
    )


def _replay(report: RollReport) -> Replay | None:
    # Imported here, so that an analysis alone never loads NumPy.
    from explorer.core.roll.replay import replay_plan

    return replay_plan(report.case, report.decision.plan) if report.decision.plan else None


def _adviser() -> Adviser:
    from explorer.core.roll.advice import ADVISER

    return ADVISER


def _sweeper(_kind: str) -> Sweeper:
    from explorer.core.roll.sweep import SWEEPER

    return SWEEPER


RULES = Rules(
    {"roll": Kind(RollCase, analyze_roll)},
    RollFinding,
    _adviser,
    _sweeper,
    _replay,
    scope=_scope,
    moved_bytes=lambda report: 2 * prod(report.case.shape) * dtype_bytes(report.case.dtype),
    headline_names_path=True,
)
