"""Where two pieces of JSON data differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Difference(NamedTuple):
    """A field's value on each side. None stands for a field that a side lacks."""

    path: str
    before: Any
    after: Any


def differences(before: Any, after: Any, path: str = "") -> Iterator[Difference]:
    """Yield the innermost fields that differ. A list of plain values is one field, and named items are paired by name.

    >>> list(differences({"input": {"sizes": [4, 8], "dtype": "int8"}}, {"input": {"sizes": [4, 9], "dtype": "int8"}}))
    [Difference(path='input.sizes', before=[4, 8], after=[4, 9])]
    """
    if before == after:
        return
    left, right = _members(before), _members(after)
    if left is None or right is None or not (left or right):
        yield Difference(path.removeprefix("."), before, after)
        return
    if left == right:
        yield Difference(f"order of {path.removeprefix('.')}", *([key[1:-1] for key in side] for side in (left, right)))
    for key in left | right:
        yield from differences(left.get(key), right.get(key), path + key)


def _members(value: object) -> dict[str, Any] | None:
    """Return a value's parts by the end of their paths, or None if it is compared whole."""
    if isinstance(value, dict):
        return {f".{key}": item for key, item in value.items()}
    if value is None or value == []:
        return {}
    if not isinstance(value, list) or not any(isinstance(item, dict) for item in value):
        return None
    named = {f"[{item['name']}]": item for item in value if isinstance(item, dict) and item.get("name")}
    return named if len(named) == len(value) else {f"[{position}]": item for position, item in enumerate(value)}
