"""A picture, and a topic's record among the figures."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.core.errors import CaseError
from explorer.core.report import AnyReport
from explorer.figures.figure import Figure
from explorer.figures.network.model import Network
from explorer.figures.theme import note_figure

Titled = tuple[str, Figure]


@dataclass(frozen=True, slots=True)
class Picture:
    """One drawing of a report. Pages, exports, Compare and lessons find it by its `id`, which never changes.

    `draw` uses the default window. It returns a title too if that says more about this case than `title` does.
    It may raise `CaseError`, as when the example values do not fit. An export then has a note, under `note_title`.
    """

    id: str
    title: str
    applies: Callable[[AnyReport], object]
    draw: Callable[[AnyReport], Figure | Titled]
    note_title: str = "Not drawn"
    is_exported: bool = True

    def drawn(self, report: AnyReport) -> Titled:
        drawing = self.draw(report)
        return (self.title, drawing) if isinstance(drawing, Figure) else drawing

    def drawn_or_note(self, report: AnyReport) -> Titled:
        try:
            return self.drawn(report)
        except CaseError as error:
            return self.note_title, note_figure(str(error))


class Gallery:
    """A topic's pictures, the main one first. If its cases have nodes, `network` gives them for Compare to overlay."""

    def __init__(self, *pictures: Picture, network: Callable[[AnyReport], Network] = lambda _: Network((), ())) -> None:
        self.pictures = {picture.id: picture for picture in pictures}
        self.network = network
