"""The output element that all tabs follow. A click in any of them changes it."""

from collections.abc import Callable

from explorer.figures.split.element import Element, first_element
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.chart import Pick


def followed_element(workspace: Workspace) -> Element:
    """Return the element that was clicked, while it exists, and else one worth a look."""
    decision, clicked = workspace.pictured.decision, workspace.marks.get("element")
    is_gone = clicked and decision.ordered_tiling and not decision.cutting.holds(*clicked)
    return first_element(workspace.pictured) if is_gone or not clicked else clicked


def element_picker(workspace: Workspace) -> Callable[[Pick], None]:
    def pick(point: Pick) -> None:
        if point.data:
            workspace.marks["element"] = point.coordinates

    return pick
