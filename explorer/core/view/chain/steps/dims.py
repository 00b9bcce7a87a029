"""Steps that reorder, add, drop or repeat dimensions."""

from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr
from explorer.core.view.chain.steps.compare import equal
from explorer.core.view.chain.steps.tensor import Dims, Sizes, Tensor, require_not_negative, require_rank, wrapped_dim
from explorer.core.words import counted


def permute(tensor: Tensor, dims: Dims) -> Tensor:
    require_rank(tensor, len(dims) == tensor.rank, counted(len(dims), "dimension"))
    old = tensor.view.dims
    return tensor.with_dims(old[dim] for dim in tensor.distinct_dims(dims))


def transpose(tensor: Tensor, dim0: int, dim1: int) -> Tensor:
    first, second = tensor.dim(dim0), tensor.dim(dim1)
    return permute(tensor, tuple({first: second, second: first}.get(dim, dim) for dim in range(tensor.rank)))


def swapaxes(tensor: Tensor, axis0: int, axis1: int) -> Tensor:
    return transpose(tensor, axis0, axis1)


def reverse_dims(tensor: Tensor) -> Tensor:
    return tensor.with_dims(reversed(tensor.view.dims))


def transpose_matrix(tensor: Tensor) -> Tensor:
    require_rank(tensor, tensor.rank <= 2, "at most 2 dimensions")
    return reverse_dims(tensor)


def transpose_last_two(tensor: Tensor) -> Tensor:
    require_rank(tensor, tensor.rank != 1, "at least 2 dimensions")
    return transpose(tensor, -2, -1) if tensor.rank else tensor


def movedim(tensor: Tensor, source: Dims, destination: Dims) -> Tensor:
    if len(source) != len(destination):
        raise CaseError("", f"{counted(len(source), 'source')} cannot go to {counted(len(destination), 'place')}")
    moved = dict(zip(tensor.distinct_dims(destination), tensor.distinct_dims(source), strict=True))
    others = (dim for dim in range(tensor.rank) if dim not in moved.values())
    return permute(tensor, tuple(moved[place] if place in moved else next(others) for place in range(tensor.rank)))


def squeeze(tensor: Tensor, dim: Dims | None = None) -> Tensor:
    named = range(tensor.rank) if dim is None else tensor.distinct_dims(dim)
    # Whoever squeezes a symbolic size thinks that it may be 1, and the rank hangs on that.
    return tensor.with_dims(
        (size, stride)
        for position, (size, stride) in enumerate(tensor.view.dims)
        if not (position in named and equal(size, 1, least=1))
    )


def unsqueeze(tensor: Tensor, dim: int) -> Tensor:
    dims, position = tensor.view.dims, wrapped_dim(dim, tensor.rank + 1)
    size, stride = dims[position] if position < tensor.rank else (1, 1)
    return tensor.with_dims([*dims[:position], (1, size * stride), *dims[position:]])


def expand(tensor: Tensor, size: Sizes) -> Tensor:
    added = len(size) - tensor.rank
    require_rank(tensor, added >= 0, f"at most {counted(len(size), 'dimension')}")
    if -1 in size[:added]:
        raise CaseError("", "-1 keeps a dimension's size, so it cannot stand for a new one")
    require_not_negative(tuple(wanted for wanted in size if wanted != -1), "size")
    if not tensor.rank:
        return tensor.with_dims((wanted, 0) for wanted in size)
    old = tensor.view.dims
    grown: list[tuple[Expr, Expr]] = []
    for position, wanted in reversed(list(enumerate(size))):
        present, stride = old[position - added] if position >= added else (1, grown[-1][0] * grown[-1][1])
        if wanted in (-1, present):
            grown.append((present, stride))
        elif present == 1 or equal(present, wanted) or equal(present, 1, least=1):
            grown.append((wanted, 0))
        else:
            raise CaseError("", f"dim {position - added} has size {present}, and only a size of 1 can become {wanted}")
    return tensor.with_dims(reversed(grown))


def expand_as(tensor: Tensor, other: Tensor) -> Tensor:
    return expand(tensor, other.sizes)
