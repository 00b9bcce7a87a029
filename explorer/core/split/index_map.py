"""The kernel's index map (`split_utils.h`): from a slice and a flat index in it to a flat index in the input."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from explorer.core.report import Trace
from explorer.core.row_major import row_major_strides
from explorer.core.split.case import uint32
from explorer.core.split.cutting import Cutting, Mode


class Exit(StrEnum):
    """Where a call of the map ends. Every guard returns a value that looks like any other index."""

    DEGENERATE = "degenerate"
    BAD_SLICE = "bad_slice"
    ZERO_UNIT = "zero_unit"
    NEGATIVE_AXIS = "negative_axis"
    BAD_AXIS = "bad_axis"
    EMPTY_AXIS = "empty_axis"
    UNEVEN = "uneven"
    PAST_END = "past_end"
    DIVIDE_BY_ZERO = "divide_by_zero"
    MAPPED = "mapped"


GUARD_QUESTIONS = {
    Exit.DEGENERATE: "Is the input a scalar, or are there no sections?",
    Exit.BAD_SLICE: "Is the slice number past the last slice?",
    Exit.ZERO_UNIT: "Are there no elements per step along the axis?",
    Exit.NEGATIVE_AXIS: "Is the axis negative?",
    Exit.BAD_AXIS: "Is the axis past the last dimension?",
    Exit.EMPTY_AXIS: "Does the axis have size 0?",
    Exit.UNEVEN: "Do the sections leave a remainder?",
    Exit.PAST_END: "Is the local index past the slice's end?",
    Exit.DIVIDE_BY_ZERO: "Is a stride of the slice 0?",
}
GUARD_CAUSES = {
    Exit.DEGENERATE: "the input is a scalar or there are no sections",
    Exit.BAD_SLICE: "there is no such slice",
    Exit.ZERO_UNIT: "there are no elements per step along the axis",
    Exit.NEGATIVE_AXIS: "the axis is negative",
    Exit.BAD_AXIS: "the input has no such axis",
    Exit.EMPTY_AXIS: "the axis has size 0",
    Exit.UNEVEN: "the sections do not divide the axis",
    Exit.PAST_END: "the index is past the slice's end",
    Exit.DIVIDE_BY_ZERO: "a stride of the slice is 0",
}
_AXIS_GUARDS = (Exit.ZERO_UNIT, Exit.NEGATIVE_AXIS, Exit.BAD_AXIS, Exit.EMPTY_AXIS)
GUARD_ORDER = {
    Mode.EVEN: (Exit.DEGENERATE, *_AXIS_GUARDS, Exit.UNEVEN, Exit.BAD_SLICE, Exit.PAST_END, Exit.DIVIDE_BY_ZERO),
    Mode.INDICES: (Exit.DEGENERATE, Exit.BAD_SLICE, *_AXIS_GUARDS, Exit.PAST_END, Exit.DIVIDE_BY_ZERO),
}


@dataclass(frozen=True, slots=True)
class Fetch:
    """One call of the map. A mapped one keeps its arithmetic: the index's coordinates in the slice, and what is added
    to the one on the axis."""

    source: int | None
    exit: Exit
    slice_shape: tuple[int, ...] = ()
    coordinates: tuple[int, ...] = ()
    start: int = 0

    @property
    def outcome(self) -> str:
        """What a call that leaves through a guard does, as the end of a sentence."""
        does = "divides by zero" if self.source is None else f"silently returns {self.source}"
        does += ", the local index itself" if self.exit is Exit.NEGATIVE_AXIS else ""
        return f"stops at the guard {self.exit}, because {GUARD_CAUSES[self.exit]}: the kernel {does}"


def map_index(cutting: Cutting, number: int, local: int, trace: Trace | None = None) -> Fetch:
    """Return the input element that the kernel fetches for index `local` of slice `number`.

    >>> map_index(Cutting((4, 5), 1, Mode.INDICES, 0, (1, 2), 4), 2, 4).source
    8
    """
    trace = trace or Trace()
    for guard in GUARD_ORDER[cutting.mode]:
        applies, values = _guard(guard, cutting, number, local)
        if trace.check(GUARD_QUESTIONS[guard], applies, **values):
            return Fetch({Exit.NEGATIVE_AXIS: local, Exit.DIVIDE_BY_ZERO: None}.get(guard, 0), guard)
    start, slice_shape = _slice_geometry(cutting, number)
    coordinates, source = map_past_guards(cutting, number, local)
    trace.decide("Which input element is that?", source, coordinates=coordinates, slice_start=start)
    return Fetch(source, Exit.MAPPED, slice_shape, coordinates, start)


def map_past_guards(cutting: Cutting, number: int, local: Any) -> tuple[tuple[Any, ...], Any]:
    """Return the coordinates in the slice and the source, of one index or of a NumPy array of them."""
    start, slice_shape = _slice_geometry(cutting, number)
    input_strides = row_major_strides(cutting.shape)
    coordinates, source = [], start * input_strides[uint32(cutting.axis)]
    for slice_stride, input_stride in zip(_kernel_strides(slice_shape), input_strides, strict=True):
        coordinate, local = divmod(local, slice_stride)
        coordinates.append(coordinate)
        source = source + coordinate * input_stride
    return tuple(coordinates), uint32(source)


def _guard(guard: Exit, cutting: Cutting, number: int, local: int) -> tuple[bool, dict[str, object]]:
    """Return whether the guard applies, and the values that it looks at. It may rely on those before it."""
    axis = uint32(cutting.axis)
    match guard:
        case Exit.DEGENERATE:
            return 0 in (cutting.rank, cutting.slice_count), {"rank": cutting.rank, "slices": cutting.slice_count}
        case Exit.BAD_SLICE:
            return number >= cutting.slice_count, {"slice": number, "slices": cutting.slice_count}
        case Exit.ZERO_UNIT:
            return cutting.unit == 0, {"unit": cutting.unit}
        case Exit.NEGATIVE_AXIS:
            return cutting.axis < 0, {"axis": cutting.axis}
        case Exit.BAD_AXIS:
            return axis >= cutting.rank, {"axis": axis, "rank": cutting.rank}
        case Exit.EMPTY_AXIS:
            return cutting.shape[axis] == 0, {"axis_size": cutting.shape[axis]}
        case Exit.UNEVEN:
            size, sections = cutting.shape[axis], cutting.sections
            return size % sections != 0, {"axis_size": size, "sections": sections}
    slice_shape = _slice_geometry(cutting, number)[1]
    if guard is Exit.PAST_END:
        length = uint32(slice_shape[axis] * cutting.unit)
        return local >= length, {"local_index": local, "slice_elements": length}
    strides = _kernel_strides(slice_shape)
    return 0 in strides, {"slice_strides": strides}


def _slice_geometry(cutting: Cutting, number: int) -> tuple[int, tuple[int, ...]]:
    """Return where the kernel takes the slice to start on the axis, and its shape."""
    shape, axis = cutting.shape, uint32(cutting.axis)
    if cutting.mode is Mode.EVEN:
        length = shape[axis] // cutting.sections
        start = number * length
    else:
        start, end = (0, *cutting.cuts, shape[axis])[number : number + 2]
        length = uint32(end - start)
    return start, (*shape[:axis], length, *shape[axis + 1 :])


def _kernel_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(uint32, row_major_strides(shape)))
