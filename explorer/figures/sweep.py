"""The map of a sweep: an outcome or a measure over one or two numbers of a case."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import chain, count, groupby
from math import log
from string import ascii_uppercase
from typing import Any

import networkx as nx
from plotly.colors import find_intermediate_color, hex_to_rgb

from explorer.core.lowering.simt.policy import Policy
from explorer.core.lowering.templates import Template
from explorer.core.roll.tiling import Key
from explorer.core.sweep.cliffs import value_text
from explorer.core.sweep.engine import Axis, Place, Sweep
from explorer.core.sweep.readings import Category, Reading, Tone, Value
from explorer.core.view.layout import Layout
from explorer.core.words import shortened
from explorer.figures import theme
from explorer.figures.figure import Figure, Trace, new_trace, scatter
from explorer.figures.gather.policy import POLICY_COLOURS
from explorer.figures.grid import GRIDS, MAX_LABELLED_CELLS, Cell, Panel, grid_figure
from explorer.figures.roll.keys import KEY_COLOURS
from explorer.figures.theme import CHOSEN, INK, TEXT, legend_traces, new_figure, plain, plain_lines

TRACE = "sweep"
MAP_HEIGHT = 370
STRIP_HEIGHT = 150
MAX_BARS = 400
PATCHES = (24, 8)  # A large map has room for one mark in each of so many patches, across and up.
MEASURE_BANDS = 7
TICK_CHARACTERS = 110

_ANY_COLOURS = (theme.DATA, theme.SHARED, theme.LIME, theme.PINK, theme.SKY)
_LOW, _HIGH = "#eaf2fb", "#5b93cf"
_PALETTES: dict[type, Mapping[Any, str]] = {
    Tone: {Tone.GOOD: theme.GOOD, Tone.SLOW: theme.PADDING, Tone.BAD: theme.BAD, Tone.BLANK: theme.NEUTRAL},
    Layout: theme.LAYOUT_COLOURS,
    Policy: POLICY_COLOURS,
    Template: {Template.SIMD: theme.SKY, Template.SIMD_GATHER_API: theme.SKY, Template.SK: theme.CHOSEN},
    Key: KEY_COLOURS,
}
# Outcomes of one colour, such as a policy at both offset widths, are told apart by these tints.
_TINTS = (("#ffffff", 0.0), ("#ffffff", 0.55), ("#000000", 0.2), ("#ffffff", 0.8), ("#ffffff", 0.3))


@dataclass(frozen=True, slots=True)
class _Legend:
    """Each value's colour and the mark in its cells, and the entries that explain them."""

    colours: Mapping[Value, str]
    marks: Mapping[Value, str]
    entries: Mapping[str, str]


def sweep_figure(sweep: Sweep, reading: Reading, here: Place | None = None, here_name: str = "this case") -> Figure:
    """Return the map. The cell at a place lies at the point with those coordinates, or at y = 0 with one axis."""
    if reading.is_measure and len(sweep.axes) == 1 and len(sweep.cells) <= MAX_BARS:
        figure = _bars(sweep, reading, here)
    else:
        figure = _map(sweep, reading, here)
    figure = figure.with_layout(xaxis=_ticks(sweep.axes[0], across=True), margin={"t": 26, "r": 30})
    if here is not None:
        is_far_right = here[0] > 0.9 * len(sweep.axes[0].values)
        place = {"x": here[0] - 0.5, "xanchor": "right" if is_far_right else "left", "y": 1, "yref": "paper"}
        style = {"bgcolor": CHOSEN, "font": {"color": INK, "size": 12}, "borderpad": 2, "yanchor": "bottom"}
        figure = figure.with_layout(annotations=[{"text": plain(here_name), **place, **style}])
    return figure


def _map(sweep: Sweep, reading: Reading, here: Place | None) -> Figure:
    values, hovers = sweep.by_place(reading.name), _hovers(sweep, reading)
    legend = (_measure_legend if reading.is_measure else _outcome_legend)(list(values.values()))
    cells = [
        Cell(legend.colours[value], legend.marks[value], hover)
        for value, hover in zip(values.values(), hovers, strict=True)
    ]
    rows = len(sweep.axes[1].values) if len(sweep.axes) == 2 else 1
    panel = Panel(TRACE, "", [cells[row::rows] for row in range(rows)])
    height = (MAP_HEIGHT if len(sweep.axes) == 2 else STRIP_HEIGHT) + 22 * (
        sum(len(entry) + 8 for entry in legend.entries) // 100
    )
    figure = grid_figure([panel], legend.entries, height=height, shapes=_flagpole(here, rows) if here else ())
    upwards = {"range": [-0.5, rows - 0.5]} | (_ticks(sweep.axes[1], across=False) if len(sweep.axes) == 2 else {})
    figure = figure.with_traces(GRIDS, textfont={"size": 11}).with_layout(yaxis=upwards)
    if len(cells) > MAX_LABELLED_CELLS and not reading.is_measure:
        return Figure([*figure.data, _region_marks(values, legend)], figure.layout)
    return figure


def _bars(sweep: Sweep, reading: Reading, here: Place | None) -> Figure:
    """Return a measure along one axis, in the colours of the main outcome."""
    outcomes, heights = sweep.values(sweep.readings[0].name), sweep.values(reading.name)
    legend = _outcome_legend(outcomes)
    bars = new_trace(
        "bar",
        name=TRACE,
        x=list(range(len(heights))),
        y=[height or 0 for height in heights],
        text=[legend.marks[outcome] for outcome in outcomes],
        textposition="outside",
        textfont={"size": 11, "color": TEXT},
        cliponaxis=False,
        hovertext=list(map(plain_lines, _hovers(sweep, reading))),
        hovertemplate="%{hovertext}<extra></extra>",
        marker={
            "color": [legend.colours[outcome] for outcome in outcomes],
            "line": {"color": TEXT, "width": [2.5 * (place == here) for place in sweep.places]},
        },
        showlegend=False,
    )
    return new_figure(
        [bars, *legend_traces(legend.entries)],
        MAP_HEIGHT,
        hovermode="x",
        bargap=0.1,
        xaxis={"fixedrange": True, "range": [-0.5, len(heights) - 0.5]},
        yaxis={"fixedrange": True, "title": {"text": plain(reading.name)}},
    )


def _hovers(sweep: Sweep, reading: Reading) -> Iterator[str]:
    lines = [[f"{shortened(axis.knob.name)} = {value:,}\n" for value in axis.values] for axis in sweep.axes]
    shown = [(each.name, sweep.readings.index(each)) for each in dict.fromkeys([reading, sweep.readings[0]])]
    for place, cell in zip(sweep.places, sweep.cells, strict=True):
        where = "".join([texts[position] for texts, position in zip(lines, place, strict=True)])
        yield where + "\n".join([f"{name}: {value_text(cell[column])}" for name, column in shown])


def _outcome_legend(values: Sequence[Value]) -> _Legend:
    """Letter the outcomes by name. Of those that share a colour, the commonest has it untinted."""
    outcomes = [outcome for outcome, _ in Counter(values).most_common() if isinstance(outcome, Category)]
    colours: dict[Value, str] = {}
    uses: Counter[Enum | None] = Counter()
    for outcome in outcomes:
        tone, earlier = outcome.tone, uses[outcome.tone]
        uses[tone] += 1
        if tone:
            colours[outcome] = _blend(_PALETTES[type(tone)][tone], *_TINTS[earlier % len(_TINTS)])
        else:
            colours[outcome] = _ANY_COLOURS[earlier % len(_ANY_COLOURS)]
    outcomes.sort(key=lambda outcome: outcome.label)
    marks: dict[Value, str] = dict(zip(outcomes, chain(ascii_uppercase, map(str, count(1))), strict=False))
    return _Legend(colours, marks, {f"{marks[each]}: {shortened(each.label, 90)}": colours[each] for each in outcomes})


def _measure_legend(values: Sequence[Value]) -> _Legend:
    """Shade a few values each on its own, and many in bands, which grow by ratios if the values span a wide range."""
    numbers = sorted({value for value in values if isinstance(value, int | float)})
    bands = [[number] for number in numbers]
    if len(numbers) > MEASURE_BANDS:
        scale = (lambda number: log(1 + number)) if numbers[0] >= 0 and numbers[-1] > 200 * (1 + numbers[0]) else float
        low, width = scale(numbers[0]), (scale(numbers[-1]) - scale(numbers[0])) / MEASURE_BANDS or 1
        grouped = groupby(numbers, lambda number: min(int((scale(number) - low) / width), MEASURE_BANDS - 1))
        bands = [list(band) for _, band in grouped]
    colours: dict[Value, str] = {None: theme.FAINT}
    entries = {}
    for position, band in enumerate(bands):
        colour = _blend(_LOW, _HIGH, position / max(len(bands) - 1, 1))
        colours |= dict.fromkeys(band, colour)
        entries[" to ".join(dict.fromkeys(map(value_text, (band[0], band[-1]))))] = colour
    marks: dict[Value, str] = {None: "", **{number: _compact(number) for number in numbers}}
    return _Legend(colours, marks, entries | ({"none": theme.FAINT} if None in values else {}))


def _blend(colour: str, other: str, share: float) -> str:
    channels = find_intermediate_color(hex_to_rgb(colour), hex_to_rgb(other), share)
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def _compact(number: float) -> str:
    """Return a number in the few characters that fit a cell.

    >>> [_compact(number) for number in (12.5, 4096, 65_536, 2**31, 2**70)]
    ['12.5', '4096', '66k', '2.1G', '1e+21']
    """
    if abs(number) < 10_000:
        return f"{number:.4g}"
    for power, unit in enumerate("kMGTPE", start=1):
        if (scaled := number / 1000**power) < 999.5:
            return f"{scaled:.1f}{unit}" if scaled < 9.95 else f"{scaled:.0f}{unit}"
    return f"{number:.0e}"


def _ticks(axis: Axis, *, across: bool) -> dict[str, Any]:
    """Label as many values as fit, the case's own among them."""
    values = axis.values
    room = TICK_CHARACTERS // (len(f"{max(values[0], values[-1], key=abs):,}") + 1) if across else 20
    if is_powers := len(values) > 3 and sum(value < 1 or value.bit_count() != 1 for value in values) <= 1:
        room = 20
    step = -(-len(values) // max(room, 1))
    positions = range(values.index(axis.knob.value) % step if axis.knob.value in values else 0, len(values), step)

    def label(value: int) -> str:
        return (
            f"2<sup>{value.bit_length() - 1}</sup>"
            if is_powers and value > 9999 and value.bit_count() == 1
            else f"{value:,}"
        )

    return {
        "title": {"text": plain(shortened(axis.knob.name))},
        "tickmode": "array",
        "tickvals": list(positions),
        "ticktext": [label(values[position]) for position in positions],
        "tickangle": 0,
    }


def _flagpole(here: Place, rows: int) -> list[dict[str, Any]]:
    """Return the marked cell's frame, and the pole up to its flag. Each has a dark edge, to show on any fill."""
    left, bottom = here[0] - 0.5, (*here, 0)[1] - 0.5
    pole = {"type": "line", "x0": left, "x1": left, "y0": bottom, "y1": rows - 0.5}
    frame = {"type": "rect", "x0": left, "x1": left + 1, "y0": bottom, "y1": bottom + 1}
    return [
        shape | {"line": {"color": colour, "width": width - edge}}
        for colour, edge in ((INK, 0), (CHOSEN, 2))
        for shape, width in ((pole, 4), (frame, 6))
    ]


def _region_marks(values: Mapping[Place, Value], legend: _Legend) -> Trace:
    """Return a mark in each of the largest regions, for a map whose cells are too small to carry their own."""
    regions = nx.utils.UnionFind(values)
    for place, value in values.items():
        for axis, position in enumerate(place):
            if values.get(neighbour := (*place[:axis], position + 1, *place[axis + 1 :])) == value:
                regions.union(place, neighbour)
    lengths = [position + 1 for position in max(values)]
    by_patch: dict[Place, Place] = {}
    for region in sorted(map(sorted, regions.to_sets()), key=len, reverse=True):
        column = [place for place in region if place[0] == region[len(region) // 2][0]]
        middle = column[len(column) // 2]
        patch = tuple(at * patches // length for at, patches, length in zip(middle, PATCHES, lengths, strict=False))
        by_patch.setdefault(patch, middle)
    points = [(place[0], (*place, 0)[1]) for place in by_patch.values()]
    marks = [legend.marks[values[place]] for place in by_patch.values()]
    return scatter("text", points, text=marks, textfont={"color": INK, "size": 12}, showlegend=False)
