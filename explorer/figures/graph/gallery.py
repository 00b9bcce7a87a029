"""A graph report's figures."""

from collections.abc import Iterator

import plotly.graph_objects as go

from explorer.core.graph.decision import GraphReport
from explorer.figures.gather.gallery import gallery as gather_gallery
from explorer.figures.graph.colouring import best_colouring
from explorer.figures.graph.drawing import graph_network
from explorer.figures.graph.scene import Scene
from explorer.figures.network.figure import network_figure


def gallery(report: GraphReport) -> Iterator[tuple[str, go.Figure]]:
    scene = Scene.opening(report)
    colouring = best_colouring(scene)
    yield f"The graph, coloured by {colouring}", network_figure(graph_network(scene, colouring), focus=scene.start)
    if report.decision.gather:
        yield from gather_gallery(report)
