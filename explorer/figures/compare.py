"""Two graphs as one drawing, and two traces as a fork."""

from dataclasses import replace

from explorer.core.case import Case
from explorer.core.compare.comparison import Comparison
from explorer.core.compare.nodes import Change, Nodes
from explorer.core.compare.traces import StepPair
from explorer.core.kinds import rules_of
from explorer.core.report import AnyReport, Step
from explorer.core.words import counted, named_values, shortened
from explorer.figures.figure import Figure, scatter
from explorer.figures.kinds import gallery_of
from explorer.figures.network.model import Edge, Group, Network
from explorer.figures.theme import (
    ALARM,
    BAD,
    CHOSEN,
    DATA,
    GOOD,
    MUTED,
    NEUTRAL,
    PADDING,
    SHARED,
    TEXT,
    new_figure,
    plain,
)

MAX_HOVER_FIELDS = 4
MAX_DRAWN_STEPS = 200
SIDE_COLOURS = (DATA, SHARED)
CHANGE_GROUPS = {
    Change.ADDED: Group("added in B", GOOD, "+"),
    Change.REMOVED: Group("removed from A", BAD, "−"),
    Change.CHANGED: Group("changed", PADDING, "≠"),
}
UNCHANGED = Group("the same", NEUTRAL)


def changes_network(comparison: Comparison) -> Network:
    """Return both graphs laid over each other. A node that both have shows B's tensors."""
    before, after = map(_network, comparison.reports, comparison.cases, comparison.keyed_nodes)
    nodes = []
    for key, node in {node.key: node for node in (*before.nodes, *after.nodes)}.items():
        change = comparison.nodes.get(key)
        fields = change.differences[:MAX_HOVER_FIELDS] if change else ()
        hover = tuple(f"{path}: {old} → {new}" for path, old, new in fields)
        nodes.append(replace(node, group=CHANGE_GROUPS[change.change] if change else UNCHANGED, hover=hover, mark=None))
    old, new = ({_wire(edge): edge for edge in network.edges} for network in (before, after))
    edges = [
        replace(edge, mark=ALARM if wire not in new else GOOD if wire not in old else None)
        for wire, edge in (old | new).items()
    ]
    return Network(tuple(nodes), tuple(edges), (*CHANGE_GROUPS.values(), UNCHANGED))


def _wire(edge: Edge) -> tuple[str, int, str, str]:
    # A node's only input has no port's name, and gets one when a second is added.
    return edge.source, edge.output, edge.target, edge.port or "0"


def _network(report: AnyReport, case: Case, nodes: Nodes) -> Network:
    """Return the drawing that the case's own page has, under the comparison's keys."""
    network = gallery_of(case.kind).network(report)
    keys = dict(zip((node.key for node in network.nodes), nodes, strict=True))
    prefix = rules_of(case.kind).node_prefix(case)
    edges = (
        replace(edge, source=keys.get(edge.source, edge.source.removeprefix(prefix)), target=keys[edge.target])
        for edge in network.edges
    )
    return Network(tuple(replace(node, key=keys[node.key]) for node in network.nodes), tuple(edges))


def fork_figure(comparison: Comparison) -> Figure:
    """Return a dot for each rule near the parting. A's line runs above B's wherever they answer differently."""
    parting = comparison.parting or 0
    start = max(0, min(parting - MAX_DRAWN_STEPS // 2, len(comparison.steps) - MAX_DRAWN_STEPS))
    pairs = list(enumerate(comparison.steps[start : start + MAX_DRAWN_STEPS], start=start))
    traces = []
    for side, (letter, colour) in enumerate(zip("AB", SIDE_COLOURS, strict=True)):
        met = [(position, pair) for position, pair in pairs if pair[side]]
        points = [(position + 1, 0 if pair.agrees else 1 - 2 * side) for position, pair in met]
        marker = {
            "size": [15 if at == comparison.parting else 6 if pair.agrees else 10 for at, pair in met],
            "color": [CHOSEN if at == comparison.parting else MUTED if p.agrees else colour for at, p in met],
            "line": {"color": TEXT, "width": [int(not pair.agrees) for _, pair in met]},
        }
        hover = {"hovertext": [_hover(pair) for _, pair in met], "hoverinfo": "text"}
        traces.append(
            scatter("lines+markers", points, name=letter, line={"color": colour, "width": 3}, marker=marker, **hover)
        )
    title = f"{counted(len(comparison.steps), 'rule')}, in the order in which the compiler tries them"
    return new_figure(
        traces,
        150,
        xaxis={"title": {"text": title}, "showgrid": False, "tickformat": "d", "dtick": max(len(pairs) // 50 * 5, 1)},
        yaxis={"tickvals": [1, 0, -1], "ticktext": ["A ", "both ", "B "], "range": [-1.5, 1.5], "fixedrange": True},
        showlegend=False,
        margin={"t": 10},
    )


def _hover(pair: StepPair) -> str:
    def answer(step: Step | None) -> str:
        return f"{step.outcome}   {named_values(step.values)}" if step else "not checked"

    lines = [pair.step.subject, pair.step.question, f"A: {answer(pair.before)}", f"B: {answer(pair.after)}"]
    return "<br>".join(plain(shortened(line, 110)) for line in lines if line)
