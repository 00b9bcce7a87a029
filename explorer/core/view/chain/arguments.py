"""The steps that a chain may use, and the matching of written arguments to their parameters."""

import ast
import inspect
from collections.abc import Callable
from functools import partial
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from explorer.core.errors import CaseError
from explorer.core.expressions import quote_source
from explorer.core.symbolic import Symbolic
from explorer.core.view.chain.scope import Scope
from explorer.core.view.chain.steps import copies, dims, slices
from explorer.core.view.chain.steps import reshape as reshapes
from explorer.core.view.chain.steps.tensor import Dims, Pieces, Sizes, Tensor, Word
from explorer.core.words import shortened

Operation = Callable[..., Tensor | Pieces]

CONSTRUCTORS: dict[str, Operation] = {
    **dict.fromkeys(("empty", "zeros", "ones", "rand", "randn"), copies.empty),
    "empty_strided": copies.empty_strided,
    "arange": copies.arange,
    "randint": copies.randint,
}
ATTRIBUTES: dict[str, Operation] = {"T": dims.reverse_dims, "mT": dims.transpose_last_two, "data": copies.unchanged}
_CASTS = ("float", "double", "half", "bfloat16", "short", "int", "long", "bool")
METHODS: dict[str, Operation] = {
    "permute": dims.permute,
    **dict.fromkeys(("transpose", "swapdims"), dims.transpose),
    "swapaxes": dims.swapaxes,
    "t": dims.transpose_matrix,
    **dict.fromkeys(("movedim", "moveaxis"), dims.movedim),
    "squeeze": dims.squeeze,
    "unsqueeze": dims.unsqueeze,
    **dict.fromkeys(("expand", "broadcast_to"), dims.expand),
    "expand_as": dims.expand_as,
    "select": slices.select,
    "narrow": slices.narrow,
    "chunk": slices.chunk,
    "split": slices.split,
    "unbind": slices.unbind,
    "unfold": slices.unfold,
    "diagonal": slices.diagonal,
    "as_strided": slices.as_strided,
    "view": reshapes.view,
    "view_as": reshapes.view_as,
    "reshape": reshapes.reshape,
    "reshape_as": reshapes.reshape_as,
    "flatten": reshapes.flatten,
    "unflatten": reshapes.unflatten,
    "contiguous": copies.contiguous,
    "ravel": copies.ravel,
    "clone": copies.clone,
    "repeat": copies.repeat,
    "to": copies.to,
    **{name: partial(copies.to, dtype=Word(f"torch.{name}")) for name in _CASTS},
    **{name: partial(copies.to, device=Word(name)) for name in ("cpu", "cuda", "npu")},
    **dict.fromkeys(("detach", "requires_grad_", "zero_"), copies.unchanged),
}
# These say nothing about sizes or strides.
IGNORED_KEYWORDS = ("requires_grad", "pin_memory", "non_blocking", "generator")
KEYWORD_ALIASES = {"axis": "dim", "split_size_or_sections": "split_size"}


def call_operation(
    operation: Operation,
    receiver: list[Tensor],
    arguments: list[ast.expr],
    keywords: list[ast.keyword],
    scope: Scope,
) -> Tensor | Pieces:
    """Call a step on its written arguments. Each parameter's annotation says what it takes."""
    signature = inspect.signature(operation)
    parameters = list(signature.parameters.values())[len(receiver) :]
    positional = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    if len(positional) == 1 and _accepts(positional[0].annotation, Sizes, Dims) and _are_spread(arguments):
        arguments = [ast.Tuple(arguments)]
    named = {KEYWORD_ALIASES.get(each.arg or "", each.arg or "**"): each.value for each in keywords}
    try:
        written = signature.replace(parameters=parameters).bind(
            *arguments, **{name: node for name, node in named.items() if name not in IGNORED_KEYWORDS}
        )
    except TypeError as error:
        takes = ", ".join(each.name for each in parameters) or "no arguments"
        raise CaseError("", f"{shortened(str(error), 100)} (it takes {takes})") from None
    values = {name: _value(signature.parameters[name], node, scope) for name, node in written.arguments.items()}
    return operation(*receiver, **values)


def _are_spread(arguments: list[ast.expr]) -> bool:
    return len(arguments) > 1 or any(isinstance(argument, ast.Starred) for argument in arguments)


def _accepts(annotation: Any, *types: object) -> bool:
    choices = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    return any(choice in types for choice in choices)


def _value(parameter: inspect.Parameter, node: ast.expr, scope: Scope) -> object:
    accepts = partial(_accepts, parameter.annotation)
    if isinstance(node, ast.Constant) and node.value is None and accepts(NoneType):
        return None
    if accepts(Word):
        return scope.word(node)
    value = scope.read(node)
    if accepts(type(value)):
        return value
    items = value if isinstance(value, tuple) else (value,)
    if accepts(Sizes) and all(isinstance(item, int | Symbolic) for item in items):
        return items
    if accepts(Dims) and all(isinstance(item, int) for item in items):
        return items
    wanted = "a tensor" if accepts(Tensor) else "whole numbers" if accepts(Sizes, Dims) else "a whole number"
    raise CaseError("", f"{parameter.name} must be {wanted}, not {quote_source(node)}")
