"""The Graph page: the drawing and its inspector, with the builder at the side."""

from functools import partial

from explorer.ui.page import Page, Part, Tab, show_tabs, tabs_for
from explorer.ui.pages.gather.pictures import TABS as GATHER_TABS
from explorer.ui.pages.graph.adding import show_adding
from explorer.ui.pages.graph.editing import show_axes, show_chip, show_editing
from explorer.ui.pages.graph.picture import show_findings_with_places, show_graph
from explorer.ui.pages.graph.source import show_source
from explorer.ui.pages.graph.viewing import viewing_of
from explorer.ui.state.workspace import Workspace


def _builder(workspace: Workspace) -> None:
    position = viewing_of(workspace).position
    parts: dict[str, Part] = {
        "Add": partial(show_adding, position=position),
        "Edit": partial(show_editing, position=position),
        "Axes": show_axes,
    }
    show_tabs(workspace, "builder", parts)
    show_chip(workspace)


def _show_gather(workspace: Workspace) -> None:
    show_tabs(workspace, "gather", tabs_for(workspace.pictured, GATHER_TABS))


TABS = (
    Tab("Graph", "graph.nodes", show_graph),
    Tab("Gather", show=_show_gather, when=partial(tabs_for, tabs=GATHER_TABS)),
    Tab("JSON", show=show_source),
)
PAGE = Page("embedding_layer_norm", _builder, TABS, show_findings_with_places)
