"""The part of a network that is drawn. Stubs stand in for what is missing, far away or left out."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from explorer.core.words import counted
from explorer.figures.network.depths import Link, node_depths
from explorer.figures.network.model import Edge, Group, Network, Node
from explorer.figures.theme import FAINT

MAX_WHOLE_NODES = 300
MAX_WHOLE_EDGES = 600
NEIGHBOURHOOD_NODES = 48
NEIGHBOURHOOD_EDGES = 120
NEIGHBOURS_OF_ONE_NODE = 12
# The layout's time follows the bends, and an edge has one in each layer that it passes.
MAX_EDGE_LAYERS = 40
MAX_BENDS = 1200

STUB = Group("", FAINT)


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Nodes and edges with no loose end. `stubs` maps each stub's key to the node that a click on it goes to."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    stubs: Mapping[str, str]


def is_drawn_whole(network: Network) -> bool:
    return len(network.nodes) <= MAX_WHOLE_NODES and len(network.edges) <= MAX_WHOLE_EDGES


def numbered_links(nodes: Sequence[Node], edges: Sequence[Edge]) -> tuple[Link, ...]:
    """Return the edges between the nodes as pairs of positions."""
    number = {node.key: index for index, node in enumerate(nodes)}
    return tuple((number[edge.source], number[edge.target]) for edge in edges if edge.source in number)


def excerpt_around(network: Network, centre: str) -> Excerpt:
    """Return all of a small network, and of a large one the neighbourhood of one node."""
    known = {node.key: node for node in network.nodes}
    shown = set(known) if is_drawn_whole(network) else _neighbourhood(network, centre)
    nodes = [node for node in network.nodes if node.key in shown]
    inner: list[Edge] = []
    hidden_inputs: dict[str, list[Edge]] = defaultdict(list)
    hidden_consumers: dict[str, list[Edge]] = defaultdict(list)
    for edge in network.edges:
        if edge.target in shown:
            is_drawn = (edge.source in shown or edge.source not in known) and len(inner) < MAX_WHOLE_EDGES
            (inner if is_drawn else hidden_inputs[edge.target]).append(edge)
        elif edge.source in shown:
            hidden_consumers[edge.source].append(edge)
    far = _far_edges(nodes, inner)
    stubs: dict[str, str] = {}

    def stub(op: str, name: str, goes_to: str, mark: str | None = None) -> str:
        key = f"\0{len(stubs)}"
        stubs[key] = goes_to
        nodes.append(Node(key, op, name, STUB, mark=mark))
        return key

    edges = []
    for edge in inner:
        if edge.source not in known:
            edge = replace(edge, source=stub("missing", edge.source, edge.target, edge.mark), output=0)
        elif edge in far:
            edge = replace(edge, source=stub("from", known[edge.source].name, edge.source), output=0)
        edges.append(edge)
    for target, hidden in hidden_inputs.items():
        first = known.get(hidden[0].source, known[target])
        if len(hidden) == 1:
            edges.append(replace(hidden[0], source=stub("from", first.name, first.key), output=0))
        else:
            edges.append(Edge(stub("from", counted(len(hidden), "more input"), first.key), target))
    for source, hidden in hidden_consumers.items():
        first = known[hidden[0].target]
        name = first.name if len(hidden) == 1 else counted(len(hidden), "more consumer")
        edges.append(Edge(source, stub("to", name, first.key), hidden[0].output))
    return Excerpt(tuple(nodes), tuple(edges), stubs)


def _neighbourhood(network: Network, centre: str) -> set[str]:
    inputs: dict[str, list[str]] = {node.key: [] for node in network.nodes}
    consumers: dict[str, list[str]] = {node.key: [] for node in network.nodes}
    depth = depths_by_key(network.nodes, network.edges)
    for edge in network.edges:
        if edge.source in depth and abs(depth[edge.target] - depth[edge.source]) <= MAX_EDGE_LAYERS:
            inputs[edge.target].append(edge.source)
            consumers[edge.source].append(edge.target)
    shown, pending, edge_count = {centre}, deque([centre]), 0
    while pending:
        key = pending.popleft()
        for other in inputs[key][:NEIGHBOURS_OF_ONE_NODE] + consumers[key][:NEIGHBOURS_OF_ONE_NODE]:
            if other not in shown and len(shown) < NEIGHBOURHOOD_NODES and edge_count < NEIGHBOURHOOD_EDGES:
                edge_count += sum(neighbour in shown for neighbour in inputs[other] + consumers[other])
                shown.add(other)
                pending.append(other)
    return shown


def _far_edges(nodes: Sequence[Node], edges: Sequence[Edge]) -> set[Edge]:
    """Return the edges that pass too many layers to be drawn whole, alone or together with the shorter ones."""
    depth = depths_by_key(nodes, edges)
    passed = {edge: max(abs(depth[edge.target] - depth[edge.source]) - 1, 0) for edge in edges if edge.source in depth}
    far, bends = set(), 0
    for edge in sorted(passed, key=passed.__getitem__):
        bends += passed[edge]
        if passed[edge] > MAX_EDGE_LAYERS or bends > MAX_BENDS:
            far.add(edge)
    return far


def depths_by_key(nodes: Sequence[Node], edges: Sequence[Edge]) -> dict[str, int]:
    depths = node_depths(len(nodes), numbered_links(nodes, edges))
    return {node.key: depth for node, depth in zip(nodes, depths, strict=True)}
