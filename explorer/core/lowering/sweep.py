"""What can be swept in a graph, and what is read off it and off a gather."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from explorer.core.graph.builder.axis_edits import resize_axis
from explorer.core.graph.case import GraphCase
from explorer.core.graph.findings import joined
from explorer.core.lowering.choice_words import likely_to_run, misses_at_launch
from explorer.core.lowering.decision import FailedCheck, GraphDecision, GraphReport, Lowering, Refusal, Tried, tried
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Status
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Draft, Knob, Settings, symbol_knobs
from explorer.core.sweep.readings import Category, Probe, Reading, Tone, caused, status_of, status_reading
from explorer.core.view.layout import Layout
from explorer.core.view.sweep import LAYOUT_OUTCOMES

SHORT_PATH, REPORT = range(2)
MAX_AXIS_KNOBS = 100

_WIDTHS = {32: Category("32-bit", Tone.GOOD), 64: Category("64-bit", Tone.SLOW)}


class GraphProbe(Probe):
    @cached_property
    def decision(self) -> GraphDecision | None:
        """A decision that has the SIMD and SIMT candidates, if the case gets that far."""
        decision: GraphDecision | None = self.report.decision
        return decision

    @property
    def is_rejected(self) -> bool:
        """A graph may fail a check on its nodes, and still be lowered."""
        return self.report.status is not Status.OK

    @cached_property
    def simt(self) -> tuple[SimtPlan | Category, Sequence[Operand]]:
        """The SIMT plan, or else the outcome that says why there is none; and the operands, if SIMT got to them."""
        if isinstance(decision := self.decision, FailedCheck):
            return caused("Rejected", [decision.objection.what.code]), ()
        candidate = decision.candidates.get(Template.SIMT) if isinstance(decision, Tried) else None
        if isinstance(candidate, Refusal):
            return caused("No SIMT", [candidate.objection.what.code]), candidate.operands or ()
        if candidate and candidate.simt:
            return candidate.simt, candidate.operands
        is_ok = self.report.status is Status.OK
        return Category("No SIMT to try", Tone.BLANK) if is_ok else status_of(self.report), ()


def _controls(report: GraphReport) -> Controls:
    case: GraphCase = report.case.model_copy(update={"name": "", "description": "", "failure": None})
    axes = enumerate(case.axes[:MAX_AXIS_KNOBS])
    positions = {Knob(f"size of axis {axis.name}", axis.size): at for at, axis in axes if isinstance(axis.size, int)}

    def turn(settings: Settings) -> Draft:
        edited = case
        for knob, value in settings.items():
            if knob in positions:
                edited = resize_axis(edited, positions[knob], value)
        return edited.fields()

    return Controls([*symbol_knobs(case), *reversed(positions)], turn)


def _choice(probe: GraphProbe) -> Category:
    if not isinstance(decision := probe.decision, Tried):
        return _policy(probe)
    if not decision.choice or probe.is_rejected:
        # A short path tries only SIMD and SIMT, and neither is left.
        if probe.report.status is not Status.OK:
            return status_of(probe.report)
        decision = probe.report.decision
    if not (lowering := likely_to_run(decision)):
        return Category("Nothing fits UB", Tone.BAD)
    if lowering.simt:
        role = "SIMT as the fallback" if misses_at_launch(decision) else "SIMT"
        return Category(f"{role}: {_policy(probe).label}", lowering.simt.policy.policy)
    return Category(f"{TEMPLATE_TITLES[lowering.template]} if it fits: {lowering.title}", lowering.template)


def _policy(probe: GraphProbe) -> Category:
    if isinstance(plan := probe.simt[0], Category):
        return plan
    return Category(f"{plan.label} · {plan.policy.offset_bits}-bit", plan.policy.policy)


def _offset_width(probe: GraphProbe) -> Category:
    return plan if isinstance(plan := probe.simt[0], Category) else _WIDTHS[plan.policy.offset_bits]


def _layout_reading(name: str, number: int) -> Reading:
    def read(probe: GraphProbe) -> Category:
        operands = probe.simt[1]
        return LAYOUT_OUTCOMES[operands[number].layout] if operands else _policy(probe)

    return Reading(name, read)


def _accepted(probe: Probe) -> dict[Template, Lowering]:
    return decision.accepted if (decision := tried(probe.report)) else {}


def _candidates(probe: Probe) -> Category:
    if probe.report.status is not Status.OK:
        return status_of(probe.report)
    titles = [TEMPLATE_TITLES[template] for template in _accepted(probe)]
    return Category(joined(titles)) if titles else Category("No gather", Tone.BLANK)


def _simd_method(probe: Probe) -> Category:
    if not (lowering := _accepted(probe).get(Template.SIMD)):
        return Category("No SIMD", Tone.BAD)
    return Category(lowering.title[0].upper() + lowering.title[1:])


def _preferred(probe: Probe) -> Category:
    if probe.report.status is not Status.OK:
        return status_of(probe.report)
    scores = {template: lowering.score for template, lowering in _accepted(probe).items()}
    best = [TEMPLATE_TITLES[name] for name, score in scores.items() if score == max(scores.values())]
    return Category(joined(best)) if len(best) < len(scores) else Category("None scores higher", Tone.BLANK)


def _least_regular(probe: Probe) -> Category:
    found = {each.layout for each in probe.report.decision.layouts.values()} if probe.report.decision else set()
    least = next((layout for layout in reversed(Layout) if layout in found), None)
    return LAYOUT_OUTCOMES[least] if least else Category("No tensor has a view", Tone.BLANK)


READINGS = (
    Reading("Candidate that runs", _choice),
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
