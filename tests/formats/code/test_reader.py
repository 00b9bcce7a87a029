from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import Case, analyze
from explorer.core.errors import CaseError
from explorer.core.view.chain.values import Need, Wanted
from explorer.formats.code.reader import read_code
from explorer.formats.code.unknowns import read_answer
from explorer.formats.code.writer import gather_code, roll_code
from explorer.formats.files.opening import open_files
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample, sample_paths

X = "x = torch.randn(4, 8)\n"
IDS = "ids = torch.zeros(4, 2).long()\n"
MODEL = '''\
import torch, torch_npu
class Router(nn.Module):
    def __init__(self, vocab=1000, width=64):
        super().__init__()
        self.table = nn.Embedding(vocab, width, padding_idx=0)
        self.norm = nn.LayerNorm(width)
        self.gate = nn.Linear(width, 8, bias=False)

    def forward(self, ids):
        """Pick two experts.

        ids = None
        """
        scores = self.gate(self.table(ids)).softmax(dim=-1)
        _, best = torch.topk(scores, 2, dim=-1)
        return scores.gather(-1, best)

if __name__ == "__main__":
    device = torch.device("npu:0" if torch.npu.is_available() else "cpu")
    model = torch.compile(Router().to(device).half().eval(), backend="inductor")
    with torch.no_grad():
        for _ in range(100):
            out = model(torch.randint(0, 1000, (2, 16), device=device))
'''
EXPORT = """\
ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, att: "f16[s0, 64, 32]", pos: "i64[64, 64]"):
            size: "Sym(s0)" = torch.ops.aten.sym_size.int(att, 0)
            conv: "f16[s0, 64, 32]" = torch.ops.aten.conv1d.default(att, att);  att = None
            expand: "i64[s0, 64, 64]" = torch.ops.aten.expand.default(pos, [size, 64, 64])
            gather: "f16[s0, 64, 64]" = torch.ops.aten.gather.default(conv, -1, expand)
"""


def brief(case):
    if not isinstance(case, Case):
        return str(case.errors[0])
    if case.kind == "gather":
        return f"{case.input.element_dtype} {case.input.view} along {case.axis} by {case.index.view}"
    return f"{case.dtype} {case.shape} by {case.shifts} on {case.dims}" if case.kind == "roll" else str(case.view)


def briefs(text):
    return list(map(brief, read_text(text)))


def test_a_model_is_followed_through_its_class_and_a_long_loop_is_said_to_be_read_once():
    assert briefs(MODEL) == [
        "float16 [1000, 64] / [64, 1] along 0 by [32, 64] / [1, 0]",
        "float16 [2, 16, 8] / [128, 8, 1] along 2 by [2, 16, 2] / [32, 2, 1]",
    ]
    assert "Of the loop on line 22, only the first pass is read." in read_text(MODEL)[1].description


def test_an_fx_print_gives_its_calls_with_strides_worked_out_along_the_views():
    assert briefs(EXPORT) == ["float16 [s0, 64, 32] / [2048, 32, 1] along 2 by [s0, 64, 64] / [0, 64, 1]"]
    assert "assumed to be row-major" in read_text(EXPORT)[0].description


@pytest.mark.parametrize(
    "text",
    [
        X + "x = x.t()\nprint(torch.roll(x, 1, 0))",
        "torch.normal(0, 1, size=(2, 8, 4))[torch.tensor(1)].roll(1, 0)",
        "torch.add(torch.ones(8, 4).half(), 1, out=torch.empty(8, 4)).roll(1, 0)",
        X + "y = x\nx.t_()\ny.roll(1, 0)",
        X + "if x.size(0) > 9:\n    x = x[:2]\nelif True:\n    x = x.T\nelse:\n    x = x[0]\nx.roll(1, 0)",
        X + "def f(t, *, by=1):\n    return t.T.roll(by, 0)\nf = torch.compile(f)\nf(x)",
        X + "timeit(lambda: x.T.roll(1, 0))\nx = None",
        X + "try:\n    x = x.T\nexcept Exception:\n    x = None\nfinally:\n    x.roll(1, 0)",
        "x = torch.randn(8, 4)\n        x += 1\n        x.uniform_()\n        x.roll(1, 0)",
        "cfg = {'n': 2 << 2}\nshape = (cfg['n'],) + (int(5 * 0.8),)\ntorch.empty(*shape).roll(1, 0)",
        "from torch import randn, roll as shift\nshift(randn(8, 4), 1, 0)",
        "a, b = (t.T for t in torch.empty(8, 8).chunk(2))\nb.roll(1, 0)",
        "torch.set_default_dtype(torch.half)\ntorch.empty(8, 4).float().roll(1, 0)",
        "In [1]: x = np.zeros((8, 4),\n   ...:     'f4')\nIn [2]: np.roll(x, 1, axis=0)\nOut[2]:\narray([[0., 0.,",
        "我的代码（很慢\nx = torch.randn（8，4）\n然后:\ntorch.roll(x, 1, 0)  # 慢\n为什么？",  # noqa: RUF001
        "\ufeffx = torch.randn(8, 4)\r\n\r\n\tx.roll(1, 0)\r\n",
        "[rank0]: x = torch.randn(8, 4)\n[rank0]: y = x + 1\n[rank0]: y.roll(1, 0)",
    ],
)
def test_the_same_roll_is_found_however_the_code_gets_there(text):
    assert briefs(text) == ["float32 (8, 4) by (1,) on (0,)"]


def test_each_pass_of_a_short_loop_gives_a_case_and_repeats_do_not():
    text = "for dtype in [torch.half, torch.int8]:\n  for _ in range(3):\n    torch.empty(4, dtype=dtype).roll(1)"
    assert briefs(text) == ["float16 (4,) by (1,) on ()", "int8 (4,) by (1,) on ()"]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("np.roll(a, 1, axis=(0, 1))", "int64 (4, 6) by (1, 1) on (0, 1)"),
        ("np.roll(a, (1, 2))", "int64 (4, 6) by (3,) on ()"),
        ("np.take(a, [0, 2, 2], axis=1)", "int64 [4, 6] / [6, 1] along 1 by [4, 3] / [0, 1]"),
        ("np.take_along_axis(a, a.argmax(1, keepdims=True), 1)", "int64 [4, 6] / [6, 1] along 1 by [4, 1] / [1, 1]"),
        ("np.take_along_axis(a, np.array([[0, 1]]), axis=1)", "int64 [4, 6] / [6, 1] along 1 by [4, 2] / [0, 1]"),
        ("a[[1, 2], 1:4]", "int64 [4, 3] / [6, 1] along 0 by [2, 3] / [1, 0]"),
    ],
)
def test_numpy_calls_follow_numpy(call, expected):
    assert briefs(f"a = np.arange(24).reshape(4, 6)\n{call}") == [expected]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("torch.roll(x, (-3, -3), (1, 2))", "line 1: the code does not give the sizes of x."),
        ("rows = table[ids]", "the sizes of table and ids"),
        ("y = feat.permute(0, 2, 1)", "the sizes of feat"),
        ("y = x + 1\ntorch.roll(y, -self.shift)", "the sizes of x, or the value of self.shift"),
        ("x = torch.empty(B, 4)\nx.roll(1)", "the value of B"),
        ("x = torch.randn(shape)", "the value of shape"),
        ("torch.ones(4, dtype=kind).roll(1)", "the dtype kind"),
        (X + "x = foo(x)\nx.roll(1)", "the sizes of x (foo(x) on line 2 cannot be evaluated here)"),
        (X + "x = foo(x)", "the sizes of x (foo(x) on line 2"),
        (X + "if flag:\n    x = x.t()\nx.roll(1)", "x depends on how the block on line 2 runs"),
        ("shape = [4]\nshape.append(8)\ntorch.empty(shape).roll(1)", "the value of shape"),
        (X + "x = x.transpose(0, 1\nx.roll(1)", "line 2: the text is not complete Python ('(' was never closed)"),
        (X + "y = x.tranpose(0, 1)", "did you mean 'transpose'?"),
        ("x = torch.emtpy(4, 8)", "did you mean 'empty'?"),
        (X + "x.gather(1, x)", "line 2: index.dtype: an index is int32 or int64, not float32"),
        (X + IDS + "x.gather(2, ids)", "line 3: step 2, .gather(2, ids): dimension 2 is out of range"),
        (X + "x[x > 0]", "On line 2, x[x > 0] is not modelled: its index is a boolean mask."),
        (X + IDS + "x[ids, ids]", "it has several index tensors"),
        (X + IDS + "torch.take(x, ids)", "it has no axis"),
        (X + "tf.gather(x, [1])", "tf.gather(x, [1]) is not modelled"),
        (X + "".join(f"{' ' * n}for _ in range(16):\n" for n in range(5)) + "     x.t()", "limit of 100,000"),
    ],
)
def test_what_cannot_be_read_gets_one_message_and_no_case(text, words):
    [message] = briefs(text)
    assert words in message


def test_a_call_that_is_not_modelled_is_listed_beside_the_others_and_is_no_error():
    opened = open_files(
        [("repro.py", BytesIO(f"{X}{IDS}x.scatter_(1, ids, 1.0)\nx[ids] = 0\nx.gather(1, ids)".encode()))]
    )
    [case] = opened.cases
    assert "On line 3, x.scatter_(1, ids, 1.0) is not modelled: it writes by index" in case.description
    assert [each.source for each in opened.passed_over] == ["repro.py: line 3", "repro.py: line 4"]


def test_answers_stand_in_for_what_the_code_leaves_open():
    text = "picked = h.gather(1, ids.unsqueeze(-1).expand(-1, -1, h.size(-1)))\npicked.roll(k, 1)"
    [waiting] = read_text(text)
    texts = dict(zip(waiting.needs, [("2 x 9 x 5", "float16"), ("2, 3", None), ("-1", None)], strict=True))
    assert [need.name for need in texts] == ["h", "ids", "k"]
    gather, roll = read_code(text, {need: read_answer(need, *typed) for need, typed in texts.items()})
    assert brief(gather) == "float16 [2, 9, 5] / [45, 5, 1] along 1 by [2, 3, 5] / [3, 1, 0]"
    assert gather.index.dtype == "int64"
    assert "ids was given the sizes [2, 3]." in gather.description
    assert "assumed to be row-major" in gather.description
    assert brief(roll) == "float16 (2, 3, 5) by (-1,) on (1,)"


def test_a_wrong_answer_is_refused_at_its_field():
    with pytest.raises(CaseError, match="the size -4 is negative"):
        read_answer(Need("x", Wanted.TENSOR), "-4, 8", None)


@pytest.mark.parametrize(
    "ending",
    [
        "y = x[:, :3]\nloss = y.sum()\nprint(x.shape, loss.item())\nassert y.is_contiguous()\ntorch.save(x, 'x.pt')",
        "print(x[:, :3].stride())",
        "y = x[:, :3]\ntorch.Size([4, 3]) (8, 1) torch.float32\ny.shape=torch.Size([4, 3])\ny.stride(): (8, 1)",
        "y = x[:, :3]\nmodel = Net().npu()\nparts = line.split(',')",
    ],
)
def test_the_last_view_is_not_displaced_by_what_only_looks_at_it(ending):
    assert briefs(X + ending) == ["[4, 3] / [8, 1]"]


def test_the_verdict_says_that_a_later_line_was_not_understood():
    [case] = read_text(X + "y = x[:, :3]\nz = F.pad(y, (1, 2))")
    assert "This is the view of y on line 2. What line 3 does" in analyze(case).verdict.reason


@pytest.mark.parametrize("name", sample_paths("gather", "roll"))
def test_the_pytorch_of_a_sample_reads_back_as_its_operands(name):
    case = load_sample(name)
    [again] = read_text(roll_code(case) if case.kind == "roll" else gather_code(case))
    if case.kind == "roll":
        assert brief(again) == brief(case)
        return
    for before, after in ((case.input, again.input), (case.index, again.index)):
        assert after.view.sizes == case.examples(before.view.sizes)
        assert after.view.strides == case.examples(before.view.strides)
        assert after.element_dtype == before.element_dtype


pieces = st.sampled_from(
    [
        *("\n", "\n  ", "x", "ids", "y = ", "def f(a):", "f(", "for i in ", "if ", ":", "else:", "class A:", "return "),
        *("torch.roll(", ".gather(", "np.take(", "F.embedding(", ".topk(", "nn.Embedding(", ".reshape(", "np.ones("),
        *(
            "(",
            ")",
            ")",
            ")",
            "[",
            "]",
            ", ",
            ", ",
            "0",
            "1",
            "-1",
            "0.5",
            "s0",
            "None",
            "...",
            "*",
            " + ",
            "'a'",
            "[]",
        ),
    ]
)


@given(st.lists(pieces, max_size=14))
def test_any_code_gives_cases_or_messages(parts):
    outcomes = briefs(X + IDS + "".join(parts))
    assert outcomes
    assert all(outcomes)
