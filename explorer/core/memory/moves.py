"""The fewest tensors whose move explains the mismatches.

A layout fixes the distances between its tensors, and layouts that share a tensor form one rigid group. Each tensor's
offset is a vote for where its group lies. The place with most votes wins, and the tensors that disagree are misplaced.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from explorer.core.case import INT64_MAX
from explorer.core.memory.case import Port
from explorer.core.memory.values import Layout, Mode
from explorer.core.memory.wiring import Wiring

# A tensor, or by its layout's position the base of an offset list.
_Point = Port | int


@dataclass(frozen=True, slots=True)
class Move:
    """A misplaced tensor and where it belongs. `is_tied` says that moving as many others would do as well."""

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
    block_starts = dict(_block_starts(wiring, layouts))
    uses = Counter(row.tensor for layout in layouts for row in layout.rows)
    moves: list[Move] = []
    clashes: list[Clash] = []
    settled: set[_Point] = set()
    for tensor in pending:
        if tensor in order and tensor not in settled:
            places, clash = _group(tensor, links, uses)
            settled.update(places)
            if clash:
                clashes.append(clash)
            else:
                in_order = dict(sorted(places.items(), key=lambda item: order[item[0]]))
                moves += _group_moves(wiring, in_order, block_starts)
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


def _block_starts(wiring: Wiring, layouts: Sequence[Layout]) -> Iterator[tuple[_Point, int]]:
    """Yield where each concat's or split's block says that its parts begin. GE never checks this: it breaks ties."""
    for position, layout in enumerate(layouts):
        block, first = wiring.block(layout.node, layout.constraint), layout.rows[0].tensor
        if block and first and (start := wiring.tensor(block).offset) is not None:
            yield first if layout.mode is Mode.STRIDE else position, start


def _group(
    start: Port, links: dict[_Point, list[tuple[_Point, int]]], uses: Counter[Port | None]
) -> tuple[dict[_Point, int], Clash | None]:
    """Return the distance from the start of every point that is tied to it."""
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
    return places, clash


def _ring(first: _Point, second: _Point, parents: dict[_Point, _Point]) -> list[_Point]:
    """Return the ring that a link between two points closes: their paths up to where those meet."""
    paths = [first], [second]
    for path in paths:
        while path[-1] in parents:
            path.append(parents[path[-1]])
    shared = sum(one == another for one, another in zip(*map(reversed, paths), strict=False))
    return paths[0][: len(paths[0]) - shared + 1] + paths[1][: len(paths[1]) - shared]


def _group_moves(wiring: Wiring, places: dict[_Point, int], block_starts: dict[_Point, int]) -> Iterator[Move]:
    offsets = {point: wiring.tensor(point).offset or 0 for point in places if isinstance(point, Port)}
    votes = Counter(offset - places[port] for port, offset in offsets.items())
    backed = Counter(block_starts[point] - place for point, place in places.items() if point in block_starts)
    # No tensor, and no base, may be sent outside memory.
    lowest, highest = -min(places.values()), INT64_MAX - max(places.values())
    origins = [origin for origin in votes if lowest <= origin <= highest] or [lowest]
    best = max(origins, key=lambda origin: (votes[origin], backed[origin]))
    is_tied = sum((votes[origin], backed[origin]) == (votes[best], backed[best]) for origin in origins) > 1
    for port, offset in offsets.items():
        if offset != best + places[port]:
            yield Move(port, wiring.name(port), offset, best + places[port], is_tied)
