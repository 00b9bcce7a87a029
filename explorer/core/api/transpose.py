"""The parameters of a transpose, which gathers through a table of source offsets (`TransposeSpecificParams`)."""

from dataclasses import dataclass

from explorer.core.api.call import Call, Operand, loop_offset
from explorer.core.api.case import TransposeCase
from explorer.core.api.findings import ApiFinding
from explorer.core.api.overwrites import find_overwrites
from explorer.core.dtypes import DTYPE_BITS, dtype_bytes
from explorer.core.report import Trace, Verdict
from explorer.core.symbolic import Expr, is_equal, is_less, product
from explorer.core.words import counted

MAX_INNER_AXES = 3
MAX_CALL_AXES = 4


@dataclass(frozen=True, slots=True)
class TransposePlan:
    """The three lists cover the last `total_axes` output axes, and the offset table the last `inner_axes`."""

    inner_axes: int
    total_axes: int
    index_dtype: str
    output_dims: tuple[Expr, ...]
    input_strides: tuple[Expr, ...]
    output_strides: tuple[Expr, ...]
    call: Call

    @property
    def table_length(self) -> Expr:
        return product(self.output_dims[-self.inner_axes :])

    @property
    def largest_index(self) -> int:
        return (1 << DTYPE_BITS[self.index_dtype] - 1) - 1


def plan_transpose(case: TransposeCase, trace: Trace) -> TransposePlan:
    tile, dst_strides = case.tile, case.dst_strides
    sizes = [case.sizes[axis] for axis in case.perm]
    src_strides = tuple(case.src_strides[axis] for axis in case.perm)
    inner_axes = 1
    while inner_axes < min(tile.rank, MAX_INNER_AXES):
        stride, span = dst_strides[-inner_axes - 1], sizes[-inner_axes] * dst_strides[-inner_axes]
        step = trace.about(f"axis {tile.names[case.perm[-inner_axes - 1]]}")
        if not step.check(
            "Does it continue the output axes inside it?", is_equal(stride, span), stride=stride, span=span
        ):
            break
        inner_axes += 1
    trace.decide("How many inner axes does the offset table cover?", inner_axes, most=MAX_INNER_AXES)
    total_axes = trace.decide("How many axes does one call take?", min(tile.rank, MAX_CALL_AXES), rank=tile.rank)
    element_bytes = dtype_bytes(case.dtype)
    is_narrow = trace.check(
        "Is an element at most 2 bytes, so that the index has 16 bits?", element_bytes <= 2, size=element_bytes
    )
    dims, outer = tuple(map(tile.actual, sizes)), tile.rank - total_axes
    call = Call(
        "TransposeExtend",
        (str(inner_axes), str(total_axes)),
        dims[:outer],
        (Operand("src", offset=loop_offset(src_strides[:outer])),),
        (Operand("dst", offset=loop_offset(dst_strides[:outer])),),
        tmp_buffer=True,
    )
    index_dtype = "int16" if is_narrow else "int32"
    return TransposePlan(
        inner_axes, total_axes, index_dtype, dims[outer:], src_strides[outer:], dst_strides[outer:], call
    )


def transpose_verdict(case: TransposeCase, plan: TransposePlan) -> Verdict:
    tile, inner = case.tile, case.perm[-plan.inner_axes :]
    reason = (
        f"The kernel reorders the elements with a table of offsets. The table holds one {plan.index_dtype} source "
        f"offset for each element of {tile.named(inner)}"
    )
    if others := case.perm[: -plan.inner_axes]:
        reason += f", and is used again for each index of {tile.named(others)}"
    if plan.call.outer_loops:
        reason += f", in {counted(product(plan.call.outer_loops), 'call')}"
    headline = f"{', '.join(tile.names)} → {', '.join(tile.names[axis] for axis in case.perm)}"
    identifier = f"TransposeExtend<{plan.inner_axes}, {plan.total_axes}>"
    return Verdict(f"{headline} through a table of {counted(plan.table_length, 'offset')}", f"{reason}.", (identifier,))


def add_transpose_findings(case: TransposeCase, plan: TransposePlan, trace: Trace) -> None:
    tile, last_axis, last_stride = case.tile, case.perm[-1], case.dst_strides[-1]
    indices = {
        "An output size": plan.output_dims,
        "An input stride": plan.input_strides,
        "An output stride": plan.output_strides,
        "The table's length": (plan.table_length,),
    }
    too_large = [(what, value) for what in indices for value in indices[what] if is_less(plan.largest_index, value)]
    for what, value in too_large[:1]:
        trace.find(
            ApiFinding.INDEX_OVERFLOW,
            f"{what} is {value:,}, but with {case.dtype} data the index type is {plan.index_dtype}, whose largest "
            f"value is {plan.largest_index:,}. Use a smaller tile.",
        )
    if isinstance(last_stride, int) and last_stride != 1 and case.sizes[last_axis] != 1:
        trace.find(
            ApiFinding.STRIDED_OUTPUT,
            f"The output's last stride is {last_stride:,}, but the kernel writes what it gathers to consecutive "
            f"addresses. It ignores the output strides of {tile.named(case.perm[-plan.inner_axes :])}.",
            tile.names[last_axis],
        )
    find_overwrites([case.sizes[axis] for axis in case.perm], case.dst_strides, trace)
    for axis in case.perm[tile.rank - plan.inner_axes + 1 :]:
        if tile.is_tile_inner[axis]:
            trace.find(
                ApiFinding.TAIL_PACKED,
                f"The output counts as contiguous at the full size {case.sizes[axis]} of {tile.names[axis]}. On the "
                "last tile that axis is shorter, and its rows are written closer together than the strides say.",
                tile.names[axis],
            )
