"""Lists in brackets, found in any text, and the sizes and strides that a notation writes with them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from typing import TypeVar

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.words import shortened

MAX_PASTED_VIEWS = 50_000
MAX_BRACKET_DEPTH = 32
MAX_LIST_LENGTH = 20_000
TORCH_SIZE = "torch.Size"
LIST_START = r"(?:torch\.Size)?[(\[{]"

Found = TypeVar("Found")

_BRACKET = re.compile(r"[(\[{}\])]")
# How far back a call's opening bracket, or a label's owner, is sought.
_CALL_REACH, _NAME_REACH = 600, 200


@dataclass(frozen=True, slots=True)
class Written:
    """A view as it stands in the text, with its items not yet read. `context` is where its dtype may be named."""

    sizes: list[str]
    strides: list[str] | None = None
    dtype: str = ""
    name: str = ""
    context: str = ""
    notation: str = ""
    # Only a notation that NumPy shares may count its strides in bytes.
    may_be_bytes: bool = False
    note: str = ""


class Certainty(Enum):
    """Whether a list is a tensor's. A `size` alone may be anything's, and a `kernel_size` is no tensor's."""

    SURE = auto()
    IF_PAIRED = auto()
    NO_TENSOR = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Stated:
    """One printed list of sizes or of strides, and where it stands. `owner` is the name of its tensor, if any."""

    is_strides: bool
    items: list[str]
    start: int
    end: int
    owner: str = ""
    certainty: Certainty = Certainty.SURE
    is_torch: bool = False
    is_labelled: bool = False
    is_in_prose: bool = False  # Only spaces or a verb join it to its label.


def within_limit(found: Iterable[Found], each_view: int = 1) -> list[Found]:
    """Return what was found, unless it is too much. A view may take several of them."""
    most = each_view * MAX_PASTED_VIEWS
    if len(kept := list(islice(found, most + 1))) > most:
        raise CaseError("", f"the text exceeds the limit of {MAX_PASTED_VIEWS:,} views")
    return kept


def bracketed(text: str, start: int) -> str:
    """Return the text from `start` to the bracket that closes the first one there.

    >>> bracketed("f(a, (1, 2)) + g(b)", 1)
    '(a, (1, 2))'
    """
    depth = 0
    for bracket in _BRACKET.finditer(text, start, start + MAX_LIST_LENGTH):
        depth += 1 if bracket[0] in "([{" else -1
        if depth > MAX_BRACKET_DEPTH:
            raise CaseError("", f"brackets are nested past the limit of {MAX_BRACKET_DEPTH} levels")
        if not depth:
            return text[start : bracket.end()]
    within = f" within {MAX_LIST_LENGTH:,} characters" if len(text) > start + MAX_LIST_LENGTH else ""
    raise CaseError("", f"a bracket is not closed{within}: {shortened(' '.join(text[start : start + 200].split()))}")


def items_of(written: str) -> list[str]:
    """Return the items of a list in any brackets.

    >>> items_of("torch.Size([2, Max(1, s0)])"), items_of("{4, }")
    (['2', 'Max(1, s0)'], ['4'])
    """
    return split_list(written.removeprefix(TORCH_SIZE)[1:-1] if written.startswith(TORCH_SIZE) else written)


def is_list(text: str) -> bool:
    return re.match(LIST_START, text) is not None and bracketed(text, 0) == text


def enclosing_bracket(text: str, position: int) -> int | None:
    """Return where the innermost bracket that is still open at a position stands.

    >>> enclosing_bracket("f(a, (1, 2), b)", 13), enclosing_bracket("f(a) b", 5)
    (1, None)
    """
    depth = 0
    for bracket in reversed(list(_BRACKET.finditer(text, max(position - _CALL_REACH, 0), position))):
        depth += -1 if bracket[0] in "([{" else 1
        if depth < 0:
            return bracket.start()
    return None


def line_before(text: str, position: int) -> str:
    """Return what stands before a position on its line, as far back as a name can reach."""
    return text[max(position - _NAME_REACH, 0) : position].rpartition("\n")[2]


def with_symbols(items: list[str], letter: str) -> list[str]:
    """Return the items with each `?` of MLIR or CuTe as a symbol named after its dimension."""
    return [f"{letter}{dim}" if item == "?" else item for dim, item in enumerate(items)]
