"""Prints as people paste them: each states its views, or is refused with one message."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.case import Case
from explorer.formats.reading import read_text
from tests.formats.texts import error_of

T, ROWS, PAIRS = "[4, 8] / [1, 4]", "[4, 8] / [8, 1]", "[4, 2] / [2, 1]"
DDP_WARNING = """\
/usr/lib/python3/torch/autograd/graph.py:744: UserWarning: Grad strides do not match bucket view strides.
grad.sizes() = [4, 8], strides() = [1, 4]
bucket_view.sizes() = [4, 8], strides() = [8, 1] (Triggered internally at ../torch/csrc/reducer.cpp:325.)
  return Variable._execution_engine.run_backward(  # Calls into the C++ engine
"""


def views_in(text):
    return [str(case.view) if isinstance(case, Case) else str(case.errors[0]) for case in read_text(text)]


@pytest.mark.parametrize(
    ("text", "views"),
    [
        (DDP_WARNING, [T, ROWS]),
        (DDP_WARNING.replace("\n", " "), [T, ROWS]),
        ("grad.sizes() = [4, 8], strides() = [1, 4] (function operator())", [T]),
        ("shape: (4, 8) (static), stride: (1, 4) (transposed)", [T]),
        (
            "shape: (4, 8) stride: (1, 4) (8, 1)",
            ["stride (1, 4) (8, 1) does not say which of its lists is the tensor's strides"],
        ),
        ("self shape: [4, 8], self stride: [1, 4] [transposed]", [T]),
        ("q.shape=(4, 8) k.shape=(4, 2) q.stride()=(1, 4) k.stride()=(2, 1)", [T, PAIRS]),
        ("q shape: (4, 8)\nk shape: (4, 2)\nq stride: (1, 4)\nk stride: (2, 1)", [T, PAIRS]),
        ("shape: (4, 2)\nstride: (1, 4), shape: (4, 8)", [PAIRS, T]),
        ("x:\n  shape: (4, 8)\n  stride: (1, 4)\ny:\n  shape: (4, 2)\n  stride: (2, 1)", [T, PAIRS]),
        ("x: shape=(4, 8), stride=(1, 4)\nids: shape=(4, 2)", [T, PAIRS]),
        ("shape: (4, 8) dtype: float16 device: npu:0 stride: (1, 4)", [T]),
        ("x.shape, x.stride(): torch.Size([4, 8]) (1, 4)", [T]),
        ("shape/stride: (4, 8) (1, 4)", [T]),
        ("shape: torch.Size([4, 8]) (1, 4)", [T]),
        ("shape torch.Size([4, 8]) stride (1, 4)", [T]),
        ("shape (4, 8) stride (1, 4)", [T]),
        ("x.shape (4, 8)", [ROWS]),
        (">>> x.shape, x.stride()\n(torch.Size([4, 8]), (1, 4))", [T]),
        (">>> x.stride(), x.size()\n((1, 4), torch.Size([4, 8]))", [T]),
        (">>> print(a.shape, b.shape)\n(4, 8) (4, 2)", [ROWS, PAIRS]),
        ("(Pdb) p x.shape\ntorch.Size([4, 8])\n(Pdb) p x.stride()\n(1, 4)", [T]),
        ("In [1]: a.shape\nOut[1]: (4, 8)\n\nIn [2]: a.strides\nOut[2]: (4, 16)\n\nIn [3]: a.itemsize\nOut[3]: 4", [T]),
        ("print(x.shape)  # torch.Size([4, 8])\nprint(x.stride())  # (1, 4)", [T]),
        ("print(x.size(), x.stride())  # 输出: torch.Size([4, 8]) (1, 4)", [T]),
        ("print(x.shape)\nprint(x.stride())\ntorch.Size([4, 8])\n(1, 4)", [T]),
        ("It prints this:\n\n```\ntorch.Size([4, 8]) (1, 4)\ntorch.Size([4, 2]) (2, 1)\n```\nWhy?", [T, PAIRS]),
        ("It prints this:\n(4, 8) (1, 4)\nWhy?", [T]),
        ("q torch.Size([4, 8]) torch.float16 (1, 4) cuda:0 False\nk torch.Size([4, 2])", [T, PAIRS]),
        ("q: torch.Size([4, 8]), k: torch.Size([4, 2])", [ROWS, PAIRS]),
        ("torch.Size([4, 8]) torch.Size([4, 2])", [ROWS, PAIRS]),
        ("(1, 4) torch.Size([4, 8])", [T]),
        ("(4, 8)\n(1, 4)", [T]),
        ("torch.Size([4, 8])\ntorch.float16\n\n(1, 4)", [T]),
        ("old: size=(4, 8) stride=(16, 2)\nnew: size=(4, 8) stride=(8, 1)", ["[4, 8] / [16, 2]", ROWS]),
        ("x的形状:(4,8),步长:(1,4)", [T]),
        ("self is a view: viewShape: [4, 8], viewStrides: [1, 4]", [T]),
        ("RuntimeError: setStorage: sizes [4, 8], strides [1, 4], storage offset 0, and itemsize 4 are too big", [T]),
        ("import numpy as np\nx.shape=torch.Size([4, 8]) x.stride()=(1, 4)", [T]),
        ("a.shape: (4, 8)\na.strides: (4, 16)\na.dtype: float32", [T]),
        (
            "a.shape=(4, 8)\na.strides=(4, 16)\na.dtype=int32\nb.shape=(4, 2)\nb.strides=(16, 8)\nb.dtype=int64",
            [T, PAIRS],
        ),
        ("Conv2d(3, 8, kernel_size=(3, 3), stride=(2, 1))\ninput shape: (4, 8)", [ROWS]),
        ("FakeTensor(..., size=(4, 8)), FakeTensor(..., size=(4, 2), dtype=torch.int64)", [ROWS, PAIRS]),
        ('{"q": {"shape": [4, 8], "stride": [1, 4]}, "k": {"shape": [4, 2]}}', [T, PAIRS]),
        ("tA: (4,8):(1,4)\ntB: (_4,_2):(_2,_1)", [T, PAIRS]),
        ("tensor<ptr<f32, gmem> o (4,8):(1,4)>", [T]),
        (
            "[rank0]: shape: (4, 8)\n[rank1]: shape: (4, 2)\n[rank0]: stride: (1, 4)\n[rank1]: stride: (2, 1)",
            [T, PAIRS],
        ),
        ("[rank0]: shape: (4, 8)\n[rank1]: shape: (4, 8)\n[rank0]: stride: (1, 4)\n[rank1]: stride: (1, 4)", [T]),
    ],
)
def test_every_stated_tensor_is_read(text, views):
    assert views_in(text) == views


def test_each_tensor_keeps_its_own_name_and_dtype():
    text = "x.dtype=torch.float16, x.shape=(4, 8)\nids.shape=(4, 2), ids.dtype=torch.int64\nout.shape=(4, 2)"
    assert [(case.name, case.dtype) for case in read_text(text)] == [("x", "float16"), ("ids", "int64"), ("out", None)]


def test_strides_that_are_passed_over_are_named():
    [case] = read_text("x.shape=(4, 8) x.stride()=(1, 4) x.clone().stride()=(8, 1)")
    assert "[8, 1] have no sizes" in case.description


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x: [4096, 8]\nidx: [4096, 2]", "lists of numbers, such as [4096, 8]"),
        ("x1: [4096, 8]\nx2: [4096, 1]", "does not say"),
        ("(48, 2, 1)\n(8, 2, 1)", "does not say"),
        ("torch.Size([4, 8])\ntorch.Size([4, 2])\n(1, 4)\n(2, 1)", "whether the strides"),
        ("(900, 20)\n(4100, 20)", "does not say"),
        (">>> a.stride()\n(48, 2, 1)\n>>> a.clone().stride()\n(8, 2, 1)", "(48, 2, 1) come with no sizes"),
        (">>> x.shape\n(4, 8)\n>>> x = x.t()\n>>> x.stride()\n(1, 8)", "whether the strides [1, 8] belong"),
        ("x.shape=(4, 8) y.stride()=(1, 4)", "whether the strides"),
        ("print(a.strides)\nprint(a.shape)\n(32, 4)\n(4, 8)", "sizes"),
        ("shape: (4, 8) (8, 2)", "strides or another shape"),
        ("shape: (4, 8), contiguous: False", "strides are needed"),
        ("a.shape: (7, 5)\na.strides: (8, 56)", "itemsize"),
        ("shape=(-1, 8)", "negative"),
        ("f32[4,8]{0,1}", "XLA"),
        ("RuntimeError: shape '[4, 8]' is invalid for input of size 30", "sizes"),
        ("size mismatch for w: a param with shape torch.Size([4, 8]), the model has torch.Size([4, 2]).", "sizes"),
        ("Expected torch.Size([4, 8]), got torch.Size([4, 2])", "sizes"),
        ("RuntimeError: mat1 and mat2 shapes cannot be multiplied (4x8 and 2x4)", "sizes"),
        ("ValueError: operands could not be broadcast together with shapes (4,8) (8,1) ", "sizes"),
        ("(conv1): Conv2d(3, 64, kernel_size=(7, 7), stride=(2, 1), padding=(3, 3))", "sizes"),
        ("kernel size: (3, 3)\nstride: (2, 1)", "sizes"),
        ("a pool of size (2, 2) and stride (2, 2)", "sizes"),
        ('config: {"compile_sizes":[],"cudagraph_capture_sizes":[512,256]}', "sizes"),
        ("image_size = (224, 224)", "sizes"),
        ("y = pad(\n    x,\n    (4, 8), (8, 1),\n)", "sizes"),
        ("tensor([[4, 8],\n        [8, 1]])", "sizes"),
        ("The meeting is at 12:30", "not recognised"),
        ("Traceback (most recent call last):\nKeyError: 'a'", "this traceback contains no kernel graph"),
        ("https://example.com/view?a=1&b=2", "address"),
        ("\x7fELF\0\0", "not text"),
        ('[{"loss": 0.5}, {"loss": 0.4}]', "JSON, but not a case"),
        ('{"kind": "Pod", "apiVersion": "v1"}\n' * 200, "JSON, but not a case"),
        ('{"version": 1, "step": 7}\n' * 200, "JSON, but not a case"),
        ('{"shape": [[1], [2]]}\n' * 200, "strides or another shape"),
    ],
    ids=lambda text: text[:40],
)
def test_what_states_no_view_gets_one_short_message(text, words):
    assert words in (message := error_of(text))
    assert len(message) < 300


SENTENCES = [
    "The table is {} and the result comes out as {}, which is slow.",
    "I tried {} {} and nothing changed",
    "Why does {} work while {} fails?",
    "{} and {} give different results.",
    "{} {} are the two that fail",
    "It goes from {} to {}",
    "expected {} but got {}",
    "Shapes {} / {} do not match",
    "see {}:{} for more",
    "The batch size is {} with padding {}.",
    "输入是{},输出是{},速度很慢。",
    "我把 {} 改成 {} 以后就报错了",
    "{}和{}的结果不一样",
    "请问{}{}为什么不支持?",
]
CALLS = [
    "plot({}, {})",
    "y = F.pad(x, {}, value={})",
    "pool(x, size={}, stride={})",
    "layer = Conv(3, 8, kernel_size={}, stride={})",
    "resize(image, size={}, scale={})",
    "figure(figsize={}, ratios={})",
    "check(\n    {},\n    {},\n)",
    "check(\n    {}, {}\n)",
    "assert run({}) == {}",
    "pairs = [{}, {}]",
    "block_size = {}; grid_size = {}",
]


@st.composite
def lists(draw):
    numbers = draw(st.lists(st.sampled_from([1, 1, 2, 3, 8, 64, 4096, 0, -3]), min_size=1, max_size=4))
    opening, closing = draw(st.sampled_from(["()", "[]", "\uff08\uff09"]))
    return opening + draw(st.sampled_from([", ", ",", "\uff0c"])).join(map(str, numbers)) + closing


@st.composite
def lines(draw):
    return draw(st.sampled_from(SENTENCES + CALLS)).format(draw(lists()), draw(lists()))


@settings(max_examples=400, derandomize=True)
@given(st.lists(lines(), min_size=1, max_size=4), st.sampled_from(["", "> ", "[rank0]: ", "    "]))
def test_sentences_and_unrelated_calls_never_give_a_case(written, prefix):
    text = "\n".join(prefix + line for line in "\n".join(written).split("\n"))
    assert [isinstance(case, Case) for case in read_text(text)] == [False]


@pytest.mark.parametrize(
    "strides", ["strides in bytes: [4, 16]", "stride_x: [1, 4]", "x.stride(0)=1", "stride: torch.Size([1, 4])"]
)
def test_strides_that_are_not_understood_keep_their_sizes_from_passing_for_row_major(strides):
    assert "row-major cannot be assumed" in error_of(f"shape: [4, 8]\n{strides}")
