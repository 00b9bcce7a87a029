"""Operator calls: what code, traces and profiles state, before any of it is a case."""

from dataclasses import dataclass

from explorer.core.view.view import View


@dataclass(frozen=True, slots=True)
class Operand:
    view: View
    dtype: str


@dataclass(frozen=True, slots=True)
class Call:
    """An operator under PyTorch's name, with the tensor that it reads and its index tensors.

    `axis` counts from the front. `shifts` and `dims` are a roll's, as written.
    """

    operator: str
    operands: tuple[Operand, ...] = ()
    axis: int = 0
    shifts: tuple[int, ...] = ()
    dims: tuple[int, ...] = ()
