"""Fake tensors in place of a model's own, for as long as it is scanned."""

import copy
import inspect
import re
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode

# A cache of keys and values holds layers, which hold tensors. What lies deeper is no state of the forward pass.
MAX_OBJECT_DEPTH = 3
_PLAIN = frozenset({type(None), bool, int, float, str, bytes, torch.dtype, torch.device, torch.Size})


class StandIns:
    """Makes copies of values with fake tensors in them. A module gets such a copy of its attributes, until `restore`.

    A module is not copied itself, since hooks, closures and bound methods would still reach the original.
    """

    def __init__(self, mode: FakeTensorMode) -> None:
        self.module_paths: dict[int, str] = {}
        self._mode = mode
        # Each original is kept alive, so that its id is not used again.
        self._made: dict[int, tuple[object, Any]] = {}
        self._attributes: list[tuple[torch.nn.Module, dict[str, Any]]] = []
        self.device = torch.device("cpu")

    def enter(self, root: torch.nn.Module, prefix: str) -> None:
        """Give a module, and all inside it, their stand-in attributes."""
        new = [(path, each) for path, each in root.named_modules(prefix=prefix) if id(each) not in self.module_paths]
        # `torch.compile` wraps a module, which is no part of its path.
        self.module_paths |= {id(module): re.sub(r"\.?\b_orig_mod\b", "", path).lstrip(".") for path, module in new}
        for _, module in new:
            self._attributes.append((module, attributes := vars(module)))
            object.__setattr__(module, "__dict__", {name: self.of(value) for name, value in attributes.items()})

    def restore(self) -> None:
        for module, attributes in self._attributes:
            object.__setattr__(module, "__dict__", attributes)

    def of(self, value: Any, depth: int = 0) -> Any:
        if type(value) in _PLAIN or isinstance(value, torch.nn.Module):
            return value
        if id(value) not in self._made:
            self._made[id(value)] = value, value  # What refers back to it gets the original, and so ends the walk.
            self._made[id(value)] = value, self._copy(value, depth)
        return self._made[id(value)][1]

    def tensor(self, tensor: torch.Tensor) -> torch.Tensor:
        """Return the fake of a tensor that was met on the way, such as a global one."""
        return tensor if isinstance(tensor, FakeTensor) and tensor.fake_mode is self._mode else self.of(tensor)

    def _copy(self, value: Any, depth: int) -> Any:
        if isinstance(value, torch.Tensor):
            return self._fake(value)
        if type(value) in (dict, OrderedDict, defaultdict):
            copied = value.copy()
            copied.update((key, self.of(item, depth)) for key, item in value.items())
            return copied
        if type(value) in (list, tuple):
            return type(value)(self.of(item, depth) for item in value)
        if type(value) in (set, deque):
            return value.copy()
        if isinstance(value, tuple) and hasattr(value, "_make"):
            return value._make(self.of(item, depth) for item in value)
        return self._object_copy(value, depth + 1) if depth < MAX_OBJECT_DEPTH else value

    def _object_copy(self, value: Any, depth: int) -> Any:
        if callable(value) or isinstance(value, ModuleType) or not hasattr(value, "__dict__"):
            return value
        # An object with a finalizer owns something, such as a file, that its copy would close.
        if not hasattr(value, "__del__"):
            with suppress(Exception):  # Copying runs the user's code, and what cannot be copied is shared.
                if (copied := copy.copy(value)) is not value and vars(copied) is not vars(value):
                    vars(copied).update({name: self.of(item, depth) for name, item in vars(value).items()})
                    return copied
        return value

    def _fake(self, tensor: torch.Tensor) -> torch.Tensor:
        if torch.nn.parameter.is_lazy(tensor):
            raise ValueError("the model has a lazy module whose sizes are not known yet; run it once before the scan")
        if type(tensor) not in (torch.Tensor, torch.nn.Parameter, FakeTensor) or tensor.layout != torch.strided:
            return self._mode.from_tensor(tensor, static_shapes=True)
        # Several times faster than `from_tensor`, which follows views to their bases.
        with torch.utils._python_dispatch._disable_current_modes():
            meta = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device="meta")
            # One number, such as a flag or a step, keeps its value, so that the model can branch on it.
            is_known = tensor.numel() == 1 and not tensor.is_meta and not isinstance(tensor, FakeTensor)
            constant = tensor.detach().clone() if is_known else None
        fake = FakeTensor(self._mode, meta, self.device if tensor.is_meta else tensor.device, constant=constant)
        if is_known:
            self._mode.fake_tensor_converter.add_constant_storage_mapping(fake)
        vars(fake).update({name: each for name, each in vars(tensor).items() if name not in vars(fake)})
        vars(fake)["_is_param"] = isinstance(tensor, torch.nn.Parameter)
        return fake


def modules_used_by(function: object) -> Iterator[tuple[str, torch.nn.Module]]:
    """Yield the modules that a callable is, is bound to, or names, each with the start of its paths."""
    if isinstance(function, partial):
        for each in (function.func, *function.args, *function.keywords.values()):
            yield from modules_used_by(each)
    elif isinstance(owner := getattr(function, "__self__", function), torch.nn.Module):
        yield "", owner
    elif inspect.isfunction(function):
        with suppress(ValueError):  # A name of the closure is not set yet.
            seen = inspect.getclosurevars(function)
            named = {**seen.globals, **seen.nonlocals}
            yield from ((name, each) for name, each in named.items() if isinstance(each, torch.nn.Module))
