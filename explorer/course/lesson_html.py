"""The parts of a lesson as HTML and figures, for its page and its handout alike."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from html import escape
from importlib.resources import files
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from explorer.core.errors import CaseError
from explorer.course.facts import PLACEHOLDER, AnalysedExhibit, analyse_exhibit, fact_text
from explorer.course.model import Challenge, Lesson, Settings
from explorer.course.paths import value_at
from explorer.course.translation import Wording
from explorer.documents.report_html import badge_html
from explorer.documents.text_html import text_html, with_terms
from explorer.figures.figure import Figure
from explorer.figures.kinds import named_figure

LESSON_STYLE = files("explorer.course").joinpath("lesson.css").read_text(encoding="utf-8")

# By an exhibit's name.
Facts = Mapping[str, Mapping[str, Any]]


def lesson_facts(lesson: Lesson, settings: Mapping[str, Settings] | None = None) -> Facts:
    return {name: analyse_exhibit(each, (settings or {}).get(name)).facts for name, each in lesson.exhibits.items()}


def prose_html(markdown: str, facts: Facts) -> str:
    """Return Markdown as HTML. Placeholders are filled in after it is parsed, so that `s0*s1*s2` stays as it is."""
    return f'<div class="prose">{_MARKDOWN.render(markdown, {"facts": facts})}</div>'


def title_html(lesson: Lesson, say: Wording) -> str:
    about = f"{say(lesson.header.summary)} {say('About {minutes} minutes.', minutes=lesson.header.minutes)} {say.note}"
    return f'<h1 class="lesson-title">{escape(say(lesson.title))}</h1>{text_html(about.strip(), "caption")}'


def goals_html(challenge: Challenge, outcome: AnalysedExhibit | None, say: Wording) -> str:
    """Return the goals, each marked by the outcome, if there is one."""
    marks = {True: badge_html(say("✓ met"), "ok"), False: badge_html(say("not met"), "warning")}
    items = (
        f"<li>{marks[outcome.meets(goal)] if outcome else '☐'} {escape(say(goal.say))}</li>" for goal in challenge.goals
    )
    return f'<ul class="goals">{"".join(items)}</ul>'


def settings_html(settings: Settings, say: Wording) -> str:
    lines = (f"{say(label)}: {say(setting_text(value))}" for label, value in settings.items())
    return text_html("\n".join(lines), "formula")


def setting_text(value: object) -> str:
    """Return a control's value as it is typed."""
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


@lru_cache(maxsize=64)
def exhibit_figure(outcome: AnalysedExhibit, name: str) -> Figure:
    return named_figure(outcome.report, name)


def _filled(path: str, facts: Facts) -> str:
    try:
        return fact_text(value_at(facts, path))
    except CaseError:
        # A control can lead to a case that lacks the fact, as a refused one does.
        return "(none)"


def _text_html(_: object, tokens: Sequence[Token], position: int, _options: object, env: Mapping[str, Facts]) -> str:
    return "".join(
        f'<span class="live">{escape(_filled(part, env["facts"]))}</span>' if number % 2 else with_terms(part)
        for number, part in enumerate(PLACEHOLDER.split(tokens[position].content))
    )


def _code_html(_: object, tokens: Sequence[Token], position: int, _options: object, env: Mapping[str, Facts]) -> str:
    token = tokens[position]
    code = escape(PLACEHOLDER.sub(lambda found: _filled(found[1], env["facts"]), token.content.rstrip("\n")))
    return f'<div class="text formula">{code}</div>' if token.block else f"<code>{code}</code>"


# Raw HTML stays text, and an image would be a request to another host.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_MARKDOWN.add_render_rule("text", _text_html)
for _rule in ("code_inline", "code_block", "fence"):
    _MARKDOWN.add_render_rule(_rule, _code_html)
