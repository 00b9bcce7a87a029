"""What is read off each cell of a sweep: outcomes, which are named, and measures, which are numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from typing import Any, NamedTuple

from explorer.core.case import Case
from explorer.core.report import AnyReport, Severity, Status, Trace
from explorer.core.symbolic import Expr


class Tone(Enum):
    GOOD = auto()
    SLOW = auto()
    BAD = auto()
    BLANK = auto()


class Category(NamedTuple):
    """`tone` picks the colour: it is a `Tone`, or a topic's own value that has a colour, or None for any."""

    label: str
    tone: Enum | None = None


Value = Category | int | float | None
INVALID = Category("Not a valid case", Tone.BLANK)


class Probe:
    """One cell's case. What a reading asks of it is worked out once, and only then."""

    def __init__(self, case: Any, analyze: Callable[[Case], AnyReport]) -> None:
        self.case = case
        self._analyze = analyze

    @cached_property
    def report(self) -> AnyReport:
        return self._analyze(self.case)


@dataclass(frozen=True, slots=True)
class Reading:
    """`depth` says how much of the analysis it needs: a sweep also takes all the readings that need no more.

    A measure is None where the cell has none, as when its case is rejected.
    """

    name: str
    read: Callable[[Any], Value]
    is_measure: bool = False
    depth: int = 0


class _Unrecorded(Trace):
    """Lets a short path call the rules themselves without paying for their steps."""

    def about(self, subject: str) -> "_Unrecorded":
        return self

    def check(self, question: str, condition: object, /, **values: object) -> bool:
        return bool(condition)

    def decide(self, question: str, answer: Any, /, **values: object) -> Any:
        return answer


UNRECORDED = _Unrecorded()


def measure(name: str, read: Callable[[Any], Expr | float | None], depth: int = 0) -> Reading:
    """Return a measure. A symbolic amount counts as none."""
    return Reading(name, lambda probe: value if isinstance(value := read(probe), int | float) else None, True, depth)


def status_reading(depth: int = 0) -> Reading:
    return Reading("Status", lambda probe: status_of(probe.report), depth=depth)


def status_of(report: AnyReport) -> Category:
    """Return the report's status, with the causes of its gravest findings."""
    if report.status is Status.INVALID:
        return INVALID
    errors, warnings = (
        [finding.code for finding in report.findings if finding.severity is severity]
        for severity in (Severity.ERROR, Severity.WARNING)
    )
    if report.status is Status.REJECTED:
        return caused("Rejected", errors[:1])
    if errors:
        return caused("Error", errors[:1])
    return caused("Warning", sorted(set(warnings)), Tone.SLOW) if warnings else Category("No warning", Tone.GOOD)


def caused(what: str, codes: Iterable[str], tone: Tone = Tone.BAD) -> Category:
    """Return an outcome that is named after findings.

    >>> caused("Error", ["roll.ub_overflow"]).label
    'Error: UB overflow'
    """
    return Category(f"{what}: {', '.join(map(code_in_words, codes))}".removesuffix(": "), tone)


@cache
def code_in_words(code: str) -> str:
    return " ".join("UB" if word == "ub" else word for word in code.partition(".")[2].split("_"))
