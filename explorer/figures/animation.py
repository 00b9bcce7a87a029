"""A figure that plays in the browser, with a slider and no rerun."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from explorer.figures.figure import Figure
from explorer.figures.theme import FAINT, INK, MUTED, NEUTRAL, PAPER, TEXT, TOP_MARGIN, plain

CONTROLS_PIXELS, BUTTONS_PIXELS, AXIS_PIXELS, LINE_PIXELS = 56, 150, 48, 18
_AT_ONCE = {"mode": "immediate", "frame": {"duration": 0, "redraw": True}, "transition": {"duration": 0}}

Parts = Sequence[Mapping[str, Any]]


@dataclass(frozen=True, slots=True)
class Beat:
    """One frame: its plain-text caption, all its shapes and annotations, and what else differs from the figure."""

    caption: str
    shapes: Parts
    annotations: Parts
    traces: Parts = ()
    layout: Mapping[str, Any] = field(default_factory=dict)


def animated(figure: Figure, beats: Sequence[Beat], milliseconds: int) -> Figure:
    """Return the figure on its first beat, with controls above it and the beat's caption below."""
    most_shapes = max(len(beat.shapes) for beat in beats)
    most_annotations = max(len(beat.annotations) for beat in beats)
    names = [str(number) for number in range(len(beats))]
    frames: list[dict[str, Any]] = [
        {
            "name": name,
            "data": list(beat.traces),
            "layout": {
                **beat.layout,
                "shapes": _padded(beat.shapes, most_shapes),
                "annotations": [_caption(beat.caption), *_padded(beat.annotations, most_annotations)],
            },
        }
        for name, beat in zip(names, beats, strict=True)
    ]
    top = figure.layout.get("margin", {}).get("t", TOP_MARGIN) + CONTROLS_PIXELS
    caption_pixels = LINE_PIXELS * (1 + max(beat.caption.count("\n") for beat in beats)) + 12
    layout = {
        **figure.layout,
        **frames[0]["layout"],
        **_controls(names, milliseconds, top - CONTROLS_PIXELS),
        "height": figure.layout["height"] + CONTROLS_PIXELS + caption_pixels,
        "margin": {"t": top, "b": AXIS_PIXELS + caption_pixels + 26},
        # A new revision draws afresh, which stops the frames of the last figure.
        "uirevision": str(hash(repr(frames))),
    }
    return Figure(figure.data, layout, frames)


def veil(path: str, suffix: str = "") -> dict[str, Any]:
    """Return a shape that fades what has not happened yet, on the axes with that suffix."""
    place = {"type": "path", "path": path, "xref": f"x{suffix}", "yref": f"y{suffix}", "visible": bool(path)}
    return place | {"fillcolor": PAPER, "opacity": 0.9, "line": {"width": 0}}


def box_path(left: float, top: float, right: float, bottom: float) -> str:
    return f"M{left},{top}L{right},{top}L{right},{bottom}L{left},{bottom}Z"


def _padded(parts: Parts, count: int) -> list[Mapping[str, Any]]:
    """Plotly merges a frame's shapes into the last ones by position, so every frame lists the same number."""
    return [*({"visible": True, **part} for part in parts), *[{"visible": False}] * (count - len(parts))]


def _caption(text: str) -> dict[str, Any]:
    first, *working = plain(text).split("\n")
    lines = [f"<b>{first}</b>", *(f'<span style="font-family:monospace">{line}</span>' for line in working)]
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "xanchor": "left", "yanchor": "top"}
    return place | {"text": "<br>".join(lines), "align": "left", "yshift": -AXIS_PIXELS}


def _controls(names: list[str], milliseconds: int, above: int) -> dict[str, Any]:
    playing = _AT_ONCE | {"frame": {"duration": milliseconds, "redraw": True}, "fromcurrent": True}
    place = {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    buttons = [
        {"label": "▶ Play", "method": "animate", "args": [names[1:], playing]},
        {"label": "Pause", "method": "animate", "args": [[None], _AT_ONCE]},
    ]
    menu = {"type": "buttons", "direction": "right", "showactive": False, "buttons": buttons, "pad": {"b": above + 12}}
    slider = {
        "steps": [{"label": name, "method": "animate", "args": [[name], _AT_ONCE]} for name in names],
        "len": 0.8,
        "pad": {"l": BUTTONS_PIXELS, "t": 0, "b": above},
        "currentvalue": {"visible": False},
        "transition": {"duration": 0},
        "font": {"color": TEXT, "size": 11},
        "ticklen": 3,
        "minorticklen": 2,
        "tickcolor": MUTED,
        "bgcolor": MUTED,
        "bordercolor": FAINT,
    }
    return {"updatemenus": [place | menu | {"bgcolor": NEUTRAL, "font": {"color": INK}}], "sliders": [place | slider]}
