"""The course: its lessons at the side, and the open one from top to bottom."""

import re

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened
from explorer.course.catalogue import course
from explorer.course.checks import check_lesson
from explorer.course.handout import handout_page
from explorer.course.lesson_html import LESSON_STYLE, lesson_facts, prose_html, title_html
from explorer.course.model import Lesson
from explorer.ui.component import mount
from explorer.ui.pages.learn.exhibits import show_exhibit
from explorer.ui.pages.learn.progress import Progress, session_progress
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.text import literal, show_caption, show_error

# Charts take their height a moment after they appear, so the page is scrolled once it has settled.
_SCROLL = """function run({ anchor, moves }, { parentElement }) {
  if (parentElement.moves === moves) return;
  parentElement.moves = moves;
  if (anchor) setTimeout(() => document.getElementsByClassName(anchor)[0]?.scrollIntoView(), 400);
  else document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}"""


def learn_page() -> None:
    """Ask the browser for earlier answers first. A field that is run again while it loads would come up empty."""
    if (progress := session_progress()).records is None:
        progress.sync()
    else:
        show_learn()


def show_learn() -> None:
    lessons, progress = course(), session_progress()
    asked = st.query_params.get("lesson") or progress.slug or next(iter(lessons))
    st.html(f"<style>{LESSON_STYLE}</style>")
    with st.container():
        if asked not in lessons:
            show_error(f"No lesson is named {shortened(asked)!r}; {nearest_hint(asked, lessons)}")
    progress.turn_to(asked if asked in lessons else next(iter(lessons)))
    if st.query_params.get("lesson") != progress.slug:
        st.query_params["lesson"] = progress.slug
    with st.sidebar:
        _show_contents(lessons, progress)
    with st.container(key="lesson"):
        try:
            if isinstance(lesson := lessons[progress.slug], CaseError):
                raise CaseError(lesson.field, lesson.message)
            check_lesson(lesson)
        except CaseError as error:
            show_error(f"This lesson cannot be shown. {error}")
            return
        _show_lesson(lesson, progress)
        with st.container(horizontal=True):
            for slug in list(lessons)[list(lessons).index(lesson.slug) + 1 :][:1]:
                label = f"Next: {literal(_title(slug, lessons[slug]))} →"
                st.button(label, type="primary", on_click=_turn_to, args=(slug,))
            show_download("Handout", f"{lesson.slug}.html", lambda: handout_page(lesson))
    mount("scroll", _SCROLL, "scroll", {"anchor": progress.anchor, "moves": progress.moves})


def _show_contents(lessons: dict[str, Lesson | CaseError], progress: Progress) -> None:
    done = [slug for slug, lesson in lessons.items() if isinstance(lesson, Lesson) and progress.is_done(lesson)]
    st.progress(len(done) / len(lessons), f"{len(done)} of {len(lessons)} lessons done")
    with st.container(key="contents", gap=None):
        for number, (slug, lesson) in enumerate(lessons.items(), start=1):
            st.button(
                literal(f"{number}. {_title(slug, lesson)}{' ✓' * (slug in done)}"),
                f"lesson-{slug}",
                type="secondary" if slug == progress.slug else "tertiary",
                width="stretch",
                on_click=_turn_to,
                args=(slug,),
            )
    show_caption("Answer a lesson's question and solve its challenge to tick it off. This browser keeps your progress.")
    with st.popover("Start over", type="tertiary"):
        st.button("Forget all my answers", on_click=progress.start_over)
    progress.sync()


def _show_lesson(lesson: Lesson, progress: Progress) -> None:
    attempts = {name: progress.attempt(lesson, exhibit) for name, exhibit in lesson.exhibits.items()}
    facts = lesson_facts(lesson, {name: attempt.settings for name, attempt in attempts.items()})
    st.html(title_html(lesson))
    for block in lesson.blocks:
        if isinstance(block.content, str):
            st.html(prose_html(block.content, facts))
        else:
            key = re.sub(r"[^a-zA-Z0-9]+", "-", f"{lesson.slug}-{block.line}")
            show_exhibit(attempts[block.content.name], facts, key)


def _turn_to(slug: str) -> None:
    st.query_params["lesson"] = slug


def _title(slug: str, lesson: Lesson | CaseError) -> str:
    return lesson.title if isinstance(lesson, Lesson) else f"{slug} (broken)"
