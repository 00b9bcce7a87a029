"""Two columns of boxes joined by bands: axes on the left, and what they become on the right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from explorer.core.words import shortened
from explorer.figures.figure import Figure, shape
from explorer.figures.theme import FAINT, HIDDEN_AXIS, INK, MUTED, TEXT, new_figure, plain

ROW_PIXELS = 66
HALF_BOX = 0.42
LEFT, RIGHT = (0.0, 0.5), (0.62, 1.0)
LINE_CHARACTERS = 160  # Across the whole figure.


@dataclass(frozen=True, slots=True)
class Box:
    """A title and a note, in plain text. A box on the right lists the left boxes that it is made of."""

    title: str
    note: str
    colour: str
    sources: tuple[int, ...] = ()


def links_figure(left: Sequence[Box], right: Sequence[Box], headings: tuple[str, str]) -> Figure:
    rows = max(len(left), len(right))
    on_right = [(box, row, RIGHT) for box, row in zip(right, _rows_beside_sources(right, rows), strict=True)]
    bands = [_band(source, row, box.colour) for box, row, _ in on_right for source in box.sources]
    placed = [*((box, row, LEFT) for row, box in enumerate(left)), *on_right]
    titles = [
        {"text": f"<b>{plain(heading)}</b>", "x": column[0], "y": -0.5, "xanchor": "left", "yanchor": "bottom"}
        for heading, column in zip(headings, (LEFT, RIGHT), strict=True)
    ]
    return new_figure(
        [],
        rows * ROW_PIXELS + 30,
        shapes=[*bands, *(_rectangle(*each) for each in placed)],
        annotations=[*titles, *(_label(*each) for each in placed)],
        xaxis=HIDDEN_AXIS | {"range": [-0.003, 1.003]},
        yaxis=HIDDEN_AXIS | {"range": [rows - 0.5, -0.5]},
        margin={"t": 26, "b": 4, "l": 0, "r": 0},
    )


def _rows_beside_sources(boxes: Sequence[Box], rows: int) -> list[float]:
    """Keep the order, and put each box as near to the middle of its sources as leaves room for the others."""
    places: list[float] = []
    for position, box in enumerate(boxes):
        earliest = places[-1] + 1 if places else 0
        wanted = sum(box.sources) / len(box.sources) if box.sources else earliest
        places.append(min(max(wanted, earliest), rows - len(boxes) + position))
    return places


def _band(start: float, end: float, colour: str) -> dict[str, Any]:
    left, right, half = LEFT[1], RIGHT[0], HALF_BOX / 2
    middle = (left + right) / 2
    upper = f"M{left},{start - half} C{middle},{start - half} {middle},{end - half} {right},{end - half}"
    lower = f"L{right},{end + half} C{middle},{end + half} {middle},{start + half} {left},{start + half} Z"
    return {"type": "path", "path": f"{upper} {lower}", "fillcolor": colour, "opacity": 0.6, "line": {"width": 0}}


def _rectangle(box: Box, row: float, column: tuple[float, float]) -> dict[str, Any]:
    down = row - HALF_BOX, row + HALF_BOX
    return shape("rect", column, down, fillcolor=box.colour, line={"color": MUTED, "width": 0.5})


def _label(box: Box, row: float, column: tuple[float, float]) -> dict[str, Any]:
    room = int(LINE_CHARACTERS * (column[1] - column[0]))
    title, note = (plain(shortened(text, room)) for text in (box.title, box.note))
    is_cut = max(len(box.title), len(box.note)) > room
    hover = {"hovertext": "<br>".join(plain(shortened(text, 200)) for text in (box.title, box.note))} if is_cut else {}
    font = {"color": TEXT if box.colour == FAINT else INK}
    place = {"x": column[0] + 0.008, "y": row, "xanchor": "left", "align": "left"}
    return {"text": f"<b>{title}</b><br>{note}", "font": font, **place, **hover}
