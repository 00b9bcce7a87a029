"""Views pasted from PyTorch, Inductor, FX, NumPy, CuTe or MLIR. Numbers are a view only where the text says so."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from explorer.core.case import CASE_VERSION, MAX_RANK, Case, InvalidCase, checked_expression
from explorer.core.dtypes import UNDEFINED, dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.report import json_data
from explorer.core.symbolic import Expr
from explorer.core.validation import parse_case
from explorer.core.view.case import ViewCase
from explorer.core.view.view import View
from explorer.core.words import counted, listed
from explorer.formats.arrays import element_strides, known_dtype
from explorer.formats.log_prefix import as_printed, unprefixed
from explorer.formats.pasted.cute import cute_views
from explorer.formats.pasted.generated import FX_ANNOTATION, MLIR_TYPE, STRIDED_CALL, call_view, fx_view, mlir_view
from explorer.formats.pasted.lists import Written, within_limit
from explorer.formats.pasted.pairing import printed_views

MAX_PASTED_LENGTH = 20_000_000

_NUMPY_WORDS = re.compile(r"typestr|(?<!, and )itemsize|\b(?:np|numpy)\.|\bdtype\(")
_NUMPY_STRIDES = re.compile(r"\.strides\b(?!\()")
_NOT_CONTIGUOUS = re.compile(r"(?i)(?<!F_)contiguous(?:\(\))?\W{1,4}False")
_NUMPY_PRINT = re.compile(r"^(?:[\w. ]*+[:=])?[ \t]*+(?:\([^()]*+\)[\s,]*+){2}(\w++)[ \t]*+$", re.MULTILINE)
_ITEMSIZE = re.compile(r"itemsize(?:\s++Out\[\d++\])?\W{1,6}(\d{1,9})\b")
_TYPESTR = re.compile(r"(?:typestr['\"]?\s*+[:=]\s*+|dtype[(=]|\) )['\"]?[<>|=]([A-Za-z])(\d{1,9})")
_TYPESTR_FAMILIES = {"f": "float", "i": "int", "u": "uint", "c": "complex"}
_FULL_DTYPE = r"(?:u?int|b?float|complex|bf|fp|f)(?:4|8|16|32|64|128)\w{0,12}|bool"
_DTYPES = (
    re.compile(rf"\b(?:torch|np|numpy)\.({_FULL_DTYPE}|c?float|c?double|c?half|short|int|long)\b"),
    re.compile(r"\bd?type['\"]?[ ]*+[=:(][ ]*+['\"]?(\w++)(?!\.)", re.IGNORECASE),
    re.compile(rf"\b({_FULL_DTYPE}|DT_\w+)\b"),
)
_AS_BYTES = "are taken as NumPy's bytes"


def states_view(text: str) -> bool:
    """Tell whether the text states a view, be it a damaged one."""
    try:
        text = _plain(text)
        return next(_views_in(text), None) is not None
    except CaseError:
        return True


def read_pasted(text: str) -> list[dict[str, object] | InvalidCase]:
    """Return a case for each view that the text states.

    >>> [case["strides"] for case in read_pasted("(8, 4) (4, 32) float32")]
    [[1, 8]]
    """
    text = _plain(text)
    views, is_numpy = list(_views_in(text)), _is_numpy(text)
    cases: list[dict[str, object] | InvalidCase] = []
    for view in views:
        try:
            surroundings = text if len(views) == 1 else ""
            cases.append(view if isinstance(view, InvalidCase) else _document(view, surroundings, in_bytes=is_numpy))
        except CaseError as error:
            cases.append(InvalidCase((error,), "view", view.name))
    # A text that gives nothing is most likely of another kind, and one message says enough.
    return cases[:1] if all(isinstance(case, InvalidCase) for case in cases) else cases


def is_read_as_bytes(case: Case) -> bool:
    """Tell whether a pasted view's strides were taken to count bytes, as NumPy's do."""
    return _AS_BYTES in case.description


def other_reading(text: str) -> ViewCase | None:
    """Return the text's one view with its strides taken the other way: as elements if NumPy's bytes were assumed, and
    as bytes if they could be meant. None where there is no such second reading. The description says which it is.

    >>> print(other_reading("(8, 4) (4, 32) float32").view, other_reading("shape=(8, 4) strides=(4, 32) float32").view)
    [8, 4] / [4, 32] [8, 4] / [1, 8]
    """
    try:
        text = _plain(unprefixed(as_printed(text)).text)
        is_numpy = _is_numpy(text)
        match [] if "torch." in text and not is_numpy else list(_views_in(text)):
            case [Written(may_be_bytes=True) as written] if written.strides:
                in_one_byte_items = _element_type(written, text)[1] == 1
                case = parse_case(_document(written, text, in_bytes=not is_numpy))
                return case if isinstance(case, ViewCase) and not in_one_byte_items else None
    except CaseError:
        pass
    return None


def _plain(text: str) -> str:
    if len(text) > MAX_PASTED_LENGTH:
        raise CaseError("", f"{len(text):,} characters exceed the limit of {MAX_PASTED_LENGTH:,} for pasted views")
    # Only full-width signs and spaces are folded: NFKC would also turn 2² into 22.
    return re.sub("[\uff01-\uff5e\u3000]", lambda sign: unicodedata.normalize("NFKC", sign[0]), text)


def _is_numpy(text: str) -> bool:
    printed = _NUMPY_PRINT.search(text)
    has_attributes = ".shape" in text and _NUMPY_STRIDES.search(text)
    return bool(_NUMPY_WORDS.search(text) or has_attributes or (printed and known_dtype(printed[1])))


def _views_in(text: str) -> Iterator[Written | InvalidCase]:
    """Yield the views of the first notation that the text has."""
    # A text without any of a notation's words is spared the search for it.
    for words, pattern, read in (
        (("memref<", "tensor<"), MLIR_TYPE, mlir_view),
        (("_stride", "reinterpret_"), STRIDED_CALL, call_view),
        (("[",), FX_ANNOTATION, fx_view),
    ):
        views = _occurrences(text, pattern, read)
        if any(word in text for word in words) and (first := next(views, None)):
            yield first
            yield from views
            return
    yield from within_limit(printed_views(text) or cute_views(text))


def _occurrences(
    text: str, pattern: re.Pattern[str], read: Callable[[re.Match[str]], Written | None]
) -> Iterator[Written | InvalidCase]:
    line, counted_to = 1, 0
    for found in within_limit(pattern.finditer(text)):
        line, counted_to = line + text.count("\n", counted_to, found.start()), found.start()
        try:
            if written := read(found):
                yield replace(written, notation=f"{written.notation} on line {line}")
        except CaseError as error:
            yield InvalidCase((CaseError(f"line {line}", error.message),), "view")


def _document(written: Written, surroundings: str, in_bytes: bool) -> dict[str, object]:
    dtype, item_bytes = _element_type(written, surroundings)
    notes = [f"Read from {written.notation}."]
    try:
        sizes = _expressions(written.sizes)
        if any(isinstance(size, int) and size < 0 for size in sizes):
            raise CaseError("", f"{listed(sizes)} are not a tensor's sizes, since one is negative")
        if written.strides is None and _NOT_CONTIGUOUS.search(f"{written.context}\n{surroundings}"):
            raise CaseError("", "the tensor is not contiguous, so its strides are needed; add what x.stride() shows")
        view = View.row_major(sizes) if written.strides is None else View(sizes, _expressions(written.strides))
        if written.strides is None:
            notes.append("No strides were given, so row-major is assumed.")
        elif in_bytes and written.may_be_bytes and view.rank:
            if item_bytes is None:
                raise CaseError("", "NumPy's strides count bytes: add the itemsize or the dtype, as in 'itemsize=4'")
            per_element = counted(item_bytes, "byte")
            notes.append(f"The strides {listed(view.strides)} {_AS_BYTES}, at {per_element} an element.")
            view = View(sizes, element_strides(view.strides, item_bytes))
        elif written.may_be_bytes and surroundings and "torch." not in surroundings:
            notes.append("The strides are taken as elements, not bytes.")
    except CaseError as error:
        raise CaseError("", f"in {written.notation}, {error.message}") from None
    if written.dtype and not dtype:
        notes.append(f"The dtype {written.dtype} is not one of CANN's, and is left out.")
    notes += filter(None, [written.note])
    document = {"version": CASE_VERSION, "kind": "view", "name": written.name, "description": " ".join(notes)}
    document |= {"sizes": json_data(view.sizes), "strides": json_data(view.strides), "dtype": dtype or ""}
    return {key: value for key, value in document.items() if value != ""}


def _expressions(items: list[str]) -> tuple[Expr, ...]:
    if len(items) > MAX_RANK:
        raise CaseError("", f"{len(items):,} sizes or strides exceed the limit of {MAX_RANK}")
    return tuple(map(checked_expression, items))


def _element_type(written: Written, surroundings: str) -> tuple[str | None, int | None]:
    """Return the dtype and the bytes of one element, as far as the text names them."""
    if written.dtype:
        return _dtype(written.dtype), None
    text = f"{written.context}\n{surroundings}"
    if typestr := _TYPESTR.search(text):
        family, item_bytes = typestr[1], int(typestr[2]) * (4 if typestr[1] == "U" else 1)
        name = "bool" if family == "b" else f"{_TYPESTR_FAMILIES.get(family, 'void')}{item_bytes * 8}"
        dtype = _dtype(name)
        size: int | None = item_bytes
    else:
        named = (_dtype(found[1]) for pattern in _DTYPES if (found := pattern.search(text)))
        dtype = next(filter(None, named), None)
        size = dtype_bytes(dtype) if dtype else None
    itemsize = _ITEMSIZE.search(text)
    return dtype, int(itemsize[1]) if itemsize else size


@lru_cache(maxsize=256)
def _dtype(spelling: str) -> str | None:
    dtype = known_dtype(spelling)
    return None if dtype == UNDEFINED else dtype
