"""What an analysis returns, and the trace on which rules record their steps as they decide."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, StrEnum
from functools import cache
from types import NoneType
from typing import Any, Generic, NamedTuple, Self, TypeVar

from explorer.core.case import Case
from explorer.core.scope import Scope
from explorer.core.symbolic import Symbolic, Truth

CaseT = TypeVar("CaseT", covariant=True)
DecisionT = TypeVar("DecisionT", covariant=True)


class Status(StrEnum):
    OK = "ok"
    REJECTED = "rejected"
    INVALID = "invalid"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class FindingType(Enum):
    """Base of each topic's catalogue of findings: a code, its severity, and what it means in one sentence."""

    def __init__(self, code: str, severity: Severity, meaning: str) -> None:
        self.code = code
        self.severity = severity
        self.meaning = meaning


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that a user should know. The message is plain text.

    `subject` names the node, tensor or axis, and `related` any others that share the blame. `field` is set when one
    field of the case leaves nothing to draw: a page then shows the message beside it and keeps its last picture.
    """

    code: str
    severity: Severity
    message: str
    subject: str | None = None
    related: tuple[str, ...] = ()
    field: str | None = None

    @property
    def unnamed_subject(self) -> str:
        """The subject, if the message does not name it already."""
        subject, message = (text.lower().replace("_", " ") for text in (self.subject or "", self.message))
        return self.subject if self.subject and subject not in message else ""


class Fault(NamedTuple):
    """What a table keeps of an error or a warning."""

    severity: Severity
    code: str


SEE_VERDICT = "See the verdict above."
_SENTENCE_END = re.compile(r"(?<=\.)\s+")


def without_repeats(findings: Iterable[Finding], reason: str = "") -> Iterator[Finding]:
    """Yield the findings for people to read in order, under a verdict that is shown with this `reason`.

    One that goes on like the last keeps only its first sentence, and none repeats a sentence of the reason.

    >>> refusals = [Finding("a.b", Severity.INFO, f"{name} is refused. It is int8.") for name in ("SIMD", "SK")]
    >>> [each.message for each in without_repeats(refusals)]
    ['SIMD is refused. It is int8.', 'SK is refused (see above).']
    >>> [each.message for each in without_repeats(refusals, "Nothing runs. It is int8.")]
    ['SIMD is refused. See the verdict above.', 'SK is refused (see above).']
    """
    said, last = set(_SENTENCE_END.split(reason)), ""
    for finding in findings:
        first, _, rest = finding.message.partition(". ")
        message = f"{first} (see above)." if rest and rest == last else finding.message
        sentences = (SEE_VERDICT if each in said else each for each in _SENTENCE_END.split(message))
        unsaid = list(dict.fromkeys(sentences))
        yield replace(finding, message=" ".join(unsaid) if SEE_VERDICT in unsaid else message)
        last = rest


@dataclass(frozen=True, slots=True)
class Step:
    """One rule tried. `subject` says what it was tried on: a dimension, a candidate, a node."""

    question: str
    values: Mapping[str, object]
    outcome: str
    subject: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    """The answer in an engineer's words, its reason, and the compiler's own names for it, to search logs with."""

    headline: str
    reason: str
    identifiers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Report(Generic[CaseT, DecisionT]):
    """The compiler's decision on a case: `result` as JSON data, and `decision` as the typed value that figures draw.

    `scope` is None only where no case could be read.
    """

    name: str
    kind: str | None
    status: Status
    verdict: Verdict
    result: dict[str, Any]
    findings: tuple[Finding, ...]
    steps: tuple[Step, ...] = field(repr=False)
    case: CaseT = field(repr=False)
    decision: DecisionT = field(repr=False)
    scope: Scope | None = field(default=None, repr=False)

    @property
    def has_errors(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)

    def document(self) -> dict[str, Any]:
        """Return the report as JSON data."""
        keys = ("name", "kind", "status", "verdict", "scope", "result", "findings", "steps")
        return {key: self.result if key == "result" else json_data(getattr(self, key)) for key in keys}


AnyReport = Report[Any, Any]
_CaseT = TypeVar("_CaseT", bound=Case)
_DecisionT = TypeVar("_DecisionT")
_AnswerT = TypeVar("_AnswerT")


@dataclass(frozen=True, slots=True)
class Trace:
    """Collects the steps and findings of one analysis."""

    steps: list[Step] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    subject: str = ""

    def about(self, subject: str) -> Self:
        """Return the same trace, with a subject added to the steps that are recorded through it."""
        return replace(self, subject=f"{self.subject}, {subject}" if self.subject else subject)

    def check(self, question: str, condition: bool | Truth, /, **values: object) -> bool:
        """Record a test, and return whether it is provably true."""
        truth = condition if isinstance(condition, Truth) else Truth.of(condition)
        return bool(self.decide(question, truth, **values))

    def decide(self, question: str, answer: _AnswerT, /, **values: object) -> _AnswerT:
        """Record a step whose answer is a value, and return that value."""
        self.steps.append(Step(question, values, str(answer), self.subject))
        return answer

    def find(
        self,
        what: FindingType,
        message: str,
        subject: str | None = None,
        related: tuple[str, ...] = (),
        field: str | None = None,
    ) -> None:
        self.findings.append(Finding(what.code, what.severity, message, subject, related, field))

    def report(
        self, case: _CaseT, status: Status, verdict: Verdict, decision: _DecisionT, result: object
    ) -> Report[_CaseT, _DecisionT]:
        """Close the analysis. `result` is a mapping or a dataclass, and may hold expressions and enums."""
        findings = tuple(sorted(self.findings, key=lambda finding: _SEVERITY_ORDER[finding.severity]))
        steps = tuple(self.steps)
        return Report(case.name, case.kind, status, verdict, json_data(result), findings, steps, case, decision)


_SEVERITY_ORDER = {severity: position for position, severity in enumerate(Severity)}


_PLAIN_TYPES = frozenset({int, str, bool, float, NoneType})


def json_data(value: Any) -> Any:
    """Return the value as JSON data: constants stay exact integers, and other expressions become strings."""
    if type(value) in _PLAIN_TYPES:
        return value
    # Sweeps and large graphs spend much of their time here, so plain items skip the call.
    if isinstance(value, (tuple, list)):
        return [item if type(item) in _PLAIN_TYPES else json_data(item) for item in value]
    if isinstance(value, (Symbolic, str)):
        return str(value)
    if isinstance(value, int):
        return int(value)
    if hasattr(value, "__dataclass_fields__"):
        members = [(name, getattr(value, name)) for name in _field_names(value.__class__)]
    else:
        members = value.items()
    return {str(key): item if type(item) in _PLAIN_TYPES else json_data(item) for key, item in members}


@cache
def _field_names(dataclass_type: Any) -> tuple[str, ...]:
    return tuple(each.name for each in fields(dataclass_type))
