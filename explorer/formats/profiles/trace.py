"""The Chrome traces that `torch.profiler` exports. Calls nest there, and only the outermost count."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf, isfinite
from typing import Any, NamedTuple

from explorer.core.case import Case, InvalidCase
from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.view import View
from explorer.formats.cases.json_text import json_value
from explorer.formats.model_calls.aten import PARAMETERS, aten_call, indexing_operator
from explorer.formats.model_calls.folding import Sighting, folded
from explorer.formats.model_calls.source_lines import model_line
from explorer.formats.profiles.patterns import HOW_TO_TRACE

COMPILED = "torch.compile"
_NO_INDICES = "a trace does not record its indices; explorer.scan sees them"
_INSIDE_COMPILED = "a trace does not record the calls that were compiled; trace or scan the model without torch.compile"
_NO_STRIDES = "The trace gives no strides, so the operands are assumed to be row-major."
_FUNCTION_LINES = "A trace gives the line on which the calling function starts."
_NPU_TRACE = (
    "this trace of torch_npu has no strides and no values of arguments. Open kernel_details.csv from the same folder, "
    "or use explorer.scan(model, *inputs)"
)
_C_TYPES = {"long int": "int64", "long long": "int64", "__int64": "int64", "short int": "int16"} | {
    "signed char": "int8",
    "unsigned char": "uint8",
    "short unsigned int": "uint16",
    "unsigned short": "uint16",
    "unsigned int": "uint32",
    "long unsigned int": "uint64",
    "unsigned long": "uint64",
    "complex<float>": "complex64",
    "complex<double>": "complex128",
    "complex<half>": "complex32",
}
_COLUMNS = ("Input type", "Input Dims", "Input Strides", "Concrete Inputs")
_FUNCTION = re.compile(r"(.*)\((\d+)\): ")
_MODULE = "nn.Module: "


class _Event(NamedTuple):
    """An operator or a Python function. Only an indexing operator keeps its `arguments`."""

    start_us: float
    duration_us: float
    name: str
    arguments: dict[str, Any] | None = None
    link: object = None

    @property
    def end_us(self) -> float:
        return self.start_us + self.duration_us


@dataclass
class _Trace:
    """Takes the events from the JSON parser one by one, so that the whole document is never in memory."""

    operators: dict[object, list[_Event]] = field(default_factory=lambda: defaultdict(list))
    functions: dict[object, list[_Event]] = field(default_factory=lambda: defaultdict(list))
    # A device's kernels, by the link to the operator that started them.
    kernel_us: dict[object, float] = field(default_factory=lambda: defaultdict(float))
    compiled_us: list[float] = field(default_factory=list)
    has_shapes: bool = False

    def take(self, event: dict[str, Any]) -> dict[str, Any] | None:
        if "ph" not in event:
            return event
        if event["ph"] == "X":
            if isinstance(arguments := event.get("args"), dict) and isinstance(arguments.get("Input Dims"), str):
                raise CaseError("", _NPU_TRACE)
            try:
                self._take_span(event)
            except (KeyError, TypeError, ValueError, AttributeError):
                raise CaseError("", f"the trace has a damaged event: {json.dumps(event):.120}") from None
        return None

    def _take_span(self, event: dict[str, Any]) -> None:
        category, name, arguments = event.get("cat"), event.get("name", ""), event.get("args") or {}
        if category == "python_function":
            self.functions[event["pid"], event["tid"]].append(_Event(float(event["ts"]), float(event["dur"]), name))
        elif category in ("kernel", "gpu_memcpy", "gpu_memset"):
            self.kernel_us[arguments.get("External id")] += _duration(event)
        elif name.startswith("Torch-Compiled Region"):
            self.compiled_us.append(_duration(event))
        elif category != "gpu_user_annotation" and name.startswith(("aten::", "npu::")):
            self.has_shapes = self.has_shapes or "Input Dims" in arguments
            operator = indexing_operator(name.partition("::")[2]) or ""
            kept = arguments if operator else None
            span = _Event(float(event["ts"]), _duration(event), operator, kept, arguments.get("External id"))
            self.operators[event["pid"], event["tid"]].append(span)


def read_trace(text: str) -> Iterator[Case | InvalidCase]:
    trace = _Trace()
    json_value(text, trace.take)
    if not trace.has_shapes:
        lack = "shapes" if trace.operators else "PyTorch operators"
        raise CaseError("", f"the trace has no {lack}. {HOW_TO_TRACE}")
    return folded(_sightings(trace), "the trace", has_run=True)


def _duration(event: dict[str, Any]) -> float:
    if not isfinite(duration := float(event["dur"])):
        raise ValueError(duration)
    return max(duration, 0)  # An operator that was still running when the profiler stopped has -1.


def _sightings(trace: _Trace) -> Iterator[Sighting]:
    clock = f"Its time was measured on {'the device that was traced' if trace.kernel_us else 'the CPU'}."
    for thread, events in trace.operators.items():
        calls = list(_outermost(events))
        stacks = _stacks(trace.functions[thread], [call for call, *_ in calls])
        for (event, *inner), stack in zip(calls, stacks, strict=True):
            assert event.arguments is not None
            links = {each.link for each in (event, *inner)} - {None}
            time_us = sum(trace.kernel_us.get(link, 0) for link in links) if trace.kernel_us else event.duration_us
            line = model_line((found[1], found[2]) for name in reversed(stack) if (found := _FUNCTION.match(name)))
            module = ".".join(name.removeprefix(_MODULE) for name in stack if name.startswith(_MODULE))
            notes = (clock, _FUNCTION_LINES * bool(line), _NO_STRIDES * ("Input Strides" not in event.arguments))
            call = _call(event.name, event.arguments)
            yield Sighting(event.name, call, line=line, module=module, time_us=time_us, notes=notes)
    yield from (Sighting(COMPILED, _INSIDE_COMPILED, time_us=time_us) for time_us in trace.compiled_us)


def _by_nesting(event: _Event) -> tuple[float, float]:
    return event.start_us, -event.duration_us


def _outermost(events: list[_Event]) -> Iterator[list[_Event]]:
    """Yield each indexing operator that lies in no other, followed by the operators inside it."""
    call: list[_Event] = []
    end_us = -inf
    for event in sorted(events, key=_by_nesting):
        # By its middle, since times are rounded.
        if event.start_us + event.duration_us / 2 < end_us:
            call.append(event)
        elif event.name:
            yield from [call] if call else []
            call, end_us = [event], event.end_us
    yield from [call] if call else []


def _stacks(functions: list[_Event], calls: list[_Event]) -> Iterator[list[str]]:
    """Yield the names of the Python functions around each call, from the outermost."""
    waiting = sorted(functions, key=_by_nesting, reverse=True)
    running: list[_Event] = []
    for call in calls:
        while waiting and waiting[-1].start_us <= call.start_us:
            running.append(waiting.pop())
        running = [each for each in running if each.end_us > call.start_us]
        yield [each.name for each in running]


def _call(operator: str, arguments: dict[str, Any]) -> Call | str:
    if operator == "index":
        return _NO_INDICES
    count = len(PARAMETERS.get(operator, ()))
    try:
        columns = (arguments.get(key, [None] * count)[:count] for key in _COLUMNS)
        return _stated_call(operator, json.dumps(list(zip(*columns, strict=True))))
    except CaseError as error:
        return error.message
    except (TypeError, ValueError, AttributeError, KeyError):
        return "the trace does not record all of its arguments; PyTorch 2.1 and later do"


@lru_cache(maxsize=4096)
def _stated_call(operator: str, arguments: str) -> Call:
    return aten_call(operator, [_argument(*each) for each in json.loads(arguments)])


def _argument(c_type: str, sizes: list[int], strides: list[int] | None, written: str) -> object:
    if not c_type:
        return None
    if c_type in ("Scalar", "Int"):
        return int(written)
    if c_type in ("ScalarList", "GenericList"):
        return tuple(map(int, json.loads(written)))
    name = c_type.replace("c10::", "").lower()
    view = View.row_major(sizes) if strides is None else View(tuple(sizes), tuple(strides))
    return Operand(view, dtype_name(_C_TYPES.get(name, name)))
