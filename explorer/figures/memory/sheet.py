"""What an address map draws on its lanes: tensors, outlines, arrows, blocks, and the spans that are wrong."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from explorer.core.memory.explain import exact_bytes
from explorer.core.words import byte_size
from explorer.figures.bars import Bar, bars_trace, label_if_it_fits
from explorer.figures.figure import Trace, scatter, shape
from explorer.figures.memory.lanes import Blame, Lane, Lanes
from explorer.figures.memory.scale import AddressScale
from explorer.figures.theme import ALARM, BAD, DATA, DATA_ALTERNATE, FAINT, GOOD, MUTED, NEUTRAL, PADDING, TEXT

# What is left of a page for the addresses, between the names and the notes.
PLOT_PIXELS = 660
THINNEST, SHORTEST_ARROW = 2 / PLOT_PIXELS, 12 / PLOT_PIXELS
# The spans have a lane of their own, this far from the first tensor's.
SPAN_LANE = -1.2
BAR_HEIGHT = 0.6
DEEPEST_INDENT = 4
LONGEST_EXACT_LABEL = 100_000
FAULT_TINT, BLOCK_TINT = "rgba(224,64,42,0.14)", "rgba(119,170,221,0.13)"


class Fill(Enum):
    BLOCK = "block", DATA_ALTERNATE, ""
    TENSOR = "data", DATA, ""
    MISPLACED = "misplaced", BAD, ""
    AT_FAULT = "causes the error", BAD, ""
    UNKNOWN = "data of unknown size", NEUTRAL, ""
    PAD = "padding", PADDING, ""
    ALIGNMENT = "alignment to 512 B", NEUTRAL, "/"
    RESERVED = "rest of the fusion stride", NEUTRAL, "."

    def __init__(self, title: str, colour: str, hatching: str) -> None:
        self.title = title
        self.colour = colour
        pattern = {"shape": hatching, "size": 5, "fgcolor": MUTED, "fillmode": "overlay"}
        # One colour for the whole trace: given one for each bar, plotly ignores `fgcolor`.
        self.marker = {"color": colour, "line": {"width": 0.5, "color": MUTED}, "pattern": pattern}


class Outline(Enum):
    BELONGS = "where it should be", GOOD, 2.5, "solid"
    EXPECTED = "where GE expects it", TEXT, 1.2, "dot"
    COUNTED = "the length that GE counts", ALARM, 1.5, "dash"

    def __init__(self, title: str, colour: str, width: float, dash: str) -> None:
        self.title = title
        self.line = {"color": colour, "width": width, "dash": dash}


class Sheet:
    """The lanes that are shown, on one scale. With no offset at all, every tensor starts at 0, to show its size."""

    def __init__(self, unfolded: Lanes, shown: range, *, is_true_scale: bool) -> None:
        self.shown = shown
        self.lanes = {number: unfolded.lanes[number] for number in shown}
        self.has_offsets = any(lane.row.offset is not None for lane in unfolded.lanes)
        self.starts = {
            number: lane.row.offset or 0
            for number, lane in self.lanes.items()
            if lane.row.offset is not None or (lane.length and not self.has_offsets)
        }
        # One long tensor can overlap hundreds, so a span needs its later lane in view unless there are few.
        near = [span for span in unfolded.spans if any(number in shown for number in span.lanes)]
        self.spans = near if len(near) <= 2 * len(shown) else [span for span in near if span.lanes[-1] in shown]
        self._outlines = [(number, *each) for number, lane in self.lanes.items() for each in _outlines(lane)]
        addresses = [start + end for number, start in self.starts.items() for _, _, end in _fills(self.lanes[number])]
        addresses += [*self.starts.values(), *(edge for _, _, *edges in self._outlines for edge in edges)]
        marked = [(span.start, span.end) for span in self.spans]
        self.scale = AddressScale(addresses, marked, is_true=is_true_scale)

    @property
    def top(self) -> float:
        return self.shown.start + SPAN_LANE * bool(self.spans) - 0.65

    def notable_addresses(self) -> list[int]:
        """Return the addresses to label, the most telling first."""
        return [
            *(edge for lane in self.lanes.values() if lane.move for edge in (lane.move.offset, lane.move.new_offset)),
            *(edge for span in self.spans for edge in (span.start, span.end)),
            *self.starts.values(),
            *(start + self.lanes[number].length for number, start in reversed(self.starts.items())),
        ]

    def traces(self) -> Iterator[Trace]:
        bars: dict[Fill, list[Bar]] = {fill: [] for fill in Fill}
        for number, start in self.starts.items():
            for fill, low, high in _fills(self.lanes[number]):
                left, right = self.scale[start + low], self.scale[start + high]
                label = label_if_it_fits(byte_size(high - low), (right - left) * PLOT_PIXELS)
                bars[fill].append(
                    Bar(number, left, max(right, left + THINNEST), fill.colour, label, thickness=BAR_HEIGHT)
                )
        for fill in filter(bars.get, Fill):
            yield bars_trace(fill.title, bars[fill], marker=fill.marker, showlegend=True, constraintext="none")
        for outline in Outline:
            if runs := [(number, start, end) for number, kind, start, end in self._outlines if kind is outline]:
                yield self._outline_trace(outline, runs)
        yield self._span_trace()

    def shapes(self) -> Iterator[dict[str, Any]]:
        """Yield each span as a band down to its tensors, and each block as a frame around the lanes of its parts."""
        last = self.shown.stop - 1
        for span in self.spans:
            bottom = min(max(span.lanes), last) + 0.5
            band = self._rectangle(span.start, span.end, self.shown.start + SPAN_LANE, bottom)
            yield band | {"fillcolor": FAULT_TINT if span.is_fault else FAINT, "line": {"width": 0}}
        for number, start in self.starts.items() if self.has_offsets else ():
            if (lane := self.lanes[number]).holds:
                bottom = min(number + lane.holds, last) + 0.56 - 0.04 * min(lane.depth, DEEPEST_INDENT)
                frame = self._rectangle(start, start + lane.length, number - BAR_HEIGHT / 2, bottom)
                yield frame | {"fillcolor": BLOCK_TINT, "line": {"color": DATA, "width": 1}}

    def arrows(self) -> Iterator[dict[str, Any]]:
        """Point from each misplaced tensor's near edge to the same edge of its outline."""
        for number, lane in self.lanes.items():
            if move := lane.move:
                edge = 0 if move.error > 0 else lane.length
                tail, head = self.scale[move.offset + edge], self.scale[move.new_offset + edge]
                if abs(head - tail) > SHORTEST_ARROW:
                    ends = {"x": head, "y": number, "ax": tail, "ay": number, "axref": "x", "ayref": "y"}
                    yield ends | {"text": "", "showarrow": True, "arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": TEXT}

    def _rectangle(self, start: int, end: int, top: float, bottom: float) -> dict[str, Any]:
        return shape("rect", (self.scale[start], self.scale[end]), (top, bottom), layer="below")

    def _outline_trace(self, outline: Outline, runs: list[tuple[int, int, int]]) -> Trace:
        corners: list[tuple[float | None, float | None]] = []
        for number, start, end in runs:
            left, right, low, high = self.scale[start], self.scale[end], number - 0.42, number + 0.42
            corners += [(left, low), (right, low), (right, high), (left, high), (left, low), (None, None)]
        return scatter("lines", corners, name=outline.title, line=outline.line, showlegend=True)

    def _span_trace(self) -> Trace:
        bars, row = [], self.shown.start + SPAN_LANE
        for span in self.spans:
            left, right, size = self.scale[span.start], self.scale[span.end], span.end - span.start
            label = f"{span.what}\n{exact_bytes(size) if size < LONGEST_EXACT_LABEL else byte_size(size)}"
            hover = f"{span.what} of {exact_bytes(size)}, from {span.start:,} to {span.end:,}"
            colour = BAD if span.is_fault else NEUTRAL
            bars.append(Bar(row, left, max(right, left + THINNEST), colour, label, hover, thickness=1.25))
        return bars_trace("spans", bars)


def _fills(lane: Lane) -> list[tuple[Fill, int, int]]:
    """Return the stretches of a tensor, from its offset. An empty one keeps one, to show where it is."""
    if lane.blame is Blame.GUILTY:
        own = Fill.MISPLACED if lane.move or lane.row.error else Fill.AT_FAULT
    else:
        own = Fill.BLOCK if lane.holds else Fill.UNKNOWN if lane.data is None else Fill.TENSOR
    data = lane.padded if lane.data is None else lane.data
    rest = Fill.ALIGNMENT if lane.row.stride == lane.row.aligned_size else Fill.RESERVED
    stretches = [(own, 0, data), (Fill.PAD, data, lane.padded), (rest, lane.padded, lane.length)]
    return [stretch for stretch in stretches if stretch[2] > stretch[1]] or stretches[:1]


def _outlines(lane: Lane) -> Iterator[tuple[Outline, int, int]]:
    row, belongs = lane.row, lane.move.new_offset if lane.move else None
    if belongs is not None:
        yield Outline.BELONGS, belongs, belongs + lane.length
    if row.error and row.expected is not None and row.expected != belongs:
        yield Outline.EXPECTED, row.expected, row.expected + lane.length
    if row.offset is not None and lane.overrun_end not in (None, row.offset + lane.length):
        yield Outline.COUNTED, row.offset, lane.overrun_end or 0
