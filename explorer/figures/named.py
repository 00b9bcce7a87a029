"""One figure of a report, asked for by words of its title, as lessons do."""

from collections.abc import Callable, Iterator

from explorer.core.errors import CaseError
from explorer.core.lowering.decision import Tried
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.lowering.templates import Template
from explorer.core.report import AnyReport
from explorer.figures.figure import Figure
from explorer.figures.gather.animation import threads_animation
from explorer.figures.graph.colouring import Colouring
from explorer.figures.graph.drawing import graph_network
from explorer.figures.graph.scene import Scene
from explorer.figures.kinds import gallery
from explorer.figures.network.figure import network_figure
from explorer.figures.roll.animation import tiles_animation
from explorer.figures.roll.elements import RolledTensor
from explorer.figures.view.animation import walk_animation


def named_figure(report: AnyReport, name: str) -> Figure:
    """Return the first figure whose title holds the name. Raise `CaseError`, with the titles, if there is none."""
    titles = []
    for title, draw in _extras(report):
        if name.lower() == title.lower():
            return draw()
        titles.append(title)
    for title, figure in gallery(report):
        if name.lower() in title.lower():
            return figure
        titles.append(title)
    raise CaseError("figures", f"this case has no figure {name!r}; it has {', '.join(map(repr, titles)) or 'none'}")


def _extras(report: AnyReport) -> Iterator[tuple[str, Callable[[], Figure]]]:
    """Yield the figures that are not in a gallery."""
    decision = report.decision
    if decision is None:
        return
    if report.kind == "view":
        yield "Walk animation", lambda: walk_animation(report.case, decision.classification)
    if report.kind == "roll" and decision.plan:
        yield "Tiles animation", lambda: tiles_animation(RolledTensor.of(report))
    if isinstance(decision, Tried):
        yield "Reads animation", lambda: _threads(report, with_working=False)
        yield "Threads animation", lambda: _threads(report, with_working=True)
        if Template.SIMT in decision.candidates:
            yield "SIMT roles", lambda: _roles(report)


def _threads(report: AnyReport, *, with_working: bool) -> Figure:
    lookup = Lookup.of(report.decision)
    launch = Launch.of(report.decision, lookup)
    return threads_animation(lookup, launch, with_working=with_working)


def _roles(report: AnyReport) -> Figure:
    scene = Scene(report, Template.SIMT, rewritten=True)
    return network_figure(graph_network(scene, Colouring.ROLE), focus=scene.start)
