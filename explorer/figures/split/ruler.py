"""Copies on a byte ruler with block boundaries: scalar head, DMA body and scalar tail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from explorer.core.split.copy_out import CopyOut
from explorer.core.split.decision import SplitDecision
from explorer.core.split.plan import FIRST_RANGES, CopyPlan, ranges_from
from explorer.core.words import byte_size, counted
from explorer.figures.bars import HATCHING, Bar, bars_trace
from explorer.figures.figure import Figure, Trace, labelled_axis, scatter, shape
from explorer.figures.theme import BAD, DATA, FAINT, HIDDEN_AXIS, PADDING, PAPER, TEXT, legend_traces, new_figure

FIRST_BLOCKS, LAST_BLOCKS = 3, 2
MOST_SLOTS = 8
OVERRUN_SLOTS = 1.5
MOST_SCALAR_CELLS = 32
ROWS_PIXELS, MOST_ROW_PIXELS = 312, 80
THICKNESS = 0.54

Row = tuple[str, CopyOut]


@dataclass(frozen=True, slots=True)
class _Ruler:
    """Gives each block a slot of width 1. The middle of a long copy shares one slot."""

    copy: CopyOut
    blocks: range

    @property
    def skipped(self) -> int:
        return len(self.blocks) - FIRST_BLOCKS - LAST_BLOCKS if len(self.blocks) > MOST_SLOTS else 0

    @property
    def boundaries(self) -> list[int]:
        """The byte at the start of each slot, and at the end of the last."""
        edges = range(self.blocks.start, self.blocks.stop + 1)
        shown = [*edges[: FIRST_BLOCKS + 1], *edges[-LAST_BLOCKS - 1 :]] if self.skipped else edges
        return [block * self.copy.block_bytes for block in shown]

    def x(self, byte: int) -> float:
        blocks = byte / self.copy.block_bytes - self.blocks.start
        in_middle = min(max(blocks - FIRST_BLOCKS, 0), self.skipped)
        return blocks - in_middle + (in_middle / self.skipped if self.skipped else 0)


def first_position(decision: SplitDecision) -> int:
    """Return where to start drawing ranges: at the start, unless that would leave the first overrun out."""
    plan = decision.plan
    if plan and plan.first_overrun and plan.first_overrun not in plan.first_ranges:
        return plan.first_overrun.position - 1
    return 0


def range_rows(decision: SplitDecision, position: int) -> list[Row]:
    """Return a few of the operator's ranges, from the one that holds a position of the output order."""
    tiling = decision.ordered_tiling
    ranges = islice(ranges_from(decision.cutting, tiling, position), FIRST_RANGES) if tiling else ()
    return [(f"<b>slice {each.slice}</b><br>core {each.core}, tile {each.tile}", each.copy) for each in ranges]


def copy_rows(copies: Sequence[CopyOut]) -> list[Row]:
    return [(f"<b>{counted(copy.count, 'element')}</b><br>from byte {copy.address}", copy) for copy in copies]


def ruler_figure(rows: Sequence[Row]) -> Figure:
    titles, copies = zip(*rows, strict=True)
    rulers = _rulers(copies)
    slots = max(len(ruler.boundaries) - 1 + OVERRUN_SLOTS * ruler.copy.overruns for ruler in rulers)
    blocks, overruns, frames = [], [], []
    for row, ruler in enumerate(rulers):
        blocks.append(Bar(row, 0, len(ruler.boundaries) - 1, FAINT, thickness=THICKNESS))
        if ruler.copy.overruns:
            label = f"DMA of {ruler.copy.body_bytes:,} bytes →"
            start = ruler.x(_blocks(ruler.copy).stop * ruler.copy.block_bytes)
            overruns.append(Bar(row, start, slots, BAD, label, label, thickness=THICKNESS))
            wanted = ruler.x(ruler.copy.address), ruler.x(ruler.copy.end_address)
            down = row - THICKNESS / 2, row + THICKNESS / 2
            frames.append(shape("rect", wanted, down, line={"color": TEXT, "width": 2.5}))
    legend = {"scalar writes": PADDING, "one DMA": DATA, "the rest of the blocks": FAINT}
    if overruns:
        legend["overrun: only the framed bytes were wanted"] = BAD
    traces = [
        bars_trace("blocks", blocks, PAPER, 0),
        bars_trace("parts", [part for row, ruler in enumerate(rulers) for part in _parts(ruler, row)], PAPER, 1),
        bars_trace("overruns", overruns, PAPER, 1, pattern=HATCHING),
    ]
    return new_figure(
        [*traces, *_tick_traces(rulers), *legend_traces(legend)],
        min(ROWS_PIXELS, MOST_ROW_PIXELS * len(rows)) + 72,
        shapes=frames,
        xaxis={"range": [-0.03 * slots, 1.04 * slots], "showticklabels": False, "showgrid": False, "fixedrange": True}
        | {"title": {"text": "byte address in UB, marked at each block boundary"}},
        yaxis=labelled_axis(range(len(rows)), titles, range=[len(rows) - 0.3, -0.45], tickfont={"size": 12}),
        margin={"t": 4, "b": 56},
    )


def share_figure(plan: CopyPlan) -> Figure:
    """Return one bar: how many of all elements are written singly, and how many by DMA."""
    moved = max(plan.scalar_elements + plan.dma_elements, 1)
    share = plan.scalar_elements / moved
    bars = [Bar(0, 0, share, PADDING), Bar(0, share, share + plan.dma_elements / moved, DATA)]
    percent = f"{share:.1%}" if share >= 0.0005 or not share else "under 0.1%"
    ends = (
        (0, "left", f"<b>{percent} scalar writes</b>: {counted(plan.scalar_elements, 'element')}"),
        (1, "right", f"{counted(plan.dma_elements, 'element')} by DMA"),
    )
    labels = [{"text": text, "x": x, "xanchor": anchor, "y": 0.4, "yanchor": "bottom"} for x, anchor, text in ends]
    return new_figure(
        [bars_trace("share", bars, PAPER, 0)],
        40,
        annotations=labels,
        xaxis=HIDDEN_AXIS | {"range": [0, 1]},
        yaxis=HIDDEN_AXIS | {"range": [-0.4, 0.4]},
        margin={"t": 22, "b": 4, "l": 0, "r": 0},
    )


def _blocks(copy: CopyOut) -> range:
    return range(copy.address // copy.block_bytes, max(copy.end_address - 1, copy.address) // copy.block_bytes + 1)


def _rulers(copies: Sequence[CopyOut]) -> list[_Ruler]:
    """Return one ruler for all the copies if they lie close together, and else one of its own for each."""
    common = range(min(_blocks(copy).start for copy in copies), max(_blocks(copy).stop for copy in copies))
    is_shared = len(common) <= MOST_SLOTS and len({copy.block_bytes for copy in copies}) == 1
    return [_Ruler(copy, common if is_shared else _blocks(copy)) for copy in copies]


def _parts(ruler: _Ruler, row: int) -> Iterator[Bar]:
    copy = ruler.copy
    body_start = copy.address + copy.head * copy.element_bytes
    tail_start = body_start + copy.body * copy.element_bytes
    if copy.overruns:
        block_start = copy.address - copy.address % copy.block_bytes
        # Head and tail both cover the wanted bytes, so each gets half of the row.
        yield from _scalars(ruler, row - THICKNESS / 4, THICKNESS / 2, "head", copy.address, copy.head)
        yield from _scalars(ruler, row + THICKNESS / 4, THICKNESS / 2, "tail", block_start, copy.tail)
        return
    yield from _scalars(ruler, row, THICKNESS, "head", copy.address, copy.head)
    if copy.body:
        hover = f"DMA body: {counted(copy.body, 'element')}, bytes {body_start} to {tail_start - 1}"
        label = f"DMA, {byte_size(copy.body_bytes)}"
        yield Bar(row, ruler.x(body_start), ruler.x(tail_start), DATA, label, hover, thickness=THICKNESS)
    yield from _scalars(ruler, row, THICKNESS, "tail", tail_start, copy.tail)


def _scalars(ruler: _Ruler, row: float, thickness: float, part: str, start: int, count: int) -> Iterator[Bar]:
    size = ruler.copy.element_bytes
    hover = f"scalar {part}: {counted(count, 'write')}, bytes {start} to {start + count * size - 1}"
    step = size if count <= MOST_SCALAR_CELLS else count * size
    for byte in range(start, start + count * size, step):
        yield Bar(row, ruler.x(byte), ruler.x(byte + step), PADDING, part[0], hover, thickness=thickness)


def _tick_traces(rulers: list[_Ruler]) -> list[Trace]:
    ticks = [(slot, row, f"{byte:,}") for row, each in enumerate(rulers) for slot, byte in enumerate(each.boundaries)]
    skips = [
        (FIRST_BLOCKS + 0.5, row, f"⋯ {counted(each.skipped, 'block')} ⋯")
        for row, each in enumerate(rulers)
        if each.skipped
    ]
    reach = THICKNESS / 2 + 0.03
    # Over a body only the ends of a tick show, so that its label stays readable.
    stubs = ((-reach, 0.1 - THICKNESS / 2), (THICKNESS / 2 - 0.1, reach))
    ends = [
        end for x, row, _ in ticks for top, bottom in stubs for end in ((x, row + top), (x, row + bottom), (None, None))
    ]
    places, text = zip(*(((x, row + reach + 0.04), label) for x, row, label in [*ticks, *skips]), strict=True)
    font = {"size": 11, "color": TEXT}
    return [
        scatter("lines", ends, line={"color": TEXT, "width": 1.5}, showlegend=False),
        scatter("text", places, text=text, textposition="bottom center", textfont=font, showlegend=False),
    ]
