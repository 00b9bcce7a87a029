"""Threads reading, one after another."""

from explorer.core.lowering.simt.element import Element, follow
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.words import listed
from explorer.figures.animation import Beat, animated
from explorer.figures.figure import Figure
from explorer.figures.gather.elements import elements_figure, outcome, working_text
from explorer.figures.gather.excerpt import telling_dims
from explorer.figures.window import Window

MAX_ROWS, MAX_COLUMNS = 3, 4
MILLISECONDS = 1200


def threads_animation(lookup: Lookup, launch: Launch | None, *, with_working: bool = True) -> Figure:
    """Return the first output elements' reads, each with its thread's arithmetic or with just a sentence."""
    window = Window.of(lookup.sizes, MAX_ROWS, MAX_COLUMNS, telling_dims(lookup))
    indices = [index for row in window.indices for index in row]
    figures = [elements_figure(lookup, launch, window, index, with_overviews=False) for index in indices]
    beats = []
    for index, figure in zip(indices, figures, strict=True):
        element, layout = follow(lookup, launch, index), figure.layout
        grids = [trace for trace in figure.data if trace["type"] == "heatmap"]
        axes = {name: axis for name, axis in layout.items() if "axis" in name}
        caption = working_text(element) if with_working else _sentence(element)
        beats.append(Beat(caption, layout.get("shapes", ()), layout["annotations"], grids, axes))
    return animated(figures[0].with_layout(showlegend=False), beats, MILLISECONDS)


def _sentence(element: Element) -> str:
    return f"Output {listed(element.coordinates)} finds the index value {element.index_value}, and {outcome(element)}."
