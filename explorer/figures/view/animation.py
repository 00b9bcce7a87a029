"""The classifier's walk, one dimension at a time."""

from explorer.core.view.case import ViewCase
from explorer.core.view.findings import describe_walked_dim
from explorer.core.view.layout import Classification
from explorer.core.words import shortened
from explorer.figures.animation import Beat, animated, box_path, veil
from explorer.figures.figure import Figure
from explorer.figures.view.walk import MAX_ROWS, walk_figure

MILLISECONDS = 1800


def walk_animation(case: ViewCase, classification: Classification) -> Figure:
    """Return the walk's rows, uncovered in turn. One that is empty, or too long to draw whole, stands still."""
    figure, view = walk_figure(case, classification), case.view
    if not classification.walk or view.rank > MAX_ROWS:
        return figure
    labels = figure.layout["annotations"]

    def beat(rows: int, caption: str) -> Beat:
        return Beat(shortened(caption, 130), [veil(box_path(0, rows - 0.5, 1, view.rank))], labels[:rows])

    beats = [beat(0, "The check starts at the innermost dimension, with a span of 1. Press Play.")]
    for rows, visit in enumerate(classification.walk, start=1):
        beats.append(beat(rows, f"Step {rows}: {describe_walked_dim(view, visit)}."))
    beats.append(beat(view.rank, f"The class is {classification.layout}."))
    return animated(figure, beats, MILLISECONDS)
