"""The PyTorch lines of suggestions, run on PyTorch: they keep the values, and give the suggested operands."""

from math import prod
from random import Random

import pytest

from explorer import analyze, suggest
from explorer.core.view.view import View
from tests.core.roll.rolls import random_roll
from tests.formats.code.random_code import run, sizes_for

torch = pytest.importorskip("torch", reason="PyTorch is not installed")
CASES = 80


def strided(random, sizes, values_below):
    """Return a tensor whose dimensions may be out of order, have gaps, or repeat."""
    strides, span = [0] * len(sizes), 1
    for dim in random.sample(range(len(sizes)), len(sizes)) if random.random() < 0.4 else reversed(range(len(sizes))):
        strides[dim] = span * random.choice([1, 1, 1, 2, 0])
        span = max(span, strides[dim] * sizes[dim])
    return (torch.arange(span) * 7 % values_below).as_strided(sizes, strides)


def fields(tensor):
    return {"sizes": list(tensor.shape), "strides": list(tensor.stride())}


def view(tensor):
    return View(tuple(tensor.shape), tensor.stride())


def suggested(reports):
    """Return each suggestion that has lines. There must be many, or the test would show nothing."""
    found = [(given, each) for given, report in reports for each in suggest(report) if each.pytorch]
    assert len(found) > CASES // 10
    return found


def test_a_view_keeps_its_values_and_gets_the_suggested_strides():
    tensors = [strided(Random(seed), sizes_for(Random(seed)), 1000) for seed in range(CASES)]
    for x, suggestion in suggested((x, analyze({"version": 1, "kind": "view", **fields(x)})) for x in tensors):
        after = run(suggestion.pytorch, {"torch": torch, "x": x})["x"]
        assert (view(after), after.tolist()) == (suggestion.case.view, x.tolist()), suggestion.pytorch


def random_gather(random):
    sizes = list(sizes_for(random, random.randint(1, 3)))
    axis = random.randrange(-len(sizes), len(sizes))
    x = strided(random, [size + random.choice([0, 0, 2]) for size in sizes], 1000)
    sizes[axis] = random.randint(1, 7)
    index = strided(random, sizes, x.shape[axis])
    case = {"version": 1, "kind": "gather", "axis": axis, "input": fields(x), "index": fields(index)}
    return (x, axis, index), analyze(case)


def test_a_gather_keeps_its_result_and_gets_the_suggested_operands():
    for (x, axis, index), suggestion in suggested(random_gather(Random(seed)) for seed in range(CASES)):
        names = run(suggestion.pytorch, {"torch": torch, "x": x, "index": index})
        case = suggestion.case
        assert (view(names["x"]), view(names["index"])) == (case.input.view, case.index.view), suggestion.pytorch
        result = names["y"] if "y" in names else names["x"].gather(axis, names["index"])
        assert suggestion.title.startswith("Only if") or torch.equal(result, x.gather(axis, index)), suggestion.pytorch


def test_a_roll_keeps_its_result():
    reports = [random_roll(Random(seed)) for seed in range(2 * CASES)]
    for case, suggestion in suggested((report.case, report) for report in reports):
        x = (torch.arange(prod(case.shape)) % 100).to(getattr(torch, case.dtype)).view(case.shape)
        after = run(suggestion.pytorch, {"torch": torch, "x": x})["y"]
        assert torch.equal(after, x.roll(case.shifts, case.dims)), suggestion.pytorch


def random_split(random):
    shape = [random.randint(1, 12) for _ in range(random.randint(1, 3))]
    fields = {"shape": shape, "axis": random.randrange(-len(shape), len(shape)), "sections": random.randint(1, 4)}
    dtype = random.choice(["float32", "int16", "int64"])
    return analyze({"version": 1, "kind": "split", "platform": "teaching", "dtype": dtype, **fields})


def test_a_split_gets_the_suggested_operand():
    reports = [random_split(Random(seed)) for seed in range(CASES)]
    for case, suggestion in suggested((report.case, report) for report in reports):
        x = torch.ones(case.shape, dtype=getattr(torch, case.dtype))
        after, wanted = run(suggestion.pytorch, {"torch": torch, "x": x})["x"], suggestion.case
        assert (after.shape, str(after.dtype)) == (wanted.shape, f"torch.{wanted.dtype}"), suggestion.pytorch
