"""A small sketch of each page's main picture, as SVG. It has no text, and its colours suit both themes."""

from base64 import b64encode
from collections.abc import Iterable

from explorer.figures.theme import BAD, CHOSEN, DATA, FAINT, GOOD, MUTED, PADDING, PINK, SHARED

WIDTH, HEIGHT = 120, 54
# A letter in a row of cells is its colour. A space leaves a gap.
_COLOURS = {"b": DATA, "y": PADDING, "g": GOOD, "p": PINK, "v": SHARED, "r": BAD, "o": CHOSEN, ".": FAINT}


def thumbnail_address(page: str) -> str:
    """Return a `data:` address for an image."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{_SKETCHES[page]}</svg>'
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="1.5" fill="{_COLOURS[colour]}"/>'


def _cells(x: int, y: int, rows: Iterable[str], pitch: int = 10) -> str:
    return "".join(
        _box(x + column * pitch, y + row * pitch, pitch - 1, pitch - 1, colour)
        for row, line in enumerate(rows)
        for column, colour in enumerate(line)
        if colour != " "
    )


def _line(path: str, colour: str = MUTED, width: float = 1.4) -> str:
    ends = 'stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" {ends}/>'


def _arrow(x: int, y: int) -> str:
    return _line(f"M{x} {y}h12m-4 -4l4 4l-4 4")


_SKETCHES = {
    "view": _cells(40, 2, ["bbbb", "yoyy"]) + _line("M54 22L74 41", CHOSEN) + _cells(0, 42, ["bbbb..yoyy.."]),
    "gather": _cells(2, 2, ["bbbb", "....", "yyyy", "....", "gggg"])
    + _line("M43 46C60 46 60 16 77 16M43 6C60 6 60 26 77 26M43 26C60 26 60 36 77 36")
    + _cells(79, 12, ["gggg", "bbbb", "yyyy"]),
    "graph": _line("M24 10C36 10 34 27 46 27M24 44C36 44 34 27 46 27M72 27H94")
    + "".join(_box(x, y, 26, 14, colour) for x, y, colour in [(0, 3, "b"), (0, 37, "b"), (46, 20, "r"), (94, 20, "g")]),
    "roll": _cells(0, 7, ["bbbyy", "bbbyy", "bbbyy", "gggpp"])
    + _arrow(53, 27)
    + _cells(70, 7, ["ppggg", "yybbb", "yybbb", "yybbb"]),
    "split": _cells(15, 1, ["bbbyyyggg"] * 2)
    + _line("M29 23L21 31M60 23V31M90 23L98 31")
    + _cells(5, 34, ["bbb yyy ggg"] * 2),
    "api": _cells(0, 4, ["bbb..yyy..ggg.."], 8)
    + _line("M12 14V37M52 14L44 37M92 14L76 37")
    + _cells(0, 41, ["bbb.yyy.ggg."], 8),
    "memory": "".join(_box(x, y, 28, 10, colour) for x, y, colour in [(2, 2, "b"), (30, 14, "b"), (84, 26, "r")])
    + _box(58, 26, 26, 10, ".")
    + _line("M2 46H118M2 43v6M30 43v6M58 43v6M86 43v6M114 43v6"),
    "compare": _cells(4, 7, ["bbbb", "bbob", "bbbb", "bbbb"])
    + _line("M53 24h14M53 31h14M63 19l-6 17")
    + _cells(77, 7, ["vvvv", "vvov", "vvvv", "vvvv"]),
    "learn": _line("M4 8H50M4 18H56M4 28H38", width=2.5)
    + _cells(72, 4, ["bbbb", "yoyy", "gggg"])
    + _line("M5 44l5 5l9 -10", GOOD, 3)
    + _box(26, 39, 85, 11, "."),
    "reference": "".join(
        _box(4, y, 26, 10, colour) + _line(f"M38 {y + 5}h{length}", width=2.5)
        for y, colour, length in [(5, "r", 76), (22, "y", 54), (39, "b", 68)]
    ),
}
