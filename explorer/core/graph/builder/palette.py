"""The operators and dtypes that the builder offers: those that the graph's chip has."""

from collections.abc import Sequence

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.graph.builder.propagation import by_name, tensors_named
from explorer.core.graph.case import GraphCase
from explorer.core.graph.checks.dtypes import fit, in_order, stated
from explorer.core.graph.checks.target import Target
from explorer.core.graph.operators import GATHER
from explorer.core.graph.signatures import operator_named, operator_names

_EVERYDAY_OPS = (
    *(GATHER, "Broadcast", "Cast", "Transpose"),
    *("Add", "Sub", "Mul", "Div", "Maximum", "Minimum", "Eq", "Ne", "Lt", "Gt", "Where"),
    *("Abs", "Neg", "Exp", "Sqrt", "Rsqrt", "Relu", "Sigmoid", "Tanh"),
    *("Sum", "Mean", "Max", "Min", "Softmax"),
)


def operator_choices(case: GraphCase) -> list[str]:
    """Return the chip's operators: the everyday ones, and then the others in alphabetical order."""
    names = operator_names(Target.of(case).judges)
    return [op for op in dict.fromkeys([*_EVERYDAY_OPS, *names]) if op in names and op != "Unsupported"]


def input_count(op: str) -> int | None:
    """Return how many inputs an operator takes; None if it takes any number, or is unknown."""
    known = operator_named(op)
    return known.inputs if known and "inputs" not in known.variadic else None


def dtype_choices(case: GraphCase, op: str, inputs: Sequence[str] = ()) -> Sequence[str]:
    """Return the dtypes that an operator can give: from these inputs if it takes them, and else from any."""
    target = Target.of(case)
    given = tuple(map(stated, tensors_named(inputs, by_name(case.nodes))))
    if inputs and len(given) == input_count(op) and (fitting := fit(target, op, given, ((),)).outputs[0]):
        return fitting
    rows = (row for signature in target.signatures(op).values() for row in signature.rows)
    return in_order(row.outputs[0] for row in rows) or COMMON_DTYPES
