import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explorer import analyze, suggest

DIMS = st.lists(st.tuples(st.integers(1, 4), st.integers(0, 12)), max_size=4)


def view_report(sizes, strides, **fields):
    return analyze({"version": 1, "kind": "view", "sizes": sizes, "strides": strides, **fields})


def addresses(view):
    return np.lib.stride_tricks.as_strided(np.arange(400), view.sizes, [8 * stride for stride in view.strides])


@given(DIMS)
def test_a_rejected_view_gets_a_suggestion_that_is_accepted(dims):
    report = view_report([size for size, _ in dims], [stride for _, stride in dims])
    if report.status == "rejected":
        assert analyze(suggest(report)[0].case).status == "ok"


@given(DIMS)
def test_a_suggestion_can_hold_the_same_values_and_a_free_one_moves_none(dims):
    report = view_report([size for size, _ in dims], [stride for _, stride in dims])
    before = addresses(report.case.view).ravel()
    for suggestion in suggest(report):
        after = addresses(suggestion.case.view).ravel()
        if suggestion.cost.startswith("Free"):
            assert np.array_equal(after, before)
        copy = np.zeros(400, int)
        copy[after] = before
        assert np.array_equal(copy[after], before)


def test_the_cheaper_copy_comes_first_with_its_size():
    first, second = suggest(view_report([4, 5], [6, 0], dtype="float16"))
    assert (first.case.strides, first.cost) == ((1, 0), "A copy of 8 B.")
    assert (second.case.strides, second.cost, second.pytorch) == ((5, 1), "A copy of 40 B.", "x = x.contiguous()")


def test_a_dynamic_view_is_offered_its_example_values():
    [fixed] = suggest(view_report(["s0", 4], [4, 1], values={"s0": 3}))
    assert (fixed.title, analyze(fixed.case).result["layout"]) == ("Use constants for the symbols: s0 = 3", "dense")


def test_a_dense_view_gets_none():
    assert suggest(view_report([3, 4], [4, 1])) == []


def test_an_odd_stride_on_a_size_1_dimension_is_rewritten_by_one_line():
    [change] = suggest(analyze({"version": 1, "kind": "view", "sizes": [1, 4], "strides": [1, 1]}))
    assert change.pytorch == "x = x.as_strided([1, 4], [4, 1])"
    assert change.effect == "The layout becomes dense instead of unsupported."
