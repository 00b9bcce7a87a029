"""Calls of the libraries' functions and of Python's own."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from explorer.core.view.chain import plain
from explorer.core.view.chain.arguments import each_of, require_known
from explorer.core.view.chain.layers import LAYERS
from explorer.core.view.chain.members import list_if_not_modelled, nearest_known
from explorer.core.view.chain.operations import FUNCTIONS, VIEW_STEPS, function_at
from explorer.core.view.chain.steps.slices import Slice
from explorer.core.view.chain.steps.tensor import Tensor, dtype_of
from explorer.core.view.chain.tracing import Site, Tracer
from explorer.core.view.chain.values import Instance, Value

# Each gives the function or module that it is handed, as far as shapes go.
_WRAPPERS = ("torch.compile", "torch.jit.script", "torch.jit.trace")


def function_result(
    tracer: Tracer, site: Site, path: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    name, operation = function_at(path)
    if path in LAYERS:
        return Instance({"weight": tracer.apply(site, name, LAYERS[path][0], arguments, keywords)}, path)
    if path == "torch.randint" and "size" not in keywords and arguments:
        # Without a lower bound, the sizes come second.
        arguments, keywords = arguments[:-1], {**keywords, "size": arguments[-1]}
    if name in ("meshgrid", "broadcast_tensors") and not (arguments and isinstance(arguments[0], list | tuple)):
        arguments = [tuple(arguments)]
    if (result := _without_tensors(tracer, path, arguments, keywords)) is not NotImplemented:
        return result
    if operation:
        return tracer.apply(site, name, operation, arguments, keywords)
    list_if_not_modelled(tracer, site, name.removesuffix("_"), arguments)
    if name.endswith("_") and name[:-1] not in VIEW_STEPS and arguments and isinstance(arguments[0], Tensor):
        return arguments[0]
    return tracer.unknown_result(site, why=_why_unknown(path))


@lru_cache(maxsize=1024)
def _why_unknown(path: str) -> str:
    """Only a name in one of the libraries' modules may be a mistyped one."""
    module, _, name = path.rpartition(".")
    siblings = [each.removeprefix(f"{module}.") for each in FUNCTIONS if each.startswith(f"{module}.")]
    return f"{path} is not known here{nearest_known(name, siblings)}" if siblings else ""


def _without_tensors(tracer: Tracer, path: str, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    match path, arguments:
        case _, [wrapped, *_] if path in _WRAPPERS:
            return wrapped
        case "torch.set_default_dtype" | "torch.set_default_tensor_type", [str(dtype)]:
            tracer.default_dtype = dtype_of(dtype)
            return None
        case "numpy.random.default_rng" | "numpy.random.RandomState", _:
            return "numpy.random"
        case "device", [] if isinstance(keywords.get("type"), str):
            return keywords["type"]  # As a printed graph writes it.
        case "dict", []:
            return dict(keywords)
        case _, [] if path.endswith(".is_available"):
            return True  # The question is what the accelerator does.
        case "slice", [_, *_] if len(arguments) < 4:
            bounds = each_of(require_known, [None, *arguments] if len(arguments) == 1 else arguments)
            return Slice(*(*bounds, None)[:3])
    return plain.built_in(path, arguments, tracer.unknowns)
