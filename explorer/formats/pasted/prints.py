"""One view as a program printed it: labelled lists, a CuTe layout, or bare lists."""

import re
from dataclasses import dataclass
from itertools import pairwise

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.words import shortened
from explorer.formats.pasted.lists import (
    LIST_START,
    MAX_BRACKET_DEPTH,
    TORCH_SIZE,
    Written,
    bracket_pairs,
    bracketed,
    follows_name,
    is_list,
    items_of,
    with_symbols,
)

MAX_BARE_LIST_LENGTH = 4000

_CUTE_SINGLE_MODE = re.compile(r"(?:^|[o=:] )[ \t]*+([\d?]++) ?: ?(-?[\d?]++|\([^\n]*+)[ \t]*+$", re.MULTILINE)
_CUTE_COLON = re.compile(r" *: *(?=\()|:(?=-?[\d?])")
_PROMPT_LINE = re.compile(r"^[ \t]*+(?:>>>|In \[\d+\]:).*", re.MULTILINE)
_NOT_ITEMS = re.compile(r"[:'\"=\[{]|[A-Za-z] +\w")


@dataclass(frozen=True, slots=True)
class _BareList:
    start: int
    end: int
    items: list[str]
    has_comma: bool
    is_torch_size: bool


def labelled_view(text: str) -> Written | None:
    sizes, strides = _labelled(text, "sizes?|shape|repeats"), _labelled(text, "strides?")
    if sizes:
        return Written(items_of(sizes), items_of(strides) if strides else None)
    if not strides:
        return None
    if not (bare := bare_view(text.replace(strides, "", 1))):
        raise CaseError("", f"the strides {shortened(strides)} come with no sizes; add them, as in shape=(4, 8)")
    return Written(bare.sizes, items_of(strides))


def cute_view(text: str) -> Written | None:
    text = re.sub(r"(?<![A-Za-z\d])_(?=-?\d)|\{[^{}\n]*+\}", "", text)
    if not (layout := _cute_layout(text)):
        return None
    if re.search(r"\bSw(?:izzle)?<", text):
        raise CaseError("", "a swizzle permutes the addresses, so the layout is not one of sizes and strides")
    dims = [dim for mode in _modes(*layout) for dim in reversed(_leaves(*mode))]
    return Written(with_symbols([size for size, _ in dims], "s"), with_symbols([stride for _, stride in dims], "t"))


def bare_view(text: str) -> Written | None:
    if not (lists := _bare_lists(_PROMPT_LINE.sub("", text)) or _bare_lists(text)):
        return None
    pairs = (first for first, second in pairwise(lists) if _are_pair(first, second) and second.has_comma)
    sizes = (
        next((each for each in lists if each.is_torch_size), None)
        or next(pairs, None)
        or next((each for each in lists if each.has_comma), lists[0])
    )
    others = [each for each in lists if each is not sizes and not each.is_torch_size]
    after = (each for each in others if each.start > sizes.start and (each.has_comma or _are_pair(sizes, each)))
    before = (each for each in others if sizes.is_torch_size and each.has_comma and len(each.items) == len(sizes.items))
    strides = next(after, None) or next(before, None)
    return Written(sizes.items, strides.items if strides else None)


def _labelled(text: str, labels: str) -> str | None:
    """Return the first list with such a label. A label that only ends so, as `input_shape` does, comes second."""
    for edge in (r"(?<![a-z\d_])", r"(?<=_)(?<!vectorized_)"):
        pattern = rf"{edge}(?:{labels})(?:\(\))?['\"]?\s*+[=:]\s*+(?={LIST_START})"
        if label := re.search(pattern, text, re.IGNORECASE):
            return bracketed(text, label.end())
    return None


def _cute_layout(text: str) -> tuple[str, str] | None:
    for start, end in bracket_pairs(text):
        if text[start] == "(" and not follows_name(text, start) and (colon := _CUTE_COLON.match(text, end)):
            single = re.compile(r"-?[\d?]+").match(text, colon.end())
            return bracketed(text, start), single[0] if single else bracketed(text, colon.end())
    if single := _CUTE_SINGLE_MODE.search(text):
        return single[1], bracketed(single[2], 0) if single[2].startswith("(") else single[2]
    return None


def _modes(shape: str, stride: str) -> list[tuple[str, str]]:
    if not is_list(shape) and not is_list(stride):
        return [(shape, stride)]
    sizes, strides = split_list(shape), split_list(stride)
    if is_list(shape) != is_list(stride) or len(sizes) != len(strides):
        raise CaseError("", f"the strides {shortened(stride)} are not nested as the sizes {shortened(shape)} are")
    return list(zip(sizes, strides, strict=True))


def _leaves(shape: str, stride: str) -> list[tuple[str, str]]:
    """Return a mode's (size, stride) pairs, the fastest first."""
    modes = _modes(shape, stride)
    return [leaf for mode in modes for leaf in _leaves(*mode)] if is_list(shape) else modes


def _bare_lists(text: str) -> list[_BareList]:
    """Return the outermost lists of numbers, in order. A tuple that holds lists is not one itself."""
    lists: list[_BareList] = []
    last_list_start = closed_at = -1
    for start, end in bracket_pairs(text):
        closed_at = end
        if start < last_list_start or end - start > MAX_BARE_LIST_LENGTH or follows_name(text, start):
            continue
        inside, is_torch_size = text[start + 1 : end - 1], text.endswith(f"{TORCH_SIZE}(", 0, start)
        is_prose = text[start] == "{" or inside.count("(") > MAX_BRACKET_DEPTH or _NOT_ITEMS.search(inside)
        if is_torch_size or not is_prose:
            items = split_list(text[start:end])
            while lists and lists[-1].start > start:
                lists.pop()  # These were only the brackets of an expression.
            lists.append(_BareList(start, end, items, "," in inside, is_torch_size))
            if is_torch_size or "," in inside or not items or text[start] == "[":
                last_list_start = start
    if unclosed := re.compile(r"[(\[]\s*+-?\w++\s*+(,|\Z)").search(text, max(closed_at, 0)):
        bracketed(text, unclosed.start())
    return lists


def _are_pair(sizes: _BareList, strides: _BareList) -> bool:
    return len(sizes.items) == len(strides.items) and strides.start - sizes.end <= len(") / ")
