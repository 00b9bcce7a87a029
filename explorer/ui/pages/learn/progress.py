"""What a learner has done. The browser keeps it from one visit to the next."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from explorer.core.errors import CaseError
from explorer.core.report import Status
from explorer.course.facts import analyse_exhibit
from explorer.course.model import Challenge, Control, Exhibit, Lesson, Question
from explorer.ui.state.browser_store import sync_with_browser
from explorer.ui.widgets.parsers import expression, expressions


@dataclass(slots=True)
class Attempt:
    """The state of one exhibit. `settings` are the last that made a valid case, and `typed` what its fields hold."""

    exhibit: Exhibit
    settings: dict[str, Any] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)
    problem: str = ""
    answer: str | None = None
    is_passed: bool = False

    def take(self, typed: Mapping[str, str]) -> None:
        """Take new texts of controls, by label. Bad ones leave the settings as they were."""
        exhibit = self.exhibit
        self.typed |= typed
        try:
            settings = {each.label: self._setting(each) for each in exhibit.controls if each.label in self.typed}
            outcome = analyse_exhibit(exhibit, settings)
            if outcome.report.status is Status.INVALID:
                raise CaseError("", outcome.report.verdict.reason)
        except CaseError as error:
            self.problem = str(error)
            return
        self.settings, self.problem = settings, ""
        self.is_passed |= isinstance(exhibit, Challenge) and outcome.passes(exhibit)

    def _setting(self, control: Control) -> object:
        """Read a control's text as what its first value is: a list, a number or symbol, or text."""
        start, text = self.exhibit.start[control.label], self.typed[control.label]
        if control.choices:
            return text
        try:
            if isinstance(start, int) or str(start).isidentifier():
                return expression(text)
            return expressions(text) if isinstance(start, list) else text
        except CaseError as error:
            raise CaseError(control.label, error.message) from None


@dataclass(frozen=True, slots=True)
class _Record:
    """What the browser keeps of an attempt."""

    typed: dict[str, str]
    answer: str | None
    is_passed: bool


# By lesson, then by exhibit.
_RECORDS = TypeAdapter(dict[str, dict[str, _Record]])


@dataclass(slots=True)
class Progress:
    """`anchor` is the CSS class to scroll to. It is scrolled to again whenever `moves` grows or the page comes back."""

    slug: str = ""
    language: str = ""  # Empty until one is chosen.
    anchor: str = ""
    moves: int = 0
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)
    records: dict[str, dict[str, _Record]] | None = None  # None until the browser has answered.

    def attempt(self, lesson: Lesson, exhibit: Exhibit) -> Attempt:
        key = lesson.slug, exhibit.name
        # A teacher may have edited the block since.
        if key not in self.attempts or self.attempts[key].exhibit != exhibit:
            attempt = self.attempts[key] = Attempt(exhibit)
            if record := (self.records or {}).get(lesson.slug, {}).get(exhibit.name):
                attempt.answer, attempt.is_passed = record.answer, record.is_passed
                choices = {each.label: each.choices for each in exhibit.controls}
                typed = {label: text for label, text in record.typed.items() if text in (choices.get(label) or [text])}
                if typed:
                    attempt.take(typed)
        return self.attempts[key]

    def is_done(self, lesson: Lesson) -> bool:
        tasks = [each for each in lesson.exhibits.values() if isinstance(each, Question | Challenge)]
        attempts = [self.attempt(lesson, task) for task in tasks]
        return bool(tasks) and all(each.is_passed or each.answer is not None for each in attempts)

    def start_over(self) -> None:
        self.attempts, self.records = {}, {}

    def sync(self) -> None:
        """Give the browser what has been done or, at first, ask it what was done before."""
        text = None
        if self.records is not None:
            for (slug, name), each in self.attempts.items():
                if each.typed or each.answer is not None:
                    self.records.setdefault(slug, {})[name] = _Record(each.typed, each.answer, each.is_passed)
            text = _RECORDS.dump_json(self.records).decode()
        sync_with_browser("lessons", text, self._restore)

    def _restore(self, text: str) -> None:
        self.start_over()
        with suppress(ValidationError):
            self.records = _RECORDS.validate_json(text)

    def turn_to(self, slug: str) -> None:
        if slug != self.slug:
            self.slug, self.anchor, self.moves = slug, "", self.moves + 1


def session_progress() -> Progress:
    progress: Progress = st.session_state.setdefault("lesson_progress", Progress())
    return progress
