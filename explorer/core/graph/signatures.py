"""What each operator takes on each chip. The tables were read in the compiler's source, and never run.

`signatures.json` has an operator a line, and a field is left out where it has its usual value:

- `class`, `inputs`, `outputs` and `variadic`: the compute class, the numbers of ports, and the ports that repeat.
- `simt`: `"all"`, or the dtypes for which a SIMT thread can compute the operator.
- `tables`: one entry for the releases that agree. `dtypes` maps a pattern such as `T T > bool` to the values of T, and
  is absent if any will do. `widens` gives the dtypes that the scheduler computes in a wider one. `scalars` is `none`
  or `not_first`, if not every input may be a scalar. `sizes` is there if the inputs' sizes are checked, and lists the
  inputs that may be a `single` element, or be broadcast `inline`.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from explorer.core.dtypes import dtype_name

VARIABLE = "T"
# July's name of an operator, and its name in the version that has the gather.
RENAMED = {"Expm": "Expm1"}


class Release(StrEnum):
    """One table of operators. `ASCEND950` is the version whose gather is modelled, and the other is an earlier one."""

    ASCEND950 = "950"
    ASCEND950_JULY = "950_july"
    ASCEND910B = "910b"


class Row(NamedTuple):
    """One combination of dtypes that an operator takes."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]


class Family(NamedTuple):
    """The rows that a pattern gives, with each of the dtypes in the place of `VARIABLE`."""

    pattern: Row
    dtypes: tuple[str, ...]

    @property
    def rows(self) -> list[Row]:
        return [
            Row(*(tuple(dtype if each == VARIABLE else each for each in side) for side in self.pattern))
            for dtype in self.dtypes
        ]


@dataclass(frozen=True, eq=False)
class Signature:
    """An operator in one release. With no `families`, it takes any dtypes."""

    families: tuple[Family, ...]
    widens: Mapping[str, str]
    scalars: str | None
    checks_sizes: bool
    single_inputs: Sequence[int]
    inline_inputs: Sequence[int]

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return tuple(row for family in self.families for row in family.rows)

    def takes_scalar(self, number: int) -> bool:
        """Tell whether an input may come straight from a `Scalar` or `ScalarData`."""
        return self.scalars is None or (self.scalars == "not_first" and number > 0)


@dataclass(frozen=True, slots=True, eq=False)
class Operator:
    """`scalar_rows` are the dtypes that a SIMT thread can compute it for; None stands for all that it takes."""

    compute_class: str
    inputs: int
    outputs: int
    variadic: Sequence[str]
    signatures: Mapping[Release, Signature]
    scalar_rows: frozenset[Row] | None


def operator_names(releases: Sequence[Release]) -> list[str]:
    """Return the operators that one of the releases has, in alphabetical order."""
    return [
        op for op in _entries() if (known := operator_named(op)) and not known.signatures.keys().isdisjoint(releases)
    ]


def operator_named(op: str) -> Operator | None:
    """Return what the tables say of an operator, if any has it.

    >>> operator_named("Mean").signatures[Release.ASCEND950].rows
    (Row(inputs=('float32',), outputs=('float32',)),)
    """
    return _operator(op) if op in _entries() else None


@cache
def _entries() -> dict[str, Any]:
    entries: dict[str, Any] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return entries


@cache
def _operator(op: str) -> Operator:
    entry = _entries()[op]
    tables = {names: _signature(table) for names, table in entry["tables"].items()}
    simt = entry.get("simt", {})
    return Operator(
        entry.get("class", "elementwise"),
        entry["inputs"],
        entry.get("outputs", 1),
        entry.get("variadic", ()),
        {Release(name): signature for names, signature in tables.items() for name in names.split()},
        None if simt == "all" else frozenset(row for family in _families(simt) for row in family.rows),
    )


def _signature(table: Mapping[str, Any]) -> Signature:
    sizes = table.get("sizes", {})
    inline = sizes.get("inline", ())
    widens = {dtype_name(narrow): dtype_name(wide) for narrow, wide in table.get("widens", {}).items()}
    families = _families(table.get("dtypes", {}))
    return Signature(families, widens, table.get("scalars"), "sizes" in table, sizes.get("single", inline), inline)


def _families(patterns: Mapping[str, str]) -> tuple[Family, ...]:
    return tuple(Family(Row(*map(_dtypes, pattern.split(">"))), _dtypes(each)) for pattern, each in patterns.items())


def _dtypes(words: str) -> tuple[str, ...]:
    return tuple(word if word == VARIABLE else dtype_name(word) for word in words.split())
