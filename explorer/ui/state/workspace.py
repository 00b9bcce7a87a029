"""A page's case and the edits to it. It lives in the browser session, so it outlasts a visit to another page."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from explorer.core.analysis import analyze, replay
from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Severity

MAX_UNDO = 100
ValueT = TypeVar("ValueT")


class Workspace:
    """The last good report, the draft that the form is editing, and the way back.

    `report` is that of the last well-formed case. `pictured` is the last that had something to draw, and so differs
    only while a finding blames a field. `marks` holds what a page remembers of its pictures, such as the element
    clicked; an edit may leave a mark out of range, so check it before use.
    """

    case: Any
    report: AnyReport
    pictured: AnyReport
    _draft: dict[str, Any] | None

    def __init__(self, page: str, case: Case, *, is_sample: bool = False) -> None:
        self.page = page
        self.revision = 0
        self.past: list[Case] = []
        self.future: list[Case] = []
        self.marks: dict[str, Any] = {}
        self.sample = case.name if is_sample else None
        self._show(case)

    def open(self, case: Case, *, is_sample: bool = False) -> None:
        """Start on another case."""
        self._remember_case()
        self.marks = {}
        self.sample = case.name if is_sample else None
        self._show(case)

    def apply(self, case: Case) -> None:
        """Take an edited case from a builder, a table or a suggestion. The form's fields follow."""
        self._remember_case()
        self._show(case.changed(name="", description="") if self.sample else case)
        self.sample = None

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def value(self, path: str) -> Any:
        """Return the draft's value at a dotted path, such as `input.sizes`, or None."""
        value: Any = self.draft
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def edit(self, changes: Mapping[str, object]) -> None:
        """Set the draft's values at dotted paths, None removing one, and analyse it. A bad draft changes no report."""
        for path, value in changes.items():
            self._draft = _with_value(self.draft, path.split("."), value)
        if self.sample:
            # A sample's description would soon be wrong.
            self._draft = {key: value for key, value in self.draft.items() if key not in ("name", "description")}
            self.case, self.sample = self.case.changed(name="", description=""), None
        report = analyze(self.draft)
        self.errors = _blamed_fields(report)
        if report.case is not None and not self.unreadable and report.case != self.case:
            self._remember_case()
            self._accept(report)
            self.pictured = self.pictured if self.errors else report

    def forget_typing(self, paths: Iterable[str]) -> None:
        """Let the fields at these paths show the draft again, whatever was typed in them."""
        for path in paths:
            self.typed.pop(path, None)
            self.unreadable.pop(path, None)

    def cached(self, name: str, compute: Callable[[], ValueT]) -> ValueT:
        """Return a value that is computed once for the present case."""
        if name not in self._cache:
            self._cache[name] = compute()
        value: ValueT = self._cache[name]
        return value

    def key(self, name: str) -> str:
        """Return a key for a widget that must start afresh when another case is opened, applied or undone."""
        return f"{self.page}-{name}-{self.revision}"

    @property
    def draft(self) -> dict[str, Any]:
        # Made on demand, since a large graph is slow to write out and its page has no use for it.
        if self._draft is None:
            self._draft = self.case.document()
        return self._draft

    @property
    def replay(self) -> Replay | None:
        return self.cached("replay", lambda: replay(self.report))

    @property
    def problems(self) -> list[CaseError]:
        return [*self.unreadable.values(), *self.errors]

    def _show(self, case: Case) -> None:
        report = analyze(case)
        self.revision += 1
        self._draft = None
        self.typed: dict[str, str] = {}
        self.unreadable: dict[str, CaseError] = {}
        self.errors = _blamed_fields(report)
        self.case = case
        self._accept(report)
        self.pictured = report

    def _accept(self, report: AnyReport) -> None:
        self.report = report
        self.case = report.case or self.case
        self._cache: dict[str, Any] = {}

    def _remember_case(self) -> None:
        self.past = [*self.past, self.case][-MAX_UNDO:]
        self.future = []

    def _step(self, source: list[Case], destination: list[Case]) -> None:
        if source:
            destination.append(self.case)
            self.sample = None
            self._show(source.pop())


def _blamed_fields(report: AnyReport) -> list[CaseError]:
    return [
        CaseError(finding.field, finding.message.removeprefix(f"{finding.field}: "))
        for finding in report.findings
        if finding.field is not None and finding.severity is Severity.ERROR
    ]


def _with_value(document: object, path: list[str], value: object) -> dict[str, Any]:
    members = dict(document) if isinstance(document, dict) else {}
    key, *rest = path
    members[key] = _with_value(members.get(key), rest, value) if rest else value
    if members[key] is None or members[key] == {}:
        del members[key]
    return members
