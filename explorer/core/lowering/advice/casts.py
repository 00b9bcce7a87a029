"""The Casts that give a node dtypes which its operator takes, without losing any of its values."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from explorer.core.dtypes import DTYPE_BITS
from explorer.core.graph.checks.dtypes import in_order, rows_of
from explorer.core.graph.checks.nodes import Checked
from explorer.core.graph.checks.target import Target
from explorer.core.graph.graph import Graph, Port
from explorer.core.graph.operators import GATHER, LOADS
from explorer.core.graph.signatures import Row

# The bits of the significand and of the exponent.
_FLOATS = {"float16": (11, 5), "bfloat16": (8, 8), "float32": (24, 8)}
_GATHER_INDEX = (GATHER, 1, "int64")
MAX_LOOKAHEAD = 64

# The dtypes that a chain of Casts gives, one after another.
Route = tuple[str, ...]


class CastPlan(NamedTuple):
    """The node computes in `row`. With `rounds`, an integer input becomes a float that cannot hold every value."""

    row: Row
    before: tuple[Route, ...]
    after: Route
    rounds: bool


def holds(wide: str, narrow: str) -> bool:
    """Tell whether every value of `narrow` is one of `wide`.

    >>> holds("float32", "bfloat16"), holds("float16", "bfloat16"), holds("float32", "int16"), holds("int8", "uint8")
    (True, False, True, False)
    """
    if narrow in (wide, "bool"):
        return True
    if narrow in _FLOATS:
        return wide in _FLOATS and all(a >= b for a, b in zip(_FLOATS[wide], _FLOATS[narrow], strict=True))
    if not _is_integer(narrow):
        return False
    if wide in _FLOATS:
        return _FLOATS[wide][0] >= _value_bits(narrow)
    loses_sign = wide.startswith("uint") and narrow.startswith("int")
    return _is_integer(wide) and not loses_sign and _value_bits(wide) >= _value_bits(narrow)


def plan_casts(checked: Checked, name: str) -> CastPlan | None:
    """Return the plan that is exact if any is, and then has the fewest Casts and the narrowest dtypes."""
    graph = checked.graph
    if not graph.inputs[name] or len(graph.nodes[name].outputs) != 1:
        return None
    inputs = tuple(_likely_dtype(checked, port) for port in graph.inputs[name])
    return _best_plan(checked.target, graph.op(name), inputs, _wanted_dtype(graph, name))


@lru_cache
def _best_plan(target: Target, op: str, inputs: tuple[str, ...], wanted: str | None) -> CastPlan | None:
    def cost(plan: CastPlan) -> tuple[int, ...]:
        # A result that is widened only afterwards may have overflowed.
        is_narrow = wanted is not None and not holds(plan.row.outputs[0], wanted)
        casts = sum(map(len, (*plan.before, plan.after)))
        return plan.rounds, is_narrow, casts, sum(DTYPE_BITS[dtype] for dtype in plan.row.inputs)

    return min(_plans(target, op, inputs, wanted), key=cost, default=None)


def _likely_dtype(checked: Checked, port: Port) -> str:
    """Return a tensor's dtype. A reader's guess gives way to what the compiler would infer."""
    written, inferred = checked.graph.tensor(port).dtype, checked.dtypes[port.node][port.output]
    return written if written in inferred or not inferred else inferred[0]


def _plans(target: Target, op: str, inputs: Sequence[str], wanted: str | None) -> Iterator[CastPlan]:
    casts = {(row.inputs[0], row.outputs[0]) for row in rows_of(target, "Cast")}
    for row in rows_of(target, op):
        before = [_route(casts, old, new) for old, new in zip(inputs, row.inputs, strict=True)]
        after = _route(casts, row.outputs[0], wanted or row.outputs[0])
        if after is not None and None not in before and _keeps_values(op, inputs, row, wanted):
            pairs = zip(inputs, row.inputs, strict=True)
            rounds = any(_is_integer(old) and new in _FLOATS and not holds(new, old) for old, new in pairs)
            yield CastPlan(row, tuple(route or () for route in before), after, rounds)


def _keeps_values(op: str, inputs: Sequence[str], row: Row, wanted: str | None) -> bool:
    result = row.outputs[0]
    if op == "Store":
        return result == wanted
    if op in LOADS:
        return list(row.inputs) == list(inputs)
    # PyTorch too computes in floats where an integer meets one.
    may_round = any(dtype in _FLOATS for dtype in (*inputs, wanted))
    inputs_fit = all(
        holds(new, old) or (may_round and _is_integer(old) and new == "float32") or (op, number, new) == _GATHER_INDEX
        for number, (old, new) in enumerate(zip(inputs, row.inputs, strict=True))
    )
    return inputs_fit and (not wanted or holds(result, wanted) or all(holds(result, each) for each in row.inputs))


def _route(casts: set[tuple[str, str]], source: str, goal: str) -> Route | None:
    if source == goal:
        return ()
    if (source, goal) in casts:
        return (goal,)
    middles = in_order(middle for start, middle in casts if start == source and (middle, goal) in casts)
    return next(((middle, goal) for middle in middles if holds(middle, source) or holds(middle, goal)), None)


def _wanted_dtype(graph: Graph, name: str) -> str | None:
    """Return the dtype that the node must go on giving. Where it was guessed, that of the Output that it becomes."""
    guess = graph.output(name)
    if not guess.dtype_guessed:
        return guess.dtype if guess.dtype in DTYPE_BITS else None
    for _ in range(MAX_LOOKAHEAD):
        name = next(iter(graph.consumers[name]), name)
        tensor = next(iter(graph.nodes[name].outputs), None)
        if not tensor or not tensor.dtype_guessed or tensor.dtype != guess.dtype:
            return tensor.dtype if tensor and graph.op(name) in ("Store", "Output") else None
    return None


def _is_integer(dtype: str) -> bool:
    return dtype.startswith(("int", "uint"))


def _value_bits(dtype: str) -> int:
    return DTYPE_BITS[dtype] - dtype.startswith("int")
