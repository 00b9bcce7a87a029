"""What each format says about itself: how it is recognised, and who reads it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from explorer.core.case import Case, InvalidCase

# RE2's own classes are ASCII, and a Chinese keyboard types full-width digits and spaces.
DIGITS, SPACES = "0-9\uff10-\uff19", "\\s\u3000"

# A reader yields each case, parsed or as JSON data, or an InvalidCase for one that is damaged. It raises CaseError for
# the whole.
Reader = Callable[[str], Iterable[Mapping[str, object] | Case | InvalidCase]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    """A text has the format if it `starts` with that Python pattern, or `holds` that RE2 pattern anywhere.

    RE2 has no lookaround, but tries all formats in one pass, at a hundred times the speed. Where a pattern cannot
    tell, `confirms` has the last word. A reader is imported only when its first text arrives.
    """

    name: str
    title: str
    how_to_get: str
    load_reader: Callable[[], Reader]
    starts: str = ""
    holds: str = ""
    confirms: Callable[[str], bool] = lambda text: True
    # What a dump has once for each node, so that one past the limit is refused before it is parsed.
    node_pattern: str = ""
    # Almost any source file holds something that reads as a view, so such formats are not sought in a folder.
    is_sought_in_folders: bool = True
    # The text skips `as_printed`, as a saved case must to keep the fixed spaces in its names.
    is_verbatim: bool = False


def in_any_order(first: str, between: str, second: str) -> str:
    return f"(?:(?:{first}){between}(?:{second})|(?:{second}){between}(?:{first}))"
