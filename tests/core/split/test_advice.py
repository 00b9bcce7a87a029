import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.analysis import analyze, replay
from explorer.core.suggestions import suggest
from tests.conformance import read_vectors
from tests.numpy_torch import run_lines


def split(shape, **fields):
    return analyze({"version": 1, "kind": "split", "shape": shape} | fields)


@st.composite
def splits(draw):
    shape = draw(st.lists(st.integers(1, 12), min_size=1, max_size=3) | st.just([2, 1, 2, 1, 2, 1, 2, 1, 2]))
    cuts = draw(st.lists(st.integers(-6, 14), min_size=1, max_size=3).map(sorted))
    return dict(
        shape=shape,
        axis=draw(st.integers(-len(shape), len(shape) - 1)),
        dtype=draw(st.sampled_from(["float32", "int16", "int64"])),
        platform=draw(st.sampled_from(["teaching", "ascend910b"])),
        **draw(st.sampled_from([{"indices": cuts}, {"sections": draw(st.integers(1, 4))}])),
    )


def values_by_slice(slices, dtype):
    """Values count up from 1, so 0 is padding or the high word of an int64."""
    dtype = "int32" if dtype == "int64" else dtype
    return [[value for value in np.ascontiguousarray(each).ravel().view(dtype).tolist() if value] for each in slices]


@settings(max_examples=150)
@given(splits())
def test_each_slice_keeps_its_values_and_the_operator_gets_them_right(fields):
    report = split(**fields)
    case = report.case
    x = np.arange(1, np.prod(case.shape) + 1).reshape(case.shape).astype(case.dtype)
    for suggestion in suggest(report):
        new, title = suggestion.case, suggestion.title.lower()
        whole, axis = (x.ravel(), 0) if "flatten first" in title else (x, case.axis)
        sections = case.sections or ("equal slices" in title and case.indices[0] % 2**32)
        cuts = [-(-whole.shape[axis] // sections) * n for n in range(1, sections)] if sections else case.indices
        expected = values_by_slice(np.split(whole, cuts, axis), x.dtype)

        first_part = run_lines(suggestion.pytorch, x)[0]
        assert (first_part["x"].shape, first_part["x"].dtype.name) == (new.shape, new.dtype)
        got = [[] for _ in range(new.sections or len(new.indices) + 1)]
        for number in range(len(first_part.get("parts", [x]))):
            part = run_lines(suggestion.pytorch.replace("parts[0]", f"parts[{number}]"), x)[0]["x"]
            slices = values_by_slice(np.split(part, new.sections or new.indices, new.axis), x.dtype)
            assert slices == list(map(sorted, slices))
            got = [sorted(earlier + later) for earlier, later in zip(got, slices, strict=True)]
        assert got == expected + [[]] * ("add a cut point" in title)
        assert replay(analyze(new)).mismatches == 0


def test_a_prefill_is_split_a_tile_at_a_time():
    # A tile is 6,144 elements, so two rows of 2,304.
    [suggestion] = suggest(split([1, 128, 2304], axis=-1, sections=3))
    assert (suggestion.case.shape, suggestion.case.axis) == ((2, 2304, 1), 1)
    assert suggestion.cost.startswith("64 calls")


def test_both_readings_of_a_single_cut_point_are_offered():
    assert {(each.case.indices, each.case.sections) for each in suggest(split([32], indices=[2]))} == {
        ((2, 32), None),
        (None, 2),
    }


def test_no_suggestion_for_a_vector_is_refused():
    cases = [each.case for vector in read_vectors("split") for each in suggest(analyze(vector["case"]))]
    assert {analyze(case).status for case in cases} == {"ok"}
