"""A failed `assert_size_stride`: the tensor that arrived at a compiled kernel, and the one that it was compiled for."""

import re
from collections.abc import Iterator

from explorer.core.case import CASE_VERSION, checked_expression
from explorer.core.errors import CaseError
from explorer.core.report import json_data
from explorer.core.symbolic import Expr, substitute, symbols_in
from explorer.core.view.findings import is_free_of_overlap
from explorer.core.view.view import View
from explorer.formats.pasted.generated import STRIDED_CALL, call_view
from explorer.formats.pasted.patterns import MISMATCH

# In a traceback only a line of carets stands between the source line and the message.
MAX_LINES_ABOVE = 4
_CLAUSE = re.compile(MISMATCH)
_MESSAGE = re.compile(rf"{MISMATCH}(?:;\s*{MISMATCH})*+(?P<cut>;)?")
_ASK_FOR_SOURCE = "Paste it with the line assert_size_stride(…) above it, which has the sizes and strides"

# A dimension's size and stride, by its number.
_Dims = dict[int, tuple[int, int]]


def read_failed_assertion(text: str) -> Iterator[dict[str, object]]:
    """Yield both tensors of each different message. PyTorch prints `actual==expected`, for the dimensions that differ.

    >>> message = "expected size 2==2, stride 1==3 at dim=0; expected size 3==3, stride 2==1 at dim=1"
    >>> [(case["name"], case["strides"]) for case in read_failed_assertion(message)]
    [('arrived', [1, 2]), ('expected', [3, 1])]
    """
    calls = list(_asserted_views(text))
    messages: dict[str, re.Match[str]] = {}
    for found in _MESSAGE.finditer(text):
        messages.setdefault(found[0], found)
    for message in messages.values():
        if message["cut"]:
            raise CaseError("", "the assertion's message is cut off after a semicolon; paste all of it")
        clauses = [tuple(map(int, clause)) for clause in _CLAUSE.findall(message[0])]
        arrived = {dim: (size, stride) for size, _, stride, _, dim in clauses}
        expected = {dim: (size, stride) for _, size, _, stride, dim in clauses}
        name, asserted = _source(text, message.start(), calls, expected) or ("", _from_message(arrived, expected))
        views = _with_dims(asserted, arrived), _with_dims(asserted, expected)
        if len(clauses) == 1 and is_free_of_overlap(views[1]) and not is_free_of_overlap(views[0]):
            raise CaseError(
                "",
                "older PyTorch names only the first dimension that differs, so the other strides of the tensor that "
                "arrived are not known; paste what print(x.shape, x.stride()) shows for it",
            )
        how = (
            "Dimensions that the message does not name are taken from the source line."
            if name
            else f"The message names only the dimensions that differ, and the rank is assumed to be {asserted.rank}."
        )
        for role, what, view in zip(("arrived", "expected"), ("arrived", "the kernel expects"), views, strict=True):
            yield {
                "version": CASE_VERSION,
                "kind": "view",
                "name": f"{name} {role}".strip(),
                "description": f"The tensor that {what}, read from a failed assert_size_stride. {how}",
                "sizes": json_data(view.sizes),
                "strides": json_data(view.strides),
            }


def _asserted_views(text: str) -> Iterator[tuple[int, str, View]]:
    for call in STRIDED_CALL.finditer(text):
        try:
            if call[0] == "assert_size_stride" and (written := call_view(call)):
                sizes, strides = (
                    tuple(map(checked_expression, each or ())) for each in (written.sizes, written.strides)
                )
                yield call.start(), written.name or "tensor", View(sizes, strides)
        except CaseError:
            continue  # The message may still say enough.


def _source(text: str, position: int, calls: list[tuple[int, str, View]], expected: _Dims) -> tuple[str, View] | None:
    """Return the call that failed: the one right above the message, or else the only view that agrees with it."""
    agreeing = [(start, name, view) for start, name, asserted in calls if (view := _as_run(asserted, expected))]
    above = [call for call in agreeing if call[0] < position]
    if above and text.count("\n", above[-1][0], position) <= MAX_LINES_ABOVE:
        return above[-1][1:]
    return agreeing[0][1:] if len({view for _, _, view in agreeing}) == 1 else None


def _as_run(asserted: View, expected: _Dims) -> View | None:
    """Return the view with the values that the message gives its symbols, or None if the two disagree."""
    if max(expected) >= asserted.rank:
        return None
    pairs = [pair for dim, values in expected.items() for pair in zip(asserted.dims[dim], values, strict=True)]
    known = {str(written): value for written, value in pairs if str(written).isidentifier()}

    def valued(written: Expr) -> Expr:
        return substitute(written, known) if symbols_in([written]) <= known.keys() else written

    if any(isinstance(number := valued(written), int) and number != value for written, value in pairs):
        return None
    return View.of_dims((valued(size), valued(stride)) for size, stride in asserted.dims)


def _from_message(arrived: _Dims, expected: _Dims) -> View:
    """Return the expected view, unless the message shows that it leaves out a dimension."""
    unnamed = next(dim for dim in range(len(expected) + 1) if dim not in expected)
    has_innermost = any(stride == 1 for _, stride in (*arrived.values(), *expected.values()))
    if unnamed < len(expected) or not has_innermost:
        raise CaseError(
            "",
            "the message of a failed assert_size_stride names only the dimensions that differ, so the size and "
            f"stride of dimension {unnamed} are not known. {_ASK_FOR_SOURCE}",
        )
    return View.of_dims(expected[dim] for dim in sorted(expected))


def _with_dims(view: View, dims: _Dims) -> View:
    return View.of_dims(dims.get(at, dim) for at, dim in enumerate(view.dims))
