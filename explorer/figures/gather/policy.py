"""The six address policies as a decision diagram, and the facts of the one chosen."""

from explorer.core.lowering.decision import GraphReport
from explorer.core.lowering.simt import policy as rules
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.simt.policy import Policy
from explorer.core.lowering.templates import Template
from explorer.core.report import Step
from explorer.core.words import listed, shortened
from explorer.figures.decision import Leaf, Question, decision_figure
from explorer.figures.figure import Figure
from explorer.figures.theme import DATA, GOOD, LIME, PADDING, PINK, SHARED

POLICY_COLOURS = {
    Policy.STATIC_POWER_OF_TWO: GOOD,
    Policy.STATIC_INNER: LIME,
    Policy.STRUCTURED_MAGIC: DATA,
    Policy.EMBEDDING: SHARED,
    Policy.STRIDED: PADDING,
    Policy.RECURSIVE: PINK,
}
_COSTS = {
    Policy.EMBEDDING: "one division for a plain table",
    Policy.STRIDED: "a division per dimension, masked strides",
    Policy.RECURSIVE: "a division per dimension",
    Policy.STATIC_POWER_OF_TWO: "a shift and a mask, no division",
    Policy.STATIC_INNER: "a mask and one division",
    Policy.STRUCTURED_MAGIC: "two divisions",
}
_ENDS = {policy: Leaf(policy.label, cost, POLICY_COLOURS[policy]) for policy, cost in _COSTS.items()}
_STRUCTURED = Question(
    rules.INNER_IS_POWER,
    Question(rules.AXIS_SPAN_IS_POWER, _ENDS[Policy.STATIC_POWER_OF_TWO], _ENDS[Policy.STATIC_INNER]),
    Question(rules.SPANS_FIT_MAGIC, _ENDS[Policy.STRUCTURED_MAGIC], _ENDS[Policy.RECURSIVE]),
)
_DIAGRAM = Question(
    rules.IS_EMBEDDING,
    _ENDS[Policy.EMBEDDING],
    Question(
        rules.IS_IRREGULAR, _ENDS[Policy.STRIDED], Question(rules.SHAPES_DIFFER, _ENDS[Policy.RECURSIVE], _STRUCTURED)
    ),
)


def simt_steps(report: GraphReport) -> list[Step]:
    return [step for step in report.steps if step.subject == Template.SIMT]


def policy_figure(report: GraphReport) -> Figure:
    return decision_figure(_DIAGRAM, simt_steps(report))


def policy_facts(simt: SimtPlan) -> dict[str, str]:
    """Return the policy, the offset width, each run-time parameter and, for an embedding, the row copy."""
    policy = simt.policy
    parameters = {
        f"run-time {name.replace('_', ' ')}": shortened(listed(values) if len(values) > 1 else str(values[0]), 80)
        for name, values in policy.runtime_params.items()
    }
    facts = {"policy": policy.policy.label, "offset width": f"{policy.offset_bits} bits"}
    facts |= parameters or {"run-time parameters": "none: all are compiled in"}
    if policy.policy is Policy.EMBEDDING:
        facts["row copy"] = "yes" if simt.row_copy else f"no: {simt.no_row_copy}"
    return facts
