"""What every case has, and the field types that cases are made of."""

import re
from collections.abc import Iterable, Iterator, KeysView
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    StrictInt,
    StrictStr,
    model_validator,
)

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression
from explorer.core.symbolic import Expr, Symbolic, substitute, symbols_in
from explorer.core.words import counted, duration, first_and_more, nearest_hint, shortened

CASE_VERSION = 1
INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1
MAX_RANK = 128
MAX_NODES = 200_000
DEFAULT_EXAMPLE_VALUE = 8
CAPTIONS = ("name", "description", "usage")  # The fields that tell of a case, and change no verdict.


def checked_expression(value: object) -> Expr:
    """Return a size, stride or offset. A constant must be an integer in the int64 range."""
    if type(value) is int and INT64_MIN <= value <= INT64_MAX:
        return value
    expression = parse_expression(value) if isinstance(value, str) else value
    if isinstance(expression, Symbolic) and symbols_in([expression]):
        return expression
    if not isinstance(expression, int) or isinstance(expression, bool):
        raise CaseError("", f"{shortened(repr(value))} is not a whole number or an expression")
    if not INT64_MIN <= expression <= INT64_MAX:
        raise CaseError("", f"{shortened(str(expression))} is outside the int64 range")
    return expression


def _expression_json(value: Expr) -> int | str:
    return value if isinstance(value, int) else str(value)


Expression = Annotated[
    Expr, PlainValidator(checked_expression, json_schema_input_type=int | str), PlainSerializer(_expression_json)
]
Expressions = Annotated[tuple[Expression, ...], Field(max_length=MAX_RANK)]
Int64 = Annotated[StrictInt, Field(ge=INT64_MIN, le=INT64_MAX)]
Dtype = Annotated[StrictStr, AfterValidator(dtype_name)]
# Programs that write cases put null where they have no text.
Caption = Annotated[
    StrictStr, BeforeValidator(lambda text: "" if text is None else text, json_schema_input_type=str | None)
]


class Implied(NamedTuple):
    """An optional field whose default follows from other fields: the value in force, and that default."""

    value: object
    default: object


class Model(BaseModel):
    """A frozen part of a case. Its validators raise `CaseError`, with a field path that starts at the part."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, document: Any) -> Any:
        if isinstance(document, dict) and (known := _allowed_fields(cls)) and not known >= document.keys():
            unknown = str(next(key for key in document if key not in known))
            raise CaseError(shortened(unknown), f"unknown field; {nearest_hint(unknown, known)}")
        return document


@cache
def _allowed_fields(model: type[BaseModel]) -> KeysView[str] | None:
    """None for a model that takes any field."""
    return model.model_fields.keys() if model.model_config.get("extra") == "forbid" else None


class Usage(Model):
    """How a model uses a call, with its repeats folded. No rule reads it.

    `lines` are such as `model.py:41`, and `time_us` is the sum of the calls' measured times.
    """

    operator: StrictStr = ""
    calls: Annotated[StrictInt, Field(ge=1)] = 1
    lines: tuple[StrictStr, ...] = ()
    modules: tuple[StrictStr, ...] = ()
    time_us: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None

    @property
    def phrase(self) -> str:
        """
        >>> Usage(calls=12, lines=("model.py:41",), modules=("h.0", "h.1"), time_us=1500).phrase
        '12 calls · 1.50 ms · model.py:41 · in h.0 and 1 more'
        """
        time = "" if self.time_us is None else duration(self.time_us)
        modules = f"in {first_and_more(self.modules, 1)}" if self.modules else ""
        return " · ".join(filter(None, [counted(self.calls, "call"), time, first_and_more(self.lines, 2), modules]))


class Case(Model):
    """One question for the compiler. Each kind adds its own fields."""

    version: Literal[1] = 1
    kind: str
    name: Caption = ""
    description: Caption = ""
    usage: Usage | None = None
    values: dict[str, Int64] = Field(default_factory=dict)

    def document(self) -> dict[str, Any]:
        """Return the case as JSON data, less the fields that were never set."""
        fields = self.model_dump(mode="json", exclude_unset=True)
        return {
            "version": self.version,
            "kind": self.kind,
            **{key: value for key, value in fields.items() if value is not None},
        }

    def fields(self) -> dict[str, Any]:
        """Return the fields that were set, as they are."""
        return {
            "version": self.version,
            "kind": self.kind,
            **{name: getattr(self, name) for name in self.model_fields_set},
        }

    def changed(self, **fields: Any) -> Self:
        """Return the case with some fields replaced, checked like a new one."""
        return self.model_validate(self.fields() | fields)

    def implied(self) -> dict[str, Implied]:
        """Return, by dotted path, the fields that are worked out if they are left out."""
        return {}

    def symbols(self) -> list[str]:
        """Return the names of the case's symbols, with s2 before s10."""
        return sorted(symbols_in(set(self.expressions())), key=lambda name: re.sub(r"\d+", _padded, name))

    def expressions(self) -> Iterator[Expr]:
        """Yield the case's symbolic expressions. A kind that keeps some as text adds those."""
        pending: list[object] = [self]
        while pending:
            part = pending.pop()
            if part is None or isinstance(part, (int, str)):
                continue  # Most parts are these, and asking whether one is a model is slow.
            if isinstance(part, Symbolic):
                yield part
            elif isinstance(part, tuple):
                pending.extend(part)
            elif isinstance(part, BaseModel):
                pending.extend(vars(part).values())

    def example(self, expression: Expr) -> int:
        """Return the expression at the symbols' example values, for pictures and replay."""
        examples = {name: self.values.get(name, DEFAULT_EXAMPLE_VALUE) for name in sorted(symbols_in([expression]))}
        try:
            value = substitute(expression, examples)
            if not isinstance(value, int):
                raise CaseError("", f"{value} is not a whole number")
        except CaseError as error:
            where = self.example_phrase(examples)
            raise CaseError("values", f"{shortened(str(expression))} at {where}: {error.message}") from None
        return value

    def example_phrase(self, symbols: Iterable[str]) -> str:
        return ", ".join(f"{name} = {self.values.get(name, DEFAULT_EXAMPLE_VALUE)}" for name in symbols)

    def examples(self, expressions: tuple[Expr, ...]) -> tuple[int, ...]:
        """Return sizes or strides at the example values, where they must fit int64 as constants do."""
        values = tuple(map(self.example, expressions))
        for expression, value in zip(expressions, values, strict=True):
            if isinstance(expression, Symbolic) and not INT64_MIN <= value <= INT64_MAX:
                where = self.example_phrase(sorted(symbols_in([expression])))
                raise CaseError("values", f"{shortened(str(expression))} at {where} is outside the int64 range")
        return values


@dataclass(frozen=True, slots=True)
class InvalidCase:
    """What stands in for a case that could not be read, so that it does not stop the others."""

    errors: tuple[CaseError, ...]
    kind: str | None = None
    name: str = ""
    headline: str = "Invalid input"
    usage: Usage | None = field(default=None, kw_only=True)


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)
