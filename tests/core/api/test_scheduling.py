import pytest

from explorer.core.api.scheduling import following_strides, scheduled
from explorer.formats.samples import load_sample


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        ("padded_row_load", {"sizes": [4, 120]}, {"ub_strides": [128, 1]}),
        ("padded_row_load", {"dtype": "float32"}, {"ub_strides": [104, 1]}),
        ("padded_row_load", {"sizes": ["s0", "s1"]}, {"ub_strides": ["16*ceiling(s1/16)", 1]}),
        ("softmax_row_max", {"sizes": [4, 30]}, {"src_strides": [32, 1], "dst_strides": [1, 0]}),
        ("bias_gradient_sum", {"sizes": [6, 20]}, {"src_strides": [24, 1], "dst_strides": [0, 1]}),
        ("nchw_to_nhwc", {"perm": [2, 0, 1]}, {"src_strides": [16, 4, 1], "dst_strides": [12, 4, 1]}),
        ("bias_row_broadcast", {"src_sizes": [6, 1]}, {"src_strides": [1, 0], "dst_strides": [16, 1]}),
    ],
)
def test_only_the_schedulers_strides_follow_a_change(name, changes, expected):
    assert following_strides(load_sample(name).document(), changes) == expected


def test_packed_rows_stay_packed():
    assert following_strides(load_sample("compact_box_load").document(), {"sizes": [5, 6]})["ub_strides"] == [6, 1]


def test_rows_are_aligned_only_in_ub():
    draft = load_sample("padded_row_load").document() | {"sizes": [2, 1, 20]}
    strides = [scheduled(draft, field, align_rows=True) for field in ("gm_strides", "ub_strides")]
    assert strides == [[20, 0, 1], [32, 0, 1]]


@pytest.mark.parametrize("changes", [{"sizes": None}, {"sizes": []}, {"perm": [7, 0, 1]}, {"sizes": [3, "4*", 4]}])
def test_fields_that_make_no_sense_give_no_strides(changes):
    assert scheduled(load_sample("nchw_to_nhwc").document() | changes, "dst_strides", align_rows=True) is None
