"""The addresses that consecutive threads touch, by cache line."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.dtypes import dtype_bytes
from explorer.core.lowering.decision import Tried
from explorer.core.lowering.simt.lookup import Launch
from explorer.core.lowering.templates import Template
from explorer.core.row_major import coordinates_of
from explorer.core.words import counted, listed, shortened
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, grid_figure
from explorer.figures.theme import FAINT, NEUTRAL, SERIES

THREADS = 32
LINE_SIZES = (32, 64, 128, 256, 512)
DEFAULT_LINE_BYTES = 128
MAX_SLOTS = 32
STRIP_PIXELS, GAP_PIXELS, LINES_PIXELS, LINE_PIXELS, FRAME_PIXELS = 90, 75, 230, 30, 75

_LINE_COLOURS = [colour for colour in SERIES if colour != NEUTRAL]


@dataclass(frozen=True, slots=True)
class Touches:
    """The byte at which each of some consecutive threads touches one buffer, which is taken to start on a line."""

    starts: tuple[int, ...]
    element_bytes: int
    line_bytes: int

    @property
    def lines(self) -> list[int]:
        return sorted({start // self.line_bytes for start in self.starts})

    @property
    def summary(self) -> str:
        used = len(set(self.starts)) * self.element_bytes / (len(self.lines) * self.line_bytes)
        return f"{counted(len(self.lines), 'line')}, {used:.0%} used"


def thread_group(launch: Launch, position: int) -> range:
    """Return the aligned run of threads that holds an output position."""
    first = position - position % THREADS
    return range(first, min(first + THREADS, launch.lookup.elements))


def touches(decision: Tried, launch: Launch, threads: range, line_bytes: int) -> dict[str, Touches]:
    """Return what the threads touch of the index, the input and the output. A computed index has no buffer."""
    graph, gather = decision.candidates[Template.SIMT].rewrite.graph, decision.gather.name
    reads = [launch.run(position, coordinates_of(position, launch.lookup.sizes)) for position in threads]
    buffers = {
        "input": (graph.input(gather).dtype, [each.input_offset for each in reads]),
        "output": (decision.gather.output.dtype, list(threads)),
    }
    if launch.loaded_index:
        buffers = {"index": (graph.output(launch.loads[0].node).dtype, [each.index_offset for each in reads])} | buffers
    return {
        name: Touches(tuple(offset * dtype_bytes(dtype) for offset in offsets), dtype_bytes(dtype), line_bytes)
        for name, (dtype, offsets) in buffers.items()
    }


def cache_lines_figure(decision: Tried, launch: Launch, threads: range, line_bytes: int) -> Figure:
    """Return each thread's line in each buffer, above the bytes that are used of the input's lines."""
    buffers = touches(decision, launch, threads, line_bytes)
    strip = Panel(
        "threads",
        "The line that each thread touches, numbered within each buffer",
        [_thread_cells(launch, threads, name, each) for name, each in buffers.items()],
        [f"{name}: {each.summary}" for name, each in buffers.items()],
        [f"+{number}" for number in range(len(threads))],
        column_title=f"thread, from {threads.start:,}",
    )
    lines = _lines_panel(buffers["input"])
    lines_pixels = min(LINES_PIXELS, LINE_PIXELS * len(lines.cells))
    plot_pixels = STRIP_PIXELS + GAP_PIXELS + lines_pixels
    domains = [((0.0, 1.0), (1 - STRIP_PIXELS / plot_pixels, 1.0)), ((0.0, 1.0), (0.0, lines_pixels / plot_pixels))]
    figure = grid_figure([strip, lines], domains=domains, height=plot_pixels + FRAME_PIXELS)
    return figure.with_traces({"name": "lines"}, xgap=1, ygap=1)


def _colour(rank: int) -> str:
    return _LINE_COLOURS[rank % len(_LINE_COLOURS)]


def _thread_cells(launch: Launch, threads: range, name: str, touched: Touches) -> list[Cell]:
    lines, cells = touched.lines, []
    for position, start in zip(threads, touched.starts, strict=True):
        rank = lines.index(start // touched.line_bytes)
        element = listed(coordinates_of(position, launch.lookup.sizes))
        cells.append(
            Cell(_colour(rank), str(rank + 1), f"thread {position:,}, output {element}\n{name} byte {start:,}")
        )
    return cells


def _lines_panel(touched: Touches) -> Panel:
    slot_bytes = max(touched.element_bytes, touched.line_bytes // MAX_SLOTS)
    slots = range(0, touched.line_bytes, slot_bytes)
    readers: dict[tuple[int, int], list[int]] = {}
    for thread, start in enumerate(touched.starts):
        line, byte = divmod(start, touched.line_bytes)
        readers.setdefault((line, byte - byte % slot_bytes), []).append(thread)

    def cell(rank: int, line: int, slot: int) -> Cell:
        threads: Sequence[int] = readers.get((line, slot), ())
        hover = f"byte {line * touched.line_bytes + slot:,}"
        if not threads:
            return Cell(FAINT, hover=f"{hover}\nfetched, not used")
        label = f"+{threads[0]}" if len(threads) == 1 else f"×{len(threads)}"
        return Cell(_colour(rank), label, f"{hover}\nthreads {shortened(', '.join(f'+{each}' for each in threads))}")

    lines = touched.lines
    cells = [[cell(rank, line, slot) for slot in slots] for rank, line in enumerate(lines)]
    labels = [
        f"line {rank + 1}, at byte {shortened(f'{line * touched.line_bytes:,}', 20)}" for rank, line in enumerate(lines)
    ]
    title = "The input's lines: what the threads use of them. Grey is fetched but not used"
    return Panel("lines", title, cells, labels, slots, column_title="byte within the line")
