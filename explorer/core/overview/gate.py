"""Which findings fail a run."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from explorer.core.errors import CaseError
from explorer.core.kinds import TOPICS, rules_of
from explorer.core.report import Fault, Finding, Severity
from explorer.core.rules import INVALID_CODE
from explorer.core.words import nearest_hint, shortened


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NEVER = "never"


_FAILING = {FailOn.ERROR: {Severity.ERROR}, FailOn.WARNING: {Severity.ERROR, Severity.WARNING}, FailOn.NEVER: set()}


@dataclass(frozen=True, slots=True)
class Gate:
    """Invalid input is not its business: no setting lets that pass."""

    fail_on: FailOn = FailOn.ERROR
    ignored: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for code in self.ignored:
            _check_code(code)

    def failing_codes(self, faults: Iterable[Fault | Finding]) -> list[str]:
        codes = (fault.code for fault in faults if fault.severity in _FAILING[self.fail_on])
        return [code for code in dict.fromkeys(codes) if code not in self.ignored]


def _check_code(code: str) -> None:
    if code == INVALID_CODE:
        raise CaseError("", f"{code} cannot be ignored: input that was not read was not checked")
    known: list[str] = []
    # Each topic takes time to import, and a code most often starts with the name of its own.
    for topic in sorted(TOPICS, key=lambda topic: not code.startswith(topic.name)):
        known += [finding.code for finding in rules_of(topic.kinds[0]).findings]
        if code in known:
            return
    raise CaseError("", f"no finding has the code {shortened(code)!r}; {nearest_hint(code, known)}")
