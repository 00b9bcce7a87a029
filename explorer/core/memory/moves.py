"""The moves that remove the mismatches, on the view that the fewest faults caused them.

A layout fixes the distances between its tensors, and layouts that share a tensor form one rigid group. Neighbours that
lie right against each other form a run, and one fault displaces a whole run. So each run, however long, is one vote for
where its group lies. The place with most votes wins, and the tensors that disagree are misplaced.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from explorer.core.case import INT64_MAX
from explorer.core.memory.case import Port
from explorer.core.memory.clues import mistaken_stride, other_readers
from explorer.core.memory.values import Layout, Mode
from explorer.core.memory.wiring import Wiring

# A tensor, or by its layout's position the base of an offset list.
_Point = Port | int


@dataclass(frozen=True, slots=True)
class Move:
    """A misplaced tensor and where it belongs. `is_tied` says that as few faults elsewhere would explain as much."""

    tensor: Port
    name: str
    offset: int
    new_offset: int
    is_tied: bool

    @property
    def error(self) -> int:
        """How many bytes too high the tensor lies."""
        return self.offset - self.new_offset


@dataclass(frozen=True, slots=True)
class Clash:
    """A tensor that its constraints need at two addresses, `distance` bytes apart."""

    tensor: Port
    distance: int


@dataclass(frozen=True, slots=True)
class _Clues:
    """What breaks a tie between two places for a group.

    GE measures a layout's first mismatch from a `reference` tensor, which is `trusted` if the fault is the room left
    after it. A `shared` tensor has another reader.
    """

    block_starts: dict[_Point, int]
    references: set[Port]
    trusted: set[Port]
    shared: set[Port]


def fewest_moves(
    wiring: Wiring, layouts: Sequence[Layout], mismatched: Iterable[Port]
) -> tuple[tuple[Move, ...], tuple[Clash, ...]]:
    """Return the moves that settle each group with a mismatched tensor, or a clash for a group that none can settle."""
    pending = list(mismatched)
    if not pending:
        return (), ()
    links: dict[_Point, list[tuple[_Point, int]]] = defaultdict(list)
    for position, layout in enumerate(layouts):
        for low, high, distance in _distances(position, layout):
            links[low].append((high, distance))
            links[high].append((low, -distance))
    order = {point: rank for rank, point in enumerate(links)}
    clues = _clues(wiring, layouts)
    uses = Counter(row.tensor for layout in layouts for row in layout.rows)
    moves: list[Move] = []
    clashes: list[Clash] = []
    settled: set[_Point] = set()
    for tensor in pending:
        if tensor in order and tensor not in settled:
            places, parents, clash = _group(tensor, links, uses)
            settled.update(places)
            if clash:
                clashes.append(clash)
            else:
                in_order = dict(sorted(places.items(), key=lambda item: order[item[0]]))
                moves += _group_moves(wiring, in_order, _runs(wiring, places, parents), clues)
    return tuple(moves), tuple(clashes)


def _distances(position: int, layout: Layout) -> Iterator[tuple[_Point, _Point, int]]:
    rows = layout.rows[: layout.walked]
    if layout.mode is Mode.STRIDE:
        for row, following in pairwise(rows):
            if row.tensor and following.tensor and row.stride is not None:
                yield row.tensor, following.tensor, row.stride
        return
    for index, row in enumerate(rows):
        # The first row gives the base, even where it is not itself compared.
        if row.tensor and row.entry is not None and (index == 0 or row.expected is not None):
            yield position, row.tensor, row.entry


def _clues(wiring: Wiring, layouts: Sequence[Layout]) -> _Clues:
    clues = _Clues(dict(_block_starts(wiring, layouts)), set(), set(), set())
    for layout in layouts:
        index = next((index for index, row in enumerate(layout.rows) if row.error), None)
        if index is None:
            continue
        if before := layout.rows[index - 1].tensor:
            clues.references.add(before)
            if mistaken_stride(layout, index):
                clues.trusted.add(before)
        tensors = (row.tensor for row in layout.rows if row.tensor)
        clues.shared.update(tensor for tensor in tensors if other_readers(wiring, tensor, layout.node))
    return clues


def _block_starts(wiring: Wiring, layouts: Sequence[Layout]) -> Iterator[tuple[_Point, int]]:
    """Yield where each concat's or split's block says that its parts begin. GE never checks this: it breaks ties."""
    for position, layout in enumerate(layouts):
        block, first = wiring.block(layout.node, layout.constraint), layout.rows[0].tensor
        if block and first and (start := wiring.tensor(block).offset) is not None:
            yield first if layout.mode is Mode.STRIDE else position, start


def _group(
    start: Port, links: dict[_Point, list[tuple[_Point, int]]], uses: Counter[Port | None]
) -> tuple[dict[_Point, int], dict[_Point, _Point], Clash | None]:
    """Return the distance from the start of every point that is tied to it, and the point that it was reached from."""
    places: dict[_Point, int] = {start: 0}
    pending: list[_Point] = [start]
    parents: dict[_Point, _Point] = {}
    clash = None
    while pending:
        point = pending.pop()
        for other, distance in links[point]:
            place = places[point] + distance
            if other not in places:
                places[other], parents[other] = place, point
                pending.append(other)
            elif places[other] != place and clash is None:
                # Every tensor of the ring is pulled two ways, but the cause is one that stands in several rows.
                ring = (each for each in _ring(other, point, parents) if isinstance(each, Port))
                clash = Clash(max(ring, key=uses.__getitem__), abs(places[other] - place))
    return places, parents, clash


def _ring(first: _Point, second: _Point, parents: dict[_Point, _Point]) -> list[_Point]:
    """Return the ring that a link between two points closes: their paths up to where those meet."""
    paths = [first], [second]
    for path in paths:
        while path[-1] in parents:
            path.append(parents[path[-1]])
    shared = sum(one == another for one, another in zip(*map(reversed, paths), strict=False))
    return paths[0][: len(paths[0]) - shared + 1] + paths[1][: len(paths[1]) - shared]


def _origin(wiring: Wiring, tensor: Port, places: dict[_Point, int]) -> int:
    """Return where the group would lie if this tensor were in place."""
    return (wiring.tensor(tensor).offset or 0) - places[tensor]


def _runs(wiring: Wiring, places: dict[_Point, int], parents: dict[_Point, _Point]) -> list[list[Port]]:
    """`places` lists a point after its parent. An offset list ties tensors to its base only, so each is a run."""
    runs: list[list[Port]] = []
    run_of: dict[Port, list[Port]] = {}
    for tensor in (point for point in places if isinstance(point, Port)):
        parent = parents.get(tensor)
        if isinstance(parent, Port) and _origin(wiring, parent, places) == _origin(wiring, tensor, places):
            run_of[tensor] = run_of[parent]
        else:
            run_of[tensor] = []
            runs.append(run_of[tensor])
        run_of[tensor].append(tensor)
    return runs


def _group_moves(wiring: Wiring, places: dict[_Point, int], runs: list[list[Port]], clues: _Clues) -> Iterator[Move]:
    origins = {point: _origin(wiring, point, places) for point in places if isinstance(point, Port)}
    votes = Counter(origins[run[0]] for run in runs)
    trusted = Counter(origin for tensor, origin in origins.items() if tensor in clues.trusted)
    # A lone tensor is more easily misplaced than several that agree.
    long_runs = Counter(origins[run[0]] for run in runs if len(run) > 1)
    starts = clues.block_starts
    backed = Counter(starts[point] - place for point, place in places.items() if point in starts)
    suspects = Counter(origins[run[0]] for run in runs if len(run) == 1 and run[0] in clues.shared)
    # No tensor, and no base, may be sent outside memory.
    lowest, highest = -min(places.values()), INT64_MAX - max(places.values())
    possible = [origin for origin in origins.values() if lowest <= origin <= highest] or [lowest]
    support = {origin: (votes[origin], trusted[origin], long_runs[origin], backed[origin]) for origin in possible}
    as_ge_sees_it = {origin for tensor, origin in origins.items() if tensor in clues.references}
    best = max(support, key=lambda origin: (support[origin], -suspects[origin], origin in as_ge_sees_it))
    is_tied = list(support.values()).count(support[best]) > 1
    for tensor, origin in origins.items():
        if origin != best:
            yield Move(tensor, wiring.name(tensor), origin + places[tensor], best + places[tensor], is_tied)
