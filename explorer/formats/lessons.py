"""The course: the lessons that ship with the package, and those in a teacher's own folder."""

import os
import re
from functools import lru_cache
from pathlib import Path

from explorer.core.errors import CaseError
from explorer.core.lesson.model import Lesson
from explorer.core.words import nearest_hint, shortened
from explorer.formats.lesson_text import read_lesson
from explorer.formats.unpacking import text_of

LESSONS_FOLDER = Path(__file__).parent.parent / "lessons"
FOLDER_VARIABLE = "CANN_EXPLORER_LESSONS"


def course() -> dict[str, Lesson | CaseError]:
    """Return each lesson by its slug, or why it cannot be read. A teacher's lesson replaces one with its slug."""
    paths = sorted(LESSONS_FOLDER.glob("*.md"))
    if folder := os.environ.get(FOLDER_VARIABLE):
        own = sorted(Path(folder).glob("[!.]*.[mM][dD]"))
        if not own:
            return _read_all(paths) | {
                "own": CaseError(folder, "this is no folder with lessons, named like 01-slug.md")
            }
        paths += own
    return _read_all(paths)


def lesson_for_finding(code: str) -> Lesson | None:
    """Return the lesson that explains a finding: one that lists the code, or else the one with its longest prefix.

    >>> lesson_for_finding("view.overlap").slug
    'layout-classes'
    """
    matches = {
        len(code) + 1 if entry == code else len(entry) - 1: lesson
        for lesson in course().values()
        if isinstance(lesson, Lesson)
        for entry in lesson.header.findings
        if entry == code or (entry.endswith("*") and code.startswith(entry[:-1]))
    }
    return matches[max(matches)] if matches else None


def lesson_named(name: str) -> Lesson:
    """Return the lesson with a slug, or the one in a `.md` file. Raise `CaseError` if it cannot be read."""
    lessons = {name: _load(Path(name))} if name.lower().endswith(".md") else course()
    if name not in lessons:
        raise CaseError("", f"no lesson is named {shortened(name)!r}; {nearest_hint(name, lessons)}")
    if isinstance(lesson := lessons[name], CaseError):
        raise CaseError(lesson.field, lesson.message)
    return lesson


def _load(path: Path) -> Lesson | CaseError:
    """Read a lesson's file, again whenever it has changed, so that a teacher sees an edit at once."""
    try:
        return _read(path, path.stat().st_mtime_ns)
    except OSError as error:
        return CaseError(path.name, f"cannot be read: {error.strerror}")


def _read_all(paths: list[Path]) -> dict[str, Lesson | CaseError]:
    return {_slug(path): _load(path) for path in paths}


@lru_cache(maxsize=256)
def _read(path: Path, _modified: int) -> Lesson | CaseError:
    try:
        return read_lesson(text_of(path.read_bytes()), _slug(path), path.name)
    except CaseError as error:
        return error if error.field.startswith(path.name) else CaseError(path.name, str(error))


def _slug(path: Path) -> str:
    return re.sub(r"^\d+-(?=.)", "", path.stem)
