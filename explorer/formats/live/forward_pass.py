"""The calls of one forward pass under fake tensors, which have sizes and strides but no data."""

import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import torch
from torch._subclasses.fake_tensor import (
    DataDependentOutputException,
    DynamicOutputShapeException,
    FakeTensor,
    FakeTensorMode,
)
from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode, ShapeEnv
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from explorer.core.collector import collector_paused
from explorer.core.words import shortened
from explorer.formats.live.operators import live_call, operator_name
from explorer.formats.live.stand_ins import StandIns, modules_used_by
from explorer.formats.model_calls.folding import Sighting
from explorer.formats.model_calls.source_lines import model_line, short_path

_NEEDS_DATA = (GuardOnDataDependentSymNode, DataDependentOutputException, DynamicOutputShapeException)
_DEVICE = torch.ops.prim.device.default
_GROUPED_MM = torch.ops.aten._grouped_mm.default if hasattr(torch, "_grouped_mm") else None
_OWN_FOLDER = str(Path(__file__).parent)
_INSIDE = "the calls inside it are not seen"


class StoppedError(Exception):
    """The forward pass failed half-way, for the reason that is its `__cause__`."""


def forward_sightings(
    model: Callable[..., object], arguments: Sequence[object], keywords: Mapping[str, object]
) -> tuple[list[Sighting], StoppedError | None]:
    """Return the calls, and why the pass stopped if it did. A failure before the first operator is raised."""
    mode = FakeTensorMode(shape_env=ShapeEnv(), allow_non_fake_inputs=True)
    recorder = _Recorder(stand_ins := StandIns(mode))
    inputs = tree_leaves((arguments, keywords))
    stand_ins.device = next((each.device for each in inputs if _is_on_a_device(each)), stand_ins.device)
    modules = [*modules_used_by(model), *((type(each).__name__, each) for each in inputs if _is_module(each))]
    with ExitStack() as stack:
        # In inference mode, operators that are made of others would arrive whole.
        for context in (_quiet(), collector_paused(), torch.inference_mode(False), torch.no_grad()):
            stack.enter_context(context)
        stack.enter_context(torch.compiler.set_stance("force_eager"))
        stack.callback(stand_ins.restore)
        for prefix, module in modules:
            stand_ins.enter(module, prefix)
        arguments, keywords = stand_ins.of((tuple(arguments), dict(keywords)))
        stack.enter_context(torch.nn.modules.module.register_module_forward_pre_hook(recorder.meet_module))
        try:
            with mode, recorder, _WholeCalls(recorder):
                model(*arguments, **keywords)
        except Exception as error:
            if not recorder.has_begun and not isinstance(error, _NEEDS_DATA):
                raise
            return recorder.sightings, _stopped(error, stand_ins.module_paths)
    return recorder.sightings, None


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    supports_higher_order_operators = True

    def __init__(self, stand_ins: StandIns) -> None:
        super().__init__()
        self.sightings: list[Sighting] = []
        self.has_begun = self.is_inside_call = False
        self._stand_ins, self._thread = stand_ins, threading.get_ident()

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True  # `torch.cond` and its kin compile their own branches.

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # Nothing is compiled during a scan, and the guard would cost at each operator.

    def meet_module(self, module: torch.nn.Module, inputs: object) -> None:
        if id(module) not in self._stand_ins.module_paths and threading.get_ident() == self._thread:
            self._stand_ins.enter(module, type(module).__name__)

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        # Two calls in three only ask for a device.
        if func is _DEVICE and type(args[0]) is FakeTensor:
            return args[0].fake_device
        if func.namespace == "prim":
            return func(*args, **kwargs or {})
        self.has_begun, kwargs = True, kwargs or {}
        if func is not torch.ops.aten.lift_fresh.default:
            args, kwargs = self._faked(args), {name: self._faked(each) for name, each in kwargs.items()}
        result = _grouped_mm(*args, **kwargs) if func is _GROUPED_MM else func(*args, **kwargs)
        if (name := operator_name(func)) and not self.is_inside_call:
            self.record(name, live_call(name, args, kwargs))
        elif isinstance(func, torch._ops.HigherOrderOperator):
            self.record(func.name(), _INSIDE)
        return result

    def _faked(self, value: Any) -> Any:
        """An operator must not change a real tensor, and what is on the meta device must mix with the inputs."""
        if isinstance(value, torch.Tensor):
            return self._stand_ins.tensor(value)
        if type(value) in (list, tuple):
            return type(value)(map(self._faked, value))
        return self._stand_ins.device if isinstance(value, torch.device) and value.type == "meta" else value

    def record(self, operator: str, call: Any) -> None:
        frames = []
        for frame, line in traceback.walk_stack(sys._getframe()):
            if frame.f_code is forward_sightings.__code__:
                break
            frames.append((frame, line))
        line_text, module = _place(frames, self._stand_ins.module_paths)
        self.sightings.append(Sighting(operator, call, line=line_text, module=module))


class _WholeCalls(TorchFunctionMode):  # type: ignore[misc]
    """Records `take_along_dim` as it is written, as a trace and an export do. The dispatcher sees only its parts."""

    def __init__(self, recorder: _Recorder) -> None:
        super().__init__()
        self._recorder = recorder

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func not in (torch.take_along_dim, torch.Tensor.take_along_dim):
            return func(*args, **kwargs)
        self._recorder.is_inside_call = True
        try:
            result = func(*args, **kwargs)
        finally:
            self._recorder.is_inside_call = False
        named = {"self": kwargs.get("input"), "dim": kwargs.get("axis")} | kwargs
        self._recorder.record("take_along_dim", live_call("take_along_dim", args, named))
        return result


def _grouped_mm(left: torch.Tensor, right: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
    """The product of a mixture of experts runs in any dtype, but its fake takes only bfloat16."""
    result = torch.ops.aten._grouped_mm.default(left.bfloat16(), right.bfloat16(), *args, **kwargs)
    return result.to(left.dtype) if result.dtype == torch.bfloat16 else result


def _place(frames: Sequence[tuple[FrameType, int]], module_paths: Mapping[int, str]) -> tuple[str, str]:
    """Return the model's line and module path, of frames that start at the innermost."""
    files = ((frame.f_code.co_filename, line) for frame, line in frames)
    line = model_line((short_path(file), line) for file, line in files if not file.startswith(_OWN_FOLDER))
    owners = (id(frame.f_locals.get("self")) for frame, _ in frames if frame.f_code.co_name == "_call_impl")
    return line, next((module_paths[owner] for owner in owners if owner in module_paths), "")


def _stopped(error: Exception, module_paths: Mapping[int, str]) -> StoppedError:
    line, module = _place(list(traceback.walk_tb(error.__traceback__))[::-1], module_paths)
    where = f"{f' at {line}' * bool(line)}{f' in {module}' * bool(module)}"
    if isinstance(error, _NEEDS_DATA):
        cause = "the model needs the values of a tensor there, and a scan has none"
    else:
        cause = shortened(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}".rstrip(". :"), 200)
    stopped = StoppedError(
        f"the scan stopped{where}, so no later call was seen: {cause}. "
        "Scan the later modules by themselves, or open a torch.profiler trace of a real run"
    )
    stopped.__cause__ = error
    return stopped


def _is_on_a_device(value: object) -> bool:
    return isinstance(value, torch.Tensor) and value.device.type not in ("meta", "cpu")


def _is_module(value: object) -> bool:
    return isinstance(value, torch.nn.Module)


@contextmanager
def _quiet() -> Iterator[None]:
    """PyTorch logs a page about each failure before it raises it, and warns of the scan's own hook."""
    logs = [logging.getLogger(each.__module__) for each in (FakeTensorMode, ShapeEnv)]
    logs.append(logging.getLogger("torch.fx.experimental.recording"))
    levels = [log.level for log in logs]
    for log in logs:
        log.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Using `torch.compile.module.` when there are global hooks")
            yield
    finally:
        for log, level in zip(logs, levels, strict=True):
            log.setLevel(level)
