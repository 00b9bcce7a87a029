"""One state of a document: what its fields hold, and the last case that they made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from explorer.core.case import Case

Fields = dict[str, Any]  # JSON data. The form's own fields, which no case has, stand under "form".


class Typed(NamedTuple):
    """A text as it was typed, and why it was refused, if it was. It is shown while its value is `stands_for`."""

    text: str
    stands_for: str = ""
    problem: str = ""


class Problem(NamedTuple):
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.field.removeprefix('form.')}: {self.message}" if self.field else self.message

    def is_at(self, path: str) -> bool:
        return f"{self.field}.".startswith((f"{path}.", f"{path}["))


@dataclass(frozen=True, slots=True)
class Form:
    """How a page's fields and its case are made from each other. Neither function changes what it is given.

    `fields_of` leaves out what follows from other fields, so that it goes on following. `case_data` puts that in, or
    raises `CaseError`. It is also given the paths that were typed at, the latest last.
    """

    fields_of: Callable[[Any, Fields], Fields] = lambda _case, data: data
    case_data: Callable[[Fields, list[str]], Fields] = lambda fields, _typed: fields


@dataclass(frozen=True, eq=False)
class Draft:
    """`case` is the last well-formed case. `pictured` differs from it only while a finding blames a field.

    `texts` belong to `fields`, by path. `notes` are the texts of fields that have no path, such as a node's name.
    """

    case: Case
    pictured: Case
    fields: Fields
    texts: Mapping[str, Typed] = field(default_factory=dict)
    notes: Mapping[str, Typed] = field(default_factory=dict)
    errors: tuple[Problem, ...] = ()
    is_original: bool = False

    @property
    def unreadable(self) -> list[Problem]:
        return [Problem(path, typed.problem) for path, typed in self.texts.items() if typed.problem]


def value_at(fields: Fields, path: str) -> Any:
    """Return the value at a dotted path, such as `input.sizes`, or None."""
    value: Any = fields
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def with_values(fields: object, changes: Mapping[str, object]) -> Fields:
    """Return the fields with values set at dotted paths. None removes one."""
    members = dict(fields) if isinstance(fields, dict) else {}
    for path, value in changes.items():
        key, _, rest = path.partition(".")
        members[key] = with_values(members.get(key), {rest: value}) if rest else value
        if members[key] is None or members[key] == {}:
            del members[key]
    return members


def as_text(value: object) -> str:
    """Return a value as a field shows it.

    >>> as_text([4, "s0"]), as_text([{"slice": 2, "local": 4}]), as_text(None)
    ('4, s0', '2:4', '')
    """
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value)) if value else "[]"
    if isinstance(value, dict):
        return ":".join(map(as_text, value.values()))
    return "" if value is None else str(value)
