"""A topic's record in the core: all that the work written once for every kind needs to know of it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import ValidationError

from explorer.core.advice import Adviser
from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.field_errors import invalid_case
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding, FindingType, Report, Severity, Status, Verdict
from explorer.core.scope import Scope

if TYPE_CHECKING:
    from explorer.core.sweep.knobs import Controls
    from explorer.core.sweep.readings import Probe, Reading

INVALID_CODE = "case.invalid"


class Kind(NamedTuple):
    case_type: type[Case]
    analyze: Callable[[Any], AnyReport]


@dataclass(frozen=True, slots=True)
class Sweeper:
    """A kind's knobs and readings. The first reading is its main outcome.

    `effort` guesses the microseconds that a cell takes at a depth, so that a default sweep is sized to be quick.
    """

    controls: Callable[[AnyReport], "Controls"]
    readings: tuple["Reading", ...]
    effort: Callable[[Any, int], int]
    probe: "type[Probe] | None" = None


@dataclass(frozen=True, slots=True)
class Rules:
    """`adviser` and `sweeper` import their modules when they are called, so that an analysis does not wait for them.

    `headline_names_path` is set if a headline begins with the path that the compiler takes, so that a table can group
    by it. `expand` gives the case that a shorthand stands for, and `node_prefix` what a dump puts before a node's name.

    `wrong_data_warnings` are the warnings with which a replay may differ. `other_chips` says why a `platform` is
    refused, for a kind that has no presets to say it. `moved_bytes` is the least that a call reads and writes, at
    the example values, or None for a kind that runs no kernel. `log_words` gives what the compiler's log says when it
    fails with a type of finding.
    """

    kinds: Mapping[str, Kind]
    findings: type[FindingType]
    adviser: Callable[[], Adviser]
    sweeper: Callable[[str], Sweeper]
    run_plan: Callable[[AnyReport], Replay | None] = lambda _: None
    _: KW_ONLY
    scope: Callable[[Any], Scope]
    wrong_data_warnings: tuple[FindingType, ...] = ()
    other_chips: str = ""
    moved_bytes: Callable[[AnyReport], int | None] = lambda _: None
    log_words: Callable[[Any], tuple[str, ...]] = lambda _: ()
    headline_names_path: bool = False
    expand: Callable[[Any], Case] = lambda case: case
    node_prefix: Callable[[Case], str] = lambda _: ""

    def parse(self, document: Mapping[str, Any]) -> Case | InvalidCase:
        case_type = self.kinds[document["kind"]].case_type
        try:
            return case_type.model_validate(dict(document))
        except (CaseError, ValidationError) as error:
            invalid = invalid_case(document, error)
        return replace(invalid, errors=tuple(self._with_chip_reason(each, case_type) for each in invalid.errors))

    def _with_chip_reason(self, error: CaseError, case_type: type[Case]) -> CaseError:
        if error.field != "platform" or not self.other_chips:
            return error
        refusal = error.message if "platform" in case_type.model_fields else "this kind of case takes no platform"
        return CaseError("platform", f"{refusal}: {self.other_chips}")

    def analyze(self, given: Case | Mapping[str, Any]) -> AnyReport:
        """Return the report on a case of this topic, which is `invalid` if the case is bad."""
        case = given if isinstance(given, Case) else self.parse(given)
        if isinstance(case, InvalidCase):
            return invalid_report(case)
        try:
            return replace(self.kinds[case.kind].analyze(case), scope=self.scope(case))
        except CaseError as error:
            return invalid_report(InvalidCase((error,), case.kind, case.name))

    def replay(self, report: AnyReport) -> Replay | None:
        try:
            return self.run_plan(report)
        except CaseError:
            return None


def invalid_report(invalid: InvalidCase) -> Report[None, None]:
    findings = tuple(
        Finding(INVALID_CODE, Severity.ERROR, str(error), error.field or None, field=error.field)
        for error in invalid.errors
    )
    verdict = Verdict(invalid.headline, findings[0].message)
    return Report(invalid.name, invalid.kind, Status.INVALID, verdict, {}, findings, (), None, None)
