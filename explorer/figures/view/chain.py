"""The layout class after every step of a chain."""

from typing import Any

from explorer.core.report import Report
from explorer.core.view.kind import ViewDecision
from explorer.core.words import shortened
from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Figure, scatter
from explorer.figures.theme import ALARM, HIDDEN_AXIS, LAYOUT_COLOURS, MUTED, NEUTRAL, TEXT, new_figure, plain

ROW_PIXELS = 58
CLASS_X, CLASS_WIDTH = 0.42, 0.2


def chain_figure(report: Report[Any, ViewDecision]) -> Figure:
    chain, decision = report.case.worked_chain, report.decision
    rows, lost = list(range(len(chain.steps))), decision.lost_dense_at
    bars = []
    for row, (step, layout) in enumerate(zip(chain.steps, decision.chain_layouts, strict=True)):
        colour, label = (LAYOUT_COLOURS[layout], layout) if layout else (NEUTRAL, "scalar")
        hover = f"{shortened(step.text, 120)}\n{shortened(str(step.view), 120)}"
        bars.append(Bar(row, CLASS_X, CLASS_X + CLASS_WIDTH, colour, label, hover, thickness=0.62, bold=True))
    classes = bars_trace("classes", bars, TEXT, [3 * (row == lost) for row in rows], font_size=13)
    operations, views = [], []
    for row, step in enumerate(chain.steps):
        loss = f'<span style="color:{ALARM}">not dense after this</span>'
        note = "; ".join(["copies the data"] * step.copied + [loss] * (row == lost))
        operations.append(plain(shortened(step.text, 52)) + (note and f"<br><b>{note}</b>"))
        offset = f", offset {step.offset}" if step.offset != 0 else ""
        sizes, strides = str(step.view).split("] / [")
        views.append(
            f"sizes {plain(shortened(sizes + ']', 46))}<br>strides {plain(shortened(f'[{strides}{offset}', 46))}"
        )
    between = [(CLASS_X + CLASS_WIDTH / 2, row + 0.5) for row in rows[:-1]]
    arrows = scatter("markers", between, marker={"symbol": "triangle-down", "size": 11, "color": MUTED})
    texts = [
        scatter("text", [(x, row) for row in rows], text=text, textposition=position)
        for x, text, position in (
            (CLASS_X - 0.015, operations, "middle left"),
            (CLASS_X + CLASS_WIDTH + 0.015, views, "middle right"),
        )
    ]
    return new_figure(
        [classes, arrows, *texts],
        len(rows) * ROW_PIXELS + 20,
        showlegend=False,
        margin={"t": 10},
        xaxis=HIDDEN_AXIS | {"range": [0, 1]},
        yaxis=HIDDEN_AXIS | {"range": [len(rows) - 0.5, -0.5]},
    )
