"""The course: its lessons at the side, and the open one from top to bottom."""

import re
from contextlib import suppress

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened
from explorer.course.catalogue import course, wording_of
from explorer.course.checks import check_lesson
from explorer.course.handout import handout_page
from explorer.course.lesson_html import LESSON_STYLE, lesson_facts, prose_html, title_html
from explorer.course.model import Lesson
from explorer.course.translation import ENGLISH, LANGUAGES, Wording, language_named, page_wording
from explorer.ui.component import mount
from explorer.ui.pages.learn.exhibits import show_exhibit
from explorer.ui.pages.learn.progress import Progress, session_progress
from explorer.ui.widgets.controls import bound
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
        language = _choose_language(progress)
        titles = {slug: _title(slug, lesson, language) for slug, lesson in lessons.items()}
        _show_contents(lessons, titles, progress, page_wording(language))
    with st.container(key="lesson"):
        try:
            if isinstance(lesson := lessons[progress.slug], CaseError):
                raise CaseError(lesson.field, lesson.message)
            check_lesson(lesson)
            say = wording_of(lesson, language)
        except CaseError as error:
            show_error(f"This lesson cannot be shown. {error}")
            return
        _show_lesson(lesson, progress, say)
        with st.container(horizontal=True):
            for slug in list(lessons)[list(lessons).index(lesson.slug) + 1 :][:1]:
                label = say("Next: {title} →", title=literal(titles[slug]))
                st.button(label, type="primary", on_click=_turn_to, args=(slug,))
            show_download(say("Handout"), f"{lesson.slug}.html", lambda: handout_page(lesson, language))
    mount("scroll", _SCROLL, "scroll", {"anchor": progress.anchor, "moves": progress.moves})


def _choose_language(progress: Progress) -> str:
    """The browser's language holds until one is chosen. Only a chosen one goes into the address."""
    progress.language = language_named(st.query_params.get("language", "")) or progress.language
    if progress.language and st.query_params.get("language") != progress.language:
        st.query_params["language"] = progress.language
    language = progress.language or language_named(st.context.locale or "") or ENGLISH
    bound(
        st.segmented_control,
        "Language",
        "lesson-language",
        language,
        lambda chosen: st.query_params.update(language=chosen),
        options=list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )
    return language


def _show_contents(
    lessons: dict[str, Lesson | CaseError], titles: dict[str, str], progress: Progress, say: Wording
) -> None:
    done = [slug for slug, lesson in lessons.items() if isinstance(lesson, Lesson) and progress.is_done(lesson)]
    st.progress(len(done) / len(lessons), say("{done} of {total} lessons done", done=len(done), total=len(lessons)))
    with st.container(key="contents", gap=None):
        for number, (slug, title) in enumerate(titles.items(), start=1):
            st.button(
                literal(f"{number}. {title}{' ✓' * (slug in done)}"),
                f"lesson-{slug}",
                type="secondary" if slug == progress.slug else "tertiary",
                width="stretch",
                on_click=_turn_to,
                args=(slug,),
            )
    show_caption(
        say("A lesson is done when you answer its question and solve its challenges. This browser keeps your progress.")
    )
    with st.popover(say("Start over"), type="tertiary"):
        st.button(say("Forget all my answers"), on_click=progress.start_over)
    progress.sync()


def _show_lesson(lesson: Lesson, progress: Progress, say: Wording) -> None:
    attempts = {name: progress.attempt(lesson, exhibit) for name, exhibit in lesson.exhibits.items()}
    facts = lesson_facts(lesson, {name: attempt.settings for name, attempt in attempts.items()})
    st.html(title_html(lesson, say))
    for block in lesson.blocks:
        if isinstance(block.content, str):
            st.html(prose_html(say(block.content), facts))
        else:
            key = re.sub(r"[^a-zA-Z0-9]+", "-", f"{lesson.slug}-{block.line}")
            show_exhibit(attempts[block.content.name], facts, key, say)


def _turn_to(slug: str) -> None:
    st.query_params["lesson"] = slug


def _title(slug: str, lesson: Lesson | CaseError, language: str) -> str:
    with suppress(CaseError):
        if isinstance(lesson, Lesson):
            return wording_of(lesson, language)(lesson.title)
    return f"{slug} (broken)"
