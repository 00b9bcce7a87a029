"""Operators that compute new values. Only the sizes, strides and dtype of their results are worked out."""

from collections.abc import Sequence
from functools import reduce

from explorer.core.dtypes import DTYPE_BITS
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, total
from explorer.core.view.chain.steps.compare import equal, provably_less
from explorer.core.view.chain.steps.constructors import of_list
from explorer.core.view.chain.steps.dims import expand, unsqueeze
from explorer.core.view.chain.steps.memory_order import elementwise_layout, preserved, ufunc_layout
from explorer.core.view.chain.steps.tensor import (
    DEFAULT_DTYPE,
    INDEX_DTYPE,
    Dims,
    Ranked,
    Sizes,
    Tensor,
    Term,
    Word,
    dtype_of,
    packed,
    require_rank,
)
from explorer.core.view.view import View
from explorer.core.words import counted, listed

_BOOL, _INTEGER, _FLOAT, _COMPLEX = range(4)


def broadcast_sizes(first: Sizes, second: Sizes) -> Sizes:
    """Return the sizes that both expand to.

    >>> broadcast_sizes((4, 1, 3), (5, 1))
    (4, 5, 3)
    """
    rank = max(len(first), len(second))
    pairs = list(zip(*((1,) * (rank - len(sizes)) + sizes for sizes in (first, second)), strict=True))
    if not all(1 in pair or equal(*pair) for pair in pairs):
        raise CaseError("", f"the sizes {listed(first)} and {listed(second)} do not broadcast")
    return tuple(right if left == 1 else left for left, right in pairs)


def broadcast_tensors(tensors: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    sizes = reduce(broadcast_sizes, (each.sizes for each in tensors))
    return tuple(expand(each, sizes) for each in tensors)


def meshgrid(tensors: tuple[Tensor, ...], *, indexing: Word | None = None) -> tuple[Tensor, ...]:
    places = list(range(len(tensors)))
    if indexing == "xy":
        places[:2] = places[1::-1]
    lines = []
    for place, each in zip(places, tensors, strict=True):
        require_rank(each, each.rank == 1, "one dimension")
        lines.append(each.with_dims(each.view.dims[0] if dim == place else (1, 1) for dim in range(len(tensors))))
    return broadcast_tensors(tuple(lines))


def arithmetic(tensor: Term, other: Term, *, alpha: object = 1, dtype: Word | None = None) -> Tensor:
    return _elementwise((tensor, other), dtype_of(dtype) if dtype else "")


def divide(tensor: Term, other: Term, *, rounding_mode: Word | None = None) -> Tensor:
    result = _elementwise((tensor, other))
    return result if rounding_mode else _as_floats(result)


def compare(tensor: Term, other: Term) -> Tensor:
    return _elementwise((tensor, other), "bool")


def where(condition: Tensor, tensor: Term, other: Term) -> Tensor:
    return _elementwise((condition, tensor, other), _promoted((tensor, other)))


def unary(tensor: Tensor, *arguments: object, dtype: Word | None = None, **options: object) -> Tensor:
    return _elementwise((tensor,), dtype_of(dtype) if dtype else "")


def unary_float(tensor: Tensor, *, dtype: Word | None = None) -> Tensor:
    return _as_floats(unary(tensor, dtype=dtype))


def unary_test(tensor: Tensor) -> Tensor:
    return _elementwise((tensor,), "bool")


def clamp(tensor: Tensor, min: object = None, max: object = None) -> Tensor:  # noqa: A002
    result = _elementwise([tensor, *(bound for bound in (min, max) if isinstance(bound, Tensor))])
    return _as_floats(result) if isinstance(min, float) or isinstance(max, float) else result


def same_sizes(tensor: Tensor, *arguments: object, dtype: Word | None = None, **options: object) -> Tensor:
    """`softmax` and its kin, whose result is row-major."""
    return tensor.copy_as(packed(tensor.sizes), dtype_of(dtype) if dtype else "")


def repeat_interleave(tensor: Tensor, repeats: Expr, dim: int | None = None) -> Tensor:
    sizes = [tensor.element_count] if dim is None else list(tensor.sizes)
    sizes[0 if dim is None else tensor.real_dim(dim)] *= repeats
    return tensor.copy_as(packed(sizes))


def flip(tensor: Tensor, dims: Dims) -> Tensor:
    tensor.distinct_dims(dims)
    return tensor.copy_as(preserved(tensor.view))


def cumsum(tensor: Tensor, dim: int, *, dtype: Word | None = None) -> Tensor:
    return tensor.copy_as(packed(tensor.sizes), _summed_dtype(tensor, dtype))


def topk(tensor: Tensor, k: Expr, dim: int = -1, largest: object = True, sorted: object = True) -> Ranked:  # noqa: A002
    axis = tensor.real_dim(dim)
    if provably_less(tensor.sizes[axis], k) or provably_less(k, 0):
        raise CaseError("", f"{counted(k, 'value')} cannot be selected from dim {axis}, of size {tensor.sizes[axis]}")
    return _ranked(tensor, packed((*tensor.sizes[:axis], k, *tensor.sizes[axis + 1 :])))


def multinomial(tensor: Tensor, num_samples: Expr, replacement: object = False) -> Tensor:
    return tensor.copy_as(packed((*tensor.sizes[:-1], num_samples)), INDEX_DTYPE)


def sort(tensor: Tensor, dim: int = -1, descending: object = False, *, stable: object = False) -> Ranked:
    tensor.dim(dim)
    return _ranked(tensor, preserved(tensor.view))


def argsort(tensor: Tensor, dim: int = -1, descending: object = False, *, stable: object = False) -> Tensor:
    return sort(tensor, dim).indices


def reduced(tensor: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    dims = tensor.distinct_dims(dim) if dim else range(tensor.rank)
    sizes = [1 if each in dims else size for each, size in enumerate(tensor.sizes) if keepdim or each not in dims]
    return tensor.copy_as(packed(sizes))


def summed(tensor: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: Word | None = None) -> Tensor:
    result = reduced(tensor, dim, keepdim)
    return result.copy_as(result.view, _summed_dtype(tensor, dtype))


def averaged(tensor: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: Word | None = None) -> Tensor:
    return _as_floats(summed(tensor, dim, keepdim, dtype=dtype))


def norm(tensor: Tensor, p: object = 2, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    return reduced(tensor, dim, keepdim)


def any_true(tensor: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    return summed(tensor, dim, keepdim, dtype=Word("bool"))


def argmax(tensor: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    return summed(tensor, dim, keepdim, dtype=Word(INDEX_DTYPE))


def largest(tensor: Tensor, dim: int | Tensor | None = None, keepdim: bool = False) -> Tensor | Ranked:
    if isinstance(dim, Tensor):
        return arithmetic(tensor, dim)
    return reduced(tensor) if dim is None else _ranked(tensor, reduced(tensor, (dim,), keepdim).view)


def matmul(tensor: Tensor, other: Tensor) -> Tensor:
    require_rank(tensor, tensor.rank > 0 and other.rank > 0, "two operands with a dimension")
    if not equal(tensor.sizes[-1], other.sizes[-min(other.rank, 2)]):
        raise CaseError("", f"the sizes {listed(tensor.sizes)} and {listed(other.sizes)} cannot be multiplied")
    batch = broadcast_sizes(tensor.sizes[:-2], other.sizes[:-2])
    return tensor.copy_as(packed((*batch, *tensor.sizes[-2:-1], *other.sizes[1:][-1:])))


def linear(tensor: Tensor, weight: Tensor, bias: object = None) -> Tensor:
    return matmul(tensor, weight.with_dims(reversed(weight.view.dims)))


def cat(tensors: tuple[Tensor, ...], dim: int = 0) -> Tensor:
    first, axis = tensors[0], tensors[0].real_dim(dim)
    if len({(each.rank, each.sizes[:axis], each.sizes[axis + 1 :]) for each in tensors}) > 1:
        raise CaseError("", f"the tensors' sizes differ outside dim {axis}")
    sizes = (*first.sizes[:axis], total(each.sizes[axis] for each in tensors), *first.sizes[axis + 1 :])
    return _with_dtype(first, packed(sizes), _promoted(tensors))


def stack(tensors: tuple[Tensor, ...], dim: int = 0) -> Tensor:
    return cat(tuple(unsqueeze(each, dim) for each in tensors), dim)


def _ranked(tensor: Tensor, layout: View) -> Ranked:
    return Ranked(tensor.copy_as(layout), tensor.copy_as(layout, INDEX_DTYPE))


def _elementwise(terms: Sequence[Term], dtype: str = "") -> Tensor:
    tensors = [term for term in terms if isinstance(term, Tensor)]
    if not tensors:
        raise CaseError("", "one of the operands must be a tensor")
    sizes = reduce(broadcast_sizes, (each.sizes for each in tensors))
    promoted = _promoted(terms)
    if tensors[0].is_numpy:
        is_cast = any(each.dtype != promoted for each in tensors)
        layout = ufunc_layout(sizes, [each.view for each in tensors], is_cast=is_cast)
    else:
        layout = elementwise_layout(sizes, [term.view if isinstance(term, Tensor) else View((), ()) for term in terms])
    return _with_dtype(tensors[0], layout, dtype or promoted)


def _with_dtype(like: Tensor, layout: View, dtype: str) -> Tensor:
    """A dtype that was only assumed stays so while nothing changes it."""
    return like.copy_as(layout, "" if dtype == like.dtype else dtype)


def _as_floats(tensor: Tensor) -> Tensor:
    if _category(tensor.dtype) >= _FLOAT:
        return tensor
    return tensor.copy_as(tensor.view, "float64" if tensor.is_numpy else DEFAULT_DTYPE)


def _summed_dtype(tensor: Tensor, dtype: Word | None) -> str:
    return dtype_of(dtype) if dtype else INDEX_DTYPE if _category(tensor.dtype) < _FLOAT else ""


def _promoted(terms: Sequence[Term]) -> str:
    """Return the result's dtype. A number or a scalar tensor counts only if it is of a higher category."""
    tensors = [term for term in terms if isinstance(term, Tensor)]
    numbers = [scalar.dtype for term in terms if not isinstance(term, Tensor) and (scalar := of_list(term))]
    if any(each.is_numpy for each in tensors):
        import numpy as np  # Only NumPy's own code pays for it.

        weak = (0.0 if dtype == DEFAULT_DTYPE else 0 for dtype in numbers if dtype != "bool")
        try:
            return str(np.result_type(*(each.dtype for each in tensors), *weak))
        except TypeError:
            raise CaseError("", "NumPy has no such dtype") from None
    groups = [each.dtype for each in tensors if each.rank], [each.dtype for each in tensors if not each.rank], numbers
    return max((reduce(_wider, group) for group in groups if group), key=_category)


def _wider(first: str, second: str) -> str:
    mixed = {frozenset(("float16", "bfloat16")): "float32", frozenset(("int8", "uint8")): "int16"}
    return mixed.get(frozenset((first, second))) or max(first, second, key=lambda d: (_category(d), DTYPE_BITS.get(d)))


def _category(dtype: str) -> int:
    return _BOOL if dtype == "bool" else _COMPLEX if "complex" in dtype else _FLOAT if "float" in dtype else _INTEGER
