"""Each limit that was only read in the source or the manual, from both sides."""

import pytest

from explorer.core.analysis import analyze, replay
from tests.core.api.strategies import case


def load(sizes, gm_strides, ub_strides):
    return analyze(case("copy", op="Load", dtype="int8", sizes=sizes, gm_strides=gm_strides, ub_strides=ub_strides))


@pytest.mark.parametrize(
    ("field", "largest", "copy_with"),
    [
        ("burst count", 4095, lambda n: load([n, 32], [64, 1], [32, 1])),
        ("burst length", 2**21 - 1, lambda n: load([n], [1], [1])),
        ("GM gap", 2**32 - 1, lambda n: load([2, 32], [32 + n, 1], [32, 1])),
        ("size of loop 1", 2**21 - 1, lambda n: load([n, 2, 32], [999, 64, 1], [64, 32, 1])),
        ("UB stride of loop 1", 2**21 - 1, lambda n: load([2, 2, 32], [999, 64, 1], [n, 32, 1])),
        ("GM stride of loop 1", 2**40 - 1, lambda n: load([2, 2, 32], [n, 64, 1], [64, 32, 1])),
    ],
)
def test_a_descriptor_field_may_reach_its_limit_but_not_pass_it(field, largest, copy_with):
    def passed(value):
        return [finding.subject for finding in copy_with(value).findings if finding.code == "copy.limit"]

    assert (passed(largest), passed(largest + 1)) == ([], [field])


@pytest.mark.parametrize(("pitch", "is_right"), [(63, False), (64, True), (65, False)])
def test_the_ub_gap_counts_in_whole_blocks(pitch, is_right):
    assert (replay(load([2, 32], [100, 1], [pitch, 1])).mismatches == 0) is is_right


@pytest.mark.parametrize(("gm_pitch", "wraps"), [(32, False), (31, True)])
def test_a_gap_below_zero_wraps(gm_pitch, wraps):
    report = load([2, 32], [gm_pitch, 1], [64, 1])
    assert ("copy.negative_gap" in [finding.code for finding in report.findings]) is wraps
    assert bool(replay(report).mismatches) is wraps


@pytest.mark.parametrize(("dtype", "largest"), [("float16", 2**15 - 1), ("float32", 2**31 - 1)])
def test_a_transposes_strides_must_fit_its_index_type(dtype, largest):
    def codes(stride):
        fields = {"sizes": [2, 2], "src_strides": [stride, 1], "perm": [1, 0], "dst_strides": [2, 1]}
        return [finding.code for finding in analyze(case("transpose", dtype=dtype, **fields)).findings]

    assert (codes(largest), codes(largest + 1)) == ([], ["transpose.index_overflow"])
