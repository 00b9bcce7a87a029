"""Reading expressions from text. The text is parsed and walked, never evaluated."""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import Literal

from explorer.core.errors import CaseError
from explorer.core.symbolic import (
    MAX_NUMBER_BITS,
    Expr,
    call,
    ceil_div,
    divide,
    floor_div,
    power,
    product,
    symbol,
)
from explorer.core.words import shortened

MAX_EXPRESSION_LENGTH = 4000
MAX_EXPRESSION_DEPTH = 150
MAX_ARGUMENTS = 32

# Between sizes. Without spaces, an x may instead belong to a symbol's name or to 0x10.
_TIMES = re.compile(r"\s*+×\s*+|(?<=[\w)])\s++[xX]\s++(?=[\w(])|(?<=\d)(?<!\b0)\s*+[xX]\s*+(?=\d)")
_GROUPED_DIGITS = re.compile(r"(?<![\w,])[1-9]\d{0,2}(?:,\d{3})++(?!\w|,\w)")

OPERATORS: dict[type[ast.operator], Callable[[Expr, Expr], Expr]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: divide,
    ast.FloorDiv: floor_div,
    ast.Mod: partial(call, "Mod"),
    ast.Pow: power,
}
# Each spelling of the compiler, Inductor and sympy, with its least and most arguments.
CALLS: dict[str, tuple[Callable[..., Expr], int, int]] = {
    **dict.fromkeys(("ceiling", "Ceiling"), (partial(call, "ceiling"), 1, 1)),
    **dict.fromkeys(("floor", "Floor"), (partial(call, "floor"), 1, 1)),
    **dict.fromkeys(("Mod", "PythonMod"), (partial(call, "Mod"), 2, 2)),
    "Min": (partial(call, "Min"), 1, MAX_ARGUMENTS),
    "Max": (partial(call, "Max"), 1, MAX_ARGUMENTS),
    "Abs": (partial(call, "Abs"), 1, 1),
    "Rational": (divide, 2, 2),
    "Pow": (power, 2, 2),
    "FloorDiv": (floor_div, 2, 2),
    "CeilDiv": (ceil_div, 2, 2),
    "SizeExpr": (lambda *factors: product(factors), 0, 1),
}


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expr:
    """Return the expression written in Python syntax, with exact `/`.

    >>> parse_expression("s0*(s1 + 1)"), parse_expression("2**10")
    (s0*s1 + s0, 1024)
    """
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise CaseError("", f"an expression of {len(text):,} characters exceeds the limit of {MAX_EXPRESSION_LENGTH:,}")
    if not text.strip():
        raise CaseError("", "a value is missing")
    quoted = repr(shortened(text.strip()))
    try:
        tree = parse_python(" ".join(text.split()), "eval")
    except SyntaxError:
        raise CaseError("", f"{quoted} is not a complete number or expression") from None
    assert isinstance(tree, ast.Expression)
    try:
        return read_expression(tree.body)
    except CaseError as error:
        raise CaseError("", error.message if quoted in error.message else f"{quoted}: {error.message}") from None


def parse_python(text: str, mode: Literal["eval", "exec"]) -> ast.AST:
    """Return the syntax tree of the text. Whatever stops the parser is raised as a `SyntaxError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode)
    except (RecursionError, MemoryError):
        raise SyntaxError("the text is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def read_expression(node: ast.expr, variables: Mapping[str, Expr] | None = None, depth: int = 0) -> Expr:
    """Return the value of a parsed expression. A name is a symbol unless it is among `variables`."""
    if depth > MAX_EXPRESSION_DEPTH:
        raise CaseError("", f"an expression exceeds the limit of {MAX_EXPRESSION_DEPTH} levels")
    read = partial(read_expression, variables=variables, depth=depth + 1)
    match node:
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            return _within_limit(number)
        case ast.Name(id=name):
            return variables[name] if variables and name in variables else symbol(name)
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return -read(operand) if isinstance(sign, ast.USub) else read(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return _within_limit(OPERATORS[type(op)](read(left), read(right)))
        case ast.Call(
            func=ast.Name(id=name) | ast.Attribute(value=ast.Name(id="ascir"), attr=name), args=arguments, keywords=[]
        ) if name in CALLS:
            function, least, most = CALLS[name]
            if not least <= len(arguments) <= most:
                wanted = least if least == most else f"{least} to {most}"
                raise CaseError("", f"{name} takes {wanted} arguments, not {len(arguments)}")
            if name == "SizeExpr" and arguments and isinstance(arguments[0], ast.List):
                arguments = arguments[0].elts
            return _within_limit(function(*map(read, arguments)))
        case ast.Tuple() | ast.List():
            raise CaseError("", "one number is needed here, not a list")
    raise CaseError("", f"{quote_source(node)} is not an integer expression")


def quote_source(node: ast.AST) -> str:
    """Return a parsed piece of text in quotes, short enough for a message."""
    try:
        return repr(shortened(ast.unparse(node)))
    except (RecursionError, ValueError):
        return "an oversized value"


def split_list(text: str) -> list[str]:
    """Return the items of a typed list: commas or semicolons outside brackets part them, or else spaces do.

    >>> split_list("(2, Max(s0, 1), 4,)"), split_list("2 3 4"), split_list("(s0 + 1) * (s1 + 1)"), split_list("[]")
    (['2', 'Max(s0, 1)', '4'], ['2', '3', '4'], ['(s0 + 1) * (s1 + 1)'], [])
    """
    text = text.strip()
    depths = _bracket_depths(text)
    if len(text) > 1 and depths[-1] == 0 and all(depths[:-1]):
        text = text[1:-1].strip()
        depths = _bracket_depths(text)
    if re.fullmatch(r"-?\w+(\s+-?\w+)+", text):
        return text.split()
    cuts = [position for position, character in enumerate(text) if character in ",;" and depths[position] == 0]
    items = [text[start + 1 : end].strip() for start, end in pairwise([-1, *cuts, len(text)])]
    return items if items[-1] else items[:-1]


def split_typed_list(text: str) -> list[str]:
    """Return the items of a list that a person typed, who may also write `4 x 2304` or paste a `torch.Size`.

    >>> split_typed_list("4 x 2304"), split_typed_list("s0×8X2"), split_typed_list("torch.Size([2,128])")
    (['4', '2304'], ['s0', '8', '2'], ['2', '128'])
    """
    text = _TIMES.sub(", ", re.sub(r"^torch\.Size\((.*)\)$", r"\1", text.strip()))
    outside_calls = re.sub(r"(?<=\w)\([^()]*+\)", "", text)
    has_spaced_items = re.search(r"[\w,;]\s++\w", outside_calls)
    for grouped in _GROUPED_DIGITS.findall(outside_calls):
        if has_spaced_items or ",0" in grouped:
            whole, parts = grouped.replace(",", ""), grouped.replace(",", ", ")
            raise CaseError("", f"{grouped} may be one number or several; write {whole}, or else {parts}")
    return split_list(text)


def _bracket_depths(text: str) -> list[int]:
    return list(accumulate((character in "([{") - (character in ")]}") for character in text))


def _within_limit(value: Expr) -> Expr:
    if isinstance(value, int) and value.bit_length() > MAX_NUMBER_BITS:
        raise CaseError("", f"a number of over {MAX_NUMBER_BITS:,} bits exceeds the limit")
    return value
