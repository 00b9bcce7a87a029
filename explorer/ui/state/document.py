"""A sample, an opened case or a typed one, with its own field texts, undo history and view."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from time import time_ns
from typing import Any, Generic, TypeVar, cast
from zlib import crc32

from pydantic import ValidationError

from explorer.core.analysis import analyze, replay
from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.core.field_errors import case_errors
from explorer.core.kinds import KINDS
from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Report, Severity
from explorer.core.titles import case_title
from explorer.formats.files.opened import Entry
from explorer.formats.samples import sample_title
from explorer.ui.state.draft import Draft, Fields, Form, Problem, Typed, as_text, value_at, with_values

MAX_UNDO = 100
CaseT = TypeVar("CaseT", bound=Case, covariant=True)
DecisionT = TypeVar("DecisionT", covariant=True)
MarksT = TypeVar("MarksT", covariant=True)
ValueT = TypeVar("ValueT")
Origin = str | Entry | None  # A sample's name, an entry of opened files, or neither.


@dataclass(slots=True)
class Controls:
    """What some widgets are set to, as text, by name. A widget that was never touched has no value here."""

    owner: str
    values: dict[str, str] = field(default_factory=dict)

    def key(self, name: str) -> str:
        """Return a widget's key. It is also its CSS class, by which the browser names a field."""
        plain = re.sub(r"[^A-Za-z0-9_.-]+", "-", name[:60]).replace(".", "-").replace("__", "_")
        return f"{self.owner}-{plain}" + f"-{crc32(name.encode(errors='replace')):x}" * (plain != name)


class Document(Generic[CaseT, DecisionT, MarksT]):
    """Edits make new drafts, and a field's text changes only through `type`, `change`, `fill` and `apply`.

    `view` and `marks`, such as the open tab and the element clicked, go in the address. An edit may leave a mark out
    of range, so check it before use. `aside` is kept too, but is not worth sharing.
    """

    def __init__(self, case: Case, form: Form, marks: MarksT, origin: Origin = None, key: str = "") -> None:
        self.id, self.origin, self.form, self.marks = key or f"d{time_ns():x}", origin, form, marks
        self.view, self.aside = Controls(self.id), Controls(f"{self.id}-aside")
        self.past: list[Draft] = []
        self.future: list[Draft] = []
        self.draft = Draft(case, case, self._fields_of(case), is_original=True)
        self.revision = 0
        self._typing: str | None = None
        self.rest()

    def rest(self) -> None:
        """Let go of all that can be worked out again."""
        self._reports: list[tuple[Case, AnyReport]] = []
        self._memos: dict[object, tuple[object, Any]] = {}

    @property
    def case(self) -> CaseT:
        return cast(CaseT, self.draft.case)

    @property
    def page(self) -> str:
        return KINDS[self.case.kind].name

    @property
    def sample(self) -> str | None:
        """The sample's name, while this is that sample as it came."""
        return self.origin if isinstance(self.origin, str) and self.case.name == self.origin else None

    @property
    def title(self) -> str:
        """An edited sample goes by its fields, unless they are nodes, which say too little."""
        if isinstance(self.origin, str) and (self.sample or KINDS[self.case.kind].has_nodes):
            return sample_title(self.origin) + " (edited)" * (not self.draft.is_original)
        return case_title(self.case) + " (edited)" * bool(self.case.name and not self.draft.is_original)

    @property
    def file_stem(self) -> str:
        is_edited_sample = isinstance(self.origin, str) and not self.case.name
        name = f"{self.origin} edited" if is_edited_sample else case_title(self.case)
        return re.sub(r"\W+", "_", name)[:80].strip("_") or self.case.kind

    @property
    def can_be_opened_again(self) -> bool:
        return self.origin is not None and not (self.past or self.future) and self.draft.is_original

    @property
    def report(self) -> Report[CaseT, DecisionT]:
        return self._report_on(self.draft.case)

    @property
    def pictured(self) -> Report[CaseT, DecisionT]:
        return self._report_on(self.draft.pictured)

    @property
    def replay(self) -> Replay | None:
        return self.cached("replay", lambda: replay(self.report))

    @property
    def problems(self) -> list[Problem]:
        return [*self.draft.unreadable, *(self.draft.errors or _blamed_fields(self.report))]

    def value(self, path: str) -> Any:
        return value_at(self.draft.fields, path)

    def text(self, path: str) -> str:
        return self.draft.texts[path].text if path in self.draft.texts else as_text(self.value(path))

    def note(self, name: str, stands_for: str = "") -> Typed | None:
        typed = self.draft.notes.get(name)
        return typed if typed and typed.stands_for == stands_for else None

    def type(self, path: str, text: str, parse: Callable[[str], object]) -> None:
        """Take a field's text. An empty one leaves its value out, and one that cannot be read changes no report."""
        draft, problem = self._before(path), ""
        try:
            fields = with_values(draft.fields, {path: parse(text) if text.strip() else None})
        except CaseError as error:
            fields, problem = draft.fields, error.message
        texts = {name: each for name, each in draft.texts.items() if name != path}
        texts[path] = Typed(text, as_text(value_at(fields, path)), problem)
        self._commit(self._judged(replace(self.draft, fields=fields, texts=texts)), path)

    def fill(self, changes: Mapping[str, object]) -> None:
        """Set fields for a button or a list that names them. None empties one."""
        texts = {path: typed for path, typed in self.draft.texts.items() if path not in changes}
        self._commit(self._judged(replace(self.draft, fields=with_values(self.draft.fields, changes), texts=texts)))

    def change(self, name: str, text: str, edit: Callable[[CaseT], Case], read: Callable[[CaseT], str]) -> None:
        """Take the text of a field that edits the case itself, and whose value `read` finds in a case.

        The edit is made on the case from before the typing began, so that half-typed texts leave no trace.
        """
        try:
            case, problem = edit(cast(CaseT, self._before(name).case)), ""
        except (CaseError, ValidationError) as error:
            case, problem = self.case, refusal_text(error)
        draft = self.draft if case is self.case else self._with_case(case)
        typed = Typed(text, read(cast(CaseT, case)), problem)
        self._commit(replace(draft, notes={**draft.notes, name: typed}), name)

    def apply(self, case: Case) -> None:
        """Take a whole case from a button, such as a suggestion. Fields whose values stay keep their texts."""
        self._commit(self._with_case(case))

    def restore(self, original: Case) -> None:
        self._commit(Draft(original, original, self._fields_of(original), is_original=True))

    def finish_typing(self) -> None:
        """End the undo step that a field's texts have been going into."""
        self._typing = None

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def cached(self, name: str, compute: Callable[[], ValueT]) -> ValueT:
        """Return a value that is computed once for the present case."""
        return self.memo(name, compute, self.report)

    def memo(self, name: object, compute: Callable[[], ValueT], source: object = None) -> ValueT:
        """Return a value that lasts while the document is on its page, and `source` is the same object."""
        if name not in self._memos or self._memos[name][0] is not source:
            self._memos[name] = source, compute()
        return cast(ValueT, self._memos[name][1])

    def _before(self, name: str) -> Draft:
        return self.past[-1] if self._typing == name else self.draft

    def _commit(self, draft: Draft, typing: str | None = None) -> None:
        if typing is None or typing != self._typing:
            self.past = [*self.past, self.draft][-MAX_UNDO:]
        self.draft, self.future, self._typing = draft, [], typing
        self.revision += 1

    def _step(self, source: list[Draft], destination: list[Draft]) -> None:
        if source:
            destination.append(self.draft)
            self.draft, self._typing = source.pop(), None
            self.revision += 1

    def _fields_of(self, case: Case) -> Fields:
        # Nodes are slow to write out, and no path leads into them.
        light = case.model_copy(update={"nodes": ()}) if KINDS[case.kind].has_nodes else case
        return self.form.fields_of(case, light.document())

    def _with_case(self, case: Case) -> Draft:
        if case.name == self.origin:
            case = case.changed(name="", description="")  # A sample's description would be wrong.
        fields = self._fields_of(case)
        texts = {
            path: typed
            for path, typed in self.draft.texts.items()
            if not typed.problem and typed.stands_for == as_text(value_at(fields, path))
        }
        pictured = self.draft.pictured if _blamed_fields(self._report_on(case)) and self.pictured.case else case
        return Draft(case, pictured, fields, texts, self.draft.notes)

    def _judged(self, draft: Draft) -> Draft:
        draft = replace(draft, errors=(), is_original=False)
        if draft.unreadable:
            return draft
        try:
            data = with_values(self.form.case_data(draft.fields, list(draft.texts)), {"form": None})
        except CaseError as error:
            return replace(draft, errors=(Problem(error.field, error.message),))
        if data.get("name") == self.origin:
            data = with_values(data, {"name": None, "description": None})
        if KINDS[draft.case.kind].has_nodes:
            data["nodes"] = draft.case.fields()["nodes"]
        report = analyze(data)
        errors = _blamed_fields(report)
        if report.case is None:
            return replace(draft, errors=errors)
        self._remember(report.case, report)
        return replace(draft, case=report.case, pictured=draft.pictured if errors else report.case)

    def _report_on(self, case: Case) -> AnyReport:
        known = next((report for each, report in self._reports if each is case), None)
        return known or self._remember(case, analyze(case))

    def _remember(self, case: Case, report: AnyReport) -> AnyReport:
        in_use = (id(self.draft.case), id(self.draft.pictured))
        self._reports = [*(each for each in self._reports if id(each[0]) in in_use), (case, report)]
        return report


AnyDocument = Document[Case, object, object]


def refusal_text(error: CaseError | ValidationError) -> str:
    return "\n".join(map(str, case_errors(error)[:3]))


def _blamed_fields(report: AnyReport) -> tuple[Problem, ...]:
    return tuple(
        Problem(finding.field, finding.message.removeprefix(f"{finding.field}: "))
        for finding in report.findings
        if finding.field is not None and finding.severity is Severity.ERROR
    )
