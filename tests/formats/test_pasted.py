import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.case import InvalidCase
from explorer.formats.pasted.reader import other_reading
from explorer.formats.reading import read_text
from tests.conformance import differences, read_vectors

VECTORS = read_vectors("pasted-views")

OUTPUT_CODE = """\
from torch._dynamo.testing import rand_strided
empty_strided_npu = torch._C._dynamo.guards._empty_strided_npu
# %mul : Tensor "f32[4, 8][8, 1]npu:0"
def call(args):
    assert_size_stride(arg0_1, (s0, 8), (16, 1))
    buf0 = empty_strided_npu((s0, 8), (8, 1), torch.float16)
    buf1 = empty_strided_npu((s0, 8), (8, 1, 1), torch.int64)
    return (reinterpret_tensor(buf0, (8, s0), (1, 8), 0), )
"""
FX_GRAPH = """\
def forward(self, s0: "Sym(s0)", ids: "i64[s0][1]npu:0", table: "bf16[1000, 64][64, 1]npu:0"):
    rows: "bf16[s0, 64]" = torch.ops.aten.mm.default(weights, table)
"""


def outcome(case):
    return str(case.errors[0]) if isinstance(case, InvalidCase) else (case.name, str(case.view), case.dtype)


@pytest.mark.parametrize("dressing", ["{}", "\ufeff\r\n  {}\r\n\r\n"], ids=["clean", "saved on Windows"])
def test_every_pasted_vector_holds(dressing):
    for vector in VECTORS:
        [case] = read_text(dressing.format(vector["text"].replace("\n", "\r\n")))
        if "error" in vector["expect"]:
            assert vector["expect"]["error"] in outcome(case), vector["name"]
        else:
            assert not isinstance(case, InvalidCase), (vector["name"], case)
            assert differences(vector["expect"], case.document()) == [], vector["name"]
            assert case.dtype == vector["expect"].get("dtype"), vector["name"]


def test_generated_code_gives_a_case_per_call_and_a_bad_one_stops_no_other():
    assert list(map(outcome, read_text(OUTPUT_CODE))) == [
        ("arg0_1", "[s0, 8] / [16, 1]", None),
        ("buf0", "[s0, 8] / [8, 1]", "float16"),
        "in a call on line 7, 2 sizes and 3 strides: each size needs one stride",
        ("buf0", "[8, s0] / [1, 8]", None),
    ]


def test_an_fx_graph_gives_a_case_per_tensor_and_says_what_it_assumed():
    cases = read_text(FX_GRAPH)
    assert list(map(outcome, cases)) == [
        ("ids", "[s0] / [1]", "int64"),
        ("table", "[1000, 64] / [64, 1]", "bfloat16"),
        ("rows", "[s0, 64] / [64, 1]", "bfloat16"),
    ]
    assert ["row-major" in case.description for case in cases] == [False, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "[rank0]: [2026-03-01 12:30:05,123] [INFO] [4711] q (see above, please): torch.Size([4, 8]) (1, 4)",
        ">>> x = torch.empty(8, 4).t()\n>>> x.shape\ntorch.Size([4, 8])\n>>> x.stride()\n(1, 4)",
        ">>> a = b.reshape((2, 2))\n>>> a.shape\n(4, 8)\n>>> a.strides\n(8, 32)\n>>> a.dtype\ndtype('<f8')",
        "In [3]: x.stride()\nOut[3]: (1, 4)\nIn [4]: x.shape\nOut[4]: torch.Size([4, 8])",
        "torch.Size([4, 8]) stride=(1, 4)",
        "INPUT_SHAPE = [4; 8]\nINPUT_STRIDES = [1; 4]",
        ".vectorized_strides = {1}\n.repeats = {4, 8}\n.strides = {1, 4}",
        "[[4, 8], [1, 4]]",
        "[4 8] [1 4]",
        '{"shape": [4, 8], "strides": [1, 4]}',
        "12:30:05 layout: (4, (8)) : (1, (4))",
        "memref<4x8xf32, offset: 0, strides: [1, 4]>",
        "buf = torch.empty_strided((4, 8), stride=(1, 4))",
    ],
)
def test_a_view_is_found_whatever_stands_around_it(text):
    [case] = read_text(text)
    assert outcome(case)[1] == "[4, 8] / [1, 4]"


@pytest.mark.parametrize("text", ["torch.empty_strided((4, 8), (1, 4))", "import torch\nx = torch.rand(8, 4)\nx.T"])
def test_a_whole_chain_becomes_a_chain_case(text):
    [case] = read_text(text)
    assert (case.chain, str(case.view)) == (text, "[4, 8] / [1, 4]")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("torch.empty(4).as_strided((9,), (1,))", "step 2, .as_strided((9,), (1,)): it reaches element 8"),
        ("x = torch.empty((4, 8)).t(", "never closed"),
        ("torch.Size([4, 8]) (8,", "bracket"),
        ("memref<4x8xf32", "bracket"),
        ("memref<*xf32>", "rank"),
        ("memref<4x8xf32, #map1>", "affine_map"),
        ("((2,3),4):(1,6)", "strides"),
        ("y = x.as_strided(x.shape, (1, 4))", "sizes"),
        ("shape=(" + "1, " * 200 + ")", "limit of 128"),
        ("shape=" + "(" * 100, "limit of 32"),
        ("[INFO] 12:30:05 worker(3) stopped [code x]", "not recognised"),
    ],
    ids=lambda text: text[:40],
)
def test_a_refusal_names_its_cause(text, message):
    [case] = read_text(text)
    assert message in outcome(case)


@pytest.mark.parametrize(
    ("text", "strides"),
    [
        ("(8, 4) (4, 32) float32", (4, 32)),
        ("np.lib.stride_tricks.as_strided(a, (4, 4), (16, 4))", (16, 4)),
        ("shape=(8, 4) strides=(4, 32) float32", (1, 8)),
        ("shape=(8, 4) strides=(1, 8) float32", None),
        ("(8, 4) (4, 32)", None),
        ("(8, 4) (4, 32) int8", None),
        ("torch.Size([8, 4]) (4, 32) torch.float32", None),
        ("f32[8, 4][4, 32]", None),
    ],
)
def test_the_other_reading_is_offered_only_where_there_is_one(text, strides):
    other = other_reading(text)
    assert (other and other.strides) == strides


@given(st.sampled_from([vector["text"] for vector in VECTORS]), st.data())
def test_damaged_text_gives_cases_or_messages(text, data):
    start = data.draw(st.integers(0, len(text)))
    damaged = (
        text[:start] + data.draw(st.text("()[],:<?x 0", max_size=2)) + text[start + data.draw(st.integers(0, 9)) :]
    )
    outcomes = list(map(outcome, read_text(damaged)))
    assert outcomes
    assert all(outcomes)
