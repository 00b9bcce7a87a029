"""Which strides belong to which sizes, among all that a text prints."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from explorer.core.errors import CaseError
from explorer.core.words import listed, shortened
from explorer.formats.pasted.bare import bare_lists
from explorer.formats.pasted.labels import labelled_lists
from explorer.formats.pasted.lists import Certainty, Stated, Written, within_limit

# How far apart a tensor's sizes and strides may be printed, in characters.
MAX_DISTANCE = 2000
_UNREAD_STRIDES = re.compile(
    r"(?i)stride(?!d)(?:\(-?\d\) ?[=:] ?\d++|[\w ()]{0,20}?[=:] *+[\w.(]*?[(\[]\d++,[\d, ]*+.)"
)


def printed_views(text: str) -> list[Written]:
    """Return each tensor whose sizes the text prints, with a label or on a line of their own.

    >>> [(view.name, view.strides) for view in printed_views("a.shape=(4,) b.shape=(2,) a.stride()=(3,)")]
    [('a', ['3']), ('b', None)]
    """
    labelled = within_limit(labelled_lists(text), each_view=2)
    has_sizes = not all(each.is_strides for each in labelled)
    rest = _blanked(text, labelled)
    bare = within_limit(bare_lists(rest, has_sizes=has_sizes), each_view=2)
    stated = sorted([*labelled, *bare], key=lambda each: each.start)
    partners = _partners(text, stated)
    tensors = [(each, partners.get(each)) for each in stated if not each.is_strides]
    tensors = [(sizes, strides) for sizes, strides in tensors if _is_tensor(sizes, strides)]
    strays = [each for each in stated if each.is_strides and each.certainty is Certainty.SURE and each not in partners]
    if strays and (lacking := next((sizes for sizes, strides in tensors if not strides), None)):
        raise CaseError(
            "",
            f"the text does not say whether the strides {shortened(listed(strays[0].items))} belong to the sizes "
            f"{shortened(listed(lacking.items))}; paste what print(x.shape, x.stride()) shows for each tensor",
        )
    if not all(strides for _, strides in tensors) and (unread := _UNREAD_STRIDES.search(rest)):
        cause = f"the strides in {shortened(unread[0])!r} are not understood, so row-major cannot be assumed"
        raise CaseError("", f"{cause}; write sizes and strides as [4, 8] / [8, 1]")
    note = f"The strides {shortened(listed(strays[0].items))} have no sizes, and are ignored." if strays else ""
    spans = [_span(sizes, strides or sizes) for sizes, strides in tensors]
    return [_written(text, *tensor, _context(text, spans, at), note) for at, tensor in enumerate(tensors)]


def _blanked(text: str, labelled: list[Stated]) -> str:
    pieces, end = [], 0
    for each in labelled:
        start = max(each.start, end)
        pieces += [text[end:start], re.sub(r".", " ", text[start : each.end])]
        end = max(each.end, end)
    return "".join([*pieces, text[end:]])


def _partners(text: str, stated: list[Stated]) -> dict[Stated, Stated]:
    """Pair the lists, the surest pairs first: those on one line, and those that name the same tensor."""
    partners: dict[Stated, Stated] = {}
    by_owner = defaultdict(list)
    for each in stated:
        by_owner[each.owner].append(each)
    named = [pair for owner, lists in by_owner.items() if owner for pair in pairwise(lists)]
    neighbours = [pair for pair in pairwise(stated) if not (pair[0].owner and pair[1].owner)]

    def join(pairs: list[tuple[Stated, Stated]], may_part: Callable[[str, str], bool]) -> None:
        for first, second in pairs:
            is_free = first.is_strides != second.is_strides and first not in partners and second not in partners
            is_near = second.start - first.end < MAX_DISTANCE
            if is_free and is_near and may_part(text[first.end : second.start], first.owner or second.owner):
                partners.update({first: second, second: first})

    for may_part in (_is_within_line, _leaves_unchanged):
        join(named, may_part)
        join(neighbours, may_part)
    return partners


def _is_within_line(between: str, owner: str) -> bool:
    return "\n" not in between


def _leaves_unchanged(between: str, owner: str) -> bool:
    """A console session may make the tensor anew between two questions about it."""
    name = re.escape(owner) if owner else r"(?<=>>> )\w++"
    return not re.search(rf"(?<![\w.]){name}(?: *+=(?!=)|\.\w+_\()", between)


def _is_tensor(sizes: Stated, strides: Stated | None) -> bool:
    if sizes.certainty is Certainty.NO_TENSOR or (strides and strides.certainty is Certainty.NO_TENSOR):
        return False
    if sizes.certainty is Certainty.SURE or not strides:
        return sizes.certainty is Certainty.SURE
    # A window also has a size and a stride, but mostly steps alike along all dimensions.
    differ = len(set(strides.items)) > 1 and len(strides.items) == len(sizes.items)
    is_like_strides = differ and (
        "1" in strides.items or (strides.certainty is Certainty.SURE and not sizes.is_in_prose)
    )
    return is_like_strides or strides.is_torch or sizes.is_torch or (bool(sizes.owner) and sizes.owner == strides.owner)


def _span(first: Stated, second: Stated) -> tuple[int, int]:
    return min(first.start, second.start), max(first.end, second.end)


def _context(text: str, spans: list[tuple[int, int]], at: int) -> str:
    """Return the part of the text that speaks of one tensor only: its lines, or its piece of a shared line."""
    start, end = spans[at]
    line_start = text.rfind("\n", max(start - MAX_DISTANCE, 0), start) + 1 or max(start - MAX_DISTANCE, 0)
    line = text[end : end + MAX_DISTANCE].partition("\n")[0]
    before_end = spans[at - 1][1] if at else -1
    after_start = spans[at + 1][0] if at + 1 < len(spans) else len(text) + 1
    if before_end > start or after_start < end:
        return ""
    is_shared = before_end > line_start or after_start < end + len(line)
    return text[start:end] if is_shared else text[line_start:end] + line


def _written(text: str, sizes: Stated, strides: Stated | None, context: str, note: str) -> Written:
    owner = sizes.owner or (strides.owner if strides else "")
    if owner:
        around = text[max(sizes.start - MAX_DISTANCE, 0) : sizes.end + MAX_DISTANCE]
        context = "\n".join([*_own_dtypes(owner, around), context])
    return Written(
        sizes.items,
        strides.items if strides else None,
        name=owner,
        context=context,
        notation="labelled lists" if sizes.is_labelled else "bare lists",
        may_be_bytes=not (sizes.is_torch or (strides and strides.is_torch)),
        note=note,
    )


def _own_dtypes(owner: str, around: str) -> Iterator[str]:
    for found in re.finditer(r"[._ ](dtype|itemsize)\)?\s*+[=:]?\s*+(?:dtype\()?([\w.'<>|]++)", around):
        if re.split(r"[^\w.]", around[max(found.start() - len(owner) - 1, 0) : found.start()])[-1] == owner:
            yield f"{found[1]}={found[2]}"
