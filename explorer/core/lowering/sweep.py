"""What can be swept in a graph, and what is read off it and off a gather."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

from explorer.core.graph.builder.axis_edits import resize_axis
from explorer.core.graph.case import GraphCase
from explorer.core.graph.findings import joined
from explorer.core.lowering.decision import GraphReport
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.simd import FALLBACK_TITLES
from explorer.core.lowering.simt.policy import Policy, SimtPolicy
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Status
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Draft, Knob, Settings, symbol_knobs
from explorer.core.sweep.readings import (
    Category,
    Probe,
    Reading,
    Tone,
    caused,
    status_of,
    status_reading,
)
from explorer.core.view.layout import Layout
from explorer.core.view.sweep import LAYOUT_OUTCOMES

THREADS, REPORT = range(2)
MAX_AXIS_KNOBS = 100

_WIDTHS = {32: Category("32-bit", Tone.GOOD), 64: Category("64-bit", Tone.SLOW)}


@dataclass(frozen=True, slots=True)
class Threads:
    """What the SIMT candidate comes to: a policy, or else the outcome that says why there is none."""

    operands: tuple[Operand, Operand] | None
    policy: SimtPolicy | Category
    row_copy: bool = False


class GraphProbe(Probe):
    @cached_property
    def threads(self) -> Threads:
        return self._threads()

    def _threads(self) -> Threads:
        report: GraphReport = self.report
        candidate = report.decision.candidates.get(Template.SIMT) if report.decision else None
        if candidate and candidate.refusal:
            return Threads(candidate.operands, caused("No SIMT", [candidate.refusal.what.code]))
        if candidate and (simt := report.decision.simt):
            return Threads(candidate.operands, simt.policy, simt.row_copy)
        return Threads(
            None, Category("No SIMT to try", Tone.BLANK) if report.status is Status.OK else status_of(report)
        )


def _controls(report: GraphReport) -> Controls:
    case: GraphCase = report.case.model_copy(update={"name": "", "description": ""})
    first_positions = {axis.name: position for position, axis in reversed(list(enumerate(case.axes[:MAX_AXIS_KNOBS])))}
    positions = {
        Knob(f"size of axis {name}", size): position
        for name, position in first_positions.items()
        if isinstance(size := case.axes[position].size, int)
    }

    def turn(settings: Settings) -> Draft:
        edited = case
        for knob, value in settings.items():
            if knob in positions:
                edited = resize_axis(edited, positions[knob], value)
        return edited.fields()

    return Controls([*symbol_knobs(case), *positions], turn)


@cache
def _policy_outcome(policy: Policy, row_copy: bool, offset_bits: int) -> Category:
    return Category(f"{policy.label}{' with row copy' if row_copy else ''} · {offset_bits}-bit", policy)


def _policy(probe: GraphProbe) -> Category:
    policy = probe.threads.policy
    return (
        policy
        if isinstance(policy, Category)
        else _policy_outcome(policy.policy, probe.threads.row_copy, policy.offset_bits)
    )


def _offset_width(probe: GraphProbe) -> Category:
    policy = probe.threads.policy
    return policy if isinstance(policy, Category) else _WIDTHS[policy.offset_bits]


def _layout_reading(name: str, number: int) -> Reading:
    def read(probe: GraphProbe) -> Category:
        operands = probe.threads.operands
        return LAYOUT_OUTCOMES[operands[number].layout] if operands else _policy(probe)

    return Reading(name, read)


def _candidates(probe: Probe) -> Category:
    report: GraphReport = probe.report
    if report.status is not Status.OK:
        return status_of(report)
    accepted = [TEMPLATE_TITLES[template] for template, each in report.decision.candidates.items() if each.lowering]
    return Category(joined(accepted)) if accepted else Category("No gather", Tone.BLANK)


def _simd_method(probe: Probe) -> Category:
    candidate = probe.report.decision and probe.report.decision.candidates.get(Template.SIMD)
    if not (candidate and candidate.lowering):
        return Category("No SIMD", Tone.BAD)
    simd = candidate.lowering.simd
    method = (
        f"row copy, else {FALLBACK_TITLES[simd.fallback]}" if simd.try_embedding else FALLBACK_TITLES[simd.fallback]
    )
    return Category(method[0].upper() + method[1:])


def _preferred(probe: Probe) -> Category:
    if probe.report.status is not Status.OK:
        return status_of(probe.report)
    scores = {name: each.lowering.score for name, each in probe.report.decision.candidates.items() if each.lowering}
    best = [TEMPLATE_TITLES[name] for name, score in scores.items() if score == max(scores.values())]
    return Category(joined(best)) if len(best) < len(scores) else Category("None scores higher", Tone.BLANK)


def _least_regular(probe: Probe) -> Category:
    found = {each.layout for each in probe.report.decision.layouts.values()} if probe.report.decision else set()
    least = next((layout for layout in reversed(Layout) if layout in found), None)
    return LAYOUT_OUTCOMES[least] if least else Category("No tensor has a view", Tone.BLANK)


READINGS = (
    Reading("SIMT policy", _policy),
    Reading("Offset width", _offset_width),
    _layout_reading("Layout of the input", 0),
    _layout_reading("Layout of the index", 1),
    status_reading(REPORT),
    Reading("Accepted candidates", _candidates, depth=REPORT),
    Reading("Best-scoring candidate", _preferred, depth=REPORT),
    Reading("SIMD method", _simd_method, depth=REPORT),
)

# Any reading of a graph takes its whole analysis.
SWEEPER = Sweeper(
    _controls,
    (*(replace(reading, depth=0) for reading in READINGS), Reading("Least regular tensor", _least_regular)),
    lambda case, _: 1000 + 200 * len(case.nodes),
    GraphProbe,
)
