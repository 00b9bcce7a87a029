"""How deep each node lies, in linear time, for any graph: cycles and self-loops too."""

from functools import lru_cache

import networkx as nx

Link = tuple[int, int]


@lru_cache(maxsize=16)
def node_depths(count: int, links: tuple[Link, ...]) -> tuple[int, ...]:
    """Return a depth for each node, such that a link leads deeper unless it closes a cycle.

    A node sinks to just above its first consumer, so that weights stand where they are used.

    >>> node_depths(4, ((0, 1), (1, 2), (3, 2), (2, 1)))
    (0, 1, 2, 1)
    """
    graph: nx.DiGraph[int] = nx.empty_graph(count, nx.DiGraph)
    graph.add_edges_from(links)
    # Components come consumers first. Inside one, the order of the nodes decides which links close the cycle.
    order = [node for cycle in reversed(list(nx.strongly_connected_components(graph))) for node in sorted(cycle)]
    position = {node: index for index, node in enumerate(order)}
    consumers = [[other for other in graph.succ[node] if position[other] > position[node]] for node in range(count)]
    depths = [0] * count
    for node in order:
        for consumer in consumers[node]:
            depths[consumer] = max(depths[consumer], depths[node] + 1)
    for node in reversed(order):
        if consumers[node]:
            depths[node] = min(depths[consumer] for consumer in consumers[node]) - 1
    return tuple(depths)
