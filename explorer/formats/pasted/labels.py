"""Lists that a label calls sizes or strides, such as `x.shape: (4, 8)` or the answer to `>>> x.stride()`."""

import re
from collections.abc import Iterator

from explorer.core.errors import CaseError
from explorer.core.words import shortened
from explorer.formats.pasted.bare import SCALAR, printed_lists
from explorer.formats.pasted.lists import (
    LIST_START,
    TORCH_SIZE,
    Certainty,
    Stated,
    bracketed,
    enclosing_bracket,
    items_of,
    line_before,
)

_WORD = r"(?i:sizes?|shape|repeats|strides?)(?![A-Za-z\d_])|形状|步长|步幅"
_LABEL = re.compile(rf"(?P<word>{_WORD})(?<!vectorized_strides)(?P<call>\(\))?")
_STRIDES = re.compile(r"(?i:stride)|步")
# One print may ask for several things: `x.shape, x.dtype, x.stride()`.
_FURTHER_LABELS = rf"(?: *+(?:[,/&]|and\b) *+[\w.]++(?:\(\))?| ++(?:{_WORD})(?:\(\))?){{0,8}}"
_SEPARATOR = re.compile(
    rf"(?P<further>{_FURTHER_LABELS})(?:['\"]?\s*+(?:=>|[=:])\s*+|\)? *+(?:#|//|->) *+(?:\w{{1,8}}: *+)?"
    rf"|\)? *+(?P<below>\n)\s*+(?:Out ?\[\d++\]:\s*+)?|(?P<spaced> *+(?P<verb>(?:is|are|of)\b|[为是])[ :]*+| ++))"
    rf"(?={LIST_START})"
)
_UNBRACKETED = re.compile(r"['\"]? *+[=:] *+(-?\d++(?:[, ]++-?\d++)++)")
_PROMPT = re.compile(r"\s*+(?:>>>|In \[\d++\]:|\(Pdb\)|ipdb>)")
# An expression such as `x[0].t()`, read from its end.
_REVERSED_EXPRESSION = re.compile(r"(?:[\w.]++|\)(?:[^()]++|\)[^()]*+\()*+\(|\][^][]*+\[)*+")
_WORD_BEFORE = re.compile(r"(?<![\w=.])([^\W\d][\w.]*+)(?:'s|:)? ++$")
_NO_OWNER = re.compile(rf"(?i:and|with|has|of|the|its|an|in|for|is|got|but)|和|{SCALAR}")
_NO_TENSOR = re.compile(
    r"(?i)(?:\b|_)(?:kernel|window|pool|pooling|block|tile|patch|mesh|crop|normalized|conv\w*+|args"
    r"|cfg|config)$|卷积核?$|窗口$|池化$"
)
_TENSOR = re.compile(r"(?i)(?:\b|_)(?:input|output|index|tensor|view|src|dst)\d*+$")
_TENSOR_REPR = re.compile(r"(?i)layout|tensor|meta|desc|spec|struct|info|buffer")


def labelled_lists(text: str) -> Iterator[Stated]:
    """Yield each labelled list, but for those that set up something else, such as a convolution's kernel."""
    read_to = 0
    for label in _LABEL.finditer(text):
        if label.start() >= read_to and _starts_word(label) and (stated := _answers(label)):
            read_to = stated[-1].end
            yield from stated


def _starts_word(label: re.Match[str]) -> bool:
    """`viewShape` ends in a label, and `reshape` does not."""
    before = label.string[max(label.start() - 1, 0) : label.start()]
    return not (before.isascii() and before.isalnum() and label[0].isascii()) or (
        before.islower() and label[0].istitle()
    )


def _answers(label: re.Match[str]) -> list[Stated]:
    text = label.string
    if not (separator := _SEPARATOR.match(text, label.end())):
        # Strides that cannot be read must still keep their sizes from passing for row-major.
        numbers = _STRIDES.match(label[0]) and _UNBRACKETED.match(text, label.end())
        return [_stated(label, f"[{numbers[1]}]", numbers.end(), None)] if numbers else []
    labels = [label, *filter(_starts_word, _LABEL.finditer(text, *separator.span("further")))]
    lists, end = printed_lists(text, separator.end())
    if separator["below"] and not _is_answered_below(label, end):
        return []
    if labels[1:]:
        pairs = zip(labels, lists, strict=True) if len(labels) == len(lists) else ()
        return [_stated(each, written, end, separator) for each, written in pairs]
    if separator["further"] and not (separator["below"] or "." in separator["further"]):
        return []
    if len(lists) < 2 or separator["spaced"] is not None:
        written = lists[0] if lists else "" if separator["spaced"] else bracketed(text, separator.end())
        is_misplaced = not written or (_STRIDES.match(label[0]) and written.startswith(TORCH_SIZE))
        end = max(end if len(lists) == 1 else 0, separator.end() + len(written))
        return [] if is_misplaced else [_stated(label, written, end, separator)]
    return _several_answers(label, lists, end, separator)


def _several_answers(label: re.Match[str], lists: list[str], end: int, separator: re.Match[str]) -> list[Stated]:
    """One label stands before several lists, as in `shape: torch.Size([4, 8]) (8, 1)`."""
    first = _stated(label, lists[0], end, separator)
    if first.certainty is not Certainty.SURE:
        return []
    printed = label.string[separator.end() : end]
    if first.is_strides:
        # Left out, they would let their sizes pass for row-major.
        raise CaseError("", f"{label[0]} {shortened(printed)} does not say which of its lists is the tensor's strides")
    if not (lists[0].startswith(TORCH_SIZE) or "/" in printed):
        cause = "does not say whether the second list is strides or another shape"
        raise CaseError("", f"{label[0]} {shortened(printed)} {cause}; write sizes and strides as [4, 8] / [8, 1]")
    others = enumerate(lists[1:], start=first.start + 1)
    return [first, *(Stated(TORCH_SIZE not in each, items_of(each), at, end) for at, each in others)]


def _is_answered_below(label: re.Match[str], answer_end: int) -> bool:
    """In a console the next line is the answer. Below a script it may belong to an earlier print."""
    before = line_before(label.string, label.start())
    further_output = re.compile(rf"\s*+{LIST_START}").match(label.string, answer_end)
    return before.endswith(".") and bool(_PROMPT.match(before) or not further_output)


def _stated(label: re.Match[str], written: str, end: int, separator: re.Match[str] | None) -> Stated:
    before = line_before(label.string, label.start())
    is_strides, is_attribute = bool(_STRIDES.match(label[0])), before.endswith(".")
    is_torch = written.startswith(TORCH_SIZE) or bool(label["call"])
    owner, word, callee = _owner(before), label["word"].lower(), _callee(label)
    is_argument = bool(callee) and not _TENSOR_REPR.search(callee) and not is_attribute
    is_spaced = separator is not None and separator["spaced"] is not None
    is_shape = word in ("shape", "形状")
    # CANN's logs call an operator's first input `self`.
    is_setting = _NO_TENSOR.search(owner) or (is_attribute and owner == "self")
    if not is_torch and (is_setting or (is_argument and not (is_shape or is_strides))):
        certainty = Certainty.NO_TENSOR
    elif is_strides:
        certainty = Certainty.IF_PAIRED if is_argument else Certainty.SURE
    elif separator and is_spaced:
        is_whole_line = len(before.split()) < 2 and not label.string[end : end + 1].strip("\n")
        is_printed = not separator["verb"] and (is_attribute or (is_whole_line and (is_shape or is_torch)))
        certainty = Certainty.SURE if is_printed else Certainty.IF_PAIRED
    else:
        # Many things have a size, and few but tensors have a shape.
        is_of_tensor = is_attribute or _TENSOR.search(owner) or callee or (not before.strip() and word != "repeats")
        certainty = (
            Certainty.SURE if is_torch or (not is_argument and (is_shape or is_of_tensor)) else Certainty.IF_PAIRED
        )
    place = label.start(), end
    return Stated(
        is_strides, items_of(written), *place, owner, certainty, is_torch, is_labelled=True, is_in_prose=is_spaced
    )


def _owner(before: str) -> str:
    """Return whose sizes or strides they are: `x` in `x.shape`, `x_shape`, `x shape` and `x: shape`."""
    glued = _REVERSED_EXPRESSION.match(before[::-1])
    if glued and (owner := glued[0][::-1].strip("._").removesuffix("的")):
        return "" if before.endswith((")", "]")) else owner
    word = _WORD_BEFORE.search(before)
    return word[1] if word and not _NO_OWNER.fullmatch(word[1]) else ""


def _callee(label: re.Match[str]) -> str:
    """Return the name of the call that the label is an argument of."""
    text = label.string
    opening = enclosing_bracket(text, label.start())
    if opening is None or text[opening] != "(":
        return ""
    name = re.search(r"(?<!\w)\w++$", line_before(text, opening), re.ASCII)
    return name[0] if name else ""
