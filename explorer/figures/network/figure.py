"""The drawing: boxes, labelled arrows, a legend, and an overview when not all of the graph is in view."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import wrap
from typing import Any

from explorer.core.words import shortened
from explorer.figures.figure import Figure, Trace, shape
from explorer.figures.network.excerpt import Excerpt, excerpt_around, is_drawn_whole
from explorer.figures.network.geometry import (
    ARROW_LENGTH,
    LINE_HEIGHT,
    MARGIN,
    Geometry,
    Point,
    Rectangle,
    arrange,
    bounds,
    box_words,
    label_lines,
    port_tab,
)
from explorer.figures.network.marks import lines, rectangles, texts
from explorer.figures.network.model import Gesture, Network, Node, Pick
from explorer.figures.network.overview import Overview, miniature, profile
from explorer.figures.theme import (
    CHOSEN,
    CLEAR,
    FAINT,
    HIDDEN_AXIS,
    INK,
    MUTED,
    PAPER,
    PICTURE_HEIGHT,
    TEXT,
    legend_traces,
    new_figure,
    note_figure,
    plain,
)

FULL_WIDTH = 1000
OVERVIEW_WIDTH = 76
LEGEND_HEIGHT = 36
# Pixels to a unit. Below the smallest, labels are hard to read, so the drawing opens on a part of the graph.
SMALLEST_SCALE, PART_SCALE, LARGEST_SCALE = 0.76, 0.9, 1.15
BOX_FONT, LABEL_FONT, PORT_FONT = 14, 12.5, 11.5
HOVER_COLUMNS = 64


def network_figure(
    network: Network,
    chosen: str | None = None,
    focus: Sequence[str] = (),
    *,
    revision: str = "network",
    width: int = FULL_WIDTH,
    height: int = PICTURE_HEIGHT,
) -> Figure:
    """Return the drawing, opened on the keys in `focus`: the first for sure, and the others if they fit.

    Pan and zoom survive for as long as `focus` and `revision` stay the same. `width` is the room expected, in pixels,
    and only sets the first zoom. Each point that can be clicked has a `Pick` as its customdata.
    """
    if not network.nodes:
        return note_figure("The graph has no nodes yet.")
    keys = {node.key for node in network.nodes}
    focus = [key for key in focus if key in keys] or [network.nodes[0].key]
    excerpt = excerpt_around(network, focus[0])
    geometry = arrange(excerpt)
    whole = bounds([*geometry.boxes.values(), *geometry.labels.values()]).grown(MARGIN * 0.75)
    scale = min(width / whole.width, (height - LEGEND_HEIGHT) / whole.height, LARGEST_SCALE)
    overview = None
    if scale >= SMALLEST_SCALE and is_drawn_whole(network):
        visible = Rectangle(whole.x, whole.y, whole.width, (height - LEGEND_HEIGHT) / scale)
    else:
        across = (width - OVERVIEW_WIDTH) / whole.width
        scale = across if SMALLEST_SCALE <= across < PART_SCALE else PART_SCALE
        room = Rectangle(0, 0, (width - OVERVIEW_WIDTH) / scale, (height - LEGEND_HEIGHT) / scale)
        visible = _opening_view(room, whole, geometry, focus)
        if is_drawn_whole(network):
            overview = miniature(network, geometry, visible, chosen)
        else:
            overview = profile(network, geometry.boxes, chosen)
    groups = dict.fromkeys(node.group for node in network.nodes)
    legend = [group for group in dict.fromkeys([*network.groups, *groups]) if group in groups and group.title]
    layout = {
        "xaxis": {"visible": False, "range": [visible.left, visible.right]},
        "yaxis": {"visible": False, "range": [visible.bottom, visible.top], "scaleanchor": "x"},
        # A legend that wraps must not change the zoom.
        "margin": {"l": 0, "r": 0, "t": 0, "b": LEGEND_HEIGHT, "autoexpand": False},
        "legend": {"font": {"size": 12}, "bgcolor": PAPER},
        "dragmode": "pan",
        "uirevision": revision,
        "showlegend": True,
    }
    traces = [
        *_rings(excerpt, geometry, chosen),
        *_boxes(excerpt, geometry),
        *_arrows(excerpt, geometry, chosen),
        *_labels(excerpt, geometry),
        *legend_traces({f"{group.symbol} {group.title}".strip(): group.colour for group in legend}),
    ]
    if overview:
        traces += overview.traces
        layout = _with_overview(layout, overview, OVERVIEW_WIDTH / width)
    return new_figure(traces, height, **layout)


def _opening_view(room: Rectangle, whole: Rectangle, geometry: Geometry, focus: Sequence[str]) -> Rectangle:
    wanted = geometry.boxes[focus[0]].grown(2 * MARGIN)
    for key in filter(geometry.boxes.__contains__, focus[1:]):
        wider = bounds([wanted, geometry.boxes[key].grown(MARGIN)])
        if wider.width <= room.width and wider.height <= room.height:
            wanted = wider

    def inside(centre: float, middle: float, slack: float) -> float:
        return min(max(centre, middle - slack), middle + slack) if slack > 0 else middle

    x = inside(wanted.x, whole.x, (whole.width - room.width) / 2)
    y = inside(wanted.y, whole.y, (whole.height - room.height) / 2)
    # Plotly widens the view to the room that there really is, which may be less than expected.
    return Rectangle(x, y, min(room.width, whole.width), room.height)


def _with_overview(layout: dict[str, Any], overview: Overview, share: float) -> dict[str, Any]:
    area = overview.area
    backdrop = shape("rect", (0, 1), (0, 1), xref="x2 domain", yref="y2 domain")
    return layout | {
        "xaxis": layout["xaxis"] | {"domain": [0, 1 - share]},
        "xaxis2": HIDDEN_AXIS | {"domain": [1 - 0.93 * share, 1], "range": [area.left, area.right], "anchor": "y2"},
        "yaxis2": HIDDEN_AXIS | {"domain": [0, 0.93], "range": [area.bottom, area.top], "anchor": "x2"},
        "shapes": [overview.frame, backdrop | {"line": {"color": FAINT, "width": 1}, "layer": "below"}],
    }


def _rings(excerpt: Excerpt, geometry: Geometry, chosen: str | None) -> Iterator[Trace]:
    marked = [node for node in excerpt.nodes if node.mark]
    if chosen and chosen in geometry.boxes:
        ring = geometry.boxes[chosen].grown(5.5 if any(node.key == chosen for node in marked) else 3.5)
        style = {"color": CHOSEN, "cornerradius": "30%", "line": {"color": TEXT, "width": 1}}
        yield rectangles([ring], name="chosen", marker=style, customdata=[chosen])
    if marked:
        yield rectangles(
            [geometry.boxes[node.key].grown(2.5) for node in marked],
            name="marked",
            marker={"color": [node.mark for node in marked], "cornerradius": "28%", "line": {"width": 0}},
            customdata=[node.key for node in marked],
        )


def _boxes(excerpt: Excerpt, geometry: Geometry) -> Iterator[Trace]:
    nodes, stubs = excerpt.nodes, excerpt.stubs
    picks = [
        Pick(Gesture.GO_TO, stubs[node.key]) if node.key in stubs else Pick(Gesture.CHOOSE, node.key) for node in nodes
    ]
    yield rectangles(
        [geometry.boxes[node.key] for node in nodes],
        name="nodes",
        customdata=list(map(str, picks)),
        hovertext=[_hover(f"{node.op} {node.name}", node.group.title, *node.hover) for node in nodes],
        marker={
            "color": [node.group.colour for node in nodes],
            "cornerradius": "22%",
            "line": {"color": MUTED, "width": 1},
        },
    )
    for is_stub, colour in ((False, INK), (True, TEXT)):
        if items := [(geometry.boxes[node.key], _box_text(node)) for node in nodes if (node.key in stubs) == is_stub]:
            yield texts(items, BOX_FONT, colour)


def _box_text(node: Node) -> str:
    op, name = box_words(node)
    return f"{plain(node.group.symbol)} <b>{plain(op)}</b> {plain(name)}".strip()


def _arrows(excerpt: Excerpt, geometry: Geometry, chosen: str | None) -> Iterator[Trace]:
    routes: dict[tuple[float, str], list[Sequence[Point]]] = defaultdict(list)
    for edge, route in zip(excerpt.edges, geometry.routes, strict=True):
        is_chosen = chosen in (edge.source, edge.target)
        routes[(2.6, edge.mark) if edge.mark else (1.6, TEXT) if is_chosen else (1.2, MUTED)].append(route)
    for (width, colour), paths in sorted(routes.items()):
        yield lines(([*path[:-1], (path[-1][0], path[-1][1] - ARROW_LENGTH)] for path in paths), colour, width)
        yield lines((_arrow_head(*path[-1]) for path in paths), colour, 0.5, fill="toself", fillcolor=colour)


def _arrow_head(x: float, y: float) -> list[Point]:
    return [(x, y), (x - 3.5, y - ARROW_LENGTH), (x + 3.5, y - ARROW_LENGTH), (x, y)]


def _labels(excerpt: Excerpt, geometry: Geometry) -> Iterator[Trace]:
    nodes = {node.key: node for node in excerpt.nodes}
    if labels := geometry.labels:
        yield rectangles(
            list(labels.values()),
            name="tensors",
            customdata=[str(Pick(Gesture.CHOOSE, key, output)) for key, output in labels],
            hovertext=[
                _hover(f"{nodes[key].name}, output {output}", nodes[key].outputs[output]) for key, output in labels
            ],
            marker={"color": CLEAR, "line": {"width": 0}},
        )
        items = [
            (replace(place, y=place.top + (row + 0.5) * LINE_HEIGHT), plain(line))
            for (key, output), place in labels.items()
            for row, line in enumerate(label_lines(nodes[key], output))
        ]
        yield texts(items, LABEL_FONT, TEXT)
    routes = zip(excerpt.edges, geometry.routes, strict=True)
    if ports := [(port_tab(edge.port, route[-1]), plain(edge.port)) for edge, route in routes if edge.port]:
        style = {"color": PAPER, "cornerradius": "30%", "line": {"color": MUTED, "width": 1}}
        yield rectangles([tab for tab, _ in ports], marker=style)
        yield texts([(tab.grown(2), port) for tab, port in ports], PORT_FONT, TEXT)


def _hover(title: str, *facts: str) -> str:
    wrapped = [line for fact in facts for line in wrap(shortened(fact, 400), HOVER_COLUMNS)]
    return "<br>".join([f"<b>{plain(shortened(title, HOVER_COLUMNS))}</b>", *map(plain, wrapped)])
