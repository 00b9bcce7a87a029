"""The pictures of a report of any kind. A topic's gallery is imported when its first report arrives."""

from collections.abc import Iterator

from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS
from explorer.core.report import AnyReport
from explorer.figures.figure import Figure
from explorer.figures.picture import Gallery, Picture, Titled


def gallery_of(kind: str) -> Gallery:
    match KINDS[kind].name:
        case "view":
            from explorer.figures.view.gallery import GALLERY
        case "gather":
            from explorer.figures.gather.gallery import GALLERY
        case "graph":
            from explorer.figures.graph.gallery import GALLERY
        case "roll":
            from explorer.figures.roll.gallery import GALLERY
        case "split":
            from explorer.figures.split.gallery import GALLERY
        case "api":
            from explorer.figures.api.gallery import GALLERY
        case "memory":
            from explorer.figures.memory.gallery import GALLERY
    return GALLERY


def pictures_of(report: AnyReport) -> Iterator[Picture]:
    if report.case is not None:
        yield from (each for each in gallery_of(report.case.kind).pictures.values() if each.applies(report))


def gallery(report: AnyReport) -> Iterator[Titled]:
    """Yield the report's exported figures, each built when it is asked for. A note stands for all that share it."""
    titles = set()
    for picture in pictures_of(report):
        if picture.is_exported and picture.note_title not in titles:
            title, figure = picture.drawn_or_note(report)
            titles.add(title)
            yield title, figure


def named_figure(report: AnyReport, name: str) -> Figure:
    """Return the figure that a lesson names: by id, by words of an exported title, or by the whole of another."""
    pictures, words = list(pictures_of(report)), name.lower()
    for picture in pictures:
        if words == picture.id or (not picture.is_exported and words == picture.title.lower()):
            return (picture.drawn_or_note(report) if picture.is_exported else picture.drawn(report))[1]
    for title, figure in gallery(report):
        if words in title.lower():
            return figure
    known = ", ".join(f"{picture.id!r} ({picture.title})" for picture in pictures)
    raise CaseError("figures", f"this case has no figure {name!r}; it has {known or 'none'}")
