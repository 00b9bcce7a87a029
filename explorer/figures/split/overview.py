"""The whole input, with its cuts."""

from explorer.core.view.view import Index
from explorer.core.words import counted
from explorer.figures.grid import Cell
from explorer.figures.overview import Overview, near, other_dims_overview, plane_overview
from explorer.figures.split.excerpt import Excerpt
from explorer.figures.theme import NEUTRAL, series_colour
from explorer.figures.window import Window, stretches

MAX_CUTS = 63


def input_overviews(excerpt: Excerpt) -> list[Overview]:
    """Return the maps, with a frame around each stretch of the excerpt. Of too many cuts, every nth is drawn."""
    cutting, cut_dim = excerpt.cutting, excerpt.cutting.cut_dim
    count = cutting.slice_count - 1
    step = max(1, -(-count // MAX_CUTS))
    cuts = [cutting.coordinates(number).start for number in range(step, count + 1, step)]
    note = f"{counted(count, 'cut')}{f', of which 1 in {step:,} is drawn' * (step > 1)}.\nFrames are the close-up."

    def cell_at(index: Index) -> Cell:
        number = cutting.slice_holding(index[cut_dim])
        colour = series_colour(number) if step == 1 else NEUTRAL
        return Cell(colour, hover=f"slice {number:,}\n{near(index)}", pick=near(index))

    runs = stretches(each for piece in excerpt.pieces for each in piece.coordinates if each is not None)
    if excerpt.cuts_columns:
        dims, shown = (excerpt.other_dim, cut_dim), [(excerpt.across, each) for each in runs]
    else:
        assert excerpt.other_dim is not None
        dims, shown = (cut_dim, excerpt.other_dim), [(each, excerpt.across) for each in runs]
    window = Window(cutting.cut_shape, *dims, excerpt.origin, 1, 1)
    plane = plane_overview(
        "whole input", "Whole input", window, note=note, shown=shown, cuts={cut_dim: cuts}, cell_at=cell_at
    )
    return [plane, *other_dims_overview(window)]
