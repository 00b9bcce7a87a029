"""The Graph page: the drawing and its inspector, with the builder at the side."""

from collections.abc import Callable
from functools import partial

from explorer.ui.page import Page, Tab, show_tabs, tabs_for
from explorer.ui.pages.gather.pictures import TABS as GATHER_TABS
from explorer.ui.pages.graph.adding import show_adding
from explorer.ui.pages.graph.editing import show_axes, show_chip, show_editing
from explorer.ui.pages.graph.picture import show_findings_with_places, show_graph
from explorer.ui.pages.graph.source import show_source
from explorer.ui.pages.graph.viewing import GraphDocument, GraphMarks, viewing_of


def _builder(document: GraphDocument) -> None:
    position = viewing_of(document).position
    parts: dict[str, Callable[[GraphDocument], None]] = {
        "Add": partial(show_adding, position=position),
        "Edit": partial(show_editing, position=position),
        "Axes": show_axes,
    }
    show_tabs(document, "builder-tab", parts)
    show_chip(document)


def _show_gather(document: GraphDocument) -> None:
    show_tabs(document, "gather-tab", tabs_for(document.pictured, GATHER_TABS))


TABS: tuple[Tab[GraphDocument], ...] = (
    Tab("Graph", "graph.nodes", show_graph),
    Tab("Gather", show=_show_gather, when=partial(tabs_for, tabs=GATHER_TABS)),
    Tab("JSON", show=show_source),
)
PAGE = Page("embedding_layer_norm", _builder, TABS, GraphMarks, findings=show_findings_with_places)
