"""Two cases' fields, written so that a default is no difference."""

from functools import reduce
from typing import Any

from explorer.core.case import CAPTIONS, DEFAULT_EXAMPLE_VALUE, Case
from explorer.core.report import json_data

_NOT_INPUT = {"version", *CAPTIONS, "nodes"}


def input_fields(before: Case, after: Case) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return each side's fields as JSON data, nodes aside."""
    return _fields(before, after), _fields(after, before)


def _fields(case: Case, other: Case) -> dict[str, Any]:
    fields = case.model_dump(mode="json", exclude=_NOT_INPUT)
    # A preset's name would hide which of its figures differs from the other side's.
    if hardware := getattr(case, "hardware", None):
        fields["platform"] = hardware.model_dump(mode="json")
    others = other.implied()
    for path, own in case.implied().items():
        # Row-major strides differ only because the sizes do, and those are listed.
        are_defaults = all(side.value == side.default for side in (own, others[path]))
        *parents, name = path.split(".")
        reduce(dict.__getitem__, parents, fields)[name] = None if are_defaults else json_data(own.value)
    if unset := other.values.keys() - case.values.keys():
        fields["values"] |= {name: DEFAULT_EXAMPLE_VALUE for name in case.symbols() if name in unset}
    return fields
