"""The price of a dynamic shape: the verdict with symbols, beside the one that their example values get as constants."""

from explorer.core.graph.examples import at_examples
from explorer.core.lowering.decision import GraphDecision, GraphReport, Tried
from explorer.core.lowering.kind import analyze_graph
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.view.findings import LAYOUT_TITLES
from explorer.figures.figure import Figure
from explorer.figures.grid import GRIDS, Cell, Panel, grid_figure
from explorer.figures.theme import GOOD, NEUTRAL, PADDING

ROW_PIXELS, FRAME_PIXELS = 38, 70
LEGEND = {"the same": NEUTRAL, "result with symbols": PADDING, "result with constants": GOOD}


def constant_report(report: GraphReport) -> GraphReport:
    return analyze_graph(at_examples(report.decision.case))


def dynamic_figure(symbolic: GraphReport, constant: GraphReport) -> Figure:
    sides = _facts(symbolic.decision), _facts(constant.decision)
    names = list(sides[0] | sides[1])
    rows = [[side.get(name, "–") for side in sides] for name in names]
    panels = [
        Panel(
            name,
            title,
            [[Cell(NEUTRAL if row[0] == row[1] else colour, row[column], row[column])] for row in rows],
            names if column == 0 else (),
        )
        for column, (name, title, colour) in enumerate(
            [("symbolic", "With symbols", PADDING), ("constant", "With the example values as constants", GOOD)]
        )
    ]
    domains = [((0.0, 0.495), (0.0, 1.0)), ((0.505, 1.0), (0.0, 1.0))]
    figure = grid_figure(panels, LEGEND, domains=domains, height=ROW_PIXELS * len(names) + FRAME_PIXELS)
    return figure.with_traces(GRIDS, textfont={"size": 14}).with_layout(yaxis={"tickfont": {"size": 13}})


def _facts(decision: GraphDecision) -> dict[str, str]:
    if not isinstance(decision, Tried):
        return {}
    facts = {"tried first": TEMPLATE_TITLES[decision.choice] if decision.choice else "none"}
    simt = decision.candidates.get(Template.SIMT)
    for name, operand in zip(("input", "index"), (simt and simt.operands) or (), strict=False):
        facts[f"{name} layout"] = LAYOUT_TITLES[operand.layout].lower()
    for template in decision.candidates:
        lowering = decision.accepted.get(template)
        facts[TEMPLATE_TITLES[template]] = f"{lowering.title} · score {lowering.score}" if lowering else "refused"
    if plan := decision.simt:
        policy = plan.policy
        facts["offset width"] = f"{policy.offset_bits} bits"
        facts["divisions per thread"] = str(policy.division_count)
        facts["run-time parameters"] = str(sum(map(len, policy.runtime_params.values())))
    return facts
