"""The table of formats. Text is recognised by content, and the first row that fits wins."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name

from explorer.core.case import InvalidCase

# A reader yields each case's JSON data, or an InvalidCase for one that is damaged. It raises CaseError for the whole.
Reader = Callable[[str], Iterable[Mapping[str, object] | InvalidCase]]


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    title: str
    how_to_get: str
    pattern: str
    reader_name: str

    def recognises(self, text: str) -> bool:
        return re.search(self.pattern, text, re.MULTILINE) is not None

    @property
    def reader(self) -> Reader:
        reader: Reader = resolve_name(f"explorer.formats.{self.reader_name}")
        return reader


FORMATS = (
    Format(
        "case",
        "Case file (JSON or JSON Lines)",
        "the Share tab of any page, or `cann-explorer convert`",
        r'\A\s*(\[\s*)?\{\s*"(?!(shape|sizes?|strides?)")|^[ \t]*(\{.*?)?"kind"[ \t]*:',
        "case_json:read_case_json",
    ),
    Format(
        "link",
        "Share link",
        "the Share tab of any page",
        r"\A\s*\S*[?&]case=\S*\s*\Z",
        "link:read_link",
    ),
)
