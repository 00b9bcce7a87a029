"""The faults of a lesson that only the analysis can find."""

from explorer.core.errors import CaseError
from explorer.core.report import Status
from explorer.course.facts import PLACEHOLDER, analyse_exhibit, fact_text, right_answer
from explorer.course.lesson_html import Facts, exhibit_figure, lesson_facts
from explorer.course.model import Challenge, Exhibit, Lesson, Question, lesson_error
from explorer.course.paths import value_at


def check_lesson(lesson: Lesson) -> None:
    """Raise `CaseError`, with the file and the line, at the first thing that a learner would find broken."""
    for block in lesson.blocks:
        if isinstance(block.content, Exhibit):
            try:
                _check_exhibit(block.content)
            except CaseError as error:
                raise lesson_error(lesson.file, block.line, error) from None
    facts = lesson_facts(lesson)
    for block in lesson.blocks:
        content = block.content
        if isinstance(content, str):
            for line, text in enumerate(content.split("\n"), start=block.line):
                _check_placeholders(text, facts, lesson, line)
        elif isinstance(content, Question):
            _check_placeholders(content.ask + content.explain, facts, lesson, block.line)
        elif isinstance(content, Challenge):
            _check_placeholders(content.task + content.hint, facts, lesson, block.line)
            solved = lesson_facts(lesson, {content.name: content.solution})
            _check_placeholders(content.explain, solved, lesson, block.line)


def _check_placeholders(text: str, facts: Facts, lesson: Lesson, line: int) -> None:
    for path in PLACEHOLDER.findall(text):
        try:
            value_at(facts, path)
        except CaseError as error:
            raise lesson_error(lesson.file, line, error) from None


def _check_exhibit(exhibit: Exhibit) -> None:
    start = analyse_exhibit(exhibit)
    if start.report.status is Status.INVALID:
        raise CaseError("case", start.report.verdict.reason)
    for name in exhibit.figures:
        exhibit_figure(start, name)
    if isinstance(exhibit, Question) and (answer := right_answer(exhibit)) not in map(fact_text, exhibit.options):
        raise CaseError("options", f"the analysis answers {answer}, which is not among them")
    if isinstance(exhibit, Challenge):
        solved = analyse_exhibit(exhibit, exhibit.solution)
        if solved.report.status is Status.INVALID:
            raise CaseError("solution", solved.report.verdict.reason)
        for goal in exhibit.goals:
            if not goal.accepts(value := value_at(solved.facts, goal.fact)):
                raise CaseError("solution", f"it misses the goal {goal.say!r}: {goal.fact} is {fact_text(value)}")
        if start.passes(exhibit):
            raise CaseError("goals", "they are all met at the start")
