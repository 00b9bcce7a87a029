"""Dotted paths into JSON data. In a list, a step is a position or the `name` of an item."""

from typing import Any

from explorer.core.errors import CaseError
from explorer.core.words import counted, nearest_hint, shortened


def value_at(data: Any, path: str) -> Any:
    """Return the value at a path, or raise `CaseError`.

    >>> value_at({"nodes": [{"name": "abs", "sizes": [4, 8]}]}, "nodes.abs.sizes.1")
    8
    """
    for step in path.split("."):
        data = data[_key(data, step, path)]
    return data


def with_value(data: Any, path: str, value: object) -> Any:
    """Return a copy with the value set. The last step may add a field, or an item with that name.

    >>> with_value({"nodes": [{"name": "x"}]}, "nodes.y", {"name": "y"})
    {'nodes': [{'name': 'x'}, {'name': 'y'}]}
    """

    def changed(part: Any, step: str, *rest: str) -> Any:
        if not rest and isinstance(part, dict):
            return part | {step: value}
        if not rest and isinstance(part, list) and _name(value) == step and step not in map(_name, part):
            return [*part, value]
        key, copy = _key(part, step, path), part.copy()
        copy[key] = changed(part[key], *rest) if rest else value
        return copy

    return changed(data, *path.split("."))


def _key(data: object, step: str, path: str) -> Any:
    keys: dict[str, object] = {}
    if isinstance(data, dict):
        keys = {key: key for key in data}
    elif isinstance(data, list):
        keys = {name: position for position, item in enumerate(data) for name in (_name(item), str(position)) if name}
    if step in keys:
        return keys[step]
    hint = nearest_hint(step, keys)
    if isinstance(data, list) and step.isdigit():
        hint = f"the list has {counted(len(data), 'item')}, numbered from 0"
    raise CaseError("", f"{shortened(path)!r} has no field {shortened(step)!r}; {hint}")


def _name(item: object) -> Any:
    return item.get("name") if isinstance(item, dict) else None
