"""Filling in a case's strides as the scheduler would, so that a form or a sweep need only give sizes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.core.api.tile import C_TYPES, scheduled_strides
from explorer.core.case import checked_expression
from explorer.core.errors import CaseError
from explorer.core.report import json_data
from explorer.core.symbolic import Expr

Draft = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class _Tensor:
    """A list of strides, and the sizes that it places. One in GM is never aligned."""

    field: str
    sizes: Callable[[Draft], Sequence[object]]
    in_ub: bool = True
    packs_single_values: bool = False  # A reduce writes, and a broadcast reads, one value a row back to back.

    def strides(self, draft: Draft, *, align_rows: bool) -> list[Any]:
        sizes = [checked_expression(size) for size in self.sizes(draft)]
        is_packed = self.packs_single_values and sizes[-1:] == [1] and draft.get("generation") != 1
        align_rows = align_rows and self.in_ub and not is_packed and draft["dtype"] in C_TYPES
        strides: list[Any] = json_data(scheduled_strides(sizes, draft["dtype"], align_rows=align_rows))
        return strides


def _kept_sizes(draft: Draft) -> list[object]:
    return [1 if stride == 0 else size for size, stride in zip(draft["sizes"], draft["dst_strides"], strict=False)]


_TENSORS = {
    "copy": (_Tensor("gm_strides", lambda d: d["sizes"], in_ub=False), _Tensor("ub_strides", lambda d: d["sizes"])),
    "reduce": (
        _Tensor("src_strides", lambda d: d["sizes"]),
        _Tensor("dst_strides", _kept_sizes, packs_single_values=True),
    ),
    "transpose": (
        _Tensor("src_strides", lambda d: d["sizes"]),
        _Tensor("dst_strides", lambda d: [d["sizes"][axis] for axis in d["perm"]]),
    ),
    "broadcast": (
        _Tensor("src_strides", lambda d: d.get("src_sizes") or (), packs_single_values=True),
        _Tensor("dst_strides", lambda d: d["dst_sizes"]),
    ),
}


def stride_fields(kind: str, *, only_ub: bool = False) -> list[str]:
    return [tensor.field for tensor in _TENSORS[kind] if tensor.in_ub or not only_ub]


def scheduled(draft: Draft, field: str, *, align_rows: bool) -> list[Any] | None:
    """Return the scheduler's strides for a field, or None if the other fields do not give them.

    Of a reduce's `dst_strides` it reads only which are 0.
    """
    tensor = next(tensor for tensor in _TENSORS[draft["kind"]] if tensor.field == field)
    try:
        return tensor.strides(draft, align_rows=align_rows) or None
    except (CaseError, LookupError, TypeError):
        return None


def is_scheduled(draft: Draft, field: str, *, align_rows: bool) -> bool:
    strides = scheduled(draft, field, align_rows=align_rows)
    return strides is not None and _expressions(strides) == _expressions(draft.get(field) or ())


def following_strides(draft: Draft, changes: Mapping[str, object]) -> dict[str, object]:
    """Return, for a case with changed sizes, each list of strides that was the scheduler's and so follows them."""
    edited = {**draft, **changes}
    if draft["kind"] == "reduce":
        # An axis of size 1 has stride 0 whether it is reduced or not. It counts as kept.
        axes = zip(draft["sizes"], draft["dst_strides"], strict=False)
        edited["dst_strides"] = [int(size == 1 or stride != 0) for size, stride in axes]
    following: dict[str, object] = {}
    for field in stride_fields(draft["kind"]):
        for align_rows in (False, True):
            if is_scheduled(draft, field, align_rows=align_rows):
                following[field] = scheduled(edited, field, align_rows=align_rows)
    return following


def _expressions(values: Sequence[object]) -> list[Expr]:
    return [checked_expression(value) for value in values]
