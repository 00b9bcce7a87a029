"""From a file to its cases, at once or when they are asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats import progress
from explorer.formats.files.listing import File
from explorer.formats.files.unpacking import text_of
from explorer.formats.reading import format_of, read_as, recognise

# Enough for the two sides of a comparison.
KEPT_STAGES = 2


class Contents(NamedTuple):
    """There is at least one case. A model's stands last, after the kernels that it carries."""

    cases: list[Case | InvalidCase]
    format_name: str = ""
    lines: Mapping[int, int] = {}  # In a sheet, by the index of the case.


StageReader = Callable[[File], Contents]


@dataclass(eq=False)
class OnDemand:
    """One case of a stage's file. It is read when asked for, and let go once a few other stages have been."""

    file: File
    read: StageReader
    part: int = -1
    damage: InvalidCase | None = None

    def case(self) -> Case | InvalidCase:
        if self.damage:
            return self.damage
        cases = self.read(self.file).cases
        if isinstance(case := cases[min(self.part, len(cases) - 1)], InvalidCase):
            self.damage = case
        return case


def stage_reader() -> StageReader:
    """Return a reader that keeps the last few stages, for as long as it is kept itself."""
    return lru_cache(KEPT_STAGES)(read_file)


def read_file(file: File) -> Contents:
    """Return what a file holds. Its errors name it."""
    with progress.step(file.name):
        try:
            if file.is_member:
                return read_member(file)
            text = text_of(file.whole())
            text_format, lines = recognise(text), dict[int, int]()
            return Contents(with_source(file.name, read_as(text_format, text, lines)), text_format.name, lines)
        except CaseError as error:
            return Contents(with_source(file.name, [InvalidCase((error,))]))


def read_member(file: File) -> Contents:
    """Return what a file of a folder or zip holds, or raise why it is passed over."""
    if file.is_zip:
        raise CaseError("", "a zip; open it by itself")
    if text_format := format_of(text := text_of(file.whole()), in_folder=True):
        lines: dict[int, int] = {}
        cases = read_as(text_format, text, lines)
        if not text_format.is_read and isinstance(cases[0], InvalidCase):
            raise cases[0].errors[0]
        is_damaged = isinstance(cases[0], InvalidCase) and cases[0].errors[0].field.startswith("line")
        if text_format.name != "case" or any(case.kind for case in cases) or (is_damaged and '"kind"' in text):
            return Contents(with_source(file.name, cases), text_format.name, lines)
    raise CaseError("", "no dump, log or case" if text else "the file is empty")


def with_source(name: str, cases: Iterable[Case | InvalidCase]) -> list[Case | InvalidCase]:
    def named(error: CaseError) -> CaseError:
        return CaseError(f"{name}: {error.field}" if error.field else name, error.message)

    return [
        replace(case, errors=tuple(map(named, case.errors))) if isinstance(case, InvalidCase) else case
        for case in cases
    ]
