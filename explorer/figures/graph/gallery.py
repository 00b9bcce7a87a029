"""A graph report's figures."""

from collections.abc import Iterator

from explorer.core.lowering.decision import GraphReport
from explorer.core.words import counted
from explorer.figures.figure import Figure
from explorer.figures.gather.gallery import gallery as gather_gallery
from explorer.figures.graph.colouring import best_colouring
from explorer.figures.graph.drawing import graph_network
from explorer.figures.graph.scene import Scene
from explorer.figures.network.excerpt import is_drawn_whole
from explorer.figures.network.figure import network_figure


def gallery(report: GraphReport) -> Iterator[tuple[str, Figure]]:
    scene = Scene.opening(report)
    colouring = best_colouring(scene)
    network = graph_network(scene, colouring)
    extent = "The graph" if is_drawn_whole(network) else f"One neighbourhood of {counted(len(network.nodes), 'node')}"
    yield f"{extent}, coloured by {colouring}", network_figure(network, focus=scene.start)
    if scene.gather:
        yield from gather_gallery(report)
