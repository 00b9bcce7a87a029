"""A view's pictures."""

from collections.abc import Callable

from explorer.core.report import AnyReport
from explorer.core.view.addresses import AddressMap
from explorer.core.view.case import ViewCase
from explorer.core.view.kind import ViewReport
from explorer.core.view.layout import Classification
from explorer.figures.figure import Figure
from explorer.figures.picture import Gallery, Picture, Titled
from explorer.figures.view.animation import walk_animation
from explorer.figures.view.chain import chain_figure
from explorer.figures.view.density import density_figure
from explorer.figures.view.elements import elements_figure, telling_dims
from explorer.figures.view.walk import walk_figure
from explorer.figures.window import Window

_ELEMENTS = "Elements and memory"


def _has_layout(report: ViewReport) -> bool:
    return report.decision is not None


def _elements(report: ViewReport) -> Titled:
    addresses = AddressMap.of(report.case)
    window = Window.of(addresses.sizes, max_rows=6, prefer=telling_dims(report))
    return f"{_ELEMENTS}. {window.caption}", elements_figure(addresses, window)


def _walk(draw: Callable[[ViewCase, Classification], Figure]) -> Callable[[AnyReport], Figure]:
    return lambda report: draw(report.case, report.decision.classification)


GALLERY = Gallery(
    Picture("view.elements", _ELEMENTS, _has_layout, _elements, note_title=_ELEMENTS),
    Picture("view.walk", "The classifier's walk", _has_layout, _walk(walk_figure), note_title=_ELEMENTS),
    Picture("view.walk_animation", "Walk animation", _has_layout, _walk(walk_animation), is_exported=False),
    Picture("view.density", "Mask and density", _has_layout, density_figure),
    Picture("view.chain", "Chain", lambda report: _has_layout(report) and report.case.worked_chain, chain_figure),
)
