"""A row of the table of many cases. The page, the terminal, CSV and HTML all show these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum

from explorer.core.analysis import analyze
from explorer.core.case import CAPTIONS, Case, Usage
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.suggestions import Suggestion, suggest
from explorer.core.tone import VerdictTone


@dataclass(frozen=True, eq=False)
class Row:
    """A distinct case with its repeats, a kernel or model, an input that cannot be read, or a call not modelled.

    `position` is that of the entry which the row opens, and `other_names` are those of its repeats. `sheet_lines`
    say where they stand in a sheet.
    """

    name: str
    kind: str | None
    summary: CaseSummary
    usage: Usage
    source: str = ""
    case: Case | None = field(default=None, repr=False)
    position: int | None = None
    other_names: tuple[str, ...] = ()
    sheet_lines: tuple[str, ...] = ()

    @property
    def tone(self) -> VerdictTone:
        return self.summary.tone

    @property
    def needs_attention(self) -> bool:
        return self.tone in (VerdictTone.FAILING, VerdictTone.CAUTION)

    @property
    def title(self) -> str:
        return self.name + f" (and {len(self.other_names):,} more)" * bool(self.other_names)

    @property
    def lines(self) -> tuple[str, ...]:
        return self.usage.lines or self.sheet_lines

    @property
    def moved_bytes(self) -> int | None:
        """Of all its calls."""
        return None if self.summary.moved_bytes is None else self.summary.moved_bytes * self.usage.calls

    @property
    def plain_case(self) -> Case | None:
        """The case, unless it is a graph, which may be huge."""
        return None if hasattr(self.case, "nodes") else self.case

    @property
    def is_counted(self) -> bool:
        """Its usage says more than that the case stands in a file once."""
        return self.usage != Usage()

    def case_with_usage(self) -> Case:
        """Return the case with the usage of all its repeats."""
        assert self.case is not None
        return self.case.model_copy(update={"usage": self.usage}) if self.is_counted else self.case

    @cached_property
    def question(self) -> str | None:
        return question_of(self.plain_case) if self.plain_case else None

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """The best one. The search takes several analyses."""
        return next(iter(suggest(analyze(self.case))), None) if self.case else None


def question_of(case: Case) -> str:
    """Return a text that is equal for cases which differ only in their captions."""
    return case.model_dump_json(exclude=set(CAPTIONS))


def folded(usages: Sequence[Usage]) -> Usage:
    """Return the usage of repeats together.

    >>> both = folded([Usage(calls=2, lines=("a.py:3",), time_us=1.5), Usage(lines=("a.py:3", "a.py:9"))])
    >>> both.calls, both.lines, both.time_us
    (3, ('a.py:3', 'a.py:9'), 1.5)
    """
    if len(usages) == 1:
        return usages[0]
    times = [each.time_us for each in usages if each.time_us is not None]
    return Usage(
        operator=", ".join(dict.fromkeys(each.operator for each in usages if each.operator)),
        calls=sum(each.calls for each in usages),
        lines=tuple(dict.fromkeys(line for each in usages for line in each.lines)),
        modules=tuple(dict.fromkeys(module for each in usages for module in each.modules)),
        time_us=fsum(times) if times else None,
    )
