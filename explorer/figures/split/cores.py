"""Each core's share of the output order, cut into tiles, and the part of the workspace that it really copies out."""

from collections.abc import Iterator

from explorer.core.split.cutting import Cutting
from explorer.core.split.tiling import Tiling
from explorer.core.words import counted
from explorer.figures.bars import HATCHING, Bar, bars_trace
from explorer.figures.figure import Figure, new_trace
from explorer.figures.split.element import Element, element_pick
from explorer.figures.theme import (
    BAD,
    CHOSEN,
    DATA,
    DATA_ALTERNATE,
    FAINT,
    NEUTRAL,
    PAPER,
    TEXT,
    legend_traces,
    new_figure,
    series_colour,
)

MOST_TILES = 240
MOST_SLICES = 64
MOST_LABELLED_CORES = 12
LEAST_LABELLED_SHARE = 0.05


def cores_figure(cutting: Cutting, tiling: Tiling, platform_cores: int, picked: Element | None = None) -> Figure:
    """Return a row for each working core, under a row of the slices and above one for the idle cores."""
    cores, elements = tiling.cores, cutting.elements
    margin_row = max(1.0, cores / 12)
    slices_row, idle_row = -0.6 - margin_row / 2, cores - 0.4 + margin_row / 2
    slices, stale = list(_slice_bars(cutting, slices_row, 0.8 * margin_row)), list(_stale_bars(cutting, tiling))
    ticks: dict[float, str] = {slices_row: "slices"}
    ticks |= {core: f"core {core}" for core in range(0, cores, -(-cores // MOST_LABELLED_CORES))}
    legend = {"what a core writes, tile by tile": DATA_ALTERNATE} | (
        {"where it reads the workspace": BAD} if cores > 1 else {}
    )
    if idle := platform_cores - cores:
        slices.append(Bar(idle_row, 0, elements, FAINT, "", counted(idle, "idle core"), "", 0.8 * margin_row))
        ticks[idle_row] = f"{idle} idle"
    if tiling.covered < elements:
        hover = f"positions from {tiling.covered:,} on: no core takes them"
        stale.append(Bar((cores - 1) / 2, tiling.covered, elements, NEUTRAL, "never processed", hover, "", cores))
    bottom = idle_row + margin_row / 2 if idle else cores - 0.5
    has_room = cores <= MOST_LABELLED_CORES
    traces = [
        bars_trace("slices", slices, PAPER, 1),
        bars_trace("read", stale, PAPER, 0, pattern=HATCHING if has_room else None),
        bars_trace("tiles", list(_tile_bars(cutting, tiling)), PAPER, 1 if has_room else 0),
    ]
    if picked and cutting.holds(*picked):
        marker = {"symbol": "triangle-down", "size": 13, "color": CHOSEN, "line": {"color": TEXT, "width": 1}}
        place = {"x": [cutting.positions(picked[0])[picked[1]] + 0.5], "y": [slices_row - margin_row / 2]}
        traces.append(new_trace("scatter", name="followed", mode="markers", marker=marker, cliponaxis=False, **place))
    return new_figure(
        [*traces, *legend_traces(legend)],
        min(430, 110 + 52 * (cores + 1 + bool(idle))),
        xaxis={
            "range": [0, elements],
            "tickformat": ",d",
            "title": {"text": "position in the output order, in elements"},
        },
        yaxis={"range": [bottom, slices_row - margin_row / 2], "showgrid": False, "ticklabelstandoff": 6}
        | {"tickvals": list(ticks), "ticktext": list(ticks.values())},
        margin={"t": 24, "b": 76},
    )


def _slice_bars(cutting: Cutting, row: float, thickness: float) -> Iterator[Bar]:
    if cutting.slice_count > MOST_SLICES:
        label = f"{cutting.slice_count:,} slices of {counted(len(cutting.positions(0)), 'element')}"
        yield Bar(row, 0, cutting.elements, NEUTRAL, label, label, "", thickness)
        return
    for number in range(cutting.slice_count):
        if positions := cutting.positions(number):
            hover = f"slice {number}: {_describe(positions)}"
            label = f"slice {number}" if len(positions) >= LEAST_LABELLED_SHARE * cutting.elements else ""
            pick = element_pick(number, 0)
            yield Bar(row, positions.start, positions.stop, series_colour(number), label, hover, pick, thickness)


def _tile_bars(cutting: Cutting, tiling: Tiling) -> Iterator[Bar]:
    """Yield a bar for each tile or, where they are too many, for each core."""
    shows_tiles = tiling.tile_count(0) * tiling.cores <= MOST_TILES
    for core in range(tiling.cores):
        count = tiling.tile_count(core)
        parts = [(counted(count, "tile"), tiling.core_positions(core))]
        if shows_tiles:
            parts = [(f"tile {tile}", tiling.tile_positions(core, tile)) for tile in range(count)]
        for order, (name, positions) in enumerate(parts):
            has_room = tiling.cores <= MOST_LABELLED_CORES and len(positions) >= LEAST_LABELLED_SHARE * cutting.elements
            colour, hover = (DATA_ALTERNATE, DATA)[order % 2], f"core {core}, {name}: {_describe(positions)}"
            pick = element_pick(*cutting.locate(positions.start))
            yield Bar(core, positions.start, positions.stop, colour, name if has_room else "", hover, pick)


def _stale_bars(cutting: Cutting, tiling: Tiling) -> Iterator[Bar]:
    for core in range(1, tiling.cores):
        positions = tiling.core_positions(core)
        hover = f"core {core} reads the workspace from position 0, not from {positions.start:,}"
        label = "reads here" if tiling.cores <= MOST_LABELLED_CORES else ""
        yield Bar(core, 0, len(positions), BAD, label, hover, element_pick(*cutting.locate(positions.start)))


def _describe(positions: range) -> str:
    return f"{counted(len(positions), 'element')}, positions {positions.start:,} to {positions[-1]:,}"
