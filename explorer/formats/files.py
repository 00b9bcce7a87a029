"""Files as users bring them."""

from collections.abc import Iterable
from pathlib import Path

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.reading import read_stream


def read_paths(paths: Iterable[Path]) -> list[Case | InvalidCase]:
    """Return the cases in the files, in order."""
    cases: list[Case | InvalidCase] = []
    for path in paths:
        try:
            with path.open("rb") as stream:
                cases += read_stream(stream)
        except OSError as error:
            cases.append(InvalidCase((CaseError(str(path), error.strerror or "cannot be read"),)))
    return cases
