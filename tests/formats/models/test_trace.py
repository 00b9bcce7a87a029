import json

import pytest

from explorer.formats.format import NotModelled
from explorer.formats.reading import read_text
from tests.formats.models.outcomes import briefs

GATHER = {
    "Input Dims": [[6, 8], [], [6, 2], []],
    "Input Strides": [[8, 1], [], [0, 1], []],
    "Input type": ["c10::BFloat16", "Scalar", "long int", "Scalar"],
    "Concrete Inputs": ["", "-1", "", "False"],
}
CASE = "bfloat16 [6, 8] / [8, 1] along 1 by [6, 2] / [0, 1]"


def event(name, start, duration, arguments=GATHER, **others):
    return {"ph": "X", "cat": "cpu_op", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": duration} | {
        "args": arguments,
        **others,
    }


def trace(*events):
    return json.dumps({"schemaVersion": 1, "traceEvents": events}, indent=1)


def without(key):
    return {name: value for name, value in GATHER.items() if name != key}


def test_repeats_fold_and_only_the_outermost_call_of_a_thread_counts():
    events = [event("aten::gather", 12, 3), event("aten::gather", 10, 10), event("aten::gather", 20, 5)]
    text = trace(*events, event("aten::gather", 11, 1, tid=2), event("aten::linear", 0, 99))
    [case] = read_text(text)
    assert (briefs(text), case.usage.calls, case.usage.time_us) == ([CASE], 3, 16)


def test_with_a_device_the_time_is_that_of_the_kernels():
    outer = event("aten::gather", 0, 10, GATHER | {"External id": 1})
    inner, other = event("aten::copy_", 2, 3, {"External id": 2}), event("aten::add", 20, 3, {"External id": 3})
    kernels = [event("k", 50, 100 * link, {"External id": link}, cat="kernel") for link in (1, 2, 3)]
    assert read_text(trace(outer, inner, other, *kernels))[0].usage.time_us == 300


def test_python_events_give_the_line_and_the_module():
    names = ["nn.Module: Net_0", "net.py(7): forward", "nn.Module: Head_1", "torch/nn/functional.py(9): f"]
    stack = [event(name, depth, 50 - 2 * depth, {}, cat="python_function") for depth, name in enumerate(names)]
    ended = event("net.py(1): before", 5, 1, {}, cat="python_function")
    [case] = read_text(trace(event("aten::gather", 10, 1), *stack, ended))
    assert (case.usage.lines, case.usage.modules) == (("net.py:7",), ("Net_0.Head_1",))


def test_missing_strides_are_said_to_be_assumed():
    [case] = read_text(trace(event("aten::gather", 0, 1, without("Input Strides"))))
    assert case.index.view.strides == (2, 1)
    assert "assumed to be row-major" in case.description


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("aten::index", GATHER, "does not record its indices"),
        ("aten::scatter_add_", GATHER, "a scatter"),
        ("aten::embedding_dense_backward", GATHER, "a scatter"),
        ("aten::gather", without("Concrete Inputs"), "does not record all of its arguments"),
        ("aten::gather", GATHER | {"Input Dims": 7}, "does not record all of its arguments"),
        ("aten::gather", GATHER | {"Input Dims": [[6, "x"], [], [6, 2], []]}, "does not record all of its arguments"),
        ("Torch-Compiled Region: 0/0", {}, "without torch.compile"),
    ],
)
def test_what_is_not_modelled_is_listed_with_its_count_and_time(name, arguments, reason):
    _, left = read_text(trace(event("aten::gather", 0, 1), event(name, 5, 2, arguments), event(name, 9, 4, arguments)))
    assert isinstance(left, NotModelled)
    assert reason in left.errors[0].message
    assert (left.usage.calls, left.usage.time_us) == (2, 6)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (trace(event("aten::gather", 0, 1, {})), "record_shapes=True"),
        (trace(event("paint", 0, 1, {})), "no PyTorch operators"),
        (trace(event("aten::add", 0, 1), event("c10d::allgather_", 2, 1)), "no gather, lookup or roll"),
        (trace(event("aten::gather", 0, 1))[:-40], "ends too early"),
        (trace(event("aten::gather", None, 1)), "damaged event"),
        (json.dumps([event("aten::gather", "0.5", 1, {"Input Dims": "6,8;\r\n;\r\n6,2"})]), "kernel_details.csv"),
        (
            "---\n  Name    Self CPU %      Self CPU   CPU total %  Input Shapes\naten::mm 9% [[4, 8]]",
            "export_chrome_trace",
        ),
    ],
)
def test_a_profile_that_gives_no_case_gets_one_message(text, words):
    [message] = briefs(text)
    assert words in message
