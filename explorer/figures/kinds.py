"""The table of each kind's figures."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from explorer.core.errors import CaseError
from explorer.core.report import AnyReport
from explorer.figures.figure import Figure
from explorer.figures.theme import note_figure

# A gallery yields a report's figures by title, the main one first, each on its default window.
Gallery = Callable[[AnyReport], Iterator[tuple[str, Figure]]]

GALLERIES = {
    "view": "view",
    "gather": "gather",
    "graph": "graph",
    "roll": "roll",
    "split": "split",
    "copy": "api",
    "reduce": "api",
    "transpose": "api",
    "broadcast": "api",
    "memory": "memory",
}


def gallery(report: AnyReport) -> Iterator[tuple[str, Figure]]:
    """Yield the report's figures, each built when it is asked for."""
    if report.case is not None:
        figures_of: Gallery = resolve_name(f"explorer.figures.{GALLERIES[report.case.kind]}.gallery:gallery")
        try:
            yield from figures_of(report)
        except CaseError as error:
            # A picture may work out a larger expression than the verdict needed.
            yield "Not drawn", note_figure(str(error))
