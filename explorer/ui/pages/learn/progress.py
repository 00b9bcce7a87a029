"""What a learner has done. It lives in the browser session, so it outlasts a visit to another page."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer.core.lesson.model import Challenge, Exhibit, Lesson, Question


@dataclass(slots=True)
class Attempt:
    """The state of one exhibit. `settings` are the last that made a valid case, and `typed` what its fields hold."""

    exhibit: Exhibit
    settings: dict[str, Any] = field(default_factory=dict)
    typed: dict[str, str] = field(default_factory=dict)
    problem: str = ""
    answer: str | None = None
    is_passed: bool = False


@dataclass(slots=True)
class Progress:
    """`anchor` is the CSS class to scroll to. It is scrolled to again whenever `moves` grows or the page comes back."""

    slug: str = ""
    anchor: str = ""
    moves: int = 0
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)

    def attempt(self, lesson: Lesson, exhibit: Exhibit) -> Attempt:
        key = lesson.slug, exhibit.name
        # A teacher may have edited the block since.
        if key not in self.attempts or self.attempts[key].exhibit != exhibit:
            self.attempts[key] = Attempt(exhibit)
        return self.attempts[key]

    def is_done(self, lesson: Lesson) -> bool:
        tasks = [each for each in lesson.exhibits.values() if isinstance(each, Question | Challenge)]
        attempts = [self.attempt(lesson, task) for task in tasks]
        return bool(tasks) and all(each.is_passed or each.answer is not None for each in attempts)

    def turn_to(self, slug: str) -> None:
        if slug != self.slug:
            self.slug, self.anchor, self.moves = slug, "", self.moves + 1


def session_progress() -> Progress:
    progress: Progress = st.session_state.setdefault("lesson_progress", Progress())
    return progress
