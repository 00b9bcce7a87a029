"""Where boxes, labels and arrows go. A unit is a pixel at full size, and y grows downwards.

A layer has a row of boxes, then a row of their outputs' labels, then a gap. Edges pass the two rows straight down, in
lanes of their own, and move sideways only in the gap, so none crosses a box or a label.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from explorer.core.words import shortened
from explorer.figures.network.columns import Slot, settle
from explorer.figures.network.excerpt import Excerpt, numbered_links
from explorer.figures.network.layers import Part, layered_parts
from explorer.figures.network.model import Edge, Node

BOX_HEIGHT = 24
LINE_HEIGHT = 14
LABEL_DROP = 5
ARROW_LENGTH = 7
MIN_GAP, MAX_GAP = 13, 64
PORT_HEIGHT, PORT_RISE = 12, 10
MARGIN = 16
LANE = 12
PORT_PITCH = 24
BOX_LETTER, LABEL_LETTER = 6.8, 5.3
MAX_OP_LETTERS, MAX_NAME_LETTERS, MAX_LABEL_LETTERS = 22, 24, 44
CURVE_STEPS = 12

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Rectangle:
    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        return self.x + self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2

    def grown(self, margin: float) -> "Rectangle":
        return Rectangle(self.x, self.y, self.width + 2 * margin, self.height + 2 * margin)


@dataclass(frozen=True, slots=True)
class Geometry:
    """Boxes by key, labels by key and output, and for each edge of the excerpt a line that ends at its arrow's tip."""

    boxes: Mapping[str, Rectangle]
    labels: Mapping[tuple[str, int], Rectangle]
    routes: tuple[tuple[Point, ...], ...]


@dataclass(frozen=True, slots=True)
class _Band:
    """A layer's heights: where edges must be upright above it, where its boxes start, and where its labels end."""

    entry: float
    top: float
    bottom: float


def box_words(node: Node) -> tuple[str, str]:
    return shortened(node.op, MAX_OP_LETTERS), shortened(node.name, MAX_NAME_LETTERS)


def label_lines(node: Node, output: int) -> list[str]:
    label = node.outputs[output] if output < len(node.outputs) else ""
    return [shortened(line, MAX_LABEL_LETTERS) for line in label.splitlines()]


def text_width(text: str, letter: float = LABEL_LETTER) -> float:
    return letter * (len(text) + sum(east_asian_width(each) == "W" for each in text))


def port_tab(port: str, tip: Point) -> Rectangle:
    """Return the tab on top of a box that names the input which an arrow feeds."""
    return Rectangle(tip[0], tip[1] + PORT_HEIGHT / 2, text_width(port) + 12, PORT_HEIGHT)


def bounds(rectangles: Sequence[Rectangle]) -> Rectangle:
    left, right = min(each.left for each in rectangles), max(each.right for each in rectangles)
    top, bottom = min(each.top for each in rectangles), max(each.bottom for each in rectangles)
    return Rectangle((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)


def arrange(excerpt: Excerpt) -> Geometry:
    nodes, edges = excerpt.nodes, excerpt.edges
    links = numbered_links(nodes, edges)
    slots = _sized_slots(excerpt)
    bends: dict[tuple[int, int], list[Slot]] = {}
    left = 0.0
    for part in layered_parts(len(nodes), links):
        left = _place(part, _facing(part, edges, links), slots, bends, left)
    chains = [
        [slots[source], *(bends.get((source, target)) or bends.get((target, source), [])[::-1]), slots[target]]
        for source, target in links
    ]
    lanes = _lanes(edges, chains)
    line_counts = [0] * (max(slot.layer for slot in slots) + 1)
    for node, slot in zip(nodes, slots, strict=True):
        line_counts[slot.layer] = max(line_counts[slot.layer], *(len(label_lines(node, each)) for each in slot.outputs))
    bands = _bands(line_counts, edges, chains, lanes)
    boxes, labels = {}, {}
    for node, slot in zip(nodes, slots, strict=True):
        box = boxes[node.key] = Rectangle(slot.x, bands[slot.layer].top + BOX_HEIGHT / 2, slot.box_width, BOX_HEIGHT)
        for output, offset in slot.outputs.items():
            if height := len(label_lines(node, output)) * LINE_HEIGHT:
                middle = box.bottom + LABEL_DROP + height / 2
                labels[node.key, output] = Rectangle(slot.x + offset, middle, _label_width(node, output) + 8, height)
    routes = tuple(
        _route(chain, xs, bands, labels.get((edge.source, edge.output), boxes[edge.source]).bottom, bool(edge.port))
        for edge, chain, xs in zip(edges, chains, lanes, strict=True)
    )
    return Geometry(boxes, labels, routes)


def _label_width(node: Node, output: int) -> float:
    return max(map(text_width, label_lines(node, output)), default=0)


def _sized_slots(excerpt: Excerpt) -> list[Slot]:
    ports: dict[str, list[str]] = defaultdict(list)
    used: dict[str, set[int]] = defaultdict(set)
    for edge in excerpt.edges:
        ports[edge.target].append(edge.port)
        used[edge.source].add(edge.output)
    slots = []
    for node in excerpt.nodes:
        outputs = sorted(used[node.key]) or [0]
        widths = [_label_width(node, output) + MARGIN for output in outputs]
        ends = list(accumulate(widths, initial=-sum(widths) / 2))
        offsets = [(left + right) / 2 for left, right in pairwise(ends)]
        box_width = max(
            text_width("".join(box_words(node)), BOX_LETTER) + 36,
            len(ports[node.key]) * (PORT_PITCH + max(map(text_width, ports[node.key]), default=0)),
            2 * max(map(abs, offsets)) + MARGIN,
        )
        width = max(box_width, sum(widths)) + MARGIN
        slots.append(Slot(width, box_width=box_width, outputs=dict(zip(outputs, offsets, strict=True))))
    return slots


def _facing(part: Part, edges: Sequence[Edge], links: Sequence[tuple[int, int]]) -> int:
    """Return -1 if the part is better mirrored, else 1, so that outputs, or failing that inputs, run left to right."""
    readers: dict[int, dict[int, float]] = defaultdict(dict)
    sources: dict[int, list[float]] = defaultdict(list)
    for edge, (source, target) in zip(edges, links, strict=True):
        if source in part.spots:
            readers[source][edge.output] = part.spots[target].across
            sources[target].append(part.spots[source].across)
    by_outputs = sum(places[max(places)] - places[min(places)] for places in readers.values())
    by_inputs = sum(places[-1] - places[0] for places in sources.values())
    return -1 if (by_outputs or by_inputs) < 0 else 1


def _place(part: Part, facing: int, slots: list[Slot], bends: dict[tuple[int, int], list[Slot]], left: float) -> float:
    """Give the part's slots their places, from `left` on, and return where the next part may start."""
    for node, spot in part.spots.items():
        slots[node].layer, slots[node].x = spot.layer, facing * spot.across
    for link, spots in part.bends.items():
        bends[link] = [Slot(LANE, spot.layer, facing * spot.across) for spot in spots]
    placed = [slots[node] for node in part.spots] + [bend for link in part.bends for bend in bends[link]]
    chains = ([slots[upper], *bends[upper, lower], slots[lower]] for upper, lower in part.bends)
    settle(placed, [piece for chain in chains for piece in pairwise(chain)])
    shift = left - min(slot.x - slot.width / 2 for slot in placed)
    for slot in placed:
        slot.x += shift
    return max(slot.x + slot.width / 2 for slot in placed) + MARGIN


def _lanes(edges: Sequence[Edge], chains: Sequence[Sequence[Slot]]) -> list[list[float]]:
    """Return each edge's x at its output, its bends and its input. Inputs stand in the order that spares crossings."""
    lanes = [[slot.x for slot in chain] for chain in chains]
    arriving: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for index, (edge, chain) in enumerate(zip(edges, chains, strict=True)):
        lanes[index][0] += chain[0].outputs[edge.output]
        arriving[edge.target].append((lanes[index][-2] if _descends(chain) else float("inf"), index))
    for arrivals in arriving.values():
        for order, (coming_from, index) in enumerate(sorted(arrivals)):
            target = chains[index][-1]
            share = target.box_width / len(arrivals)
            port = target.x + share * (order + 0.5) - target.box_width / 2
            lanes[index][-1] = (
                coming_from
                if abs(coming_from - port) < (share - text_width(edges[index].port) - PORT_PITCH) / 2
                else port
            )
    return lanes


def _bands(
    line_counts: Sequence[int],
    edges: Sequence[Edge],
    chains: Sequence[Sequence[Slot]],
    lanes: Sequence[Sequence[float]],
) -> list[_Band]:
    """The gap above a layer is taller where edges move far sideways, so that they stay apart."""
    count = len(line_counts)
    gaps, rises = [float(MIN_GAP)] * count, [0] * count
    for edge, chain, xs in zip(edges, chains, lanes, strict=True):
        if edge.port:
            rises[chain[-1].layer] = PORT_RISE
        for (first, second), (start, end) in zip(pairwise(chain), pairwise(xs), strict=True):
            layer = max(first.layer, second.layer)
            wanted = MIN_GAP + 0.7 * abs(end - start) ** 0.5 if _descends(chain) else MAX_GAP / 2
            gaps[layer] = max(gaps[layer], min(wanted, MAX_GAP))
    bands, bottom = [], 0.0
    for gap, rise, lines in zip(gaps, rises, line_counts, strict=True):
        top = bottom + gap + rise
        bottom = top + BOX_HEIGHT + LABEL_DROP + lines * LINE_HEIGHT
        bands.append(_Band(top - rise - ARROW_LENGTH, top, bottom))
    return bands


def _descends(chain: Sequence[Slot]) -> bool:
    return chain[0].layer < chain[-1].layer


def _route(
    chain: Sequence[Slot], xs: Sequence[float], bands: Sequence[_Band], start: float, has_port: bool
) -> tuple[Point, ...]:
    source, target = chain[0], chain[-1]
    points = [(xs[0], start)]
    if _descends(chain):
        for slot, (first, second) in zip(chain, pairwise(xs), strict=False):
            points += _curve((first, bands[slot.layer].bottom), (second, bands[slot.layer + 1].entry))
    else:
        # An edge that closes a cycle climbs beside its two ends, and comes down on the input from above.
        source_side, target_side = (slot.x + slot.width / 2 - MARGIN / 4 for slot in (source, target))
        below, above = bands[source.layer].bottom + LABEL_DROP, bands[target.layer].entry - LABEL_DROP
        points += [(xs[0], below), (source_side, below)]
        climb = [source_side, *xs[1:-1], target_side] if source is not target else []
        for slot, (first, second) in zip(chain, pairwise(climb), strict=False):
            points += _curve((first, bands[slot.layer].entry), (second, bands[slot.layer - 1].bottom))
        points += [(target_side, above), (xs[-1], above)]
    return (*points, (xs[-1], bands[target.layer].top - PORT_RISE * has_port))


def _curve(start: Point, end: Point) -> list[Point]:
    """Return an S that leaves and arrives upright."""
    (x0, y0), (x1, y1) = start, end
    if abs(x1 - x0) < 1:
        return [start, end]
    steps = [step / CURVE_STEPS for step in range(CURVE_STEPS + 1)]
    return [(x0 + (x1 - x0) * t * t * (3 - 2 * t), y0 + (y1 - y0) * t * (1.5 - 1.5 * t + t * t)) for t in steps]
