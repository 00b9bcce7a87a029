"""The course: the lessons that ship with the package, and those in a teacher's own folder."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened
from explorer.course.model import Header, Lesson
from explorer.course.parsing import read_header, read_lesson, slug_of
from explorer.course.translation import ENGLISH, Wording, page_wording, read_translation
from explorer.formats.files.unpacking import text_of

LESSONS_FOLDER = Path(__file__).parent / "lessons"
FOLDER_VARIABLE = "CANN_EXPLORER_LESSONS"
PartT = TypeVar("PartT")
_BY_MODEL = "A model translated this lesson. Verdicts and pictures are in English."


class LessonLink(NamedTuple):
    slug: str
    title: str


def course() -> dict[str, Lesson | CaseError]:
    """Return each lesson by its slug, or why it cannot be read. A teacher's lesson replaces one with its slug."""
    lessons = {slug: _load(path, read_lesson) for slug, path in _paths().items()}
    if (folder := os.environ.get(FOLDER_VARIABLE)) and not _own_paths():
        lessons["own"] = CaseError(folder, "this is not a folder with lessons, named like 01-slug.md")
    return lessons


def lesson_for_finding(code: str) -> LessonLink | None:
    """Return the lesson that explains a finding: one that lists the code, or else the one with its longest prefix.

    >>> lesson_for_finding("view.overlap").slug
    'layout-classes'
    """
    matches = {
        len(code) + 1 if entry == code else len(entry) - 1: LessonLink(slug, header.title)
        for slug, path in _paths().items()
        if isinstance(header := _load(path, read_header), Header)
        for entry in header.findings
        if entry == code or (entry.endswith("*") and code.startswith(entry[:-1]))
    }
    return matches[max(matches)] if matches else None


def lesson_named(name: str) -> Lesson:
    """Return the lesson with a slug, or the one in a `.md` file. Raise `CaseError` if it cannot be read."""
    lessons = {name: _load(Path(name), read_lesson)} if name.lower().endswith(".md") else course()
    if name not in lessons:
        raise CaseError("", f"no lesson is named {shortened(name)!r}; {nearest_hint(name, lessons)}")
    if isinstance(lesson := lessons[name], CaseError):
        raise CaseError(lesson.field, lesson.message)
    return lesson


def wording_of(lesson: Lesson, language: str) -> Wording:
    """Return a lesson's words in a language. Raise `CaseError` if its translation does not match it.

    A translation has the lesson's file name, in a folder beside it that is named for the language.
    """
    page, path = page_wording(language), lesson.path.parent / language / lesson.file
    if language == ENGLISH or not path.is_file():
        return page
    texts = read_translation(text_of(path.read_bytes()), path, lesson)
    return Wording(language, {**page.texts, **texts}, page(_BY_MODEL) if path.is_relative_to(LESSONS_FOLDER) else "")


def _paths() -> dict[str, Path]:
    return {slug_of(path): path for path in [*sorted(LESSONS_FOLDER.glob("*.md")), *_own_paths()]}


def _own_paths() -> list[Path]:
    folder = os.environ.get(FOLDER_VARIABLE)
    return sorted(Path(folder).glob("[!.]*.[mM][dD]")) if folder else []


def _load(path: Path, read: Callable[[str, Path], PartT]) -> PartT | CaseError:
    """Read a lesson's file, again whenever it has changed, so that a teacher sees an edit at once."""
    try:
        return cast("PartT | CaseError", _load_version(path, read, path.stat().st_mtime_ns))
    except OSError as error:
        return CaseError(path.name, f"cannot be read: {error.strerror}")


@lru_cache(maxsize=512)
def _load_version(path: Path, read: Callable[[str, Path], object], _modified: int) -> object:
    try:
        return read(text_of(path.read_bytes()), path)
    except CaseError as error:
        return error if error.field.startswith(path.name) else CaseError(path.name, str(error))
