"""What follows from the API form's fields. An empty field of strides stands for the scheduler's."""

from explorer.core.api.case import TileCase
from explorer.core.api.scheduling import is_scheduled, scheduled, stride_fields
from explorer.core.errors import CaseError
from explorer.core.words import counted
from explorer.ui.state.draft import Fields, Form, value_at, with_values

PACKED = "form.packed"
# Counted from the last axis, which is -1, so that they stay when an outer size is added.
REDUCED = "form.reduced"


def reduced_axes(fields: Fields) -> list[int]:
    """Return the axes as chosen, or else those whose output stride is 0."""
    if (chosen := value_at(fields, REDUCED)) is not None:
        return list(chosen)
    sizes = fields.get("sizes", ())
    axes = enumerate(zip(sizes, fields.get("dst_strides", ()), strict=False))
    return [axis - len(sizes) for axis, (size, stride) in axes if stride == 0 and size != 1]


def defaults(fields: Fields) -> Fields:
    """Return what each field stands for while it is empty."""
    rank, known = len(fields.get("sizes", ())), dict(fields)
    found: Fields = {}
    if fields["kind"] == "transpose":
        found["perm"] = list(reversed(range(rank)))
        known.setdefault("perm", found["perm"])
    if fields["kind"] == "reduce":
        reduced = reduced_axes(fields)
        known["dst_strides"] = [int(axis not in reduced) for axis in range(-rank, 0)]
    align_rows = not value_at(fields, PACKED)
    return found | {name: scheduled(known, name, align_rows=align_rows) for name in stride_fields(fields["kind"])}


def _fields_of(case: TileCase, data: Fields) -> Fields:
    in_ub = [name for name in stride_fields(case.kind, only_ub=True) if name in data]
    is_aligned, is_packed = (all(is_scheduled(data, name, align_rows=each) for name in in_ub) for each in (True, False))
    fields = with_values(data, {PACKED: (is_packed and not is_aligned) or None})
    following = [name for name in stride_fields(case.kind) if name in data and data[name] == defaults(fields)[name]]
    if case.kind == "reduce":
        passes = data.get("merge_times", 1) if data.get("multi_reduce") else data.get("merge_times")
        reduced = reduced_axes(data) if "dst_strides" in following else None
        fields = with_values(fields, {REDUCED: reduced, "merge_times": passes})
    return with_values(fields, dict.fromkeys(following))


def _case_data(fields: Fields, typed: list[str]) -> Fields:
    if fields["kind"] == "reduce":
        _check_reduced(fields)
        if "merge_times" in typed:
            fields = with_values(fields, {"multi_reduce": "merge_times" in fields or None})
    # A list that cannot be worked out is left to the message of the field that it follows from.
    unknown: list[int] | None = None if fields["kind"] == "broadcast" and "src_sizes" not in fields else []
    missing = {name: value for name, value in defaults(fields).items() if name not in fields}
    return with_values(
        fields, {name: value or ([] if name != "src_strides" else unknown) for name, value in missing.items()}
    )


def _check_reduced(fields: Fields) -> None:
    chosen, rank = value_at(fields, REDUCED), len(fields.get("sizes", ()))
    if chosen and rank and -min(chosen) > rank:
        raise CaseError(REDUCED, f"axis {min(chosen)} is reduced, but Sizes has only {counted(rank, 'axis', 'axes')}")
    if chosen is None or len(fields.get("dst_strides", ())) != rank:
        return
    if reduced_axes(with_values(fields, {REDUCED: None})) != [axis for axis in chosen if fields["sizes"][axis] != 1]:
        raise CaseError("dst_strides", "the stride must be 0 on the axes under Reduced axes, and on no others")


FORM = Form(_fields_of, _case_data)
