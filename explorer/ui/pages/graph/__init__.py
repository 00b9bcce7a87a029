"""The Graph page: the drawing and its inspector, with the builder at the side."""

from functools import partial

from explorer.core.lowering.decision import GraphReport
from explorer.ui.page import Page, Part, show_tabs
from explorer.ui.pages.gather.pictures import gather_pictures
from explorer.ui.pages.graph.adding import show_adding
from explorer.ui.pages.graph.editing import show_axes, show_editing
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


def _pictures(report: GraphReport) -> dict[str, Part]:
    gather: dict[str, Part] = {}
    if parts := gather_pictures(report):
        gather["Gather"] = lambda workspace: show_tabs(workspace, "gather", parts)
    return {"Graph": show_graph, **gather, "JSON": show_source}


PAGE = Page("embedding_layer_norm", _builder, _pictures, show_findings_with_places)
