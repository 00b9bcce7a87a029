"""The eight tiling keys, and the checks before them, as decision diagrams."""

from explorer.core.roll import refusals, tiling
from explorer.core.roll.kind import RollReport
from explorer.core.roll.tiling import Key
from explorer.core.roll.verdict import KEY_TITLES
from explorer.figures.decision import Leaf, Question, decision_figure, first_yes
from explorer.figures.figure import Figure
from explorer.figures.theme import BAD, DATA, GOOD, LIME, NEUTRAL, PADDING, PINK, SHARED, SKY

_KERNELS = {
    Key.EMPTY: ("nothing is moved", NEUTRAL),
    Key.SMALL_TAIL: ("reordered in registers", PINK),
    Key.SMALL_TAIL_UNSHIFTED: ("reordered in registers", SHARED),
    Key.ONE_AXIS: ("equal parts, cut at the wrap", SKY),
    Key.WHOLE_PLANES: ("stored as up to 4 rectangles", GOOD),
    Key.CUT_ROWS: ("equal parts, rows in pieces", LIME),
    Key.WHOLE_ROWS: ("loaded whole, stored in parts", DATA),
    Key.UNALIGNED_ROWS: ("each side of the wrap is a tile", PADDING),
}
_OUTCOMES = {key: Leaf(f"{KEY_TITLES[key]} ({key.value})", *kernel) for key, kernel in _KERNELS.items()}
KEY_COLOURS = {key: outcome.colour for key, outcome in _OUTCOMES.items()}
_SMALL_TAILS = Question(tiling.IS_ROW_SHIFTED, _OUTCOMES[Key.SMALL_TAIL], _OUTCOMES[Key.SMALL_TAIL_UNSHIFTED])


_KEYS = first_yes(
    {
        tiling.IS_EMPTY: _OUTCOMES[Key.EMPTY],
        tiling.IS_SMALL_TAIL: _SMALL_TAILS,
        tiling.IS_ONE_AXIS: _OUTCOMES[Key.ONE_AXIS],
        tiling.FITS_PLANES: _OUTCOMES[Key.WHOLE_PLANES],
        tiling.CUTS_ROWS: _OUTCOMES[Key.CUT_ROWS],
        tiling.IS_ALIGNED: _OUTCOMES[Key.WHOLE_ROWS],
    },
    _OUTCOMES[Key.UNALIGNED_ROWS],
)
_CHECKS = first_yes(
    {
        refusals.LACKS_FIGURES: Leaf("Refused", "the platform is incomplete", BAD),
        refusals.SHAPES_DIFFER: Leaf("Refused", "a roll keeps the shape", BAD),
        refusals.RANK_TOO_HIGH: Leaf("Refused", "the tiling data holds 8 axes", BAD),
        tiling.IS_EMPTY: _OUTCOMES[Key.EMPTY],
        refusals.COUNTS_DIFFER: Leaf("Refused", "each dim needs one shift", BAD),
        refusals.DIM_OUTSIDE: Leaf("Refused", "no such axis", BAD),
    },
    Leaf("The tiling starts", "which crashes if it divides by 0", BAD),
)


def keys_figure(report: RollReport) -> Figure:
    """Return the path to the tiling key, or for a rejected call the path through the checks."""
    return decision_figure(_KEYS if report.decision.tiling else _CHECKS, report.steps)
