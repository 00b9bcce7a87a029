"""Positions, coordinates and offsets in a block of constant sizes."""

from collections.abc import Sequence
from math import prod
from typing import Any

# One integer, or a NumPy array that holds one for each of many elements. A gather's arrays hold Python's
# integers, since a 64-bit magic division needs a 128-bit product.
Lanes = Any


def row_major_strides(sizes: Sequence[int]) -> tuple[int, ...]:
    """Return, for each dimension, the product of the later sizes.

    >>> row_major_strides([2, 3, 4])
    (12, 4, 1)
    """
    return tuple([prod(sizes[dim + 1 :]) for dim in range(len(sizes))])


def coordinates_of(position: Lanes, sizes: Sequence[int]) -> list[Lanes]:
    """Return the coordinates of a row-major position.

    >>> coordinates_of(17, [2, 3, 4])
    [1, 1, 1]
    """
    coordinates = []
    for size in reversed(sizes):
        coordinates.append(position % size)
        position = position // size
    return coordinates[::-1]


def position_of(coordinates: Sequence[int], sizes: Sequence[int]) -> int:
    position = 0
    for coordinate, size in zip(coordinates, sizes, strict=True):
        position = position * size + coordinate
    return position


def offset_of(coordinates: Sequence[Lanes], strides: Sequence[int]) -> Lanes:
    return sum(coordinate * stride for coordinate, stride in zip(coordinates, strides, strict=True) if stride)
