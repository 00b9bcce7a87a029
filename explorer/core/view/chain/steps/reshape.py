"""Steps that give the same elements other sizes."""

from collections import Counter
from dataclasses import dataclass, replace

from explorer.core.dtypes import dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, floor_div, product
from explorer.core.view.chain.steps.compare import equal, exact_quotient
from explorer.core.view.chain.steps.tensor import Sizes, Tensor, Word, dtype_of, packed, require_not_negative
from explorer.core.view.view import View
from explorer.core.words import counted, listed


@dataclass(frozen=True, slots=True)
class _Run:
    """Neighbouring dimensions that are contiguous among themselves. `base` is the stride of the innermost."""

    outermost_dim: int
    base: Expr
    running_products: tuple[Expr, ...]

    @property
    def elements(self) -> Expr:
        return self.running_products[-1]


def view(tensor: Tensor, size: Sizes | Word) -> Tensor:
    if isinstance(size, str):
        return _as_dtype(tensor, dtype_of(size))
    restrided = _restrided(tensor.view, _inferred(size, tensor.sizes))
    if isinstance(restrided, _Run):
        inner = restrided.outermost_dim
        raise CaseError(
            "",
            f"in {tensor.view}, dim {inner - 1}'s stride {tensor.view.strides[inner - 1]} is not the "
            f"{restrided.elements * restrided.base} that would continue dim {inner}, so no new dimension can run "
            "across both; use reshape, which copies",
        )
    return tensor.with_dims(restrided.dims)


def reshape(tensor: Tensor, shape: Sizes) -> Tensor:
    sizes = _inferred(shape, tensor.sizes)
    restrided = _restrided(tensor.view, sizes)
    return tensor.copy_as(packed(sizes)) if isinstance(restrided, _Run) else tensor.with_dims(restrided.dims)


def view_as(tensor: Tensor, other: Tensor) -> Tensor:
    return view(tensor, other.sizes)


def reshape_as(tensor: Tensor, other: Tensor) -> Tensor:
    return reshape(tensor, other.sizes)


def flatten(tensor: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    first, last, sizes = tensor.dim(start_dim), tensor.dim(end_dim), tensor.sizes
    if first > last:
        raise CaseError("", f"the start, dim {first}, comes after the end, dim {last}")
    if first == last and sizes:
        return tensor
    return reshape(tensor, (*sizes[:first], product(sizes[first : last + 1]), *sizes[last + 1 :]))


def unflatten(tensor: Tensor, dim: int, sizes: Sizes) -> Tensor:
    dim, old = tensor.real_dim(dim), tensor.sizes
    if not sizes:
        raise CaseError("", "the list of sizes is empty")
    return view(tensor, (*old[:dim], *_inferred(sizes, old[dim : dim + 1]), *old[dim + 1 :]))


def _as_dtype(tensor: Tensor, dtype: str) -> Tensor:
    """Return the same bytes as elements of another dtype. The last dimension takes the difference."""
    old, new = dtype_bytes(tensor.dtype), dtype_bytes(dtype)
    dims, offset = tensor.view.dims, tensor.offset
    if old != new:
        if not dims or dims[-1][1] != 1:
            raise CaseError("", "the last stride must be 1 to change the size of an element")
        *strides, last_size, offset = (
            exact_quotient(each * old, new) for each in (*tensor.view.strides[:-1], dims[-1][0], offset)
        )
        dims = [*zip(tensor.sizes, strides, strict=False), (last_size, 1)]
    storage = replace(tensor.storage, elements=floor_div(tensor.storage.elements * old, new), dtype=dtype)
    return replace(tensor, view=View.of_dims(dims), storage=storage, offset=offset, names_dtype=True)


def _inferred(wanted: Sizes, present: Sizes) -> Sizes:
    """Return the wanted sizes with their -1 worked out, if they hold as many elements as the present ones."""
    given = tuple(size for size in wanted if size != -1)
    require_not_negative(given, "size")
    elements, taken = product(present), product(given)
    if len(given) == len(wanted):
        if not equal(taken, elements):
            raise CaseError(
                "", f"{listed(wanted)} holds {counted(taken, 'element')}, but {listed(present)} holds {elements}"
            )
        return wanted
    if len(given) < len(wanted) - 1:
        raise CaseError("", "only one size may be -1")
    if taken == 0:
        raise CaseError("", "together with a size of 0, the -1 could be any size")
    # Sizes that stay cancel first: multiplied out, a sum such as s0 - 1 no longer shows as a factor.
    elements_left = product((Counter(present) - Counter(given)).elements())
    taken_left = product((Counter(given) - Counter(present)).elements())
    if isinstance(elements_left, int) and isinstance(taken_left, int) and elements_left % taken_left:
        raise CaseError("", f"no size fits the -1: the number of elements, {elements}, is not a multiple of {taken}")
    missing = exact_quotient(elements_left, taken_left)
    return tuple(missing if size == -1 else size for size in wanted)


def _restrided(old: View, sizes: Sizes) -> View | _Run:
    """Return the old elements under the new sizes (`computeStride`), or the run whose end a new dimension crosses."""
    if 0 in sizes:
        return old if sizes == old.sizes else packed(sizes)
    pending, strides = list(sizes), []
    for run in _runs(old):
        taken: Expr = 1
        before: list[Expr] = []
        while pending and (taken != run.elements or pending[-1] == 1):
            before.append(taken)
            taken = taken * pending.pop()
        # With symbols the run may still be met by chance, and `equal` then says what that hangs on.
        by_chance = (equal(count, run.elements) for count in before if count not in run.running_products)
        if taken != run.elements and not any(by_chance):
            return run
        strides += [count * run.base for count in before]
    return View(sizes, tuple(reversed(strides)))


def _runs(old: View) -> list[_Run]:
    """Return the runs, innermost first."""
    runs = [_Run(old.rank, old.strides[-1] if old.rank else 1, (1,))]
    for dim, (size, stride) in reversed(list(enumerate(old.dims))):
        run = runs[-1]
        if size == 1 or equal(stride, run.elements * run.base):
            runs[-1] = _Run(dim, run.base, (*run.running_products, run.elements * size))
        else:
            runs.append(_Run(dim, stride, (1, size)))
    return runs
