"""A lesson's diagrams, questions and challenges."""

from functools import partial
from html import escape

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS
from explorer.course.facts import analyse_exhibit, fact_text, right_answer
from explorer.course.lesson_html import Facts, exhibit_figure, goals_html, prose_html, setting_text, settings_html
from explorer.course.model import Challenge, Control, Question
from explorer.course.translation import Wording
from explorer.documents.report_html import badge_html, verdict_html
from explorer.ui.pages.learn.progress import Attempt, session_progress
from explorer.ui.state.session import open_case
from explorer.ui.widgets.chart import show_chart
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.text import literal, show_caption, show_error


def show_exhibit(attempt: Attempt, facts: Facts, key: str, say: Wording) -> None:
    """Show a block in its frame. `key` is unique in the course, and fit to be a CSS class."""
    with st.container(border=True, key=key):
        if isinstance(attempt.exhibit, Question):
            _show_question(attempt.exhibit, attempt, facts, key, say)
        elif isinstance(attempt.exhibit, Challenge):
            _show_challenge(attempt.exhibit, attempt, facts, key, say)
        else:
            _show_controls(attempt, key, say)
            _show_pictures(attempt, key, say)


def _show_question(question: Question, attempt: Attempt, facts: Facts, key: str, say: Wording) -> None:
    st.html(badge_html(say("Predict"), "info") + prose_html(say(question.ask), facts))
    if attempt.answer is None:
        with st.container(horizontal=True):
            for number, option in enumerate(map(fact_text, question.options)):
                st.button(literal(option), f"{key}-option-{number}", on_click=setattr, args=(attempt, "answer", option))
        return
    answer = right_answer(question)
    badge, reply = badge_html(say("Right"), "ok"), "It is {answer}."
    if attempt.answer != answer:
        badge, reply = badge_html(say("Not quite"), "warning"), "You said {given}, and it is {answer}."
    reply = say(reply, given=escape(attempt.answer), answer=f"<b>{escape(answer)}</b>")
    st.html(f'<div role="status">{badge} {reply}</div>{prose_html(say(question.explain), facts)}')
    _show_pictures(attempt, key, say)


def _show_challenge(challenge: Challenge, attempt: Attempt, facts: Facts, key: str, say: Wording) -> None:
    outcome = analyse_exhibit(challenge, attempt.settings)
    st.html(badge_html(say("Challenge"), "info") + prose_html(say(challenge.task), facts))
    _show_controls(attempt, key, say)
    marking = goals_html(challenge, outcome, say)
    if outcome.passes(challenge) and not attempt.problem:
        solved = prose_html(f"**{say('Solved.')}** {say(challenge.explain)}", facts)
        marking += f'<div role="status">{solved}</div>'
    st.html(marking)
    _show_pictures(attempt, key, say)
    with st.expander(say("Hint")):
        st.html(prose_html(say(challenge.hint), facts))
        with st.expander(say("Solution")):
            st.html(settings_html(challenge.solution, say))


def _show_controls(attempt: Attempt, key: str, say: Wording) -> None:
    exhibit = attempt.exhibit
    if not exhibit.controls:
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        for number, control in enumerate(exhibit.controls):
            widget, label = f"{key}-control-{number}-{say.language}", literal(say(control.label))
            text = attempt.typed.get(control.label, setting_text(exhibit.start[control.label]))
            take = partial(_take, attempt, control)
            if control.choices:
                bound(
                    st.pills,
                    label,
                    widget,
                    text,
                    take,
                    options=list(control.choices),
                    required=True,
                    format_func=lambda choice: literal(say(choice)),
                )
            else:
                bound(st.text_input, label, widget, text, take, live=True, width=230)
    with st.container():
        if attempt.problem:
            show_error(f"{say('Showing the last valid case.')} {attempt.problem}")


def _take(attempt: Attempt, control: Control, text: str) -> None:
    attempt.take({control.label: text})


def _show_pictures(attempt: Attempt, key: str, say: Wording) -> None:
    exhibit = attempt.exhibit
    outcome = analyse_exhibit(exhibit, attempt.settings)
    if exhibit.verdict:
        st.html(verdict_html(outcome.report, outcome.replay))
    for number, name in enumerate(exhibit.figures):
        try:
            show_chart(exhibit_figure(outcome, name), f"{key}-{number}")
        except CaseError:
            reason = "" if exhibit.verdict else outcome.report.verdict.reason
            show_caption(f"{say('There is no picture at these settings.')} {reason}")

    def leave() -> None:
        session_progress().anchor = f"st-key-{key}"
        open_case(outcome.report.case)

    label = say("Open on the {page} page →", page=KINDS[outcome.report.case.kind].title)
    st.button(label, f"{key}-open", say("Learn brings you back here."), leave, type="tertiary")
