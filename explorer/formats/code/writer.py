"""The PyTorch that a gather or a roll stands for. It runs as it is, and reads back as the same case."""

from explorer.core.gather.case import GatherCase, InputFields, OutputFields
from explorer.core.roll.case import RollCase
from explorer.core.symbolic import constants
from explorer.core.view.view import View
from explorer.formats.calls import looked_up_ids


def gather_code(case: GatherCase) -> str:
    """Return the lines, with symbols at their example values and a comment on what PyTorch cannot say."""
    table, index, axis = _at_examples(case, case.input), _at_examples(case, case.index), case.axis
    ids = looked_up_ids(table, axis, index) if case.index.broadcast else None
    if ids is None:
        names, call = ("x", "index"), f"torch.gather(x, {axis}, index)"
    elif table.rank == 2 and axis in (0, -2):
        names, call = ("table", "ids"), "torch.nn.functional.embedding(ids, table)"
    else:
        names, call = ("x", "ids"), f"torch.index_select(x, {axis}, ids)"
    remarks = {
        f"With {case.example_phrase(case.symbols())}": case.symbols(),
        "PyTorch has no word for the Broadcast node": case.input.broadcast or (case.index.broadcast and ids is None),
        "PyTorch chooses the output's layout itself": case.output != OutputFields(),
        "PyTorch has no negative strides": min(case.examples(table.strides + index.strides), default=0) < 0,
    }
    lines = [
        "import torch",
        *(f"# {remark}." for remark, applies in remarks.items() if applies),
        f"{names[0]} = {_zeros(table, case.input.element_dtype)}",
        f"{names[1]} = {_zeros(ids or index, case.index.element_dtype)}",
        f"out = {call}",
    ]
    return "\n".join(lines)


def roll_code(case: RollCase) -> str:
    """Return the lines.

    >>> print(roll_code(RollCase(shape=(4, 8), shifts=(-3,), dims=(1,), dtype="float16")))
    import torch
    x = torch.zeros(4, 8, dtype=torch.float16)
    out = torch.roll(x, (-3,), (1,))
    """
    dims = f", {case.dims}" if case.dims else ""
    return (
        f"import torch\nx = {_zeros(View.row_major(case.shape), case.dtype)}\nout = torch.roll(x, {case.shifts}{dims})"
    )


def _at_examples(case: GatherCase, operand: InputFields) -> View:
    return View(case.examples(operand.view.sizes), case.examples(operand.view.strides))


def _zeros(view: View, dtype: str) -> str:
    """Zeros are valid as an index too."""
    ending = "" if dtype == "float32" else f", dtype=torch.{dtype}"
    if view == View.row_major(view.sizes) and all(constants(view.sizes) or ()):
        return f"torch.zeros({', '.join(map(str, view.sizes)) or '()'}{ending})"
    return f"torch.zeros({0 if 0 in view.sizes else view.span}{ending}).as_strided({view.sizes}, {view.strides})"
