"""Views in generated code, where each occurrence is one: MLIR types, Inductor's calls and FX annotations."""

import re

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.formats.pasted.lists import Written, bracketed, is_list, items_of, line_before, with_symbols

MLIR_TYPE = re.compile(r"\b(memref|tensor)<(?=[\w?*])(?!ptr<)((?:\s*+(?:\d++|[?*])\s*+x)*+)\s*+(complex<\w+>|[\w!.]*+)")
STRIDED_CALL = re.compile(
    r"(?:empty_strided\w{0,20}|rand_strided|assert_size_stride|reinterpret_tensor|as_strided_?)(?=\()"
)
# By first letter. A search skips ahead only if each choice begins with a literal, so the word's edge is tested later.
_FX_DTYPES = {"b": "8|f16", "f": r"16|32|64|[48]e\w+", "i": "8|16|32|64", "u": "8|16|32|64", "c": "32|64|128"}
_FX_DTYPE = "|".join(rf"{letter}(?<![\w.].)(?:{rest})" for letter, rest in _FX_DTYPES.items())
FX_ANNOTATION = re.compile(rf"({_FX_DTYPE})(?=\[)")

_MLIR_STRIDES = re.compile(r"\s*,\s*(?:strided<\s*|offset:\s*[\w?]+\s*,\s*strides:\s*)(?=\[)")
_MLIR_MAP = re.compile(r"\s*,\s*(affine_map|#\w++(?![.<]))")
_MLIR_COMPLEX = {"complex<f16>": "complex32", "complex<f32>": "complex64", "complex<f64>": "complex128"}
_CLOSING_REACH = 200


def mlir_view(found: re.Match[str]) -> Written:
    text, sizes = found.string, [size.strip() for size in found[2].split("x")[:-1]]
    if "*" in sizes:
        raise CaseError("", f"{found[0]}> has no known rank; paste a type with its sizes")
    if not text[found.end() : found.end() + _CLOSING_REACH].lstrip().startswith((",", ">")):
        raise CaseError("", f"the angle bracket is not closed after {found[0]}")
    if found[1] == "memref" and (layout := _MLIR_MAP.match(text, found.end())):
        raise CaseError("", f"the layout {layout[1]} is not read: an affine_map must be written as strided<[…]>")
    strided = _MLIR_STRIDES.match(text, found.end())
    strides = with_symbols(items_of(bracketed(text, strided.end())), "t") if strided else None
    name = _name_before(found, r"(%\w+)(?: = [^\n]*|: )$")
    return Written(
        with_symbols(sizes, "s"), strides, _MLIR_COMPLEX.get(found[3], found[3]), name, notation="an MLIR type"
    )


def call_view(found: re.Match[str]) -> Written | None:
    """Return the call's view, or None for a call with no list written out, such as a definition."""
    call = bracketed(found.string, found.end())
    arguments = split_list(call)
    keywords = {pair[1]: pair[2] for each in arguments if (pair := re.fullmatch(r"(\w+)\s*=\s*(.*)", each, re.DOTALL))}
    lists = (argument for argument in arguments if is_list(argument))
    sizes = keywords.get("size") or keywords.get("shape") or next(lists, "")
    strides = keywords.get("stride") or keywords.get("strides") or next(lists, "")
    if not (is_list(sizes) or is_list(strides)):
        return None
    # Only NumPy's call, which says `shape`, may leave its strides out.
    row_major = strides == "None" or (not strides and "shape" in keywords)
    if not is_list(sizes) or not (is_list(strides) or row_major):
        raise CaseError("", f"{found[0]} needs both its sizes and its strides written out as lists")
    name = _name_before(found, r"(\w+) = [\w.]*$") or (arguments[0] if arguments[0].isidentifier() else "")
    # Inductor's calls count elements, even in a file that also imports NumPy.
    may_be_bytes = found[0] == "as_strided" and "torch." not in line_before(found.string, found.start()) + call
    steps = None if row_major else items_of(strides)
    return Written(items_of(sizes), steps, name=name, context=call, notation="a call", may_be_bytes=may_be_bytes)


def fx_view(found: re.Match[str]) -> Written:
    text = found.string
    sizes = bracketed(text, found.end())
    after = found.end() + len(sizes)
    strides = items_of(bracketed(text, after)) if text.startswith("[", after) else None
    if text.startswith("{", after):
        raise CaseError("", f"{found[1]}{sizes} has an XLA layout in braces, which is not read; write out its strides")
    name = _name_before(found, r"(\w+) ?: (?:Tensor )?[\"']?$")
    return Written(items_of(sizes), strides, found[1], name, notation="an FX annotation")


def _name_before(found: re.Match[str], pattern: str) -> str:
    name = re.search(rf"(?<!\w){pattern}", line_before(found.string, found.start()))
    return name[1] if name else ""
