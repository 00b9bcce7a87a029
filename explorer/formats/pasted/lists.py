"""Lists in brackets, found in any text, and the sizes and strides that a notation writes with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.words import shortened

MAX_BRACKET_DEPTH = 32
MAX_LIST_LENGTH = 20_000
TORCH_SIZE = "torch.Size"
LIST_START = r"(?:torch\.Size)?[(\[{]"

_BRACKET = re.compile(r"[(\[{}\])]")


@dataclass(frozen=True, slots=True)
class Written:
    """A view as it stands in the text, with its items not yet read. `context` is where its dtype may be named."""

    sizes: list[str]
    strides: list[str] | None = None
    dtype: str = ""
    name: str = ""
    context: str = ""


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


def bracket_pairs(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each pair of brackets, inner ones first. Stray brackets are passed over."""
    opened = []
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([{":
            opened.append(bracket.start())
        elif opened:
            yield opened.pop(), bracket.end()


def follows_name(text: str, start: int) -> bool:
    """Tell whether the bracket at `start` belongs to a call or a subscript."""
    return start > 0 and re.match(r"\w", text[start - 1], re.ASCII) is not None


def with_symbols(items: list[str], letter: str) -> list[str]:
    """Return the items with each `?` of MLIR or CuTe as a symbol named after its dimension."""
    return [f"{letter}{dim}" if item == "?" else item for dim, item in enumerate(items)]
