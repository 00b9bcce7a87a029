from hypothesis import given, settings

from explorer.core.analysis import analyze, replay
from explorer.core.api.call_text import call_text
from explorer.core.api.replay.routes import router_of
from explorer.core.api.replay.transfer import Transfer
from explorer.figures.api.memory import Memories, memory_figure
from explorer.formats.samples import load_sample
from tests.core.api.strategies import case, odd_cases
from tests.drawn import checked, checked_gallery


def figure(name, position=0):
    return [each for _, each in checked_gallery(analyze(load_sample(name)))][position]


def labels(drawn, trace):
    return [list(row) for row in next(each for each in drawn.data if each.name == trace).text]


def transfer(name):
    report = analyze(load_sample(name))
    return Transfer.of(report.case, report.decision)


def test_bursts_are_numbered_through_the_loops():
    # Burst 41 of 2 × 2 × 3 × 4 is n = 1, t = 1, c = 1, h = 1.
    burst = transfer("video_crop_store").burst(41)
    assert burst.counters == {"outer loop 0": 1, "loop 2": 1, "loop 1": 1, "burst": 1}
    assert (burst.gm, burst.ub, burst.padding) == (range(20752, 20758), range(328, 334), 2)


def test_only_the_last_compact_burst_is_padded():
    assert [transfer("compact_box_load").burst(number).padding for number in range(5)] == [0, 0, 0, 0, 4]


def test_bursts_from_one_place_share_its_label():
    assert "#0 #1 #2 #3<br>8" in figure("nddma_repeated_row_load").data[0].text


def test_misplaced_bursts_are_marked_beside_where_they_belong():
    drawn = figure("odd_pitch_load")
    assert [text for text in drawn.data[0].text if "#" in text] == [
        text for text in ("#0<br>3", "✗ #1<br>3", "✗ #2<br>3") for _ in ("GM", "UB")
    ]
    assert [shape.label.text for shape in drawn.layout.shapes if shape.type == "rect"] == ["#1", "#2"]


def test_a_folded_row_shows_its_padding_however_long_it_is():
    row = labels(figure("softmax_row_max"), "tile")[3]
    assert row[-9:] == ["→3"] * 3 + ["−∞"] * 4 + ["", "3"]


def test_a_transposes_result_and_table_hold_the_source_addresses():
    assert labels(figure("nchw_to_nhwc"), "destination")[0][:6] == ["0", "16", "32", "1", "17", "33"]
    assert labels(figure("padded_matrix_transpose", 1), "table") == [["0", "8", "16", "24", "32"]]


def test_a_strided_output_shows_where_the_values_really_land():
    rows = labels(figure("strided_output_transpose"), "destination")
    assert rows[0][:9] == ["0", "✗3", "✗1", "✗4", "✗2", "✗5", "", "", "✗"]


def test_the_source_follows_the_window_on_a_huge_result():
    size = 10**6
    document = case("transpose", sizes=[size, size], src_strides=[size, 1], perm=[1, 0], dst_strides=[size, 1])
    drawn = checked(memory_figure(Memories.of(router_of(analyze(document)), (500, 70)), ("in", "out")))
    source, result = ({pick for row in trace.customdata for pick in row} for trace in drawn.data[:2])
    assert str(70 * size + 500) in source & result


def test_a_crops_source_skips_the_rows_that_hold_nothing():
    source = figure("image_crop_load", 1).layout.yaxis.ticktext
    assert source[:7] == ("0", "224", "448", "672", "…", "50176", "50400")


def test_a_constant_keeps_one_colour():
    result = figure("constant_fill_broadcast").data[1]
    assert len({row[0] for row in result.z}) == 1


def test_axis_names_stay_text():
    document = case("copy", op="Load", sizes=[4], gm_strides=[1], ub_strides=[1], axes=["<a href='x'>"])
    merging = dict(checked_gallery(analyze(document)))["Merging"]
    assert any("&lt;a href" in label.text for label in merging.layout.annotations)


@settings(max_examples=50)
@given(odd_cases())
def test_any_well_formed_case_is_analysed_replayed_and_drawn(document):
    report = analyze(document)
    assert report.status != "invalid"
    outcome, drawn = replay(report), [each.to_json() for _, each in checked_gallery(report)]
    assert outcome is None or outcome.mismatches <= outcome.checked <= outcome.total
    assert call_text(report) is None or len(drawn) >= 2


def test_a_source_that_numpy_cannot_stretch_is_drawn_at_its_own_size():
    assert [row[0] for row in labels(figure("two_to_four_broadcast"), "source")] == ["0", "8"]


def test_colours_follow_an_axis_that_the_transpose_moves():
    # The channel stays outermost, so its colours would look the same before and after.
    source, result = figure("pixel_shuffle_transpose").data[:2]
    assert len(set(source.z[0])) == 1
    assert len(set(result.z[0])) == 2
