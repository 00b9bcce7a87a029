import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.suggestions import suggest
from tests.conformance import read_vectors
from tests.numpy_torch import run_lines


def roll(shape, shifts, dims, dtype="float32", **fields):
    return analyze(
        {"version": 1, "kind": "roll", "shape": shape, "shifts": shifts, "dims": dims, "dtype": dtype} | fields
    )


@st.composite
def rolls(draw):
    sizes = st.sampled_from([1, 2, 3, 5, 9, 12, 33, 70])
    shape = draw(st.lists(sizes, min_size=1, max_size=3) | st.lists(st.integers(1, 2), min_size=9, max_size=10))
    dims = draw(st.lists(st.integers(-len(shape), len(shape) - 1), max_size=3))
    shifts = [draw(st.integers(-9, 9) | st.just(2**63 - 1)) for _ in dims or [0]]
    dtype = draw(st.sampled_from(["int8", "int16", "float32", "uint64"]))
    return roll(shape, shifts, dims, dtype, platform=draw(st.sampled_from(["teaching", "ascend950"])))


@settings(max_examples=150)
@given(rolls())
def test_the_pytorch_lines_give_the_same_values_through_the_suggested_call(report):
    case = report.case
    expected = x = np.random.default_rng(0).integers(1, 100, case.shape).astype(case.dtype)
    for shift, dim in zip(case.shifts, case.dims or [None], strict=True):
        expected = np.roll(expected, shift % (x.size if dim is None else x.shape[dim]), dim)
    for suggestion in suggest(report):
        names, [call] = run_lines(suggestion.pytorch, x)
        new = suggestion.case
        assert np.array_equal(names["y"], expected)
        assert call == (new.shape, new.shifts, new.dims, new.dtype)


def test_rows_are_padded_to_give_idle_cores_work():
    # 66 rows are 2 each for 33 cores; 127 is the least that reaches core 63.
    [padding] = suggest(roll([66, 64], [8], [1]))[-1:]
    assert padding.case.shape == (127, 64)
    assert "on 64 cores, instead of 33 on 33. The busiest core still moves 512 B." in padding.effect
    assert padding.cost == "A copy of 31.75 KiB, of which 15.25 KiB is padding."


def test_a_rolled_axis_is_never_padded():
    assert suggest(roll([65, 65], [1, 1], [0, 1])) == []


def test_a_free_view_comes_before_a_padded_row():
    view, padding = suggest(roll([64, 4096, 2], [1], [1]))
    assert (view.case.shape, view.case.dtype, padding.case.shape) == ((64, 4096, 1), "int64", (64, 4096, 8))
    assert "Gone: roll.padded_rows" in view.effect


def test_a_run_past_32_bits_is_rolled_in_parts():
    parts = next(each for each in suggest(roll([2**29, 4], [1], [1])) if "at a time" in each.title)
    assert parts.case.shape == (2**28, 4)
    assert not analyze(parts.case).has_errors
    x = np.arange(24).reshape(6, 4)
    assert np.array_equal(run_lines(parts.pytorch.replace(str(2**28), "4"), x)[0]["y"], np.roll(x, 1, 1))


def test_no_suggestion_for_a_vector_is_refused():
    cases = [each.case for vector in read_vectors("roll") for each in suggest(analyze(vector["case"]))]
    assert {analyze(case).status for case in cases} == {"ok"}
