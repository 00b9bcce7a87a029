"""The annotations of a printed FX graph, such as `"f32[4, s0][s0, 1]npu:0"`."""

import ast
import re
from collections.abc import Callable
from dataclasses import replace

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_python
from explorer.core.view.chain.steps.constructors import allocated
from explorer.core.view.chain.steps.tensor import ChainStep, Sizes, Tensor, packed
from explorer.core.view.chain.values import BlockedError, Value
from explorer.core.view.view import View

NO_STRIDES = "The print gives no strides, so inputs and results of other operators are taken to be row-major."
_TENSOR = re.compile(r"(\w++)(\[[^\]]*+\])(\[[^\]]*+\])?(\w*+)[:\d]*+")
_SYMBOL = re.compile(r"Sym\((.*)\)")


def annotated(annotation: ast.expr | None, worked_out: Value, is_view: bool, numbers: Callable[[str], Sizes]) -> Value:
    """Return a value as its annotation states it. Strides that are not printed are those that were worked out."""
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
    if not found[3] and isinstance(worked_out, Tensor) and worked_out.sizes == sizes:
        storage = replace(worked_out.storage, dtype=dtype, dtype_is_assumed=False)
        return replace(worked_out, storage=storage, names_dtype=True)
    if not found[3] and is_view and isinstance(worked_out, BlockedError):
        return worked_out  # A view of an unknown tensor need not be row-major.
    steps, notes = (ChainStep(text, view, 0, False),), () if found[3] else (NO_STRIDES,)
    return replace(allocated(view, dtype, found[4]), steps=steps, notes=notes)


def list_node(text: str) -> ast.expr:
    tree = parse_python(text, "eval")
    assert isinstance(tree, ast.Expression)
    return tree.body
