"""The whole graph in small, beside the drawing. A click on it goes to that place."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.core.words import counted, shortened
from explorer.figures.figure import Trace, scatter, shape
from explorer.figures.network.excerpt import depths_by_key
from explorer.figures.network.geometry import MARGIN, Geometry, Point, Rectangle, bounds
from explorer.figures.network.marks import lines
from explorer.figures.network.model import Gesture, Network, Node, Pick
from explorer.figures.theme import MUTED, TEXT, plain

ROWS, COLUMNS = 50, 5
_AXES = {"xaxis": "x2", "yaxis": "y2"}


@dataclass(frozen=True, slots=True)
class Overview:
    """Its traces, the area that they take, and a frame around the part that the drawing shows."""

    traces: list[Trace]
    area: Rectangle
    frame: dict[str, Any]


def miniature(network: Network, geometry: Geometry, visible: Rectangle, chosen: str | None) -> Overview:
    """Return the drawing itself in small. The chart keeps a shape named `visible` on what is in view."""
    spots = {key: (box.x, box.y) for key, box in geometry.boxes.items()}
    edges = lines(
        ((spots[edge.source], spots[edge.target]) for edge in network.edges if edge.source in spots),
        MUTED,
        0.6,
        **_AXES,
    )
    dots = _dots({spots[node.key]: [node] for node in network.nodes}, chosen)
    area = bounds(list(geometry.boxes.values())).grown(2 * MARGIN)
    return Overview([edges, dots], area, _frame(visible, "visible"))


def profile(network: Network, drawn: Collection[str], chosen: str | None) -> Overview:
    """Return a graph that is too large to lay out as a grid: depth runs down, and a cell holds many nodes."""
    depths = depths_by_key(network.nodes, network.edges)
    by_depth = sorted(network.nodes, key=lambda node: depths[node.key])
    cells: dict[Point, list[Node]] = defaultdict(list)
    rows = set()
    for position, node in enumerate(by_depth):
        row, column = divmod(position * ROWS * COLUMNS // len(by_depth), COLUMNS)
        cells[column, row].append(node)
        if node.key in drawn:
            rows.add(row)
    drawn_rows = [Rectangle((COLUMNS - 1) / 2, row, COLUMNS + 0.6, 1.6) for row in rows]
    area = Rectangle((COLUMNS - 1) / 2, (ROWS - 1) / 2, COLUMNS + 1, ROWS + 1)
    return Overview([_dots(cells, chosen)], area, _frame(bounds(drawn_rows), "drawn"))


def _dots(cells: Mapping[Point, list[Node]], chosen: str | None) -> Trace:
    """A cell of several nodes takes the colour of the one that matters most: chosen, marked, or of a rare group."""
    sizes = Counter(node.group for nodes in cells.values() for node in nodes)
    faces = [
        min(nodes, key=lambda node: (node.key != chosen, not node.mark, sizes[node.group])) for nodes in cells.values()
    ]
    rings = [TEXT if node.key == chosen else node.mark for node in faces]
    return scatter("markers", cells, name="overview", **_AXES) | {
        "marker": {
            "symbol": "square",
            "size": [9 if ring else 7 for ring in rings],
            "color": [node.group.colour for node in faces],
            "line": {"color": [ring or MUTED for ring in rings], "width": [2 if ring else 0.5 for ring in rings]},
        },
        "customdata": [str(Pick(Gesture.GO_TO, node.key)) for node in faces],
        "hovertext": [
            plain(f"Go to {shortened(node.name)}" + (f", one of {counted(len(nodes), 'node')}" if nodes[1:] else ""))
            for node, nodes in zip(faces, cells.values(), strict=True)
        ],
        "hoverinfo": "text",
        "showlegend": False,
    }


def _frame(area: Rectangle, name: str) -> dict[str, Any]:
    style = {"line": {"color": TEXT, "width": 1}, "fillcolor": "rgba(119,170,221,0.18)", "layer": "between"}
    return shape("rect", (area.left, area.right), (area.top, area.bottom), name=name, xref="x2", yref="y2") | style
