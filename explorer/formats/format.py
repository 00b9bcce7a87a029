"""What each format says about itself: how it is recognised, and who reads it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError

# RE2's own classes are ASCII, and a Chinese keyboard types full-width digits and spaces.
DIGITS, SPACES = "0-9\uff10-\uff19", "\\s\u3000"
# A comment, title or fence may stand above another program's JSON, which must not then be searched for views.
BEFORE_JSON = r"(?:[^\n{\[]{0,500}+\n){0,5}+\s*+"


class OnLine(NamedTuple):
    """A row of a sheet. Its line is no part of its case, which an empty row above it must not change."""

    line: int
    case: Case | InvalidCase


# A reader yields each case, parsed or as JSON data, or an InvalidCase for one that is damaged. It raises CaseError for
# the whole.
Reader = Callable[[str], Iterable[Mapping[str, object] | Case | InvalidCase | OnLine]]


class Prefixes(Enum):
    """What becomes of a logger's prefixes before a reader gets the text."""

    DROPPED = auto()
    KEPT = auto()  # The reader tells threads apart by them.
    DROPPED_IF_ON_ALL_LINES = auto()  # A table's first column may repeat too, but not in its header.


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
    # The text is one JSON value: its start shows the format, and its lines do not count.
    is_one_value: bool = False
    prefixes: Prefixes = Prefixes.DROPPED
    # The reader cannot pass over prose, so of a post it gets only the fenced block.
    stands_alone: bool = False
    # Two cases from one such text are meant to be seen side by side.
    gives_pair: bool = False
    is_read: bool = True


def unread_format(name: str, holds: str, reason: str) -> Format:
    """Return a format that is recognised only to say why it is not read."""

    def refuse(text: str) -> list[Case]:
        raise CaseError("", reason)

    return Format(name=name, title=name, how_to_get="", holds=holds, load_reader=lambda: refuse, is_read=False)


@dataclass(frozen=True, slots=True)
class NotModelled(InvalidCase):
    """A call that has no case. Beside other cases it is no error, and is listed as passed over."""


def in_any_order(first: str, between: str, second: str) -> str:
    return f"(?:(?:{first}){between}(?:{second})|(?:{second}){between}(?:{first}))"
