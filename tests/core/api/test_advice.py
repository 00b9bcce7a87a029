import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.analysis import analyze, replay
from explorer.core.suggestions import suggest
from explorer.formats.samples import load_sample
from tests.conformance import read_vectors


def addresses(sizes, strides):
    return sum(index * stride for index, stride in zip(np.indices(sizes), strides, strict=True))


@pytest.mark.parametrize(
    ("sample", "field", "value"),
    [
        ("negative_gap_load", "op", "Nddma"),
        ("zero_stride_load", "op", "Nddma"),
        ("odd_pitch_load", "ub_strides", (8, 1)),
        ("odd_pitch_load", "ub_strides", (3, 1)),
        ("unaligned_loop_load", "ub_strides", (16, 8, 1)),
        ("packed_rows_max", "src_strides", (8, 1)),
        ("idle_tail_sum", "sizes", (2, 8)),
        ("strided_output_transpose", "dst_strides", (2, 1)),
        ("missing_axis_broadcast", "src_sizes", (1, 8)),
        ("spaced_source_broadcast", "src_strides", (1, 0)),
    ],
)
def test_the_mend_is_offered(sample, field, value):
    assert value in [getattr(each.case, field) for each in suggest(analyze(load_sample(sample)))]


@given(st.lists(st.tuples(st.integers(2, 5), st.integers(0, 9)), min_size=1, max_size=4), st.integers(0, 3))
def test_every_wrong_load_is_mended_and_reads_the_same_elements(axes, spare):
    sizes, gm_strides = zip(*axes, strict=True)
    ub_strides = np.empty([*sizes[:-1], sizes[-1] + spare], "int8").strides
    fields = {"sizes": sizes, "gm_strides": gm_strides, "ub_strides": ub_strides}
    report = analyze({"version": 1, "kind": "copy", "op": "Load", "dtype": "float32"} | fields)
    suggestions = suggest(report)
    assert suggestions or not report.has_errors
    for new in (each.case for each in suggestions):
        assert np.array_equal(addresses(new.sizes, new.gm_strides), addresses(sizes, gm_strides))
        assert len(np.unique(addresses(new.sizes, new.ub_strides))) == np.prod(sizes)
        assert replay(analyze(new)).mismatches == 0


def test_a_transposed_reduce_puts_the_same_sums_at_the_same_addresses():
    old = load_sample("middle_axis_sum")
    [new] = (each.case for each in suggest(analyze(old)))
    x = np.random.default_rng(0).integers(100, size=old.sizes)
    permuted = x.transpose([old.axis_names.index(name) for name in new.axes])
    sums = [
        np.bincount(addresses(case.sizes, case.dst_strides).ravel(), values.ravel())
        for case, values in ((old, x), (new, permuted))
    ]
    assert np.array_equal(*sums)


def test_a_sound_call_gets_no_suggestion():
    assert suggest(analyze(load_sample("padded_row_load"))) == []


def test_no_suggestion_for_a_vector_is_refused():
    cases = [each.case for vector in read_vectors("api-params") for each in suggest(analyze(vector["case"]))]
    assert {analyze(case).status for case in cases} == {"ok"}
