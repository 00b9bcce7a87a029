"""CuTe layouts, such as `(4,_8):(8,_1)`, each at the end of a printed line."""

import re
from collections.abc import Iterator

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.words import shortened
from explorer.formats.pasted.lists import Written, bracketed, enclosing_bracket, is_list, line_before, with_symbols

_DECORATION = re.compile(r"(?<![A-Za-z\d])_(?=-?\d)|(?<=\?)\{[^{}\n]*+\}")
_TUPLE, _NUMBER = r"\([-\w?*,() ]*+", r"-?[\d?]++"
# A layout stands alone, or after a caption or the `o` that composes it. `8:2` could be anything after a caption.
_LAYOUT = re.compile(
    rf"(?:^[ \t]*+|(?<=[=:#] )|(?<= o )|(?<=\w[=:]))(?P<shape>{_TUPLE})(?::(?= ?\()|(?<! ):(?! )) ?"
    rf"(?P<stride>{_TUPLE}|{_NUMBER})[>:; \t]*+$"
    rf"|(?:\A\s*+(?=.*+\s*+\Z)|(?<= o ))(?P<size>[\d?]++) ?: ?(?P<step>{_TUPLE}|{_NUMBER})[>: \t]*+$",
    re.MULTILINE,
)


def cute_views(text: str) -> Iterator[Written]:
    text = _DECORATION.sub("", text)
    for layout in _LAYOUT.finditer(text):
        shape, stride = (layout["shape"] or layout["size"]).strip(), (layout["stride"] or layout["step"]).strip()
        is_prose = re.search(r"[A-Za-z] +\w", shape + stride) or not re.search(r"[\d?]", stride)
        if is_prose or enclosing_bracket(text, layout.start()) is not None:
            continue
        if any(each.startswith("(") and bracketed(each, 0) != each for each in (shape, stride)):
            continue
        if re.search(r"\bSw(?:izzle)?<", line_before(text, layout.start())):
            raise CaseError("", "a swizzle permutes the addresses, so the layout is not one of sizes and strides")
        dims = [dim for mode in _modes(shape, stride) for dim in reversed(_leaves(*mode))]
        sizes, strides = [size for size, _ in dims], [step for _, step in dims]
        yield Written(with_symbols(sizes, "s"), with_symbols(strides, "t"), notation="a CuTe layout")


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
