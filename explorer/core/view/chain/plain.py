"""Python's own values: the arithmetic of sizes, lists and tuples of them, and a few built-in functions."""

import ast
import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress

from explorer.core.errors import CaseError
from explorer.core.expressions import CALLS, OPERATORS, read_expression
from explorer.core.symbolic import Expr, Symbolic, constants, product, total
from explorer.core.view.chain.arguments import as_number, as_sequence, as_tensor, each_of, require_known
from explorer.core.view.chain.steps.tensor import Tensor
from explorer.core.view.chain.values import Open, Unknowns, Value

MAX_LIST_LENGTH = 100_000
# Only that a value is a float matters to a dtype.
SOME_FLOAT = math.nan

_COMPARISONS: dict[type[ast.cmpop], Callable[[Value, Value], bool]] = {
    **dict.fromkeys((ast.Eq, ast.Is), operator.eq),
    **dict.fromkeys((ast.NotEq, ast.IsNot), operator.ne),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ROUNDINGS: dict[str, Callable[[float], int]] = {
    "int": int,
    "round": round,
    "math.floor": math.floor,
    "math.ceil": math.ceil,
}
_FLOAT_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def is_constant(value: Value) -> bool:
    return value is None or isinstance(value, int | float | str)


def combined(op: ast.operator, left: Value, right: Value, unknowns: Unknowns) -> Value:
    """Return the result of an operator, or `NotImplemented` where it is not worked out."""
    each_of(require_known, (left, right))
    if isinstance(left, list | tuple) or isinstance(right, list | tuple):
        return _joined(op, left, right)
    if isinstance(left, str) or isinstance(right, str):
        return left if isinstance(left, str) and left.endswith(":") else NotImplemented
    if isinstance(left, float) or isinstance(right, float):
        with suppress(KeyError, TypeError, ArithmeticError):
            if isinstance(result := _FLOAT_OPERATORS[type(op)](float(left), float(right)), float):
                return result
        return NotImplemented if isinstance(left, Open) or isinstance(right, Open) else SOME_FLOAT
    left, right = each_of(lambda value: as_number(value, unknowns), (left, right))
    if isinstance(op, ast.LShift):
        op, right = ast.Mult(), _calculated(ast.BinOp(ast.Constant(2), ast.Pow(), ast.Name("0")), [right])
    if type(op) not in OPERATORS:
        return NotImplemented
    result = _calculated(ast.BinOp(ast.Name("0"), op, ast.Name("1")), [left, right])
    return left / right if isinstance(result, Symbolic) and isinstance(left, int) and isinstance(right, int) else result


def compared(op: ast.cmpop, left: Value, right: Value) -> Value:
    if isinstance(op, ast.Is | ast.IsNot) and right is None and isinstance(left, Tensor | list | tuple):
        return isinstance(op, ast.IsNot)
    if is_constant(left) and is_constant(right) and not any(each is SOME_FLOAT for each in (left, right)):
        with suppress(KeyError, TypeError):
            return _COMPARISONS[type(op)](left, right)
    return NotImplemented


def built_in(name: str, arguments: Sequence[Value], unknowns: Unknowns) -> Value:
    """Return the result of one of Python's functions, or of one that printed sizes use, or else `NotImplemented`."""

    def numbers(values: Sequence[Value]) -> tuple[Expr, ...]:
        return each_of(lambda value: as_number(value, unknowns), values)

    match name, arguments:
        case "len", [Tensor(sizes=sizes)] if sizes:
            return sizes[0]
        case "len", [Open() as value]:
            return as_tensor(value, unknowns)
        case "len", [value]:
            return len(as_sequence(value))
        case "tuple" | "list" | "torch.Size", [value]:
            return _short(as_sequence(value), list if name == "list" else tuple)
        case "range", [_, *_] if (bounds := constants(numbers(arguments))) and len(bounds) < 4 and bounds[2:] != (0,):
            return range(*bounds)
        case "math.prod" | "numpy.prod" | "sum", [list() | tuple() as values]:
            return (total if name == "sum" else product)(numbers(values))
        case "min" | "max" | "abs", [int() | Symbolic(), *_]:
            name = name.capitalize()
        case _, [int() | float() | Symbolic() | str() as value]:
            if (result := _converted(name, value)) is not NotImplemented:
                return result
    if name in CALLS:
        places: list[ast.expr] = [ast.Name(str(place)) for place in range(len(arguments))]
        return _calculated(ast.Call(ast.Name(name), places, []), numbers(arguments))
    return NotImplemented


def _converted(name: str, value: Value) -> Value:
    if name in _ROUNDINGS and isinstance(value, int | float):
        return _ROUNDINGS[name](value) if isinstance(value, int) or math.isfinite(value) else NotImplemented
    if name in ("torch.device", "numpy.dtype"):
        return value if isinstance(value, str) else "npu"
    is_float = name == "float" or (name.startswith("math.") and name not in _ROUNDINGS)
    return SOME_FLOAT if is_float else NotImplemented


def _calculated(node: ast.expr, numbers: Sequence[Expr]) -> Expr:
    """The reader of expressions holds the limits. The node names each number by its position."""
    return read_expression(node, {str(place): number for place, number in enumerate(numbers)})


def _joined(op: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(op, ast.Add):
        first, second = each_of(as_sequence, (left, right))
        return _short([*first, *second], list if isinstance(left, list) else tuple)
    items, count = (left, right) if isinstance(left, list | tuple) else (right, left)
    if isinstance(op, ast.Mult) and isinstance(count, int):
        _short(range(min(len(items) * count, MAX_LIST_LENGTH + 1)), len)
        return items * count if items else items
    return NotImplemented


def _short(items: Sequence[Value], make: Callable[[Sequence[Value]], Value]) -> Value:
    if items[MAX_LIST_LENGTH:]:
        raise CaseError("", f"the list exceeds the limit of {MAX_LIST_LENGTH:,} items")
    return make(items)
