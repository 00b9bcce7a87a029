import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, split_list
from explorer.core.view.chain import MAX_CHAIN_STEPS, run_chain
from explorer.core.view.view import View
from tests.conformance import failing_vectors


def view_of(text):
    return View(*(tuple(map(parse_expression, split_list(part))) for part in text.split(" / ")))


def test_every_chain_vector_holds():
    assert failing_vectors("view-chains") == {}


def test_each_step_keeps_its_text_its_offset_and_whether_it_copied():
    chain = run_chain("torch.empty(4, 6, dtype=torch.half).chunk(2, dim=1)[1].T.reshape(-1)")
    assert [(step.text, str(step.view), step.offset, step.copied) for step in chain.steps] == [
        ("torch.empty(4, 6, dtype=torch.half)", "[4, 6] / [6, 1]", 0, False),
        (".chunk(2, dim=1)[1]", "[4, 3] / [6, 1]", 3, False),
        (".T", "[3, 4] / [1, 6]", 3, False),
        (".reshape(-1)", "[12] / [1]", 0, True),
    ]
    assert chain.dtype == "float16"


@pytest.mark.parametrize(
    "text",
    [
        "x = torch.empty(2, 3, 4).transpose(1, 2)  # swap",
        "\ufeff  torch.empty(2, 3, 4)\r\n    # swap\r\n    .transpose(1, 2)\r\n",
        "(torch.empty(2, 3, 4)\n  .transpose(1, 2))",
        "torch.empty(2, 3, 4) \\\n  .transpose(1, 2);",
        ">>> import torch\n>>> x = torch.rand(2, 3,\n... 4)\n>>> y = x.mT\n>>> y.stride()",
        "torch.empty（2，3，4）.swapaxes（1，2）",  # noqa: RUF001
        "B, T = 2, 3\nx = torch.ones(B, T, T + 1, requires_grad=True)\nx = torch.transpose(x, 1, 2)\nprint(x)",
        "x = torch.zeros(2, 12)\nb, n = x.shape\nx.view(x.size(0), n // 4, x.shape[-1] // 3).permute(0, 2, 1)",
        "x = torch.empty(2, 12)\nx.view(*x.shape[:-1], 3, 4).detach().movedim(source=1, destination=2)",
        "device = 'npu:0'\ntorch.randint(0, 9, (2, 3, 4), device=device).mT.to(device).clone()",
        "q, k = torch.empty(4, 3, 4).chunk(2)\nq.mT",
    ],
)
def test_chains_are_read_as_people_type_them(text):
    assert run_chain(text).steps[-1].view == View((2, 4, 3), (12, 1, 4))


@pytest.mark.parametrize(
    ("text", "view", "copied", "dtype"),
    [
        ("torch.empty(())", "[] / []", False, None),
        ("torch.empty(5)[2].expand(1, 3)", "[1, 3] / [0, 0]", False, None),
        ("torch.empty(2, 0, 3).view(0, 6)", "[0, 6] / [6, 1]", False, None),
        ("torch.empty(2, 0, 3).mT.contiguous()", "[2, 3, 0] / [3, 1, 3]", False, None),
        ("torch.empty(4, 6).t().clone()", "[6, 4] / [1, 6]", True, None),
        ("torch.empty(4, 6)[:, ::2].t().half()", "[3, 4] / [1, 3]", True, "float16"),
        ("torch.empty(4, 6)[:, ::2].float()", "[4, 3] / [6, 2]", False, "float32"),
        ("torch.arange(4).expand(2, 4).to(torch.int32)", "[2, 4] / [4, 1]", True, "int32"),
        ("torch.empty(4, 6)[:, :3].npu()", "[4, 3] / [3, 1]", True, None),
        ("torch.empty(4, 6, device='npu:1')[:, :3].to('npu')", "[4, 3] / [6, 1]", False, None),
        ("torch.empty(4, 6).split([1, 5], dim=1)[1].repeat(2, 1, 1)", "[2, 4, 5] / [20, 5, 1]", True, None),
    ],
)
def test_scalars_empty_tensors_and_copies_follow_pytorch(text, view, copied, dtype):
    chain = run_chain(text)
    assert (chain.steps[-1].view, chain.steps[-1].copied, chain.dtype) == (view_of(view), copied, dtype)


@pytest.mark.parametrize(
    ("text", "view", "offset"),
    [
        ("torch.empty(B, T, 768).view(B, T, -1, 64).transpose(1, 2)", "[B, 12, T, 64] / [768*T, 64, 768, 1]", "0"),
        ("torch.empty(B, H, T, D).transpose(1, 2).reshape(B, T, -1)", "[B, T, H*D] / [T*H*D, H*D, 1]", "0"),
        ("torch.empty(B, H, T, D).transpose(1, 2).clone()", "[B, T, H, D] / [H*T*D, D, T*D, 1]", "0"),
        ("torch.empty(a, b).t().contiguous()", "[b, a] / [a, 1]", "0"),
        ("torch.arange(n)[:, None].expand(-1, d)", "[n, d] / [1, 0]", "0"),
        ("torch.empty(B, T, 8)[:, -1]", "[B, 8] / [8*T, 1]", "8*T - 8"),
        ("torch.empty(B, T, 8)[:, 1:].view(B, T - 1, -1, 2)", "[B, T - 1, 4, 2] / [8*T, 8, 2, 1]", "8"),
        ("torch.empty(B, T, 8)[:, :-1].reshape(-1, 8)", "[B*T - B, 8] / [8, 1]", "0"),
        ("torch.empty(B, 2*n)[:, 1::2]", "[B, n] / [2*n, 2]", "1"),
        ("torch.empty(B, n)[:, ::2]", "[B, ceiling(n/2)] / [n, 2]", "0"),
        ("torch.empty(B, D)[..., D//2:]", "[B, D - D//2] / [D, 1]", "D//2"),
        ("torch.empty(B, 3*C).chunk(3, -1)[2]", "[B, C] / [3*C, 1]", "2*C"),
        ("torch.empty(B, 3*C).split(C, dim=1)[1]", "[B, C] / [3*C, 1]", "C"),
        ("torch.empty(B, 1, 4).squeeze(1).flatten()", "[4*B] / [1]", "0"),
        ("torch.empty(n + 3).unfold(0, 4, 1)", "[n, 4] / [1, 1]", "0"),
    ],
)
def test_everyday_steps_take_symbols(text, view, offset):
    last = run_chain(text).steps[-1]
    assert (last.view, last.offset) == (view_of(view), parse_expression(offset))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("torch.empty(s0, 8)[:4]", "step 2, [:4]: it is unknown whether 4 <= s0"),
        ("torch.empty(s0, 1).squeeze()", "unknown whether s0 == 1"),
        ("torch.empty(s0).expand(s1)", "unknown whether s0 == s1"),
        ("torch.empty(s0).view(-1, 4)", "unknown whether s0 is a multiple of 4"),
        ("torch.empty(s0).chunk(2)[1]", "unknown whether s0 is a multiple of 2"),
        ("torch.empty_strided((4, 8), (t0, 1)).reshape(-1)", "unknown whether t0 == 8"),
        ("torch.empty(4, 6).t().view(24)", "step 3, .view(24): in [6, 4] / [1, 6], dim 0's stride 1 is not the 24"),
        ("torch.empty(4, 6).view(5, 5)", "[5, 5] holds 25 elements, but [4, 6] holds 24"),
        ("torch.empty(4, 6).tranpose(0, 1)", "did you mean 'transpose'?"),
        ("torch.empty(4, 6).transpose(0)", "'dim1' (it takes dim0, dim1)"),
        ("torch.empty(4, 6).transpose(0, d)", "dim1 must be a whole number, not 'd'"),
        ("torch.empty(4, 6).t", "write .t()"),
        ("torch.empty(4, 6).chunk(2).t()", "pick one"),
        ("a, b, c = torch.empty(4, 6).chunk(3)", "gives 2 pieces, for 3 names"),
        ("torch.empty(4, 6)[[0, 1]]", "a gather, not a view"),
        ("torch.empty(4, 2.5)", "'2.5' is not an integer"),
        ("torch.empty(4, dtype=torch.flaot16)", "did you mean 'float16'?"),
        ("torch.empty(4, 6", "'(' was never closed"),
        ("x.t()", "start with one, such as torch.empty"),
        ("", "there is no tensor"),
        ("__import__('os').getcwd()", "there is no tensor"),
        ("torch.empty(9**9**9)", "exponent"),
        ("torch.empty(2**40, 2**40, 2**40)", "outside the int64 range"),
        ("torch.empty(2)" + ".t()" * MAX_CHAIN_STEPS, "limit of 100 steps"),
        ("torch.empty(2)[" + "None," * 200 + "]", "exceed the limit of 128"),
        ("torch.empty(2)" + " " * 5000, "characters exceed the limit"),
        ("torch.empty(" + "-" * 3000 + "2)", "nested too deeply"),
    ],
    ids=lambda text: text[:50],
)
def test_a_refusal_names_the_step_and_the_reason(text, message):
    with pytest.raises(CaseError) as refusal:
        run_chain(text)
    assert refusal.value.field == "chain"
    assert message in refusal.value.message


bounds = st.none() | st.integers(-5, 5)
slices = st.builds(slice, bounds, bounds, st.integers(1, 3))


@given(st.permutations(range(3)), st.tuples(slices, slices, slices), st.sampled_from([(-1,), (1, -1), (-1, 1, 1)]))
def test_a_chain_addresses_the_elements_that_numpy_holds(order, index, shape):
    written = ", ".join(f"{part.start}:{part.stop}:{part.step}" for part in index)
    steps = run_chain(f"torch.arange(60).view(3, 4, 5).permute({order})[{written}].reshape({shape})").steps
    expected = np.arange(60).reshape(3, 4, 5).transpose(order)[index]
    last = steps[-2] if steps[-1].copied else steps[-1]
    assert [last.offset + np.dot(at, last.view.strides) for at in np.ndindex(last.view.sizes)] == list(expected.flat)


fragments = st.sampled_from(
    [
        *(".view(", ".split(", ".to(", ".expand(", ".T", ".chunk(2)", ".size(", ".shape", "[", "]", "(", ")", ")"),
        *(",", ":", "-1", "0", "2", "s0", "x", "*", "None", "...", "dim=", "\n", "x = ", "torch.half", "'a'", "/"),
    ]
)


@given(st.lists(fragments, max_size=8))
def test_any_text_gives_a_report(parts):
    report = analyze({"version": 1, "kind": "view", "chain": "x = torch.empty(4, s0)\nx" + "".join(parts)})
    assert report.status != "invalid" or report.findings[0].field == "chain"
