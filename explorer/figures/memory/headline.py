"""The two addresses of a log's headline, for a log whose tables are missing."""

from explorer.core.memory.decision import MemoryReport
from explorer.core.memory.explain import displacement, exact_bytes
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.values import constraint_of
from explorer.core.words import shortened
from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Figure
from explorer.figures.theme import BAD, HIDDEN_AXIS, TEXT, new_figure, plain

HEIGHT = 170


def has_bare_headline(report: MemoryReport) -> bool:
    """Tell whether the addresses of a logged failure are all that is known of it."""
    with_addresses = MemoryFinding.OFFSET_MISMATCH, MemoryFinding.OVERRUN
    return not report.decision.is_reproduced and report.decision.failures[0].finding in with_addresses


def headline_figure(report: MemoryReport) -> Figure:
    failure = report.decision.failures[0]
    actual, expected = failure.actual or 0, failure.expected or 0
    if failure.finding is MemoryFinding.OVERRUN:
        names, label = ("the block ends at", "its last part ends at"), f"overrun of {exact_bytes(actual - expected)}"
    else:
        port = plain(shortened(failure.logged_tensor, 24)) or f"{constraint_of(failure.check).side} {failure.index}"
        names, label = (f"GE expects {port} at", f"{port} starts at"), displacement(actual - expected)
    places = (0, 1) if actual > expected else (1, 0)
    return new_figure(
        [bars_trace("spans", [Bar(0, 0, 1, BAD, label, thickness=0.6, bold=True)], edge_width=0)],
        HEIGHT,
        xaxis={
            "range": [-1, 2],
            "tickvals": [],
            "fixedrange": True,
            "showline": True,
            "title": {"text": "address in bytes"},
        },
        yaxis=HIDDEN_AXIS | {"range": [-0.6, 1.3]},
        shapes=[
            {"type": "line", "x0": place, "x1": place, "y0": -0.6, "y1": 0.5, "line": {"color": TEXT, "dash": dash}}
            for place, dash in zip(places, ("dot", "solid"), strict=True)
        ],
        annotations=[
            {"x": place, "y": 0.5, "yanchor": "bottom", "text": f"{name}<br><b>{address:,}</b>"}
            for place, name, address in zip(places, names, (expected, actual), strict=True)
        ],
    )
