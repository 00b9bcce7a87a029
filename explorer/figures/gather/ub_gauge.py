"""A bar that shows two windows against the size of UB."""

from typing import Any

from explorer.core.errors import CaseError
from explorer.core.lowering.decision import Tried
from explorer.core.lowering.windows import UB_BYTES, Windows
from explorer.core.words import byte_size
from explorer.figures.theme import ALARM, BAD, CLEAR, DATA, LIME, PAPER, TEXT

Drawn = dict[str, Any]
WINDOW_COLOURS = {"input window": DATA, "output window": LIME, "past the end of UB": BAD}
# As shares of UB: how far a bar may run past its end, and the least that can still be seen.
OVERRUN, SLIVER = 0.1, 0.006


def box(x: tuple[float, float], y: tuple[float, float], fill: str, outline: float = 0) -> Drawn:
    line = {"width": outline, "color": TEXT}
    return {"type": "rect", "x0": x[0], "x1": x[1], "y0": y[0], "y1": y[1], "fillcolor": fill, "line": line}


def label(text: str, x: float, y: float, anchor: str = "left", **options: object) -> Drawn:
    return {"text": text, "x": x, "y": y, "xanchor": anchor, "align": anchor, **options}


def ub_gauge(
    decision: Tried, windows: Windows | None, x: tuple[float, float], y: tuple[float, float]
) -> tuple[list[Drawn], Drawn]:
    """Return the boxes of a gauge whose frame is UB, and the label on its right. Symbols take their example values."""
    (start, end), width = x, x[1] - x[0]
    boxes, place = [box(x, y, PAPER)], (end + width * (OVERRUN + 0.02), sum(y) / 2)
    frame = box(x, y, CLEAR, 1.5)
    if not windows:
        return [*boxes, frame], label("no window in UB", *place)
    try:
        sizes = [decision.case.example(each) for each in (windows.input_bytes, windows.output_bytes)]
    except CaseError:
        return [*boxes, frame], label("known only at launch", *place)
    floor, used = sum(sizes), 0.0
    for size, colour in zip(sizes, (DATA, LIME), strict=True):
        share = min(max(min(size, UB_BYTES) / UB_BYTES, SLIVER), 1 - used)
        boxes.append(box((start + width * used, start + width * (used + share)), y, colour))
        used += share
    text = f"≥ {byte_size(floor)}{'' if isinstance(windows.floor_bytes, int) else ' (example)'}"
    if floor <= UB_BYTES:
        share_text = f"{floor / UB_BYTES:.0%}" if floor * 100 >= UB_BYTES else "under 1%"
        return [*boxes, frame], label(f"{text}, {share_text} of UB", *place)
    boxes.append(box((end, end + width * OVERRUN), y, BAD))
    times = f"{floor // UB_BYTES:,} × UB" if 2 * UB_BYTES <= floor < 10**9 * UB_BYTES else "more than UB"
    return [*boxes, frame], label(f"<b>{text}, {times}</b>", *place, font={"color": ALARM})
