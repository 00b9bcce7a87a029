"""The output element that all tabs follow. A click in any of them changes it."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.core.split.case import SplitCase
from explorer.core.split.decision import SplitDecision
from explorer.figures.split.element import Element, first_element, input_index
from explorer.ui.state.document import Document
from explorer.ui.widgets.chart import Pick


@dataclass(slots=True)
class SplitMarks:
    """`element` was clicked as a slice and an index, and lay at `source` in the input. `tensor` is of the list."""

    element: Element | None = None
    source: tuple[int, ...] | None = None
    tensor: int | None = None


SplitDocument = Document[SplitCase, SplitDecision, SplitMarks]


def clicked_element(document: SplitDocument) -> Element | None:
    """Return the element that was clicked, unless an edit has put another in its place."""
    decision, marks = document.pictured.decision, document.marks
    if (
        marks.element
        and decision.ordered_tiling
        and (not marks.source or marks.source != _source(document, marks.element))
    ):
        return None
    return marks.element


def followed_element(document: SplitDocument) -> Element:
    return clicked_element(document) or first_element(document.pictured)


def element_picker(document: SplitDocument) -> Callable[[Pick], None]:
    def pick(point: Pick) -> None:
        if point.data:
            number, local = point.coordinates
            document.marks.element, document.marks.source = (number, local), _source(document, (number, local))

    return pick


def _source(document: SplitDocument, element: Element) -> tuple[int, ...] | None:
    decision = document.pictured.decision
    is_held = decision.ordered_tiling and decision.cutting.holds(*element)
    return tuple(input_index(decision.cutting, element)) if is_held else None
