import numpy as np
from hypothesis import given, settings

from explorer.figures.roll.buffer import buffer_figure
from explorer.figures.roll.cores import cores_figure, tiles_figure
from explorer.figures.roll.elements import Colouring, RolledTensor, elements_figure
from explorer.figures.roll.keys import keys_figure
from explorer.figures.roll.moves import moves_figure
from explorer.figures.roll.normalising import normalising_figure
from explorer.figures.roll.words import words_figure
from explorer.figures.theme import BAD, CHOSEN
from explorer.figures.window import Window
from tests.core.roll.rolls import odd_rolls, roll
from tests.drawn import checked, checked_gallery

IMAGE = roll([12, 16], [4, 5], [0, 1], platform="teaching")
SWIN = roll([8, 96, 56, 56], [-3, -3], [2, 3], "float16")


def picks(trace):
    return np.array(trace.customdata).astype(np.int64)


def test_the_result_panel_is_numpys_roll_of_the_source_panel():
    tensor = RolledTensor.of(roll([3, 5, 7], [1, 2, -1], [0, 1, 2]))
    source, result = checked(elements_figure(tensor, tensor.overview, Colouring.VALUE)).data
    values = np.arange(105).reshape(3, 5, 7)
    assert picks(source).tolist() == values[0].tolist()
    assert picks(result).tolist() == np.roll(values, [1, 2, -1], [0, 1, 2])[1].tolist()


def test_wrap_lines_run_where_the_source_is_cut_and_where_the_result_is_joined():
    tensor = RolledTensor.of(roll([2, 3], [1], [1]))
    paths = {
        shape.xref: shape.path
        for shape in checked(elements_figure(tensor, tensor.overview, Colouring.CORE)).layout.shapes
    }
    assert paths == {"x": "M1.5,-0.5L1.5,0.5M1.5,0.5L1.5,1.5", "x2": "M0.5,-0.5L0.5,0.5M0.5,0.5L0.5,1.5"}


def test_a_followed_element_is_in_both_panels_of_a_huge_tensor():
    tensor = RolledTensor.of(roll([10**6, 10**6], [12_345, 678], [0, 1], "int8"))
    for window, picked in ((tensor.overview, 123_456_789_012), (Window.of([10**6] * 2, 12, 16), 3_000_005)):
        panels = checked(elements_figure(tensor, window, Colouring.TILE, picked)).data[:2]
        assert [np.count_nonzero(picks(panel) == picked) for panel in panels] == [1, 1]
        assert all(picks(panel).size <= 500 for panel in panels)


def test_idle_cores_are_drawn_after_the_last_ones_remainder():
    busy, idle = checked(cores_figure(roll([65, 64], [1], [0]).decision.plan, 64, 0)).data
    assert (busy.y, idle.x) == ((128,) * 32 + (64,), tuple(range(33, 64)))


def test_the_chosen_tile_is_marked_among_its_cores_tiles():
    plan = IMAGE.decision.plan
    [boxes] = checked(tiles_figure(plan, plan.place(2, 1))).data
    assert sorted(boxes.customdata) == list("0123")
    assert boxes.hovertext[boxes.marker.color.index(CHOSEN)].startswith(
        "tile 1<br>2 rows of 5 elements from element 107"
    )


def test_ub_is_drawn_in_its_parts():
    plan = SWIN.decision.plan
    # 280 rows of 112 B, each padded to 128 B and given 256 B more.
    parts = {"data": 31_360, "padding": 4480, "space to realign": 71_680, "second buffer": 107_520, "free": 38_912}
    drawn = checked(buffer_figure(plan, 253_952, plan.place(0, 0))).data[0].hovertext
    assert list(drawn) == [f"{name}: {size:,} B" for name, size in parts.items()]


def test_a_move_keeps_its_letter_from_ub_to_the_output():
    before, after = checked(moves_figure(SWIN.decision.tiling)).data
    assert (before.text[0], before.text[-1], after.text[0]) == ("A: 3 × 3<br>src 0", "padding", "A: 3 × 3<br>dst 3,021")


def test_normalising_shows_the_fused_sizes_and_the_given_shift():
    labels = checked(normalising_figure(SWIN)).data[0].text
    assert {"8 × 96<br>size 768<br>no shift", "dim 2<br>size 56<br>shift 53<br>(given: -3)"} <= set(labels)


def test_one_key_of_the_eight_is_lit():
    labels = [label.text for label in checked(keys_figure(IMAGE)).layout.annotations if "000" in label.text]
    assert len(labels) == 8
    assert [text.split("<br>")[0] for text in labels if text.startswith("<b>")] == ["<b>Unaligned rows (30001)</b>"]


def test_a_word_that_was_observed_otherwise_shows_both_values():
    words = IMAGE.result["tiling_data"].replace("0 4 ", "0 9 ", 1)
    observed = IMAGE.case.changed(observed={"tiling_data": words}).observed
    heatmap = checked(words_figure(IMAGE.decision.tiling, observed)).data[0]
    assert [text for row in heatmap.text for text in row if "≠" in text] == ["4<br>≠ 9"]
    assert BAD in {colour for _, colour in heatmap.colorscale}


@settings(max_examples=30)
@given(odd_rolls())
def test_any_case_draws(report):
    figures = dict(checked_gallery(report))
    assert len(figures) >= (8 if report.decision.plan else 1)


def test_cores_are_not_the_first_colouring_where_it_would_hide_the_roll():
    assert RolledTensor.of(IMAGE).telling_colouring is Colouring.CORE
    assert RolledTensor.of(roll([12, 16], [5], [1], platform="teaching")).telling_colouring is Colouring.VALUE


def test_both_sides_of_a_huge_roll_sample_the_same_elements():
    tensor = RolledTensor.of(roll([10**6, 10**6], [3, -400_000], [0, 1]))
    source, result = checked(elements_figure(tensor, tensor.overview, Colouring.VALUE)).data
    assert sorted(np.ravel(source.customdata)) == sorted(np.ravel(result.customdata))
    # The last row wraps round to the top, and the first column that stays inside is the tenth sample.
    assert result.customdata[0][0] == str(999_999 * 10**6 + 9 * 999_999 // 21)
