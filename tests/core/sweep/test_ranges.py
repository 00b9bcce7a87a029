import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.case import INT64_MAX, INT64_MIN
from explorer.core.errors import CaseError
from explorer.core.sweep.cliffs import cliffs
from explorer.core.sweep.default_choice import telling_knobs, telling_reading
from explorer.core.sweep.engine import Landscape
from explorer.core.sweep.knobs import Knob
from explorer.core.sweep.ranges import Span, default_lengths, default_span, fitted_span
from explorer.formats.samples import load_sample


@given(st.integers(INT64_MIN, INT64_MAX), st.sampled_from([0, 1, 256]), st.sampled_from([1, 128]), st.booleans())
def test_a_default_range_is_short_and_holds_the_present_value(value, lowest, step, powers):
    knob = Knob("size", value, lowest=lowest, step=step)
    values = default_span(knob, 15, powers=powers).axis(knob, value).values
    assert value in values or (powers and value < 1)
    assert 8 <= len(values) <= 16


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ((None, None, None), Span(96, 104, 1)),
        ((None, None, 8), Span(68, 132, 8)),
        ((90, None, None), Span(90, 104, 1)),
        ((500, None, None), Span(500, 508, 1)),
        ((None, 20, None), Span(1, 20, 1)),
        ((1, 3601, None), Span(1, 3601, 100)),
        ((1, 3601, 1), Span(1, 3601, 1)),
    ],
)
def test_what_was_not_typed_is_filled_in(typed, expected):
    assert fitted_span(Knob("size", 100), 9, *typed, powers=False) == expected


def test_a_range_keeps_to_the_knobs_own_step():
    offset = Knob("offset", 4096, lowest=0, step=512)
    assert fitted_span(offset, 5, None, None, None, powers=False) == Span(3072, 5120, 512)
    assert fitted_span(offset, 5, 0, 20_000, None, powers=False) == Span(0, 20_000, 1024)


@pytest.mark.parametrize(
    ("span", "cause"),
    [
        (Span(9, 3), "after its end"),
        (Span(1, 9, 0), "at least 1"),
        (Span(5, 7, None), "no power of two"),
        (Span(0, INT64_MAX), "exceed the limit"),
        (Span(0, 2**70, None), "int64"),
    ],
)
def test_a_bad_range_names_its_cause(span, cause):
    with pytest.raises(CaseError, match=cause):
        span.values()


def test_the_first_map_is_of_the_numbers_that_matter():
    # A row pitch and a row length make a gap or an overlap. The number of rows changes nothing.
    landscape = Landscape.around(analyze({"version": 1, "kind": "view", "sizes": [4, 8], "strides": [12, 1]}))
    knobs = telling_knobs(landscape)
    assert [knob.name for knob in knobs][:2] == ["size of dim 1", "stride of dim 0"]
    assert telling_reading(landscape, knobs).name == "Layout class"


def test_the_first_map_is_of_a_reading_that_changes():
    fill = {"version": 1, "kind": "broadcast", "dtype": "float32", "dst_sizes": [20], "dst_strides": [1]}
    landscape = Landscape.around(analyze(fill))
    assert telling_reading(landscape, telling_knobs(landscape)).name == "Padding of an aligned row, %"


@pytest.mark.parametrize(
    ("sample", "cliff"),
    [
        # An axis span of 3 is no power of two.
        ("dynamic_batch_top2", "Raising index size of dim 1 from 2 to 3 gives Static inner"),
        ("mixtral_top2_weights", "Raising index size of dim 1 from 2 to 3 gives Static inner"),
        # No power of two is 0.
        ("bias_broadcast", "Raising stride of dim 0 from 0 to 1 gives Unsupported"),
        ("broadcast_index_with_gap", "Raising index stride of dim 1 from 0 to 1 gives Rejected"),
    ],
)
def test_the_first_map_has_the_nearest_cliff(sample, cliff):
    landscape = Landscape.around(analyze(load_sample(sample)))
    knobs = telling_knobs(landscape)
    lengths = zip(knobs, default_lengths(landscape, 2), strict=False)
    sweep = landscape.sweep([default_span(knob, n, powers=knobs[knob]).axis(knob, knob.value) for knob, n in lengths])
    assert cliff in " ".join(cliffs(sweep, telling_reading(landscape, knobs), sweep.place_of({})))
