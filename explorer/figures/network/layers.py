"""The one call to the layout library, guarded against what it cannot take, and cached by topology."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import networkx as nx
from fast_sugiyama import from_edges

from explorer.figures.network.depths import Link, node_depths

SPACING = 100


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
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(count))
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
    [(positions, _, _, pieces)] = from_edges(
        [(number[upper], number[lower]) for upper, lower in graph.edges(nodes)],
        vertex_spacing=SPACING,
        dummy_vertices=True,
        ranking_type="minimize",
        check_layout=False,
    )
    layers = {y: layer for layer, y in enumerate(sorted({y for _, (_, y) in positions}, reverse=True))}
    spots = {index: Spot(layers[y], x / SPACING) for index, (x, y) in positions}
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
