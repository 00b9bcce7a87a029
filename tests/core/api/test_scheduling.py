import pytest

from explorer.core.api.scheduling import completed_edit, reducing, ub_strides
from explorer.formats.samples import load_sample


def edited(name, **changes):
    """Return the sample after an edit in the form, which must leave it well formed."""
    case = load_sample(name)
    draft = case.document() | completed_edit(case, case.document(), changes)
    return type(case).model_validate({key: value for key, value in draft.items() if value is not None}).document()


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        ("padded_row_load", {"sizes": [4, 120]}, {"gm_strides": [256, 1], "ub_strides": [128, 1]}),
        ("padded_row_load", {"dtype": "float32"}, {"ub_strides": [104, 1]}),
        ("padded_row_load", {"sizes": ["s0", "s1"]}, {"ub_strides": ["16*ceiling(s1/16)", 1]}),
        ("padded_row_load", {"sizes": [2, 1, 20]}, {"gm_strides": [20, 0, 1], "ub_strides": [32, 0, 1]}),
        ("padded_row_load", {"gm_strides": None}, {"gm_strides": [100, 1]}),
        ("padded_row_load", {"ub_strides": [104, 1]}, {"ub_strides": [104, 1]}),
        ("compact_box_load", {"sizes": [5, 6]}, {"ub_strides": [6, 1]}),
        ("odd_pitch_load", {"sizes": [3, 2]}, {"ub_strides": [4, 1]}),
        ("odd_pitch_load", {"ub_strides": None}, {"ub_strides": [8, 1]}),
        ("tail_tile_load", {"axes": ["rows", "cols"]}, {"tile_inner": ["rows"]}),
        ("softmax_row_max", {"sizes": [2, 8, 30]}, {"src_strides": [256, 32, 1], "dst_strides": [8, 1, 0]}),
        ("softmax_row_max", {"dst_strides": None}, {"dst_strides": [1, 0]}),
        ("bias_gradient_sum", {"sizes": [6, 20]}, {"src_strides": [24, 1], "dst_strides": [0, 1]}),
        ("nchw_to_nhwc", {"perm": [2, 0, 1]}, {"src_strides": [16, 4, 1], "dst_strides": [12, 4, 1]}),
        ("nchw_to_nhwc", {"sizes": [4, 20]}, {"perm": [1, 0], "src_strides": [32, 1], "dst_strides": [16, 1]}),
        ("bias_row_broadcast", {"src_sizes": [6, 1]}, {"src_strides": [1, 0]}),
        ("bias_row_broadcast", {"dst_sizes": [2, 6, 10]}, {"src_sizes": [1, 1, 10], "dst_strides": [96, 16, 1]}),
        ("bias_row_broadcast", {"src_sizes": None}, {"src_strides": None}),
        ("constant_fill_broadcast", {"src_sizes": [1, 10]}, {"src_strides": [0, 1]}),
    ],
)
def test_the_schedulers_strides_follow_an_edit_and_chosen_ones_stay(name, changes, expected):
    document = edited(name, **changes)
    assert {field: document.get(field) for field in expected} == expected


@pytest.mark.parametrize(("name", "dst_strides"), [("softmax_row_max", [1, 0]), ("bias_gradient_sum", [0, 1])])
def test_an_axis_keeps_its_side_while_its_size_passes_through_one(name, dst_strides):
    first = load_sample(name)
    case = first.changed(**completed_edit(first, first.document(), {"sizes": [1, 1]}))
    assert completed_edit(case, case.document(), {"sizes": [16, 16]}, [first])["dst_strides"] == dst_strides


@pytest.mark.parametrize("changes", [{"sizes": None}, {"sizes": []}, {"perm": [7, 0, 1]}, {"sizes": [2] * 17}])
def test_an_edit_that_makes_no_sense_is_passed_on_as_it_is(changes):
    case = load_sample("nchw_to_nhwc")
    assert completed_edit(case, case.document(), changes) == changes


def test_the_buttons_fill_in_only_the_strides_in_ub():
    case = load_sample("odd_pitch_load")
    assert [ub_strides(case, align_rows=align) for align in (True, False)] == [
        {"ub_strides": [8, 1]},
        {"ub_strides": [3, 1]},
    ]


def test_choosing_the_reduced_axes_sets_the_output_strides():
    case = load_sample("layer_norm_mean")
    assert reducing(case, ["batch"]) == {"dst_strides": [0, 768, 1]}
    assert reducing(case, ["token", "hidden"]) == {"dst_strides": [1, 0, 0]}


@pytest.mark.parametrize(
    ("typo", "mended", "dst_strides"),
    [
        ({"perm": [0, 0, 1]}, {"perm": [0, 2, 1]}, [16, 4, 1]),
        ({"sizes": [3, 0, 4]}, {"sizes": [3, 2, 4]}, [12, 3, 1]),
    ],
)
def test_strides_still_follow_after_a_typo(typo, mended, dst_strides):
    case = load_sample("nchw_to_nhwc")
    draft = case.document() | completed_edit(case, case.document(), typo)
    assert completed_edit(case, draft, mended)["dst_strides"] == dst_strides
