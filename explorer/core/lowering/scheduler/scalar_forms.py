"""Whether a SIMT thread can compute a node. The table was read in the compiler's source, and never run."""

from collections.abc import Iterable
from contextlib import suppress

from explorer.core.graph.findings import GraphFinding, RefusalError, joined
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import FEEDS, LOADS
from explorer.core.graph.signatures import RENAMED, Release, Row, operator_named
from explorer.core.report import Trace

# An earlier pass rewrites MaskedFill, and Pow with these exponents, into operators that have a form.
_NEED_NO_FORM = FEEDS | LOADS | {"Store", "Arange", "Transpose", "MaskedFill"}
_REWRITTEN_EXPONENTS = (0, 0.5, 1, 2, 3, 4)
_REWRITTEN_FLOAT_EXPONENTS = (-0.5, -1, -2)


def refuse_without_scalar_form(graph: Graph, region: Iterable[str], trace: Trace) -> None:
    lacking = formless_nodes(graph, region)
    if not trace.check("Can a thread compute each of those nodes?", not lacking):
        reason = (
            f"{formless_reason(graph, lacking)} This rule was read in the compiler's source, not run; a debug log "
            "would say 'SIMT scalar codegen does not support'."
        )
        raise RefusalError(GraphFinding.NO_SCALAR_FORM, reason, *lacking)


def formless_nodes(graph: Graph, names: Iterable[str]) -> list[str]:
    """Return those of the nodes that have no scalar form for their dtypes, in graph order."""
    return [name for name in graph.in_order(names) if not _has_form(graph, name)]


def formless_reason(graph: Graph, lacking: list[str]) -> str:
    def phrase(name: str) -> str:
        known = operator_named(graph.op(name))
        if not (known and known.scalar_rows):
            return graph.label(name)
        row = _row(graph, name)
        return f"{graph.label(name)} from {joined(dict.fromkeys(row.inputs))} to {joined(row.outputs)}"

    verb = "has" if len(lacking) == 1 else "have"
    return f"{joined(map(phrase, lacking))} {verb} no scalar form, which a thread needs to compute it."


def _has_form(graph: Graph, name: str) -> bool:
    op = graph.op(name)
    if op in _NEED_NO_FORM or (op == "Pow" and _is_rewritten_power(graph, name)):
        return True
    known = operator_named(RENAMED.get(op, op))
    if not known or known.scalar_rows is None:
        return True
    if not known.scalar_rows:
        return False
    # Dtypes that the operator does not take at all are an error of their own.
    row = _row(graph, name)
    return row in known.scalar_rows or row not in known.signatures[Release.ASCEND950].rows


def _row(graph: Graph, name: str) -> Row:
    inputs = tuple(graph.tensor(port).dtype for port in graph.inputs[name])
    return Row(inputs, tuple(tensor.dtype for tensor in graph.nodes[name].outputs))


def _is_rewritten_power(graph: Graph, name: str) -> bool:
    if len(graph.inputs[name]) != 2 or graph.op(exponent := graph.producer(name, 1)) != "Scalar":
        return False
    with suppress(ValueError):
        value = float(str(graph.nodes[exponent].attrs.get("value")))
        return value in _REWRITTEN_EXPONENTS or (
            value in _REWRITTEN_FLOAT_EXPONENTS and "float" in graph.input(name).dtype
        )
    return False
