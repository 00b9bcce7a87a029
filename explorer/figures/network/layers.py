"""Nodes in layers, cached by topology: by the layout library where it is installed, and else more plainly."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from itertools import pairwise
from statistics import fmean

import networkx as nx

from explorer.figures.network.depths import Link, node_depths

SPACING = 100
ORDERING_ROUNDS = 4
HAS_LIBRARY = find_spec("fast_sugiyama") is not None  # It has no wheel for glibc before 2.34.


@dataclass(frozen=True, slots=True)
class Spot:
    """A layer, from 0 at the top, and a place across it in columns."""

    layer: int
    across: float


@dataclass(frozen=True, slots=True)
class Part:
    """A connected part: its nodes' spots, and the bends of each link, keyed and listed from its upper end down."""

    spots: Mapping[int, Spot]
    bends: Mapping[Link, tuple[Spot, ...]]


@lru_cache(maxsize=64)
def layered_parts(count: int, links: tuple[Link, ...]) -> tuple[Part, ...]:
    """Lay out nodes 0 to `count` − 1. Links may repeat, form cycles and join a node to itself."""
    depths = node_depths(count, links)
    graph: nx.DiGraph[int] = nx.empty_graph(count, nx.DiGraph)
    # A self-loop would abort the whole process, and a link that closes a cycle is laid out the other way round.
    graph.add_edges_from(
        link if depths[link[0]] < depths[link[1]] else link[::-1] for link in links if len({*link}) > 1
    )
    return tuple(_lay_out(sorted(nodes), graph) for nodes in nx.weakly_connected_components(graph))


def _lay_out(nodes: list[int], graph: "nx.DiGraph[int]") -> Part:
    if len(nodes) == 1:
        return Part({nodes[0]: Spot(0, 0)}, {})
    # The library numbers its bends from the node count on, so it gets one part at a time, numbered from 0.
    number = {node: index for index, node in enumerate(nodes)}
    links = tuple((number[upper], number[lower]) for upper, lower in graph.edges(nodes))
    spots, pieces = _library_layout(links) if HAS_LIBRARY else _plain_layout(len(nodes), links)
    after_bend = {upper: lower for upper, lower in pieces if upper >= len(nodes)}
    bends = {}
    for upper, lower in pieces:
        if upper < len(nodes):
            passed = []
            while lower in after_bend:
                passed.append(spots[lower])
                lower = after_bend[lower]
            bends[nodes[upper], nodes[lower]] = tuple(passed)
    return Part({node: spots[number[node]] for node in nodes}, bends)


def _library_layout(links: tuple[Link, ...]) -> tuple[dict[int, Spot], list[Link]]:
    """Return the spots of the nodes and bends, and the pieces that join them from one layer to the next."""
    from fast_sugiyama import from_edges

    [(positions, _, _, pieces)] = from_edges(
        list(links), vertex_spacing=SPACING, dummy_vertices=True, ranking_type="minimize", check_layout=False
    )
    layers = {y: layer for layer, y in enumerate(sorted({y for _, (_, y) in positions}, reverse=True))}
    return {index: Spot(layers[y], x / SPACING) for index, (x, y) in positions}, pieces


def _plain_layout(count: int, links: tuple[Link, ...]) -> tuple[dict[int, Spot], list[Link]]:
    """Return the same as the library, with each layer sorted by the mean place of its neighbours in the one before."""
    depths = list(node_depths(count, links))
    graph: nx.DiGraph[int] = nx.DiGraph()
    for upper, lower in links:
        first_bend = len(depths)
        depths += range(depths[upper] + 1, depths[lower])
        nx.add_path(graph, [upper, *range(first_bend, len(depths)), lower])
    layers: list[list[int]] = [[] for _ in range(max(depths) + 1)]
    # Depth first, so that a branch starts out on one side.
    for node in nx.dfs_preorder_nodes(graph.to_undirected(as_view=True), 0):
        layers[depths[node]].append(node)
    for way, neighbours in [(layers, graph.pred), (layers[::-1], graph.succ)] * ORDERING_ROUNDS:
        for fixed, layer in pairwise(way):
            place = {node: index for index, node in enumerate(fixed)}
            wanted = {node: fmean(map(place.__getitem__, neighbours[node])) for node in layer if neighbours[node]}
            in_order = iter(sorted(wanted, key=wanted.__getitem__))
            layer[:] = [next(in_order) if node in wanted else node for node in layer]
    spots = {node: Spot(depths[node], index) for layer in layers for index, node in enumerate(layer)}
    return spots, list(graph.edges)
