"""One output element: which is followed at first, and its arithmetic in words."""

from explorer.core.row_major import coordinates_of, offset_of, row_major_strides
from explorer.core.split.case import uint32
from explorer.core.split.cutting import Cutting
from explorer.core.split.decision import SplitDecision, SplitReport
from explorer.core.split.element_origin import origin_of
from explorer.core.split.index_map import Exit, map_index
from explorer.core.split.plan import Range, right_elements
from explorer.core.split.replay import numpy_source
from explorer.core.split.tensor_list import TENSOR_NUMBERS
from explorer.core.view.view import Index
from explorer.core.words import listed

# A slice, and a flat index in it.
Element = tuple[int, int]


def element_pick(number: int, local: int) -> str:
    return f"{number}:{local}"


def first_element(report: SplitReport) -> Element:
    """Return the first probe, or else an element that goes wrong; where it can, the first of a later slice."""
    decision = report.decision
    cutting, tiling = decision.cutting, decision.ordered_tiling
    if report.case.probes:
        return report.case.probes[0].slice, report.case.probes[0].local
    if tiling is None or cutting.slice_count > TENSOR_NUMBERS:
        return 0, 0
    if decision.plan and decision.plan.first_overrun:
        return cutting.locate(decision.plan.first_overrun.position)
    first_wrong = right_elements(cutting, tiling) % cutting.elements
    next_slice = cutting.positions(cutting.locate(max(first_wrong - 1, 0))[0]).stop
    return cutting.locate(next_slice if next_slice < cutting.elements else first_wrong)


def input_index(cutting: Cutting, element: Element) -> Index:
    """Return the coordinates of the input element that NumPy puts there."""
    source = numpy_source(cutting, cutting.positions(element[0])[element[1]])
    return tuple(coordinates_of(source, cutting.cut_shape))


def map_arithmetic(cutting: Cutting, element: Element) -> str:
    """Return what the index map does with the element, with the numbers put in."""
    fetch, subject = map_index(cutting, *element), f"Index {element[1]} of slice {element[0]}"
    if fetch.exit is not Exit.MAPPED:
        return f"{subject} {fetch.outcome}."
    axis, strides = uint32(cutting.axis), row_major_strides(cutting.shape)
    is_exact = fetch.start * strides[axis] + offset_of(fetch.coordinates, strides) == fetch.source
    terms = [
        f"({coordinate} + start {fetch.start})×{stride}" if dim == axis else f"{coordinate}×{stride}"
        for dim, (coordinate, stride) in enumerate(zip(fetch.coordinates, strides, strict=True))
    ]
    place = f"{listed(fetch.coordinates)} of {listed(fetch.slice_shape)}"
    return f"{subject} is {place}: it fetches {' + '.join(terms)} = {fetch.source}{'' if is_exact else ' (mod 2^32)'}."


def element_story(decision: SplitDecision, element: Element) -> str:
    """Return the index map's arithmetic and, for an element that exists, what the copy-out then makes of it."""
    cutting, tiling, first_pass = decision.cutting, decision.ordered_tiling, map_arithmetic(decision.cutting, element)
    if tiling is None or not cutting.holds(*element):
        return first_pass
    position = cutting.positions(element[0])[element[1]]
    origin = origin_of(cutting, tiling, position)
    each, expected = origin.copied_in, numpy_source(cutting, position)
    if each is None or origin.mishap:
        return f"{first_pass}\nThe element {origin.mishap}."
    if each.slice != element[0]:
        second_pass = f"Slice {each.slice}, whose number wraps to {element[0]}, overwrites it"
    else:
        second_pass = f"Core {each.core} writes position {position} from its tile {each.tile}, {_part(each, position)}"
    if each.core:
        second_pass += f", but reads workspace position {origin.workspace_position}, which is core 0's"
    if origin.received == expected:
        return f"{first_pass}\n{second_pass}."
    return f"{first_pass}\n{second_pass}: it gets {origin.received}, where NumPy has {expected}."


def _part(each: Range, position: int) -> str:
    offset = position - each.position
    if offset < each.copy.head:
        return "in the scalar head"
    return "in the DMA body" if offset < each.copy.head + each.copy.body else "in the scalar tail"
