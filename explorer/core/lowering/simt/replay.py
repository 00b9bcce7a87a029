"""Running the SIMT threads' own arithmetic against `numpy.take_along_axis`."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from numpy.lib.stride_tricks import as_strided

from explorer.core.lowering.decision import GraphReport, tried
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.replay import Replay, axis_steps, in_pieces, replay_positions
from explorer.core.row_major import Lanes, coordinates_of, offset_of, position_of

# NumPy is given real buffers up to this many elements, and real arrays up to this rank.
MAX_BUFFER_ELEMENTS = 2**21
MAX_NUMPY_RANK = 32
# Offsets that differ by this much are one address, and an output of half as many elements fits no memory.
ADDRESS_SPACE = 2**64


def replay_gather(report: GraphReport) -> Replay | None:
    """Replay the SIMT candidate, the only one whose addresses are modelled. None if it was not accepted."""
    launch = Launch.of(decision, Lookup.of(decision)) if (decision := tried(report)) else None
    return replay_launch(launch) if launch and launch.lookup.elements <= ADDRESS_SPACE // 2 else None


def replay_launch(launch: Launch) -> Replay:
    """Compare where each thread reads the input and its other loads with where it should."""
    total = launch.lookup.elements
    positions = replay_positions(total, _boundaries(launch))
    pieces = [positions] if len(positions) == total else in_pieces(positions)
    return Replay.joined([_replay_at(launch, np.array(piece, dtype=object)) for piece in pieces])


def _replay_at(launch: Launch, positions: Lanes) -> Replay:
    lookup = launch.lookup
    coordinates = coordinates_of(positions, lookup.sizes)
    reads = launch.run(positions, coordinates)
    whole = len(positions) == lookup.elements

    def offsets(strides: Sequence[int]) -> Lanes:
        if whole and _fits(lookup.sizes, strides):
            return _addresses(lookup.sizes, strides).ravel()
        return offset_of(coordinates, strides)

    compared = [
        (load.node, real, offsets(load.right_strides))
        for load, real in zip(launch.loads, reads.load_offsets, strict=True)
    ]
    # NumPy counts a negative index value from the end, and raises for one that is out of range.
    source, limit = lookup.source(coordinates), lookup.values.limit
    raises = np.broadcast_to((source[lookup.axis] < -limit) | (source[lookup.axis] >= limit), positions.shape).astype(
        bool
    )
    source[lookup.axis] %= limit
    fits = _fits(lookup.input_sizes, lookup.input_strides) and _fits(lookup.sizes, lookup.index_strides)
    if whole and fits and not raises.any():
        compared.append(("input", reads.input_offset, _take_along_axis(lookup)))
    else:
        compared.append(("input", reads.input_offset, offset_of(source, lookup.input_strides)))

    differs = np.array([_differs(real, right, len(positions)) for _, real, right in compared])
    differs[-1] |= raises
    wrong = np.flatnonzero(differs.any(axis=0))
    if not len(wrong):
        return Replay(len(positions), lookup.elements, 0)
    at = wrong[0]
    tensor, *pair = compared[int(differs[:, at].argmax())]
    real, right = (int(np.broadcast_to(each, positions.shape)[at]) for each in pair)
    element = coordinates_of(positions[at], lookup.sizes)
    first = {"position": positions[at], "element": element, "tensor": tensor, "offset": real, "expected_offset": right}
    if tensor == "input" and raises[at]:
        first["expected_offset"] = "none: the index value is out of range"
    return Replay(len(positions), lookup.elements, len(wrong), first)


def _differs(real: Lanes, right: Lanes, count: int) -> Lanes:
    real, right = (np.broadcast_to(np.asarray(each, dtype=object), count) for each in (real, right))
    differs = real != right
    differs[differs] = (real[differs] - right[differs]) % ADDRESS_SPACE != 0
    return differs


def _boundaries(launch: Launch) -> Iterator[int]:
    """Yield the positions at which the arithmetic is likeliest to break."""
    yield from (2**31, 2**32, 2**63)
    yield from axis_steps(launch.lookup.sizes)
    for number in range(len(launch.lookup.values.typed or ())):
        yield position_of(coordinates_of(number, launch.lookup.stored_index_sizes), launch.lookup.sizes)
    if wrap := launch.plan.first_wrap():
        yield wrap[0]


def _fits(sizes: Sequence[int], strides: Sequence[int]) -> bool:
    last = offset_of([size - 1 for size in sizes], strides)
    small = all(0 <= each < MAX_BUFFER_ELEMENTS for each in (*strides, last))
    return small and len(sizes) <= MAX_NUMPY_RANK and prod(sizes) < 2**59


def _addresses(sizes: Sequence[int], strides: Sequence[int]) -> Lanes:
    """Return a view of a buffer whose elements hold their own offsets."""
    buffer = np.arange(offset_of([size - 1 for size in sizes], strides) + 1)
    return as_strided(buffer, sizes, [stride * buffer.itemsize for stride in strides], writeable=False)


def _take_along_axis(lookup: Lookup) -> Lanes:
    cut = [size if dim == lookup.axis else lookup.sizes[dim] for dim, size in enumerate(lookup.input_sizes)]
    stored = _addresses(lookup.stored_index_sizes, lookup.index_strides)
    index = np.broadcast_to(lookup.values.at(stored.astype(object)).astype(np.int64), lookup.sizes)
    return np.take_along_axis(_addresses(cut, lookup.input_strides), index, lookup.axis).ravel()
