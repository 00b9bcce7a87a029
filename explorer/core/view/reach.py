"""Where a view's offsets stop fitting 32 bits. Kernels that overflow there are right on every earlier row."""

from explorer.core.report import Trace
from explorer.core.symbolic import Expr, constants
from explorer.core.view.findings import ViewFinding
from explorer.core.view.view import View

INTEGER_OF_POWER = {31: "int32", 32: "uint32"}


def note_reach(view: View, trace: Trace, name: str = "view", offset: Expr = 0) -> None:
    """Note the first row that has an element at 2^31, and at 2^32. Rows lie along the largest stride."""
    if not isinstance(offset, int) or view.max_offset is None or offset + view.max_offset < 2 ** min(INTEGER_OF_POWER):
        return
    sizes, strides, last = constants(view.sizes), constants(view.strides), offset + view.max_offset
    if not sizes or not strides:
        return
    dim = max(range(view.rank), key=lambda each: strides[each] * (sizes[each] > 1))
    rows = [
        f"row {_first_row(last - 2**power, sizes[dim], strides[dim])} is the first to reach 2^{power}, which "
        f"overflows {integer}"
        for power, integer in INTEGER_OF_POWER.items()
        if last >= 2**power
    ]
    trace.find(
        ViewFinding.PAST_32_BITS,
        f"The {name}'s largest offset is {last:,} elements. Along dim {dim}, {', and '.join(rows)}. A kernel that "
        "computes offsets in that type gives wrong results from that row on.",
        name,
    )


def _first_row(excess: int, size: int, stride: int) -> int:
    """Each row before the last one ends a stride earlier."""
    return max(size - 1 - excess // stride, 0) if stride else 0
