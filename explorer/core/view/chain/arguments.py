"""The matching of arguments to an operation's parameters. Each parameter's annotation says what it takes."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from explorer.core.case import MAX_RANK, checked_expression
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, Symbolic
from explorer.core.view.chain.steps.constructors import of_list
from explorer.core.view.chain.steps.tensor import Dims, Pieces, Sizes, Tensor, Word
from explorer.core.view.chain.values import BlockedError, Need, Open, Unknowns, Value, Wanted, all_of
from explorer.core.words import shortened

Operation = Callable[..., Value]

EXAMPLE_START = "torch.empty(2, 3, 4)"
MAX_UNROLLED = 16
# These say nothing about sizes or strides.
IGNORED_KEYWORDS = ("requires_grad", "pin_memory", "non_blocking", "generator", "layout", "implicit", "out")
# Other spellings of a parameter, tried where the operation has none of the written name.
KEYWORD_ALIASES = {
    **dict.fromkeys(("input", "self", "a", "arr", "x", "m", "object"), ("tensor", "indices", "data")),
    "axis": ("dim",),
    "keepdims": ("keepdim",),
    "newshape": ("shape",),
    "shape": ("size",),
    "dims": ("reps",),
    **dict.fromkeys(("split_size_or_sections", "split_sizes"), ("split_size",)),
}


class MisfitError(CaseError):
    """The arguments are not those of the operation, so a method of that name may be some other class's."""


def bound_arguments(
    operation: Operation, arguments: Sequence[Value], keywords: Mapping[str, Value], unknowns: Unknowns
) -> inspect.BoundArguments:
    """Return the arguments as the operation takes them, or raise why they cannot be."""
    signature = signature_of(operation)
    parameters = signature.parameters
    positional = [each for each in parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD]
    spread_at = len(positional) - 1
    is_spread = len(arguments) > len(positional) and [each.name for each in positional[:-1]] in ([], ["tensor"])
    if positional and is_spread and {Sizes, Dims} & _choices(positional[-1].annotation):
        arguments = [*arguments[:spread_at], tuple(arguments[spread_at:])]
    named = {
        next((each for each in (name, *KEYWORD_ALIASES.get(name, ())) if each in parameters), name): value
        for name, value in keywords.items()
        if name not in IGNORED_KEYWORDS
    }
    try:
        bound = signature.bind(*arguments, **named)
    except TypeError as error:
        takes = ", ".join(name for name in parameters if name != "tensor") or "no arguments"
        raise MisfitError("", f"{shortened(str(error), 100)} (it takes {takes})") from None

    def taken(name: str, value: Value) -> Value:
        if parameters[name].kind is inspect.Parameter.VAR_POSITIONAL:
            return each_of(lambda item: _taken(parameters[name], item, unknowns), value)
        return _taken(parameters[name], value, unknowns)

    bound.arguments = dict(each_of(lambda pair: (pair[0], taken(*pair)), list(bound.arguments.items())))
    return bound


def each_of(take: Callable[[Value], Value], values: Sequence[Value]) -> tuple[Value, ...]:
    """Take every value, so that all that is missing comes out at once."""
    taken, blocked = [], []
    for value in values:
        try:
            taken.append(take(value))
        except BlockedError as error:
            blocked.append(error)
    if blocked:
        raise all_of(blocked)
    return tuple(taken)


def as_tensor(value: Value, unknowns: Unknowns) -> Tensor:
    match value:
        case Tensor():
            return value
        case Open(name=name, why=why):
            message = why or f"{name!r} is not a known tensor: start with one, such as {EXAMPLE_START}"
            raise BlockedError(message, [Need(name, Wanted.TENSOR, why or value.origin)], is_tensor=value.is_tensor)
        case Symbolic():
            # Arithmetic on open values was taken for that of sizes.
            needs = [Need(need.name, Wanted.TENSOR) for need in unknowns.needs_of([value])]
            raise BlockedError(f"{described(value)} is not a known tensor", needs)
        case Pieces(text=text):
            raise CaseError("", f"{text} gives several pieces; pick one, as with [0]")
        case list() | tuple():
            each_of(_known_items, value)
    if not (tensor := of_list(require_known(value))):
        raise MisfitError("", f"a tensor is needed, not {described(value)}")
    return tensor


def as_number(value: Value, unknowns: Unknowns) -> Expr:
    """Return a whole number, which may be symbolic."""
    if isinstance(value, Open) and value.has_name:
        return unknowns.symbol_of(value)
    if isinstance(value, Open | Tensor):
        raise _numbers_needed(value, f"{described(value)} is not an integer expression")
    if type(require_known(value)) not in (int, Symbolic):
        raise MisfitError("", f"{described(value)} is not an integer expression")
    number: Expr = value
    return number


def as_sequence(value: Value) -> Sequence[Value]:
    """Return what is spread out, unpacked or looped over."""
    if isinstance(value, Pieces) and isinstance(value.count, int) and is_unrolled(value):
        return [value.picked(number) for number in range(value.count)]
    if not isinstance(require_known(value), list | tuple | range):
        raise _numbers_needed(value, f"{described(value)} is not a known list")
    items: Sequence[Value] = value
    return items


def is_unrolled(items: Value) -> bool:
    """Tell whether the items are known, and few enough to follow each."""
    if isinstance(items, Pieces):
        return isinstance(items.count, int) and items.count <= MAX_UNROLLED
    return isinstance(items, list | tuple | range) and not items[MAX_UNROLLED:]


def require_known(value: Value) -> Value:
    if isinstance(value, BlockedError):
        raise all_of([value])
    return value


def described(value: Value) -> str:
    if isinstance(value, Open | str | int | float | Symbolic | NoneType):
        return repr(shortened(value.name if isinstance(value, Open) else str(value)))
    return "a tensor" if isinstance(value, Tensor) else "a list" if isinstance(value, list | tuple) else "this value"


@cache
def signature_of(operation: Operation) -> inspect.Signature:
    return inspect.signature(operation)


@cache
def _choices(annotation: Any) -> frozenset[Any]:
    return frozenset(get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,))


def _taken(parameter: inspect.Parameter, value: Value, unknowns: Unknowns) -> Value:
    choices = _choices(parameter.annotation)
    if object in choices:
        return value
    if isinstance(require_known(value), Open):
        return _open_taken(parameter.name, choices, value, unknowns)
    if type(value) in choices or (type(value) is bool and float in choices):
        return checked_expression(value) if isinstance(value, Symbolic) else value
    if Word in choices and (isinstance(value, str) or (parameter.name == "device" and isinstance(value, int))):
        return value if isinstance(value, str) else "npu"
    if {tuple[Tensor, ...], tuple[Tensor | None, ...]} & choices and (items := as_sequence(value)):
        return each_of(lambda item: item if item is None else as_tensor(item, unknowns), items)
    if {Sizes, Dims} & choices:
        return _numbers(parameter.name, value, Sizes in choices, unknowns)
    if Tensor in choices and Word not in choices:
        return as_tensor(value, unknowns)
    if int in choices:
        return _numbers(parameter.name, (value,), Symbolic in choices, unknowns)[0]
    if bool in choices and isinstance(value, int):
        return bool(value)
    raise MisfitError("", f"{parameter.name} cannot be {described(value)}")


def _open_taken(name: str, choices: frozenset[Any], value: Open, unknowns: Unknowns) -> Value:
    if Word in choices and Sizes not in choices:
        if value.name in ("int", "float", "bool", "complex") or (name == "device" and "type" not in value.name.lower()):
            return value.name
        raise BlockedError(f"the {name} {described(value)} is not known", [Need(value.name, Wanted.DTYPE)])
    if Tensor in choices and not (Symbolic in choices and unknowns.is_symbol(value)):
        return as_tensor(value, unknowns)
    if {Sizes, Dims} & choices and int not in choices:
        # A lone `shape` may hold any number of sizes, so one symbol cannot stand for it.
        if "shape" in value.name.lower() or value.name in ("size", "sizes", "dims"):
            raise _numbers_needed(value, f"{described(value)} is not a known list")
        return _numbers(name, (value,), Sizes in choices, unknowns)
    return _numbers(name, (value,), Symbolic in choices, unknowns)[0]


def _numbers(name: str, value: Value, may_be_symbolic: bool, unknowns: Unknowns) -> Sizes:
    items = value if isinstance(value, list | tuple | range) else (value,)
    if len(items) > MAX_RANK:
        raise CaseError("", f"the list exceeds the limit of {MAX_RANK} items")

    def number(item: Value) -> Expr:
        if isinstance(item, Open | Symbolic) and not may_be_symbolic:
            message = f"{name} must be a whole number, not {described(item)}"
            if isinstance(item, Symbolic):
                raise BlockedError(message, unknowns.needs_of([item]))
            raise _numbers_needed(item, message)
        return checked_expression(as_number(item, unknowns))

    return each_of(number, items)


def _known_items(value: Value) -> None:
    if isinstance(require_known(value), Open):
        raise _numbers_needed(value, f"{described(value)} is not a known number")


def _numbers_needed(value: Value, message: str) -> Exception:
    if isinstance(value, Open):
        return BlockedError(message, [Need(value.name, Wanted.NUMBERS, value.origin)])
    return MisfitError("", message)
