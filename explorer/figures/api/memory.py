"""The source of a copy, transpose or broadcast beside what the call leaves in its destination."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from explorer.core.api.case import CopyCase, TileCase, TransposeCase
from explorer.core.api.replay.addresses import Numbers, Placement
from explorer.core.api.replay.routes import RepeatRouter, WalkRouter
from explorer.core.api.transpose import TransposePlan
from explorer.core.words import listed
from explorer.figures.api.sheet import TRACKS, Excerpt, Sheet, chosen_places, sheets_figure
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, last_digits
from explorer.figures.theme import BAD, CHOSEN, FAINT, PADDING

MOST_CELLS = (10, 16)
MAX_OVERRUN = 4  # A wrapped gap sends writes gigabytes away; the picture stays with the tile.
LEGEND = {"✗ wrong or missing": BAD, "padding that is written": PADDING, "no element": FAINT, "followed": CHOSEN}


@dataclass(frozen=True, slots=True)
class Memories:
    """Both memories of a call. An element keeps one colour in both, that of its index on `tracked_axis`."""

    router: WalkRouter | RepeatRouter
    tracked_axis: int
    source: Excerpt
    target: Excerpt

    @classmethod
    def of(cls, router: WalkRouter | RepeatRouter, origin: Sequence[int] = (0, 0)) -> Self:
        """`origin` is the row and column of the destination to start at. The source follows it."""
        written = router.reads.count if isinstance(router, RepeatRouter) else router.writes.span
        is_near = written <= MAX_OVERRUN * router.target.span + MOST_CELLS[1]
        target = Excerpt.of(Sheet.of(router.target, MOST_CELLS[1], written * is_near), origin, MOST_CELLS)
        positions, is_element = router.target.positions_of(target.addresses)
        sheet = Sheet.of(_stored(router), MOST_CELLS[1])
        places = [
            divmod(each - sheet.offset, sheet.pitch)
            for each in router.source.addresses_at(positions)[is_element].tolist()
        ]
        source = Excerpt.of(sheet, places[0] if any(origin) and places else (0, 0), MOST_CELLS)
        if places and None in source.rows:
            # Most rows of a crop's source hold nothing, so show those that the visible results come from.
            source = replace(source, rows=chosen_places({row for row, _ in places}, sheet.shape[0], MOST_CELLS[0] + 1))
        return cls(router, _tracked_axis(router), source, target)

    @property
    def is_whole(self) -> bool:
        return self.source.is_whole and self.target.is_whole

    def colours(self, positions: Numbers) -> list[str]:
        track = self.router.source.index_at(positions)[self.tracked_axis]
        is_moving = self.router.source.strides[self.tracked_axis] != 0
        return [TRACKS[step * is_moving % len(TRACKS)] for step in track.tolist()]


def memory_figure(memories: Memories, names: tuple[str, str], picked: int | None = None) -> Figure:
    """Return both memories, each cell labelled with a source address. A click sends that address."""
    source, target = memories.source, memories.target
    panels = [
        _panel(source, "source", f"{names[0]}: addresses", list(_source_cells(memories, picked))),
        _panel(target, "destination", f"{names[1]}: where each value came from", list(_target_cells(memories, picked))),
    ]
    return sheets_figure(panels, LEGEND)


def memory_names(case: TileCase) -> tuple[str, str]:
    if isinstance(case, CopyCase):
        return ("UB", "GM") if case.op == "Store" else ("GM", "UB")
    return "Source", "Result"


def table_excerpt(plan: TransposePlan, memories: Memories, origin: Sequence[int] = (0, 0)) -> Excerpt:
    table = _table(plan, memories)
    return Excerpt.of(Sheet.of(Placement.dense(table.sizes), MOST_CELLS[1]), origin, MOST_CELLS)


def offset_table_figure(case: TransposeCase, plan: TransposePlan, memories: Memories, shown: Excerpt) -> Figure:
    """Return the table that the kernel builds, in the colours of the elements that it first gathers."""
    table, inner = _table(plan, memories), plan.inner_axes
    index = table.index_at(shown.addresses)
    cells = []
    for entry, offset, colour in zip(
        index.T.tolist(), table.addresses(index).tolist(), memories.colours(shown.addresses), strict=True
    ):
        terms = " + ".join(f"{step}×{stride}" for step, stride in zip(entry, table.strides, strict=True))
        cells.append(
            Cell(
                colour,
                last_digits(offset, 6, kept=4),
                f"{case.tile.named(case.perm[-inner:])} = {listed(entry)}\n{terms} = {offset}",
            )
        )
    return sheets_figure([_panel(shown, "table", f"Source offsets, as {plan.index_dtype}", cells)], {})


def _table(plan: TransposePlan, memories: Memories) -> Placement:
    reads, inner = memories.router.reads, plan.inner_axes
    return Placement(tuple(max(size, 1) for size in reads.sizes[-inner:]), reads.strides[-inner:])


def _panel(shown: Excerpt, name: str, title: str, cells: Sequence[Cell]) -> Panel:
    sheet = shown.sheet
    panel = shown.panel(name, title, cells, lambda row: last_digits(sheet.offset + row * sheet.pitch, 13, kept=11))
    return replace(panel, row_title="row starts at" * (len(shown.rows) > 2), column_title="+ elements")


def _stored(router: WalkRouter | RepeatRouter) -> Placement:
    """Return the source less its repeats."""
    source = router.source
    given = (isinstance(router, RepeatRouter) and router.source_sizes) or source.sizes
    sizes = (
        min(size, most) if stride else 1 for size, most, stride in zip(source.sizes, given, source.strides, strict=True)
    )
    return replace(source, sizes=tuple(sizes))


def _tracked_axis(router: WalkRouter | RepeatRouter) -> int:
    """Pick the axis that shows the move best: the source's outermost, and if possible one whose stride changes."""
    axes = zip(router.source.sizes, router.source.strides, router.target.strides, strict=True)
    merits = [(size > 1, stride not in (0, new_stride), stride) for size, stride, new_stride in axes]
    return merits.index(max(merits))


def _source_cells(memories: Memories, picked: int | None) -> Iterator[Cell]:
    addresses = memories.source.addresses
    positions, is_element = memories.router.source.positions_of(addresses)
    for address, colour, is_used in zip(addresses.tolist(), memories.colours(positions), is_element, strict=True):
        hover = f"source address {address:,}" + ("" if is_used else "\nno element of the tile is here")
        fill = CHOSEN if address == picked else colour if is_used else FAINT
        yield Cell(
            fill, last_digits(address, 4, kept=2) if is_used else "", hover, str(address), outlined=address == picked
        )


def _target_cells(memories: Memories, picked: int | None) -> Iterator[Cell]:
    router, addresses = memories.router, memories.target.addresses
    positions, is_element = router.target.positions_of(addresses)
    routes, (sources, is_written) = router.routes(positions), router.contents(addresses)
    is_refused = isinstance(router, RepeatRouter) and not router.numpy_accepts
    columns = addresses, sources, is_written, is_element, routes.wanted_source, routes.index.T
    rows = zip(memories.colours(positions), *(column.tolist() for column in columns), strict=True)
    for colour, address, source, written, wanted, wanted_source, index in rows:
        holds = f"address {address:,} " + (f"gets source address {source:,}" if written else "is not written")
        label, pick = (last_digits(source, 4, kept=2), str(source)) if written else ("", "")
        if not wanted:
            stray = PADDING if isinstance(router, RepeatRouter) else BAD
            fill, needs = stray if written else FAINT, "no element belongs here"
        elif is_refused:
            fill, needs = BAD, "NumPy refuses to broadcast these sizes"
        else:
            fill = colour if written and source == wanted_source else BAD
            needs = f"element {listed(index)} belongs here, from source address {wanted_source:,}"
        is_picked = written and source == picked
        label = f"✗{last_digits(source, 3) * written}" if fill == BAD else label
        yield Cell(CHOSEN if is_picked and fill != BAD else fill, label, f"{holds}\n{needs}", pick, outlined=is_picked)
