"""The record of one API call (`CodegenApiParam`)."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.core.symbolic import Expr, symbol, total


@dataclass(frozen=True, slots=True)
class Operand:
    """An input or output of a call (`TensorParam`)."""

    name: str
    is_tensor: bool = True
    offset: Expr = 0


@dataclass(frozen=True, slots=True)
class Call:
    """`outer_loops` holds the trip counts of the plain loops around the call, outermost first."""

    api_name: str
    template_params: tuple[str, ...] = ()
    outer_loops: tuple[Expr, ...] = ()
    inputs: tuple[Operand, ...] = (Operand("src"),)
    outputs: tuple[Operand, ...] = (Operand("dst"),)
    tmp_buffer: bool = False
    count: Expr | str | None = None


def counter_name(loop: int) -> str:
    return f"outer_for_{loop}"


def loop_offset(strides: Sequence[Expr]) -> Expr:
    """Return the offset that the outer loops add, given the stride of each.

    >>> loop_offset([192]), loop_offset([])
    (192*outer_for_0, 0)
    """
    return total(symbol(counter_name(loop)) * stride for loop, stride in enumerate(strides))
