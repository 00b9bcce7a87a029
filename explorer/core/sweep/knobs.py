"""The numbers of a case that can be swept, and the drafts on which they are turned."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel

from explorer.core.case import CAPTIONS, DEFAULT_EXAMPLE_VALUE, INT64_MAX, Case
from explorer.core.symbolic import Expr, Symbolic, substitute

# A case's fields, not yet validated. It is never changed in place, since the cells share its parts.
Draft = dict[str, Any]
Path = tuple[str | int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Knob:
    """One number of a case, which stands at each of `paths`. A symbol has no path, and its example as its value.

    `lowest`, `highest` and `step` only shape the default range. `name` is unique in its case, and reads in a sentence.
    """

    name: str
    value: int
    paths: tuple[Path, ...] = ()
    lowest: int = 1
    highest: int = INT64_MAX
    step: int = 1
    symbol: str | None = None


Settings = Mapping[Knob, int]


@dataclass(frozen=True, slots=True)
class Controls:
    """A case's knobs, the most natural first. `turn` gives the draft at some settings, with what follows from them."""

    knobs: Sequence[Knob]
    turn: Callable[[Settings], Draft]


@dataclass(frozen=True, slots=True)
class TightStrides:
    """The strides that are contiguous in a draft, so that they can stay so.

    Each link is a dimension and the one just inside it in memory, innermost first. Both count from the end, since a
    list of strides may cover only the last dimensions.
    """

    sizes: Path
    strides: Path
    links: tuple[tuple[int, int], ...]

    @classmethod
    def of(cls, draft: Draft, sizes_path: Path, strides_path: Path) -> Self:
        sizes, strides = value_at(draft, sizes_path) or (), value_at(draft, strides_path) or ()
        moving = [dim for dim in range(-1, -min(len(sizes), len(strides)) - 1, -1) if strides[dim] != 0]
        if all(isinstance(strides[dim], int) for dim in moving):
            # Of dimensions with one stride, a size of 1 may lie anywhere, and keeps its written place.
            moving.sort(key=lambda dim: abs(strides[dim]))
        links = []
        for position, dim in enumerate(moving):
            inside = (inner for inner in reversed(moving[:position]) if sizes[inner] * strides[inner] == strides[dim])
            if (inner := next(inside, None)) is not None:
                links.append((dim, inner))
        return cls(sizes_path, strides_path, tuple(links))

    def follow(self, draft: Draft, settings: Settings) -> Draft:
        """Return the draft with these strides contiguous again. One that is itself being swept stays."""
        if not self.links:
            return draft
        sizes, strides = value_at(draft, self.sizes), list(value_at(draft, self.strides))
        swept = [path[-1] for knob in settings for path in knob.paths if path[:-1] == self.strides]
        for dim, inner in self.links:
            if dim + len(strides) not in swept:
                strides[dim] = sizes[inner] * strides[inner]
        followed: Draft = with_value(draft, self.strides, strides)
        return followed


def draft_of(case: Case) -> Draft:
    """Return the case's fields as plain containers, less its name and description, which no cell deserves."""
    return {name: substituted(value, {}) for name, value in case.fields().items() if name not in CAPTIONS}


def turned(draft: Draft, settings: Settings, following: Sequence[TightStrides] = ()) -> Draft:
    for knob, value in settings.items():
        for path in knob.paths:
            draft = with_value(draft, path, value)
    for strides in following:
        draft = strides.follow(draft, settings)
    return draft


def substituted(part: Any, symbols: Mapping[str, int]) -> Any:
    """Return a part of a case as plain containers, with some symbols made constants."""
    if isinstance(part, Symbolic):
        return substitute(part, symbols) if symbols else part
    if isinstance(part, (tuple, list)):
        return [substituted(item, symbols) for item in part]
    if isinstance(part, BaseModel):
        return {name: substituted(getattr(part, name), symbols) for name in part.model_fields_set}
    return {name: substituted(item, symbols) for name, item in part.items()} if isinstance(part, dict) else part


def value_at(draft: Draft, path: Path) -> Any:
    value: Any = draft
    for key in path:
        value = value.get(key) if isinstance(value, dict) else value and value[key]
    return value


def with_value(container: Any, path: Path, value: object) -> Any:
    """Return a copy of nested lists and dicts with one value replaced.

    >>> with_value({"input": {"sizes": [2, 3]}}, ("input", "sizes", 1), 8)
    {'input': {'sizes': [2, 8]}}
    """
    copy = container.copy()
    copy[path[0]] = with_value(container[path[0]], path[1:], value) if len(path) > 1 else value
    return copy


def list_knobs(draft: Draft, path: Path, name: str, *, lowest: int = 1, twins: Sequence[Path] = ()) -> Iterator[Knob]:
    """Yield a knob for each constant of a list, the last first. `name` has a `{}` for its position.

    A list among `twins` is turned along wherever it holds the same value.
    """
    values: Sequence[Expr] = value_at(draft, path) or ()
    others = {twin: value_at(draft, twin) or () for twin in twins}
    for position, value in reversed(list(enumerate(values))):
        if isinstance(value, int):
            same = [twin for twin, items in others.items() if list(items[position : position + 1]) == [value]]
            yield Knob(name.format(position), value, tuple((*each, position) for each in (path, *same)), lowest)


def symbol_knobs(case: Case) -> list[Knob]:
    return [Knob(name, case.values.get(name, DEFAULT_EXAMPLE_VALUE), symbol=name) for name in case.symbols()]


def platform_controls(
    draft: Draft, knobs: Sequence[Knob], hardware: Mapping[str, int], largest_ub_bytes: int
) -> Controls:
    """Return the knobs with those of a device's cores and UB. A preset keeps its name unless one of these is turned."""
    figures = (
        Knob("core count", hardware["cores"], (("platform", "cores"),), highest=1024),
        Knob("UB size in bytes", hardware["ub_bytes"], (("platform", "ub_bytes"),), 256, largest_ub_bytes, step=256),
    )
    spelt_out = draft | {"platform": dict(hardware)}
    return Controls(
        [*knobs, *figures],
        lambda settings: turned(draft if settings.keys().isdisjoint(figures) else spelt_out, settings),
    )
