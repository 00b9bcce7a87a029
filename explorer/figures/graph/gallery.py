"""A graph's pictures."""

from dataclasses import replace

from explorer.core.lowering.decision import GraphReport
from explorer.core.words import counted
from explorer.figures.gather.gallery import LOWERING, SHAPES
from explorer.figures.graph.colouring import Colouring, best_colouring
from explorer.figures.graph.drawing import graph_network
from explorer.figures.graph.scene import Scene
from explorer.figures.network.excerpt import is_drawn_whole
from explorer.figures.network.figure import network_figure
from explorer.figures.picture import Gallery, Picture, Titled


def _graph(report: GraphReport) -> Titled:
    scene = Scene.opening(report)
    colouring = best_colouring(scene)
    network = graph_network(scene, colouring)
    extent = "The graph" if is_drawn_whole(network) else f"One neighbourhood of {counted(len(network.nodes), 'node')}"
    return f"{extent}, coloured by {colouring}", network_figure(network, focus=scene.start)


GALLERY = Gallery(
    Picture("graph.nodes", "The graph", lambda _: True, _graph),
    replace(SHAPES, is_exported=False),
    *LOWERING,
    network=lambda report: graph_network(Scene(report), Colouring.FINDINGS),
)
