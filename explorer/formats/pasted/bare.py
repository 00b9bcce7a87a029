"""Lists with no label. They state a view only as the whole text, or as a whole line of printed output."""

import re
from collections.abc import Iterator

from explorer.formats.pasted.lists import TORCH_SIZE, Stated, bracketed, enclosing_bracket, items_of

# What is printed beside sizes and strides: a dtype, a device, a flag or an offset.
SCALAR = (
    r"(?:torch\.(?!Size)\w++|(?:dtype|device)\([^()\n]*+\)|(?:cpu|cuda|npu|xpu|mps|meta)(?::\d++)?|True|False|\d++"
    r"|(?:u?int|b?float|complex|bf|fp|f)\d\w*+|bool|[<>|][a-z]\d++)(?![\w(])"
)
_TERMS = r"[\w\s.*+/%-]"
_ITEMS = rf"(?:{_TERMS}|[,;]|(?<=\w)\((?:{_TERMS}|,)*+\)|\({_TERMS}++\))*+"
# Words in brackets, such as `(function operator())` after a warning, are a remark and no list.
_NO_REMARK = r"(?![A-Za-z]++ [A-Za-z]|[A-Za-z]{4,}+[)\]])"
_LIST = rf"torch\.Size\(\[[^][]*+\]\)|\({_NO_REMARK}{_ITEMS}\)|\[{_NO_REMARK}{_ITEMS}\]"
_PART = re.compile(rf"{SCALAR}|({_LIST})")
_RUN = rf"(?:[ \t,/]*+(?:{SCALAR}|{_LIST}))++"
_PRINTED = re.compile(rf"{_RUN}|[ \t]*+[(\[](?P<wrapped>{_RUN}),?[)\]](?:[ \t,]*+{SCALAR})*+")
_ONLY_SCALARS = re.compile(rf"(?:\s|{SCALAR})*+")
_LINE_END = re.compile(r"[ \t,;]*+$", re.MULTILINE)
_CUT_LIST = re.compile(r"[ \t,/]*+((?:torch\.Size)?[(\[]++(?:-?\d[-\d, ]*+)?)\s*+\Z")
_CANDIDATE_LINE = re.compile(r"^(?:[ \t]*+[(\[]|Out\[|.*?(?:torch\.Size\(|[)\]] ?[,/]? ?[(\[])).*", re.MULTILINE)
_TORCH_SIZE_START = re.compile(r"(?:(?<!\w)[(\[])?torch\.Size\(")
_CAPTION = re.compile(
    r"[\s,;|]*+(?:(?!.*(?:Error|Warning|Exception|[(\[]\d++,))(?:\S++ ++){0,6}?\S*?(?:[:#]|(?<![=!])=|->)"
    r"|(?!(?i:expected|got|is|of|but|and|to|vs|from|not|return)\b)[!-'*-~]++)?\s*+"
)
_PLAIN_CAPTION = re.compile(r"[ \t]*+(?:Out\[\d++\]:|(?P<name>[\w. ]{1,60}+)[:=])?")
_WORDS = re.compile(r"[^\W\d] +\w|[^\x00-\x7f]")


def printed_lists(text: str, start: int) -> tuple[list[str], int]:
    """Return the lists that one `print` wrote from `start` on, and where its output ends.

    >>> printed_lists("(torch.Size([4]), torch.int8, (1,)) is odd", 0)
    (['torch.Size([4])', '(1,)'], 35)
    """
    if not (printed := _PRINTED.match(text, start)):
        return [], start
    return [part[1] for part in _PART.finditer(printed["wrapped"] or printed[0]) if part[1]], printed.end()


def bare_lists(text: str, *, has_sizes: bool) -> Iterator[Stated]:
    """Yield the sizes and strides that stand on lines of their own. Labelled lists must be blanked out."""
    if not has_sizes and (whole := _whole_text(text)):
        yield from whole
        return
    torch_output_end = None
    prints_only_shapes = ".shape" in text and "stride" not in text
    for line in _CANDIDATE_LINE.finditer(text):
        if enclosing_bracket(text, line.start()) is not None:
            continue
        follows_sizes = torch_output_end is not None and bool(
            _ONLY_SCALARS.fullmatch(text, torch_output_end, line.start())
        )
        if TORCH_SIZE in line[0]:
            stated = _torch_sizes(text, line)
        else:
            stated = [] if prints_only_shapes else _plain_lists(text, line, follows_sizes=follows_sizes)
        torch_output_end = line.end() if stated and (follows_sizes or TORCH_SIZE in line[0]) else None
        yield from stated


def _whole_text(text: str) -> list[Stated]:
    start = len(text) - len(text.lstrip())
    lists, end = printed_lists(text, start)
    is_on_two_lines = len(lists) == 1 and text[end:].lstrip(" \t,").startswith("\n")
    if is_on_two_lines:
        more, end = printed_lists(text, len(text) - len(text[end:].lstrip(" \t,\n")))
        lists += more
    if cut := _CUT_LIST.match(text, end):
        bracketed(text, cut.start(1))
    if text[end:].strip(" \t\n,;") or not 1 <= len(lists) <= 2 or TORCH_SIZE in text or not _are_numbers(lists):
        return []
    if is_on_two_lines and lists[1:] and not _look_like_view(*lists):
        return []
    return [Stated(bool(at), items_of(each), start + at, end) for at, each in enumerate(lists)]


def _torch_sizes(text: str, line: re.Match[str]) -> list[Stated]:
    """Return what a line states that has nothing but torch.Size lists, their captions and what is printed with them."""
    stated: list[Stated] = []
    end = line.start()
    while size := _TORCH_SIZE_START.search(text, end, line.end()):
        start = end if TORCH_SIZE in "".join(printed_lists(text, end)[0]) else size.start()
        caption = text[end:start]
        lists, end = printed_lists(text, start)
        if cut := _CUT_LIST.match(text, end):
            bracketed(text, cut.start(1))
        if not lists or len(caption) > 200 or not _CAPTION.fullmatch(caption):
            return []
        name = re.fullmatch(r"[\s,;|]*+([A-Za-z_][\w.]*+)\s*+[:=]?\s*+", caption)
        for at, each in enumerate(lists):
            is_strides = not each.startswith(TORCH_SIZE)
            stated.append(Stated(is_strides, items_of(each), start + at, end, name[1] if name else "", is_torch=True))
    return stated if _LINE_END.match(text, end) else []


def _plain_lists(text: str, line: re.Match[str], *, follows_sizes: bool) -> list[Stated]:
    """Return the strides under a torch.Size, or a line's pair of lists if it can hardly be two shapes."""
    caption = _PLAIN_CAPTION.match(text, line.start())
    start, name = (caption.end(), (caption["name"] or "").strip()) if caption else (line.start(), "")
    lists, end = printed_lists(text, start)
    printed = text[start:end].strip()
    if not _LINE_END.match(text, end) or not _are_numbers(lists) or printed.startswith("[["):
        return []
    if len(lists) == 1 and follows_sizes and not name and printed.startswith("("):
        return [Stated(True, items_of(lists[0]), start, end)]
    if len(lists) != 2 or len(items_of(lists[0])) != len(items_of(lists[1])):
        return []
    is_marked = re.search(r"[)\]] ?/ ?[(\[]|int\d|float\d|bool", printed)
    if not (is_marked or (not name and _look_like_view(*lists))):
        return []
    return [Stated(bool(at), items_of(each), start + at, end, name) for at, each in enumerate(lists)]


def _look_like_view(sizes: str, strides: str) -> bool:
    """Two shapes, or two strides, print as a view does. Strides nearly always have a 1, and sizes seldom end in one."""
    return "1" in items_of(strides) and items_of(sizes)[-1:] != ["1"]


def _are_numbers(lists: list[str]) -> bool:
    written = ",".join(lists)
    return not _WORDS.search(written) and re.search(r"\d|^\(\),\(\)$|^\[\],\[\]$", written) is not None
