"""Filling in a case's strides as the scheduler would, so that a form need only ask for sizes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.core.api.case import MAX_AXES, BroadcastCase, ReduceCase, TileCase, TransposeCase, default_axis_names
from explorer.core.api.kind import RULES
from explorer.core.api.tile import C_TYPES, scheduled_strides
from explorer.core.case import Case, InvalidCase, checked_expression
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


def ub_strides(case: TileCase, *, align_rows: bool) -> dict[str, object]:
    """Return the scheduler's strides for each of the case's tensors in UB, by field."""
    draft = case.document()
    tensors = (tensor for tensor in _TENSORS[case.kind] if tensor.in_ub)
    return {tensor.field: tensor.strides(draft, align_rows=align_rows) or None for tensor in tensors}


def reducing(case: TileCase, axes: Sequence[str]) -> dict[str, object]:
    """Return the edit that makes a reduce run over the named axes."""
    draft = case.document() | {"dst_strides": [int(name not in axes) for name in case.axis_names]}
    return {"dst_strides": _TENSORS["reduce"][1].strides(draft, align_rows=True)}


def completed_edit(
    case: TileCase, draft: Draft, changes: Mapping[str, object], earlier: Sequence[Case] = ()
) -> dict[str, object]:
    """Return an edit of the draft, with what follows from it. `case` is the last well-formed draft.

    Strides that were the scheduler's stay the scheduler's, and so do emptied ones. Strides that the user chose are
    kept for as long as the rank is. An edit that cannot be made sense of is left for validation to explain.
    """
    try:
        following = _reshaped(case, {**draft, **changes}, changes)
        edited = {**draft, **changes, **following}
        for tensor in _TENSORS[case.kind]:
            if changes.get(tensor.field) is None and (align_rows := _alignment(tensor, case, edited)) is not None:
                known = dict(edited)
                if isinstance(case, ReduceCase) and len(case.sizes) == len(edited["sizes"]):
                    known["dst_strides"] = _output_steps(case, earlier)
                following[tensor.field] = tensor.strides(known, align_rows=align_rows) or None
    except (CaseError, LookupError, TypeError):
        return dict(changes)
    # Strides that followed a typo would pass for the user's own once it is mended.
    outcome = RULES.parse({key: value for key, value in {**draft, **changes, **following}.items() if value is not None})
    if isinstance(outcome, InvalidCase) and any(error.field.partition("[")[0] in changes for error in outcome.errors):
        return dict(changes)
    return {**changes, **following}


def _output_steps(case: ReduceCase, earlier: Sequence[Case]) -> list[Expr]:
    """Return output strides that say which axes are kept.

    An axis of size 1 has stride 0 either way, as it has while "16" is being typed. It is what it was before that.
    """
    rank, steps = len(case.sizes), [1] * len(case.sizes)
    for each in (*earlier, case):
        if isinstance(each, ReduceCase) and len(each.sizes) == len(each.dst_strides) == rank:
            axes = zip(steps, each.sizes, each.dst_strides, strict=True)
            steps = [step if size == 1 else int(stride != 0) for step, size, stride in axes]
    return list(steps)


def _alignment(tensor: _Tensor, case: TileCase, edited: Draft) -> bool | None:
    """Tell whether the tensor is to be filled in with aligned rows or packed ones; None to leave it alone."""
    given = edited.get(tensor.field)
    if not given or len(given) != len(tensor.sizes(edited)):
        return True
    before = case.document()
    old = _expressions(before.get(tensor.field) or ())
    if len(old) != len(given):
        return True
    matches = (align for align in (True, False) if _expressions(tensor.strides(before, align_rows=align)) == old)
    return next(matches, None) if _expressions(given) == old else None


def _expressions(values: Sequence[object]) -> list[Expr]:
    return [checked_expression(value) for value in values]


def _reshaped(case: TileCase, edited: Draft, changes: Mapping[str, object]) -> dict[str, object]:
    """Return the lists that must follow a change of rank or of the axes' names. Axes are matched from the last."""
    sizes = edited["dst_sizes" if isinstance(case, BroadcastCase) else "sizes"]
    rank, following = len(sizes), dict[str, object]()
    if not 1 <= rank <= MAX_AXES:
        raise CaseError("sizes", "the rank is out of range")
    if rank != len(case.tile_sizes) and not changes.keys().isdisjoint(("sizes", "dst_sizes")):
        following["axes"] = None
        if isinstance(case, TransposeCase):
            following["perm"] = list(reversed(range(rank)))
        if isinstance(case, ReduceCase):
            following["dst_strides"] = [*[1] * rank, *case.document()["dst_strides"]][-rank:]
        if edited.get("src_sizes"):
            following["src_sizes"] = [*[1] * rank, *edited["src_sizes"]][-rank:]
    names = {**edited, **following}.get("axes") or default_axis_names(rank)
    if case.tile_inner and len(names) == rank:
        pairs = zip(reversed(case.axis_names), reversed(names), strict=False)
        following["tile_inner"] = [new for old, new in pairs if old in case.tile_inner][::-1] or None
    return following
