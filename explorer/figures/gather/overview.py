"""The whole input, shaded by how much of it the index picks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import numpy as np

from explorer.core.lowering.simt.lookup import Lookup
from explorer.core.row_major import coordinates_of, offset_of
from explorer.core.view.view import Index
from explorer.core.words import percentage
from explorer.figures.grid import Cell
from explorer.figures.overview import Overview, Side, near
from explorer.figures.theme import DATA, FAINT, mixed

MOST_COUNTED, SAMPLED = 4096, 1024  # Index values.
LINE_BINS, AXIS_BINS, OTHER_BINS = 40, 16, 10
_PALEST = "#e3eefa"


def input_overview(
    lookup: Lookup, row_dim: int | None, column_dim: int, links: Mapping[Index, Sequence[int]]
) -> Overview:
    """Return the input's two drawn dimensions, one of which is the axis. Any others are laid over each other.

    `links` has the input elements that the close-up reads, which get a frame. A click sends an output element.
    """
    axis, sizes, stored = lookup.axis, lookup.input_sizes, lookup.stored_index_sizes
    other = row_dim if column_dim == axis else column_dim
    reach = 1 if other is None else lookup.sizes[other]
    is_repeated = other is None or stored[other] == 1  # Each index value then picks a whole line of the map.
    along = Side.of_dim(sizes, axis, LINE_BINS if is_repeated else AXIS_BINS)
    across = Side.of_dim(sizes, other, 1 if is_repeated else OTHER_BINS, [reach])
    readers, is_counted = _readers(lookup), prod(stored) <= MOST_COUNTED

    def place(source: Index) -> tuple[int, int]:
        return source[axis], 0 if other is None else source[other]

    def bins(value: int, coordinate: int) -> tuple[int, int]:
        return along.bin_of(value), across.bin_of(coordinate)

    picked = defaultdict(list)
    for spot, reader in {place(source): reader for source, reader in readers.items()}.items():
        picked[bins(*spot)].append(reader)
    linked: dict[tuple[int, int], list[int]] = defaultdict(list)
    for source, numbers in links.items():
        linked[bins(*place(source))] += numbers

    def read_share(row: int, column: int) -> Fraction:
        values, coordinates = along_bins[row], across_bins[column]
        width = max(0, min(coordinates.stop, reach) - coordinates.start) if is_repeated else 1
        area = (values.stop - values.start) * (coordinates.stop - coordinates.start)
        return Fraction(len(picked[row, 0 if is_repeated else column]) * width, area)

    along_bins, across_bins = along.bins, across.bins
    shares = {spot: read_share(*spot) for spot in product(range(len(along_bins)), range(len(across_bins)))}
    densest = max(shares.values())

    def cell(row: int, column: int) -> Cell:
        values, share = along_bins[row], shares[row, column]
        where = f"dim {axis}: {values.start:,}" + f" to {values[-1]:,}" * (values.start < values[-1])
        if not share:
            return Cell(
                FAINT, "", f"{where}\nnot read{'' if is_counted else ' by the sample'}", links=linked[row, column]
            )
        colour = mixed(_PALEST, DATA, *(share / densest).as_integer_ratio())
        amount = percentage(*share.as_integer_ratio()) if is_counted else "some"
        reader = picked[row, 0 if is_repeated else column][0]
        return Cell(colour, "", f"{where}\n{amount} is read", near(reader), links=linked[row, column])

    cells = [[cell(row, column) for column in range(len(across_bins))] for row in range(len(along_bins))]
    stretches: dict[int, list[int]] = defaultdict(list)
    for value, coordinate in map(place, links):
        stretches[value].append(coordinate)
    frames = [
        (along.span(range(value, value + 1)), across.span(range(min(each), max(each) + 1)))
        for value, each in stretches.items()
    ]
    note = _note(lookup, len(readers), is_counted)
    if row_dim == axis:
        return Overview("whole input", "Whole input", note, along, across, cells, frames)
    turned = list(zip(*cells, strict=True))
    return Overview("whole input", "Whole input", note, across, along, turned, [(x, y) for y, x in frames])


def _readers(lookup: Lookup) -> dict[Index, Index]:
    """Return the input element that each stored index value picks, or each of a sample, with its output element."""
    stored, limit, random = lookup.stored_index_sizes, lookup.values.limit, Random(0)
    count = prod(stored)
    positions = range(count) if count <= MOST_COUNTED else [random.randrange(count) for _ in range(SAMPLED)]
    coordinates = coordinates_of(np.array(positions, dtype=object), stored)
    values = lookup.values.at(offset_of(coordinates, lookup.index_strides) + coordinates[0] * 0)
    return {
        (*reader[: lookup.axis], value % limit, *reader[lookup.axis + 1 :]): reader
        for reader, value in zip(zip(*coordinates, strict=True), values, strict=True)
        if -limit <= value < limit
    }


def _note(lookup: Lookup, distinct: int, is_counted: bool) -> str:
    sizes, stored = lookup.input_sizes, lookup.stored_index_sizes
    repeats = prod(size for dim, size in enumerate(lookup.sizes) if dim != lookup.axis and stored[dim] == 1)
    if not is_counted:
        amount = f"Read by {SAMPLED:,} sampled indices."
    elif len(sizes) == 2 and lookup.axis == 0 and repeats == sizes[1]:
        amount = f"Rows read: {distinct:,} of {sizes[0]:,}."
    else:
        amount = f"{percentage(distinct * repeats, prod(sizes)).capitalize()} of its elements are read."
    remarks = ["Bluer: more reads."] + ["Planes are overlaid."] * (sum(size > 1 for size in sizes) > 2)
    remarks += ["Indices are random."] * (len(lookup.values.typed or ()) < prod(stored))
    return f"{amount}\n{' '.join(remarks)}"
