"""Each core's share, and the tiles of one core."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.core.roll.cutting import Tile
from explorer.core.roll.plan import Place, Plan
from explorer.core.words import counted
from explorer.figures.figure import Figure, new_trace
from explorer.figures.roll.boxes import StretchedAxis, box, boxes_trace
from explorer.figures.theme import CHOSEN, DATA, FAINT, INK, SERIES, TEXT, new_figure, panel_title, series_colour

TILES_SHOWN = 24
STACKED_TILES_SHOWN = 6  # More, one above the other, would leave no room for their labels.
MAX_LABELLED_CORES = 16


def cores_figure(plan: Plan, cores: int, chosen: int) -> Figure:
    """Return a bar for each of the platform's cores. An idle one is a faint outline of the share that it lacks."""
    tiling, launched = plan.tiling, len(plan.core_tiles)
    shares = [len(tiling.owned(core)) for core in range(launched)]
    idle = range(launched, cores)
    work = [
        f"{counted(share, 'element')}<br>{counted(tiles, 'tile')}"
        for share, tiles in zip(shares, plan.core_tiles, strict=True)
    ]
    is_labelled = cores <= MAX_LABELLED_CORES
    colours = SERIES[:launched] if cores < len(SERIES) else [DATA] * launched
    busy = new_trace(
        "bar",
        name="cores",
        x=list(range(launched)),
        y=shares,
        marker={
            "color": [CHOSEN if core == chosen else colour for core, colour in enumerate(colours)],
            "line": {"color": TEXT, "width": [2 * (core == chosen) for core in range(launched)]},
        },
        text=work if is_labelled else None,
        insidetextfont={"color": INK},
        insidetextanchor="middle",
        textangle=0,
        hovertext=[f"core {core}<br>{text}" for core, text in enumerate(work)],
        hovertemplate="%{hovertext}<extra></extra>",
        customdata=list(map(str, range(launched))),
    )
    idlers = new_trace(
        "bar",
        name="idle",
        x=list(idle),
        y=[shares[0]] * len(idle),
        marker={"color": FAINT, "line": {"width": 0}},
        hovertemplate="core %{x}<br>idle<extra></extra>",
    )
    notes = [panel_title(f"{counted(launched, 'core')} used, {len(idle) or 'none'} idle")]
    if len(idle) * 20 > cores:
        notes.append({"text": "idle", "x": (launched + cores - 1) / 2, "y": shares[0] / 2})
    return new_figure(
        [busy, idlers],
        150,
        bargap=0.12,
        showlegend=False,
        annotations=notes,
        margin={"t": 22},
        xaxis={"title": {"text": "core"}, "dtick": max(1, cores // 16), "fixedrange": True},
        yaxis={
            "title": {"text": "elements"},
            "fixedrange": True,
            "range": [0, 1.1 * shares[0]],
            "tickvals": [0, shares[0]],
            "tickformat": ",",
        },
    )


def tiles_figure(plan: Plan, chosen: Place) -> Figure:
    """Return the tiles around a chosen one, as they lie in the source with its rows one under another."""
    row, count = plan.tiling.axes.row, plan.core_tiles[chosen.core]
    side_by_side = max(row // plan.place(chosen.core, 0).tile.length, 1)
    shown = min(TILES_SHOWN, STACKED_TILES_SHOWN * side_by_side)
    first = chosen.number - chosen.number % shown
    places = [plan.place(chosen.core, number) for number in range(first, min(first + shown, count))]
    pieces = [(place, sorted(_rectangles(place.tile, row), key=_area, reverse=True)) for place in places]
    rectangles = [rectangle for _, parts in pieces for rectangle in parts]
    down = StretchedAxis((edge for rows, _ in rectangles for edge in rows), least=0.14)
    across = StretchedAxis((edge for _, columns in rectangles for edge in columns), least=0.07)
    tiles_before = sum(plan.core_tiles[: chosen.core])
    boxes = []
    for place, parts in pieces:
        colour = CHOSEN if place == chosen else series_colour(tiles_before + place.number)
        hover = f"tile {place.number:,}\n{describe_tile(plan, place.tile)}"
        for part, (rows, columns) in enumerate(parts):
            edges = across.between(*columns), down.between(*rows)
            drawn = box(*edges, colour, "" if part else _tile_label(place, *edges), hover)
            boxes.append(replace(drawn, pick=str(place.number), outlined=place == chosen))
    title = f"Core {chosen.core} has {counted(count, 'tile')}"
    if len(places) < count:
        title += f": tiles {first:,} to {places[-1].number:,} are shown"
    return new_figure(
        [boxes_trace("tiles", sorted(boxes, key=lambda each: each.outlined))],
        245,
        annotations=[panel_title(title)],
        margin={"t": 22},
        xaxis=across.layout("column of the source, as normalised (thin tiles are drawn wider)", 130),
        yaxis=down.layout("row"),
    )


def _tile_label(place: Place, across: tuple[float, float], down: tuple[float, float]) -> str:
    """Return a tile's number, with its size if the box has room for that."""
    name, size = f"tile {place.number:,}", counted(place.tile.elements, "element")
    width, height = across[1] - across[0], down[1] - down[0]
    if width > 0.1 and height > 0.22:
        return f"{name}\n{size}"
    return f"{name}: {size}" if width > 0.2 else name


def describe_tile(plan: Plan, tile: Tile) -> str:
    size = counted(tile.length, "element")
    size = f"{tile.rows:,} rows of {size}" if tile.rows > 1 else size
    return f"{size} from element {tile.start:,}, written back in {counted(plan.stores(tile), 'store')}"


_Rectangle = tuple[tuple[int, int], tuple[int, int]]


def _rectangles(tile: Tile, row: int) -> Iterator[_Rectangle]:
    """Yield the rows and columns of a tile. A contiguous one may be a part row, whole rows and another part row."""
    top, left = divmod(tile.start, row)
    if left + tile.length <= row:
        yield (top, top + tile.rows), (left, left + tile.length)
        return
    bottom, right = divmod(tile.start + tile.length, row)
    if left:
        yield (top, top + 1), (left, row)
        top += 1
    if top < bottom:
        yield (top, bottom), (0, row)
    if right:
        yield (bottom, bottom + 1), (0, right)


def _area(rectangle: _Rectangle) -> int:
    (top, bottom), (left, right) = rectangle
    return (bottom - top) * (right - left)
