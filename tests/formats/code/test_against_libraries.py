"""Random snippets, read here and run on the real libraries."""

from random import Random

import numpy as np
import pytest

from explorer import analyze, view_of
from explorer.formats.code.writer import gather_code, roll_code
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample, sample_paths
from tests.formats.code.random_code import numpy_start, numpy_step, random_tensor, run, torch_start, torch_step

torch = pytest.importorskip("torch", reason="PyTorch is not installed")
SNIPPETS = 150


def libraries():
    return {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "np": np}


def operand(tensor):
    case = view_of(tensor)
    return {"dtype": case.dtype, "sizes": list(case.sizes), "strides": list(case.strides)}


def fields(case):
    """Return what the case states, with its operands' strides written out."""
    stated = {key: value for key, value in case.document().items() if key not in ("version", "name", "description")}
    for name in ("input", "index") if case.kind == "gather" else ():
        stated[name]["strides"] = list(getattr(case, name).view.strides)
    return stated


@pytest.mark.parametrize(("start", "step"), [(torch_start, torch_step), (numpy_start, numpy_step)])
def test_random_views_have_the_strides_and_dtype_of_the_library(start, step):
    for seed in range(SNIPPETS):
        random, names = Random(seed), libraries()
        code = "\n".join(random_tensor(random, names, start, step, random.randint(1, 4)))
        # The index states every field of its operand.
        case = read_text(f"{code}\ntorch.gather(x, 0, torch.zeros(x.shape).long())")[-1]
        assert fields(case)["input"] == operand(names["x"]), code


def random_call(random, x):
    """Return the lines that make `ids`, the call, and the call's axis."""
    axis, sizes = random.randrange(x.ndim), list(x.shape)
    form = random.choice(["gather", "along", "lookup", "select", "embedding" if x.ndim == 2 else "lookup"])
    if form in ("gather", "along"):
        sizes[axis] = random.randint(1, 5)
        sizes = [random.choice([1, size, size]) for size in sizes]
    else:
        sizes = [random.randint(1, 4) for _ in range(1 if form == "select" else random.randint(1, 2))]
    ids = random.choice(
        [
            f"torch.zeros({sizes}, dtype=torch.long)",
            f"torch.zeros({sizes[::-1]}).long().permute({list(reversed(range(len(sizes))))})",
            f"torch.randint(1, {[*sizes[:-1], 2 * sizes[-1]]})[..., ::2]",
            f"torch.LongTensor([0]).expand({sizes})",
        ]
    )
    dim = random.choice([axis, axis - x.ndim])
    calls = {
        "gather": [f"x.gather({dim}, ids)", f"torch.ops.aten.gather.default(x, {dim}, index=ids)"],
        "along": [f"torch.take_along_dim(input=x, indices=ids, dim={dim})"],
        "select": [f"x.index_select({dim}, ids)"],
        "lookup": [f"x[{':, ' * axis}ids]", f"x[..., ids{', :' * (x.ndim - axis - 1)}]"],
        "embedding": ["F.embedding(ids, x)", "torch.embedding(x, ids)"],
    }
    return form, 0 if form == "embedding" else axis, f"ids = {ids}\nout = {random.choice(calls[form])}"


def expected_gather(form, axis, x, ids):
    if form == "along":
        common = list(torch.broadcast_shapes(x.narrow(axis, 0, 1).shape, ids.narrow(axis, 0, 1).shape))
        x, ids = (each.expand([*common[:axis], -1, *common[axis + 1 :]]) for each in (x, ids))
    index = operand(ids)
    if form not in ("gather", "along"):
        flat = ids.reshape(-1)
        index["sizes"] = [len(flat) if dim == axis else size for dim, size in enumerate(x.shape)]
        index["strides"] = [flat.stride(0) * (dim == axis) for dim in range(x.ndim)]
        index |= {"broadcast": True} if x.ndim > 1 else {}
    return {"kind": "gather", "axis": axis, "input": operand(x), "index": index}


def test_random_calls_have_the_operands_and_results_of_pytorch():
    for seed in range(SNIPPETS):
        random, names = Random(seed), libraries()
        lines = random_tensor(random, names, torch_start, torch_step, random.randint(0, 2))
        form, axis, call = random_call(random, names["x"])
        code = "\n".join([*lines, call, "out.gather(0, torch.zeros(out.shape).long()).roll(2, -1)"])
        run(code, names)
        first, second, roll = map(fields, read_text(code))
        assert first == expected_gather(form, axis, names["x"], names["ids"]), code
        assert second["input"] == operand(names["out"]), code
        assert (roll["shape"], roll["dtype"]) == (second["input"]["sizes"], second["input"]["dtype"]), code


def is_legal(name):
    """The operator checks nothing of an empty roll, though PyTorch does."""
    case = load_sample(name)
    return analyze(case).status == "ok" and 0 not in getattr(case, "shape", ())


@pytest.mark.parametrize("name", list(filter(is_legal, sample_paths("gather", "roll"))))
def test_the_pytorch_of_a_sample_runs_and_has_the_sizes_of_its_case(name):
    case = load_sample(name)
    is_roll = case.kind == "roll"
    code = roll_code(case) if is_roll else gather_code(case)
    with torch.device("meta"):
        out = run(code, {})["out"]
    assert tuple(out.shape) == (case.shape if is_roll else case.examples(case.index.view.sizes))
