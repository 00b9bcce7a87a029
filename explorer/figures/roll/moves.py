"""The rectangles in which a plane leaves the unified buffer."""

from string import ascii_uppercase

from explorer.core.roll.tiling import Key, Tiling, plane_moves
from explorer.figures.figure import Figure
from explorer.figures.roll.boxes import StretchedAxis, box, boxes_trace
from explorer.figures.theme import DATA, GOOD, PADDING, PINK, SKY, new_figure, panel_title

_COLOURS = (DATA, GOOD, PINK, SKY)
_LEAST_SHARE = 0.26


def moves_figure(tiling: Tiling) -> Figure:
    """Return a plane before and after its moves. Where UB holds whole planes, the first has its rows padded."""
    axes, in_ub = tiling.axes, tiling.key is Key.WHOLE_PLANES
    moves, height = plane_moves(axes), axes.plane // axes.row
    pitch = moves[0].src_stride
    padded = pitch if in_ub else axes.row
    sides = (
        ("A plane in UB" if in_ub else "A source plane", [divmod(move.src_offset, pitch) for move in moves], padded),
        ("The result plane", [divmod(move.dst_offset, axes.row) for move in moves], axes.row),
    )
    traces, titles, layout = [], [], {}
    for (title, corners, width), suffix, domain in zip(sides, ("", "2"), ([0, 0.45], [0.55, 1]), strict=True):
        down = StretchedAxis([height, *(top for top, _ in corners)], _LEAST_SHARE)
        across = StretchedAxis([axes.row, width, *(left for _, left in corners)], _LEAST_SHARE)
        boxes = []
        for letter, colour, move, (top, left) in zip(ascii_uppercase, _COLOURS, moves, corners, strict=False):
            offset = f"dst {move.dst_offset:,}" if suffix else f"src {move.src_offset:,}"
            label = f"{letter}: {move.rows:,} × {move.length:,}" + (f"\n{offset}" if in_ub else "")
            boxes.append(
                box(across.between(left, left + move.length), down.between(top, top + move.rows), colour, label)
            )
        if width > axes.row:
            boxes.append(box(across.between(axes.row, width), (0, 1), PADDING, "padding"))
        traces.append(boxes_trace(title, boxes, suffix))
        titles.append(panel_title(title, suffix))
        layout[f"xaxis{suffix}"] = across.layout("column", 60) | {"domain": domain, "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = down.layout("" if suffix else "row") | {"anchor": f"x{suffix}"}
    arrow = {"text": "→", "font": {"size": 28}, "x": 0.485, "y": 0.5, "xref": "paper", "yref": "paper"}
    return new_figure(traces, 400 if height > 1 else 180, annotations=[*titles, arrow], **layout)
