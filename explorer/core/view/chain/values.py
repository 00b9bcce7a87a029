"""What a name in the code may stand for, also where the text does not say."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, Symbolic, symbol, symbols_in
from explorer.core.view.chain.statements import Statement
from explorer.core.words import shortened

# A number, a list, a tensor or one of the classes below. Strings, dtypes and dotted names such as `torch.nn` are text.
Value = Any


class Wanted(StrEnum):
    TENSOR = "tensor"
    NUMBERS = "numbers"
    DTYPE = "dtype"


@dataclass(frozen=True, slots=True)
class Need:
    """Something that the user can give by name. `cause` says why a name that the code does set is not known."""

    name: str
    wanted: Wanted
    cause: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Open:
    """A value that the text does not give: an undefined name, or the result of something that is not modelled.

    Where a size is due, one that `has_name` is a symbol. `is_tensor` is set where it is surely one. `origin`
    says where the code sets it, and `why` is there for a name that may be mistyped.
    """

    name: str
    has_name: bool = True
    origin: str = ""
    why: str = ""
    is_tensor: bool = False
    is_module: bool = False


class BlockedError(Exception):
    """A value that cannot be worked out: its `needs` are not met or, with none, the library would refuse.

    It stands in for the value, so that it does harm only where that is used.
    """

    def __init__(self, message: str, needs: Iterable[Need] = (), line: int = 0, *, is_tensor: bool = False) -> None:
        super().__init__(message)
        self.message, self.needs, self.line, self.is_tensor = message, tuple(dict.fromkeys(needs)), line, is_tensor


class CodeLimitError(CaseError):
    """Ends the reading, where any other error spoils only one value."""


def all_of(blocked: list[BlockedError]) -> BlockedError:
    """Return the first refusal, or else all the needs, so that they can be asked for at once."""
    first = next((each for each in blocked if not each.needs), blocked[0])
    needs = [need for each in blocked for need in each.needs] if first.needs else []
    return BlockedError(first.message, needs, first.line, is_tensor=first.is_tensor)


@dataclass(eq=False, slots=True)
class Frame:
    """The names of the text, of a class, or of one call of a function. `results` are what the call may return."""

    outer: "Frame | None" = None
    names: dict[str, Value] = field(default_factory=dict)
    results: list[Value] = field(default_factory=list)
    has_returned: bool = False

    def holder_of(self, name: str) -> "Frame | None":
        return self if name in self.names else self.outer and self.outer.holder_of(name)


@dataclass(eq=False, slots=True)
class Function:
    """A `def` or a `lambda`. `frame` is where it stands."""

    node: ast.FunctionDef | ast.Lambda
    statement: Statement
    frame: Frame
    has_run: bool = False


@dataclass(eq=False, slots=True)
class Class:
    members: dict[str, Value]


@dataclass(eq=False, slots=True)
class Instance:
    """An object of a class in the text, or a `layer` of `torch.nn`."""

    members: dict[str, Value]
    layer: str = ""


@dataclass(frozen=True, slots=True)
class Method:
    function: Function
    owner: Instance


@dataclass(slots=True)
class Unknowns:
    """Names each open value, and puts in those that the user has `given`."""

    given: Mapping[str, Value]
    # The open values that were taken as symbols, by the symbol's name.
    symbols: dict[str, str] = field(default_factory=dict)
    _first_lines: dict[str, int] = field(default_factory=dict)

    def open(self, name: str, line: int = 0, **traits: Any) -> Value:
        """Return the value that a name gets on a line, or has from the start. Each line's is another."""
        name = shortened(name)
        if self._first_lines.setdefault(name, line) != line:
            name = f"{name} (line {line})" if line else f"{name} (outside)"
        return self.given.get(name, Open(name, **traits))

    def symbol_of(self, value: Open) -> Symbolic:
        name = re.sub(r"\W+", "_", value.name.removeprefix("self.")).rstrip("_")
        while self.symbols.setdefault(name, value.name) != value.name:
            name += "_"
        return symbol(name)

    def needs_of(self, values: Iterable[Expr]) -> list[Need]:
        """Return the numbers that would make these constant."""
        return [Need(self.symbols.get(name, name), Wanted.NUMBERS) for name in sorted(symbols_in(values))]

    def is_symbol(self, value: Open) -> bool:
        return value.name in self.symbols.values()
