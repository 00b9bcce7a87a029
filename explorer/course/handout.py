"""A lesson as one offline HTML file, with the answers folded away."""

from contextlib import suppress
from html import escape

from explorer.core.errors import CaseError
from explorer.course.catalogue import wording_of
from explorer.course.checks import check_lesson
from explorer.course.facts import AnalysedExhibit, analyse_exhibit, fact_text, right_answer
from explorer.course.lesson_html import (
    LESSON_STYLE,
    exhibit_figure,
    goals_html,
    lesson_facts,
    prose_html,
    settings_html,
    title_html,
)
from explorer.course.model import Challenge, Exhibit, Lesson, Question
from explorer.course.translation import ENGLISH, Wording
from explorer.documents.offline_page import figure_html, offline_page
from explorer.documents.report_html import verdict_html
from explorer.documents.text_html import text_html


def handout_page(lesson: Lesson, language: str = ENGLISH) -> str:
    """Return the lesson with its controls at their start. Raise `CaseError` if it is broken."""
    check_lesson(lesson)
    facts, say = lesson_facts(lesson), wording_of(lesson, language)
    note = say("A handout has no controls: a diagram's other settings are folded under it. Animations do play.")
    parts = [f"<style>{LESSON_STYLE}</style>", title_html(lesson, say), text_html(note, "caption")]
    for block in lesson.blocks:
        if isinstance(content := block.content, str):
            parts.append(prose_html(say(content), facts))
        else:
            parts.append(f'<section class="exhibit">{_exhibit_html(lesson, content, say)}</section>')
    return offline_page(say(lesson.title), "".join(parts), language)


def _exhibit_html(lesson: Lesson, exhibit: Exhibit, say: Wording) -> str:
    facts, pictures = lesson_facts(lesson), _pictures_html(exhibit, analyse_exhibit(exhibit))
    if isinstance(exhibit, Question):
        options = "".join(f"<li>☐ {escape(fact_text(option))}</li>" for option in exhibit.options)
        answer = text_html(right_answer(exhibit), "formula") + prose_html(say(exhibit.explain), facts) + pictures
        ask = f'{prose_html(say(exhibit.ask), facts)}<ul class="goals">{options}</ul>'
        return f"<b>{say('Predict')}</b>{ask}{_folded(say('Answer'), answer)}"
    start = (settings_html(exhibit.start, say) if exhibit.controls else "") + pictures
    if isinstance(exhibit, Challenge):
        solved = lesson_facts(lesson, {exhibit.name: exhibit.solution})
        solution = settings_html(exhibit.solution, say) + prose_html(say(exhibit.explain), solved)
        solution += _pictures_html(exhibit, analyse_exhibit(exhibit, exhibit.solution))
        folded = _folded(say("Hint"), prose_html(say(exhibit.hint), facts)) + _folded(say("Solution"), solution)
        task = prose_html(say(exhibit.task), facts) + "".join(
            text_html(f"{say(each.label)}: {' · '.join(map(say, each.choices))}")
            for each in exhibit.controls
            if each.choices
        )
        return f"<b>{say('Challenge')}</b>{task}{goals_html(exhibit, None, say)}{start}{folded}"
    return start + "".join(
        _folded(
            f"{say(control.label)}: {say(choice)}",
            _pictures_html(exhibit, analyse_exhibit(exhibit, {control.label: choice})),
        )
        for control in exhibit.controls
        for choice in list(control.choices)[1:]
    )


def _pictures_html(exhibit: Exhibit, outcome: AnalysedExhibit) -> str:
    parts = [verdict_html(outcome.report, outcome.replay)] if exhibit.verdict else []
    for name in exhibit.figures:
        with suppress(CaseError):  # Another setting may leave nothing to draw.
            parts.append(figure_html(exhibit_figure(outcome, name)))
    return "".join(parts)


def _folded(title: str, content: str) -> str:
    # A figure that was drawn while folded has yet to learn its width.
    resize = "this.querySelectorAll('.js-plotly-plot').forEach((plot) => this.open && Plotly.Plots.resize(plot))"
    return f'<details ontoggle="{escape(resize)}"><summary>{escape(title)}</summary>{content}</details>'
