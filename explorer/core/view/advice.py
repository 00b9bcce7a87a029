"""What would give a view a better class. The gather's operands use the same changes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import prod

from explorer.core.advice import FREE, Adviser, Proposal
from explorer.core.case import Case
from explorer.core.dtypes import dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, symbols_in
from explorer.core.view.findings import LAYOUT_TITLES
from explorer.core.view.kind import ViewReport
from explorer.core.view.layout import Layout
from explorer.core.view.view import View
from explorer.core.words import byte_size, counted, listed

LAYOUT_MERIT = {Layout.UNSUPPORTED: 0, Layout.STRIDED: 1, Layout.ZERO_STRIDE_COMPACT: 2, Layout.DENSE: 3}
FIXED_SHAPE_COST = "No data moves, but each other value needs a compilation of its own."
FIXED_SHAPE_PYTORCH = "torch.compile(model, dynamic=False)"


@dataclass(frozen=True, slots=True)
class ViewChange:
    """Another view with the same values. `title` and `pytorch` speak of the tensor by the name that was given."""

    title: str
    view: View
    cost: str
    cost_bytes: int
    pytorch: str

    def proposal(self, fields: dict[str, object]) -> Proposal:
        return Proposal(self.title, fields, self.cost, self.cost_bytes, self.pytorch)


def view_changes(case: Case, view: View, dtype: str | None, name: str = "x") -> Iterator[ViewChange]:
    """Yield the ways to hold the same values with better strides. `case` gives the symbols' example values."""
    if any(isinstance(size, int) and size < 1 for size in view.sizes):
        return
    tightened = with_tight_unit_dims(view)
    if tightened != view:
        line = f"{name} = {name}.as_strided({listed(view.sizes)}, {listed(tightened.strides)})"
        yield ViewChange(f"Rewrite the strides of {name}'s size-1 dimensions", tightened, FREE, 0, line)

    repeated = [size != 1 and stride == 0 for size, stride in view.dims]
    stored = View.row_major([1 if repeats else size for size, repeats in zip(view.sizes, repeated, strict=True)])
    if any(repeated):
        strides = tuple(0 if repeats else stride for stride, repeats in zip(stored.strides, repeated, strict=True))
        if strides != tightened.strides:
            cut = ", ".join(":1" if repeats else ":" for repeats in repeated)
            line = f"{name} = {name}[{cut}].clone(memory_format=torch.contiguous_format).expand({listed(view.sizes)})"
            title = f"Copy {name}'s distinct elements, and broadcast those"
            yield ViewChange(title, View(view.sizes, strides), *copy_cost(case, stored, dtype), line)
    if not view.valid_output:
        contiguous = View.row_major(view.sizes)
        line = f"{name} = {name}.contiguous()"
        yield ViewChange(f"Make {name} contiguous", contiguous, *copy_cost(case, contiguous, dtype), line)


def with_tight_unit_dims(view: View) -> View:
    """Return the view with each size-1 dimension's stride equal to the span inside it. No element moves.

    >>> print(with_tight_unit_dims(View((1, 4, 1), (0, 1, 7))))
    [1, 4, 1] / [4, 1, 1]
    """
    strides = list(view.strides)
    span: Expr = 1
    for dim, (size, stride) in reversed(list(enumerate(view.dims))):
        if size == 1:
            strides[dim] = span
        span = span + (size - 1) * stride
    return View(view.sizes, tuple(strides))


def fixed_symbols_proposal(case: Case, fields_at_examples: Callable[[], dict[str, object]]) -> Iterator[Proposal]:
    """Yield the proposal to compile for the example values, if there are symbols and the values fit."""
    if symbols := case.symbols():
        with suppress(CaseError):
            title = f"Use constants for the symbols: {case.example_phrase(symbols)}"
            yield Proposal(title, fields_at_examples(), FIXED_SHAPE_COST, 0, FIXED_SHAPE_PYTORCH)


def copy_cost(case: Case, copy: View, dtype: str | None) -> tuple[str, int]:
    try:
        elements = prod(case.examples(copy.sizes))
    except CaseError:
        return "A copy of every element.", 1
    size_bytes = elements * dtype_bytes(dtype or "float32")
    size = byte_size(size_bytes) if dtype else f"{counted(elements, 'element')} ({byte_size(size_bytes)} of float32)"
    return f"A copy of {size}{', at the example values' if symbols_in(copy.sizes) else ''}.", size_bytes


def _propose(report: ViewReport) -> Iterator[Proposal]:
    case, chain = report.case, report.case.worked_chain
    dtype = case.dtype or (chain.dtype if chain else None)

    def fields(view: View) -> dict[str, object]:
        return {"chain": None, "sizes": view.sizes, "strides": view.strides, "offset": None, "dtype": dtype}

    if not case.view.rank:
        yield Proposal("Give the scalar a dimension", fields(View((1,), (1,))), pytorch="x = x.unsqueeze(0)")
    for change in view_changes(case, case.view, dtype):
        yield change.proposal(fields(change.view))
    yield from fixed_symbols_proposal(case, lambda: fields(case.at_examples().view))


def _effect(before: ViewReport, after: ViewReport) -> str:
    was, now = (LAYOUT_TITLES[each.result.get("layout", Layout.UNSUPPORTED)].lower() for each in (before, after))
    return f"The layout becomes {now} instead of {was}."


ADVISER = Adviser(_propose, lambda report: (LAYOUT_MERIT[report.result.get("layout", Layout.UNSUPPORTED)],), _effect)
