"""Tiles moving from the source to the result."""

from collections.abc import Collection

from explorer.core.roll.plan import Place
from explorer.core.words import counted
from explorer.figures.animation import Beat, animated, box_path, veil
from explorer.figures.figure import Figure
from explorer.figures.roll.cores import describe_tile
from explorer.figures.roll.elements import Colouring, RolledTensor, elements_figure
from explorer.figures.theme import CHOSEN, CLEAR

MAX_BEATS = 24
MILLISECONDS = 1100


def tiles_animation(tensor: RolledTensor) -> Figure:
    """Return the result being filled. Cores work side by side, so each one's first tile comes before any second."""
    plan = tensor.plan
    assert plan
    figure = elements_figure(tensor, tensor.overview, Colouring.CORE, with_overviews=False)
    layout = figure.layout
    # Each cell of either panel carries the source index of its element.
    source, result = (
        {
            (x, y): int(position)
            for y, row in enumerate(trace["customdata"])
            for x, position in enumerate(row)
            if position
        }
        for trace in figure.data[:2]
    )
    positions = sorted({*source.values(), *result.values()})
    place_of = dict(zip(positions, plan.places_of(positions), strict=True))
    order = sorted(set(place_of.values()), key=lambda place: (place.number, place.core))

    def path(panel: dict[tuple[int, int], int], places: Collection[Place]) -> str:
        cells = (cell for cell, position in panel.items() if place_of[position] in places)
        return "".join(box_path(x - 0.5, y - 0.5, x + 0.5, y + 0.5) for x, y in cells)

    def beat(caption: str, moving: Collection[Place], waiting: Collection[Place]) -> Beat:
        lit = {"fillcolor": CLEAR, "opacity": 1, "line": {"color": CHOSEN, "width": 4}}
        marks = [veil(path(source, moving)) | lit, veil(path(result, moving), "2") | lit]
        resting = veil(path(source, set(order) - set(moving) if moving else ())) | {"opacity": 0.45}
        shapes = [resting, veil(path(result, waiting), "2"), *marks, *layout.get("shapes", ())]
        return Beat(caption, shapes, layout["annotations"])

    beats = [beat(f"There are {counted(plan.tiles, 'tile')} to move. Press Play.", (), set(order))]
    together = -(-len(order) // MAX_BEATS)
    for start in range(0, len(order), together):
        first, *others = moving = order[start : start + together]
        caption = f"Core {first.core}, tile {first.number:,}: {describe_tile(plan, first.tile)}."
        caption += f" Also outlined: {counted(len(others), 'more tile')}." if others else ""
        beats.append(beat(caption, set(moving), set(order[start + together :])))
    return animated(figure, [*beats, beat("Every element has been moved once.", (), ())], MILLISECONDS)
