"""The tiling string's 64 words in their order, coloured by what they belong to."""

from itertools import groupby

from explorer.core.roll.case import Observed
from explorer.core.roll.comparison import compare
from explorer.core.roll.tiling import Tiling
from explorer.core.roll.tiling_data import FIELDS, WORD_NAMES, tiling_words
from explorer.core.words import shortened
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, grid_figure
from explorer.figures.theme import BAD, NEUTRAL, series_colour

WORDS_IN_ROW = 16
_GROUPS = [group for group, _ in groupby(field.group for field in FIELDS)]
GROUP_COLOURS = {_GROUPS[0]: NEUTRAL} | {group: series_colour(number) for number, group in enumerate(_GROUPS[1:])}


def words_figure(tiling: Tiling, observed: Observed | None) -> Figure:
    """Return the words. One that was observed otherwise shows both values, and then only such words are coloured."""
    theirs = {field.name: field.observed for field in compare(observed, tiling) if field.differs} if observed else {}
    differs = not theirs.keys().isdisjoint(WORD_NAMES)
    fields = [field for field in FIELDS for _ in range(field.length)]
    cells = []
    for index, (field, name, word) in enumerate(zip(fields, WORD_NAMES, tiling_words(tiling), strict=True)):
        label, hover = shortened(str(word), 9), f"word {index}: {name} = {word:,}\n{field.meaning}"
        if name in theirs:
            label += f"\n≠ {shortened(str(theirs[name]), 8)}"
            cells.append(Cell(BAD, label, f"{hover}\nobserved: {theirs[name]:,}", outlined=True))
        else:
            cells.append(Cell(NEUTRAL if differs else GROUP_COLOURS[field.group], label, hover))
    starts = range(0, len(cells), WORDS_IN_ROW)
    rows = [cells[start : start + WORDS_IN_ROW] for start in starts]
    title = "The 64 words"
    if observed and observed.tiling_data:
        title += f": {len(WORD_NAMES) - len(theirs.keys() & WORD_NAMES)} equal the observed ones"
    panel = Panel("words", title, rows, starts, [f"+{column}" for column in range(WORDS_IN_ROW)], "word")
    return grid_figure(
        [panel], {"equal": NEUTRAL, "computed ≠ observed": BAD} if differs else GROUP_COLOURS, height=225
    )
