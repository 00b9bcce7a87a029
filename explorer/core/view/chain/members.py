"""Attributes and methods of tensors, of values that may be tensors, and of modules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from explorer.core.view.chain.calls import Call
from explorer.core.view.chain.layers import move_module
from explorer.core.view.chain.operations import (
    ARRAY_ATTRIBUTES,
    ARRAY_METHODS,
    MOVES,
    NOT_MODELLED,
    OTHER_MEMBERS,
    TENSOR_ATTRIBUTES,
    TENSOR_METHODS,
    VIEW_STEPS,
)
from explorer.core.view.chain.plain import SOME_FLOAT
from explorer.core.view.chain.steps.tensor import Pieces, Ranked, Tensor
from explorer.core.view.chain.tracing import Site, Tracer, WrittenCall, step_title
from explorer.core.view.chain.values import BlockedError, Class, Function, Instance, Method, Open, Value

_CONSTANTS = {"numpy.newaxis": None} | {
    f"{module}.{name}": SOME_FLOAT for module in ("math", "numpy", "torch") for name in ("pi", "e", "inf", "nan")
}


def attribute(tracer: Tracer, site: Site, owner: Value, name: str) -> Value:
    attributes = ARRAY_ATTRIBUTES if isinstance(owner, Tensor) and owner.is_numpy else TENSOR_ATTRIBUTES
    match owner:
        case str():
            return _CONSTANTS.get(f"{owner}.{name}", f"{owner}.{name}")
        case Instance(members=members) | Class(members=members) if name in members:
            member = members[name]
            return Method(member, owner) if isinstance(member, Function) and isinstance(owner, Instance) else member
        case Ranked() if name in Ranked._fields:
            return getattr(owner, name)
        case Tensor() | BlockedError() if name == "device":
            return owner.storage.device if isinstance(owner, Tensor) else site.text
        case Tensor() | Pieces() | BlockedError() | Open(is_module=False) if name in attributes:
            return tracer.apply(site, "t" if name.endswith("T") else name, attributes[name], [owner], {})
        case Tensor():
            return _unknown_member(tracer, site, owner, name, is_called=False)
        case BlockedError():
            return owner
        case Open():
            return tracer.unknowns.open(f"{owner.name}.{name}", is_module=owner.is_module)
    return tracer.unknowns.open(site.text)


def may_be_tensor(value: Value) -> bool:
    return isinstance(value, Tensor | Pieces | BlockedError) or (isinstance(value, Open) and not value.is_module)


def tensor_method(
    tracer: Tracer, site: Site, owner: Value, name: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    """Return what a method gives. One that ends in `_` changes its tensor, and gives it as it is afterwards."""
    methods = ARRAY_METHODS | TENSOR_METHODS
    if isinstance(owner, Tensor):
        methods = ARRAY_METHODS if owner.is_numpy else TENSOR_METHODS
    is_in_place = name.endswith("_") and not name.endswith("__")
    stem = name.removesuffix("_") if is_in_place else name
    if stem in methods and (stem in VIEW_STEPS or not is_in_place):
        return tracer.apply(site, stem, methods[stem], [owner, *arguments], keywords)
    list_if_not_modelled(tracer, site, stem, [owner, *arguments])
    if is_in_place and stem not in ("resize", "resize_as", "set"):
        return owner
    if isinstance(owner, Tensor):
        return _unknown_member(tracer, site, owner, name, is_called=True)
    return owner if isinstance(owner, BlockedError) and not owner.needs else tracer.unknown_result(site)


def module_method(
    tracer: Tracer, site: Site, module: Instance, name: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    """Return what a method that every `nn.Module` has gives, or `NotImplemented` for another."""
    match name, arguments:
        case "register_buffer" | "register_parameter", [str(key), value, *_]:
            module.members[key] = replace(value, is_parameter=True) if isinstance(value, Tensor) else value
        case "eval" | "train" | "requires_grad_", _:
            pass
        case _ if name in MOVES:
            move_module(module, lambda tensor: tracer.apply(site, name, MOVES[name], [tensor, *arguments], keywords))
        case _:
            return NotImplemented
    return module


def list_if_not_modelled(tracer: Tracer, site: Site, name: str, arguments: Sequence[Value]) -> None:
    if NOT_MODELLED.fullmatch(name) and any(isinstance(each, Tensor) for each in arguments):
        tracer.calls.append(WrittenCall(site.line, site.text, Call(f"{name}()")))


def nearest_known(name: str, known: Sequence[str]) -> str:
    nearest = get_close_matches(name[:60], known, n=1, cutoff=0.8)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""


def _unknown_member(tracer: Tracer, site: Site, owner: Tensor, name: str, *, is_called: bool) -> Value:
    methods = ARRAY_METHODS if owner.is_numpy else TENSOR_METHODS
    if not is_called and name in methods:
        why = f"it is a method: write .{name}()"
    elif is_called and name in TENSOR_ATTRIBUTES:
        why = f"it is not a method: write .{name}"
    elif OTHER_MEMBERS.fullmatch(name):
        return tracer.unknown_result(site)
    else:
        why = f"this operation is not known here{nearest_known(name, [*methods, *TENSOR_ATTRIBUTES])}"
    return tracer.unknown_result(site, why=f"{step_title(site, owner)}: {why}", is_tensor=True)
