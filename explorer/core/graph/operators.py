"""The classes into which the scheduler sorts operators."""

from functools import lru_cache

GATHER = "IndirectLoad"
INDEX_DTYPES = ("int32", "int64")
SCALARS = frozenset({"ScalarData", "Scalar"})
FEEDS = SCALARS | {"Data"}
SINKS = frozenset({"Output", "Workspace"})
LOADS = frozenset({"Load", "Nddma"})
REDUCTIONS = frozenset({"Sum", "Mean", "Max", "Min", "Prod", "Any", "All", "Softmax"})

_FOREIGN = frozenset({"Concat", "Split", "Gather"})
_SPECIAL = FEEDS | LOADS | SINKS | {GATHER, "Store", "Broadcast", "Transpose", "IndexExpr"}


@lru_cache
def is_reduction(op: str) -> bool:
    return op in REDUCTIONS or op.startswith("ArgMax")


@lru_cache
def is_foreign(op: str) -> bool:
    """Tell whether the operator can never share a kernel with a gather."""
    return op in _FOREIGN or "MatMul" in op or "Conv2D" in op


def is_elementwise(op: str) -> bool:
    """Tell whether the operator is in no other class, which holds for any unknown name.

    >>> [is_elementwise(op) for op in ("Cast", "Arange", "Maximum", "Max", "BatchMatMul")]
    [True, True, True, False, False]
    """
    return not (op in _SPECIAL or is_reduction(op) or is_foreign(op))
