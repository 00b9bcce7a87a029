"""The annotations of a printed FX graph, such as `"f32[4, s0][s0, 1]npu:0"`."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_python
from explorer.core.view.chain.steps.compare import UNKNOWN_WHETHER
from explorer.core.view.chain.steps.constructors import allocated
from explorer.core.view.chain.steps.tensor import UNSTATED_DEVICE, ChainStep, Sizes, Tensor, packed
from explorer.core.view.chain.values import BlockedError, Value
from explorer.core.view.view import View

NO_STRIDES = "The print gives no strides, so inputs and results of other operators are assumed to be row-major."
_TENSOR = re.compile(r"(\w++)(\[[^\]]*+\])(\[[^\]]*+\])?(\w*+)[:\d]*+")
_SYMBOL = re.compile(r"Sym\((.*)\)")


def annotated(
    annotation: ast.expr | None,
    worked_out: Value,
    numbers: Callable[[str], Sizes],
    with_sizes: Callable[[Sizes], Tensor | None] | None = None,
) -> Value:
    """Return a value as its annotation states it. Strides that are not printed are those that were worked out.

    A view has `with_sizes`, which may find its strides from the printed sizes where symbols stood in the way.
    """
    is_view = with_sizes is not None
    text = annotation.value if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str) else ""
    try:
        if found := _SYMBOL.fullmatch(text):
            return numbers(f"[{found[1]}]")[0]
        if not (found := _TENSOR.fullmatch(text)):
            return worked_out
        dtype, sizes = dtype_name(found[1]), numbers(found[2])
        view = View(sizes, numbers(found[3])) if found[3] else packed(sizes)
    except (CaseError, BlockedError, SyntaxError):
        return worked_out
    if not found[3] and with_sizes and isinstance(worked_out, BlockedError) and UNKNOWN_WHETHER in worked_out.message:
        worked_out = with_sizes(sizes) or worked_out
    # PyTorch may write a symbolic size in another form than is worked out here.
    if not found[3] and isinstance(worked_out, Tensor) and _may_be_equal(worked_out.sizes, sizes, is_view):
        storage = replace(worked_out.storage, dtype=dtype, dtype_is_assumed=False)
        return replace(worked_out, view=View(sizes, worked_out.view.strides), storage=storage, names_dtype=True)
    if not found[3] and is_view and isinstance(worked_out, BlockedError):
        return worked_out  # A view of an unknown tensor need not be row-major.
    steps, notes = (ChainStep(text, view, 0, False),), () if found[3] else (NO_STRIDES,)
    return replace(allocated(view, dtype, found[4] or UNSTATED_DEVICE), steps=steps, notes=notes)


def printed_view(operator: str, arguments: Sequence[Value], sizes: Sizes) -> Tensor | None:
    """Return the result of a view operator that is known to have these sizes."""
    match operator, arguments:
        case "slice" | "narrow", [Tensor() as tensor, *bounds] if bounds[3:] in ([], [1]) and len(sizes) == tensor.rank:
            return replace(tensor, view=View(sizes, tensor.view.strides))
        case "view" | "_unsafe_view" | "reshape" | "flatten" | "unflatten", [Tensor() as tensor, *_]:
            return replace(tensor, view=packed(sizes)) if tensor.view.torch_contiguous else None
    return None


def _may_be_equal(worked_out: Sizes, printed: Sizes, is_view: bool) -> bool:
    if not is_view or len(worked_out) != len(printed):
        return worked_out == printed
    return all(
        a == b or not (isinstance(a, int) and isinstance(b, int)) for a, b in zip(worked_out, printed, strict=True)
    )


def list_node(text: str) -> ast.expr:
    tree = parse_python(text, "eval")
    assert isinstance(tree, ast.Expression)
    return tree.body
