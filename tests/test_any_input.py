"""Any input gives a report or a clear message, and any report can be printed and drawn."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.cli.terminal import print_report
from explorer.core.analysis import analyze, replay
from explorer.core.kinds import KINDS
from explorer.core.report import Status
from explorer.core.suggestions import suggest
from explorer.formats.cases.link import pack_case
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample, sample_paths
from tests.drawn import checked_gallery
from tests.formats.texts import NESTED, graph, op

NUMBERS = [0, 1, -1, 3, 33, 2**31, 2**40, 2**63 - 1, -(2**63), "s0", "s0/3", "s0 - 8", "s0**30"]
MISFITS = [None, [], {}, "", True, 1.5, [[]], 2**64, "1/0", "int4"]
MAX_SAMPLE_BYTES = 5000
TEXTS = {
    "case": '{"version": 1, "kind": "view", "sizes": [4, "Max(s0, 2) * 3"], "strides": ["ceiling(s0 / 8)", 1]}',
    "link": f"/view?case={pack_case(load_sample('sliced_rows'))}",
    "chain": "x = torch.empty(4, 8, 6).permute(2, 0, 1)\nx[:, ::2].reshape(6, -1)",
    "pasted view": "torch.Size([4, 8]) (12, 1) memref<4x?xf32, strided<[12, 1]>>",
    "text dump": NESTED,
    "script": "g = ascir.HintGraph('g')\nx = ascir.ops.Data('x', g)\ny = ascir.ops.Output('y', g)\ny.x = x.y\n",
    "ge_proto": graph("model", op("first", "output_i: 512"), op("second", inputs=["first:0"])),
    "memory log": "\n".join(analyze(load_sample("misplaced_gradient")).result["log"]),
    "tiling string": analyze(load_sample("mixup_batch_roll")).result["tiling_data"],
    "sheet": 'name,sizes,strides\nrows,"[4, 8]","[12, 1]"\n',
}


def use(case):
    report = analyze(case)
    outcome, changes = replay(report), suggest(report)
    json.dumps([report.document(), *(change.document() for change in changes)], allow_nan=False)
    print_report(report, outcome, changes, [], with_steps=False)
    assert report.verdict.headline
    assert report.verdict.reason
    assert all(figure.to_json() for _, figure in checked_gallery(report))
    return report


def places(part):
    for key in part if isinstance(part, dict) else range(len(part)):
        if key not in ("version", "kind", "name", "description"):
            yield part, key
            yield from places(part[key]) if isinstance(part[key], dict | list) else ()


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=12)
@given(st.data())
def test_a_changed_sample_is_reported_and_drawn(kind, data):
    paths = [path for path in sample_paths(kind).values() if path.stat().st_size < MAX_SAMPLE_BYTES]
    document = json.loads(data.draw(st.sampled_from(paths)).read_text(encoding="utf-8"))
    part, key = data.draw(st.sampled_from(list(places(document))))
    part[key] = data.draw(st.sampled_from(NUMBERS if type(part[key]) is int else MISFITS))
    use(document)


@pytest.mark.parametrize("form", TEXTS)
@settings(max_examples=15)
@given(st.data())
def test_a_damaged_text_is_reported_and_drawn(form, data):
    words = re.findall(r"\w+|\W", TEXTS[form])
    start, length = data.draw(st.integers(0, len(words))), data.draw(st.sampled_from([1, 5, len(words)]))
    words[start : start + length] = data.draw(st.sampled_from(NUMBERS + MISFITS).map(str) | st.text(max_size=3))
    assert [use(case) for case in read_text("".join(words))]


@pytest.mark.parametrize("form", TEXTS)
def test_the_texts_are_read_while_whole(form):
    assert [analyze(case).status is Status.INVALID for case in read_text(TEXTS[form])] == [False]


@pytest.mark.parametrize(
    "view",
    [
        {"sizes": [5], "strides": ["s0**30"]},
        {"sizes": ["(9**99)**30 * s0"] * 3, "strides": [1] * 3},
    ],
)
def test_a_view_whose_examples_and_changes_pass_the_limits_is_reported_and_drawn(view):
    assert use({"version": 1, "kind": "view", **view}).status is not Status.INVALID


def test_a_blamed_tensor_that_no_constraint_ties_is_not_moved():
    def tensors(*sizes_and_offsets):
        return [{"dtype": "int8", "shape": [size] * 9, "size": 64, "offset": at} for size, at in sizes_and_offsets]

    flags = {"_no_padding_continuous_output": True, "_output_reuse_input": True, "_reuse_input_on_dim_index": 0}
    split = {"op": "PhonySplit", "attrs": flags}
    nodes = [
        {"name": "block", "op": "Add", "outputs": tensors((43, 0))},
        {"name": "outer", "inputs": ["block"], "outputs": tensors((24, 1), (3, 24), (16, 27)), **split},
        {"name": "inner", "inputs": ["outer"], "outputs": tensors((16, 0), (8, 16)), **split},
        {"name": "sum", "op": "Add", "inputs": ["outer", "inner"], "attrs": {"_input_offset_list_for_continuous": [0]}},
        {"name": "shape", "op": "Shape", "inputs": ["outer:1"]},
    ]
    assert use({"version": 1, "kind": "memory", "nodes": nodes}).status is Status.REJECTED
