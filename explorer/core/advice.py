"""What the topics' advisers share: a proposal, how its outcome ranks, and the words for its effect and cost."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from explorer.core.report import AnyReport, FindingType, Severity, Status
from explorer.core.symbolic import Expr
from explorer.core.words import byte_size, listed

FREE = "This costs nothing, because no data moves."
FRONT_END_CHANGE = "No data moves. This is a change to the front end that builds the graph, not to the model's code."


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change that computes the same values, padding aside.

    `fields` replace those of the case. `cost` is said in words, and `cost_bytes` (copied or padded) ranks it.
    `pytorch` is the line that makes the change, where there is one. One that rests on a condition is not `is_sure`,
    and comes after those that are. `after` is the changed case's report, if the adviser has made it already.
    """

    title: str
    fields: dict[str, object]
    cost: str = FREE
    cost_bytes: int = 0
    pytorch: str = ""
    is_sure: bool = True
    after: AnyReport | None = None


@dataclass(frozen=True, slots=True)
class Adviser:
    """A kind's proposals, and how it ranks and words their outcome.

    `merit` orders reports that have equally many errors, and more is better. `effect` takes the report before and
    the one after, and says what differs; it claims no speed. `admits` tells whether an outcome may be suggested at all.
    `baseline` takes from a report what any change would remove, so that no change gets the credit for that.
    `is_felt` tells whether a change reaches the code that runs; others come last. `cost` words a proposal's cost.
    """

    propose: Callable[[AnyReport], Iterable[Proposal]]
    merit: Callable[[AnyReport], tuple[float, ...]]
    effect: Callable[[AnyReport, AnyReport], str]
    admits: Callable[[AnyReport], bool] = lambda after: after.status is not Status.INVALID
    baseline: Callable[[AnyReport], AnyReport] = lambda report: report
    is_felt: Callable[[AnyReport, AnyReport], bool] = lambda before, after: True
    cost: Callable[[AnyReport, Proposal], str] = lambda report, proposal: proposal.cost


def health(report: AnyReport) -> tuple[bool, int]:
    return report.status is Status.OK, -sum(finding.severity is Severity.ERROR for finding in report.findings)


def finding_codes(report: AnyReport, *severities: Severity) -> list[str]:
    """Return the distinct codes of the report's findings, of some severities or of all, the gravest first."""
    return list(dict.fromkeys(each.code for each in report.findings if each.severity in (severities or Severity)))


def finding_changes(before: AnyReport, after: AnyReport, *ignored: FindingType) -> str:
    """Return sentences, each after a space, on the errors and warnings that go, stay and come."""
    left_out = {finding.code for finding in ignored}
    old, new = (
        [code for code in finding_codes(report, Severity.ERROR, Severity.WARNING) if code not in left_out]
        for report in (before, after)
    )
    groups = {
        "Gone": [code for code in old if code not in new],
        "Not fixed": [code for code in old if code in new],
        "New": [code for code in new if code not in old],
    }
    return "".join(f" {label}: {', '.join(codes)}." for label, codes in groups.items() if codes)


def padding_cost(size_bytes: int, padded_bytes: int) -> str:
    return f"A copy of {byte_size(padded_bytes)}, of which {byte_size(padded_bytes - size_bytes)} is padding."


def pad_line(sizes: Sequence[Expr], padded: Sequence[Expr], name: str = "x") -> str:
    """Return the PyTorch line that pads the end of each axis to its new size.

    >>> pad_line([5, 3], [8, 3])
    'x = torch.nn.functional.pad(x, [0, 0, 0, 3])'
    """
    growth = dropwhile(lambda each: each == 0, (new - size for size, new in zip(sizes, padded, strict=True)))
    amounts = listed(end for each in reversed(list(growth)) for end in (0, each))
    return f"{name} = torch.nn.functional.pad({name}, {amounts})"


def resized(shape: Sequence[int], axis: int, size: int) -> tuple[int, ...]:
    return tuple(size if each == axis else old for each, old in enumerate(shape))
