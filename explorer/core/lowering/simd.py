"""How a SIMD candidate picks elements out of its window in UB."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.core.graph.case import Tensor
from explorer.core.lowering.access import Access
from explorer.core.lowering.operands import Operand, dims_by_axis
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.symbolic import Truth, is_less, product
from explorer.core.view.layout import Layout
from explorer.core.view.view import View


class Fallback(StrEnum):
    STRIDED = "strided"
    GATHER_API = "gather_api"
    REGISTER_GATHER = "register_gather"


FALLBACK_TITLES = {
    Fallback.STRIDED: "strided gather",
    Fallback.GATHER_API: "Gather API",
    Fallback.REGISTER_GATHER: "register gather",
}


@dataclass(frozen=True, slots=True)
class SimdPlan:
    """`fallback` runs unless the row copy that `try_embedding` asks for does. `padded` is of the output in UB."""

    fallback: Fallback
    try_embedding: bool
    padded: Truth


def plan_simd(
    template: Template, source: Operand, index: Operand, output: Tensor, access: Access, trace: Trace
) -> SimdPlan:
    padded = _is_padded(output, trace)
    is_dense = source.layout is index.layout is Layout.DENSE
    fallback = Fallback.GATHER_API if template is Template.SIMD_GATHER_API else Fallback.REGISTER_GATHER
    fallback = fallback if is_dense and not padded else Fallback.STRIDED
    trace.decide("How are elements picked in UB?", fallback, input=source.layout, index=index.layout, padded=padded)
    return SimdPlan(fallback, template is Template.SIMD and access.can_use_simd_embedding, padded)


def _is_padded(output: Tensor, trace: Trace) -> Truth:
    axes, strides, dims = output.vectorized_axes, output.vectorized_strides, dims_by_axis(output)
    if len(axes) < 2 or len(axes) != len(strides) or not dims.keys() >= set(axes):
        return Truth.FALSE
    tile = View.of_dims((dims[axis][0], stride) for axis, stride in zip(axes, strides, strict=True) if stride != 0)
    elements = product(tile.sizes)
    return trace.decide("Is the output padded in UB?", is_less(elements, tile.span), span=tile.span, elements=elements)
