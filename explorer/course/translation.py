"""A lesson in another language. Its file holds only words: cases, controls and goals stay in the English one."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path

from pydantic import Field, StrictStr

from explorer.core.case import Model
from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened
from explorer.course.facts import PLACEHOLDER
from explorer.course.model import Challenge, Exhibit, Lesson, lesson_error
from explorer.course.parsing import one_header, read_parts

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "zh-CN": "简体中文"}
_EXHIBIT_TEXTS = ("ask", "task", "hint", "explain")
_HEADING = re.compile(r"^#+ ", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Wording:
    """Call it with an English text to get it in the language. A text with no translation stays English."""

    language: str = ENGLISH
    texts: Mapping[str, str] = field(default_factory=dict)
    note: str = ""

    def __call__(self, english: str, **values: object) -> str:
        text = self.texts.get(english, english)
        return text.format(**values) if values else text


class _HeaderWords(Model):
    """`labels` translates the labels of controls and choices, by their English."""

    title: StrictStr
    summary: StrictStr
    labels: dict[str, StrictStr] = Field(default_factory=dict)


class _ExhibitWords(Model):
    name: StrictStr
    ask: StrictStr = ""
    task: StrictStr = ""
    hint: StrictStr = ""
    explain: StrictStr = ""
    goals: tuple[StrictStr, ...] = ()


_BLOCK_TYPES: dict[str, type[Model]] = {
    "lesson": _HeaderWords,
    **dict.fromkeys(("diagram", "question", "challenge"), _ExhibitWords),
}


def language_named(tag: str) -> str | None:
    """Return the language of the course that a tag asks for, whatever its region.

    >>> language_named("zh-Hans"), language_named("EN_us"), language_named("fr")
    ('zh-CN', 'en', None)
    """
    primary = re.split("[-_]", tag.lower())[0]
    return next((language for language in LANGUAGES if language.split("-")[0] == primary), None)


@cache
def page_wording(language: str) -> Wording:
    """Return the words around a lesson, such as its buttons."""
    if language == ENGLISH:
        return Wording()
    table = files("explorer.course").joinpath("lessons", language, "page.toml")
    return Wording(language, tomllib.loads(table.read_text(encoding="utf-8")))


def read_translation(text: str, path: Path, lesson: Lesson) -> dict[str, str]:
    """Return each text of the lesson by its English. Raise `CaseError` where the two files do not match."""
    file = f"{path.parent.name}/{path.name}"
    parts = _parts_of(text, file)
    header_line, header = one_header(parts, _HeaderWords, file)
    texts = {lesson.title: header.title, lesson.header.summary: header.summary, **header.labels}
    labels = labels_of(lesson)
    if unknown := next((label for label in header.labels if label not in labels), None):
        raise lesson_error(file, header_line, f"the lesson has no label {unknown!r}; {nearest_hint(unknown, labels)}")
    translated = [(line, part) for line, part in parts.items() if part is not header]
    for block, (line, part) in zip(lesson.blocks, [*translated, (text.count("\n"), None)], strict=False):
        try:
            texts.update(_paired(block.content, part))
        except CaseError as error:
            raise lesson_error(file, line, f"{error}, as on line {block.line} of {lesson.file}") from None
    if len(translated) > len(lesson.blocks):
        raise lesson_error(file, translated[len(lesson.blocks)][0], f"{lesson.file} ends before this part")
    return texts


def labels_of(lesson: Lesson) -> list[str]:
    controls = [control for exhibit in lesson.exhibits.values() for control in exhibit.controls]
    return [label for control in controls for label in (control.label, *control.choices)]


@lru_cache(maxsize=64)
def _parts_of(text: str, file: str) -> Mapping[int, str | Model]:
    """The list of lessons needs every translation at each rerun."""
    return read_parts(text, file, _BLOCK_TYPES)


def _paired(content: str | Exhibit, words: object) -> Iterator[tuple[str, str]]:
    if isinstance(content, str):
        if not isinstance(words, str):
            raise CaseError("", "a paragraph is needed here")
        pairs = [("", content, words)]
    else:
        if not isinstance(words, _ExhibitWords) or words.name != content.name:
            raise CaseError("", f"the block named {content.name!r} is needed here")
        pairs = [(key, getattr(content, key, ""), getattr(words, key)) for key in _EXHIBIT_TEXTS]
        goals = [goal.say for goal in content.goals] if isinstance(content, Challenge) else []
        pairs += [("goals", english, other) for english, other in zip_longest(goals, words.goals, fillvalue="")]
    for key, english, other in pairs:
        if bool(english) != bool(other):
            raise CaseError(
                key, f"a translation of {shortened(english)!r} is needed" if english else "no text is needed"
            )
        if _HEADING.findall(english) != _HEADING.findall(other):
            raise CaseError(key, "the same headings are needed")
        if differing := set(PLACEHOLDER.findall(english)) ^ set(PLACEHOLDER.findall(other)):
            raise CaseError(key, f"{min(differing)} differs: the same placeholders are needed")
        yield english, other
