import re

import numpy as np
import pytest

from explorer import analyze
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.view.addresses import AddressMap
from explorer.figures.gather import elements as gather_elements
from explorer.figures.gather.excerpt import first_window
from explorer.figures.kinds import named_figure
from explorer.figures.roll import elements as roll_elements
from explorer.figures.theme import DATA, FAINT, NEUTRAL, PADDING
from explorer.figures.view.elements import elements_figure
from explorer.figures.window import Window
from explorer.formats.samples import load_sample
from tests.core.roll.rolls import roll
from tests.drawn import checked
from tests.gathers import gather


def trace(figure, name):
    return next(figure.select_traces({"name": name}))


def colours(heatmap):
    scale = [each for _, each in heatmap.colorscale[::2]]
    return [[None if code is None else scale[code] for code in row] for row in heatmap.z]


def paths(figure, name):
    """Return the numbers in each path on a map: its cuts, if it has any, and then its frames."""
    found = (shape.path for shape in figure.layout.shapes if shape.xref == trace(figure, name).xaxis)
    return [list(map(float, re.findall(r"[\d.]+", path))) for path in found]


def notes(figure):
    return " ".join(each.text for each in figure.layout.annotations).replace("<br>", " ")


def view_figure(sizes, strides, index=None):
    window = Window.of(sizes, max_rows=6)
    return checked(elements_figure(AddressMap(sizes, strides), window.around(index) if index else window))


def gather_figure(report, typed=()):
    lookup = Lookup.of(report.decision).with_values(0, typed)
    window = first_window(lookup)
    return checked(gather_elements.elements_figure(lookup, Launch.of(report.decision, lookup), window, window.origin))


def split_figure(**fields):
    return checked(named_figure(analyze({"version": 1, "kind": "split", **fields}), "split.slices"))


@pytest.mark.parametrize(
    ("sample", "picture"),
    [
        ("sliced_rows", "view.elements"),
        ("pick_three_per_row", "gather.elements"),
        ("small_image_roll", "roll.elements"),
        ("split_columns", "split.slices"),
    ],
)
def test_a_small_case_has_no_overview(sample, picture):
    assert "Whole" not in notes(checked(named_figure(analyze(load_sample(sample)), picture)))


def test_the_window_is_framed_to_scale_and_the_corners_lead_to_the_ends():
    figure = view_figure((30, 64), (64, 1), index=(18, 40))
    left, top, right, _, _, bottom, *_ = paths(figure, "whole tensor")[-1]
    assert (left, top, right, bottom) == (32 / 64, 15 / 30, 48 / 64, 21 / 30)
    picks = trace(figure, "whole tensor").customdata
    assert (picks[0][0], picks[-1][-1]) == ("near [0, 0]", "near [29, 63]")


def test_the_whole_memory_lines_up_the_skipped_part_of_every_row():
    figure = view_figure((10**9, 768), (2304, 1))
    memory = trace(figure, "whole memory")
    used = memory.x.index(round(768 / 2304, 5))
    assert {tuple(row) for row in colours(memory)} == {(DATA,) * used + (PADDING,) * (len(memory.x) - 1 - used)}
    assert "33.3% is used. A colour averages many addresses." in notes(figure)


def test_interleaved_strides_are_not_passed_off_as_counted():
    assert "at most" in notes(view_figure((500, 500), (7, 5)))


def test_skipped_memory_differs_from_what_is_outside_the_window():
    row = colours(trace(view_figure((2, 20), (24, 1)), "memory"))[0]
    assert (row[15], row[16], row[20]) == (DATA, NEUTRAL, PADDING)


@pytest.mark.parametrize(
    ("stride", "labels"), [(1, ("+0", "+1", "+2")), (-2, ("+0", "-2", "-4")), (10**6, ("+0s", "+1s", "+2s"))]
)
def test_long_addresses_are_labelled_from_their_rows_start(stride, labels):
    figure = view_figure((4, 3), (10**8, stride))
    assert tuple(trace(figure, "elements").text[3]) == labels
    assert figure.layout.yaxis.ticktext[3] == "3: 300,000,000"


def test_the_whole_input_shows_the_rows_that_an_embedding_reads():
    figure = gather_figure(gather(0, [40_000, 768], [4, 768], index_strides=[1, 0]), [39_500, 7, 7, -20_000])
    whole = trace(figure, "whole input")
    assert [row for row, [colour] in enumerate(colours(whole)) if colour != FAINT] == [0, 20, 39]
    assert whole.customdata[20][0] == "near [3, 0]"
    assert "Rows read: 3 of 40,000." in notes(figure)
    assert "random" not in notes(figure)
    assert trace(figure, "output").text[0][2] == "39500,<br>2"


def test_the_share_of_the_input_that_is_read_is_numpys():
    index = np.random.default_rng(0).integers(50, size=(20, 9))
    read = np.take_along_axis(np.arange(30 * 50).reshape(30, 50)[:20], index, 1)
    figure = gather_figure(gather(1, [30, 50], [20, 9]), index.ravel().tolist())
    assert f"{len(np.unique(read)) / 1500:.1%} of its elements are read." in notes(figure)
    assert set(colours(trace(figure, "whole input"))[-1]) == {FAINT}


def test_a_huge_index_is_sampled_and_says_so():
    figure = checked(named_figure(analyze(load_sample("trillion_element_gather")), "gather.elements"))
    assert "1,024 sampled indices" in notes(figure)


def test_a_wrong_read_is_linked_only_to_what_it_should_have_read():
    figure = checked(named_figure(analyze(load_sample("division_wraps_at_32_bits")), "gather.elements"))
    read, missed = trace(figure, "output").meta["links"][5][0]
    inputs = [link for row in trace(figure, "input").meta["links"] for cell in row for link in np.ravel(cell)]
    assert (missed, inputs.count(missed), inputs.count(read)) == (-read, 1, 0)


def test_every_cut_is_drawn_to_scale():
    cuts, *_ = paths(split_figure(shape=[128, 1000], axis=1, indices=[1, 250, 900]), "whole input")
    assert cuts[::4] == [0.001, 0.25, 0.9]


def test_too_many_cuts_are_thinned_and_it_says_so():
    figure = split_figure(shape=[2000, 8], sections=1000)
    assert "999 cuts, of which 1 in 16 is drawn." in notes(figure)
    assert paths(figure, "whole input")[0][1::4] == [number / 1000 for number in range(16, 1000, 16)]


@pytest.mark.parametrize(("size", "start", "label"), [(56, 40, "41,42"), (10**6, 999_000, "+1,<br>+2")])
def test_a_rolls_close_up_has_whole_labels_and_both_planes(size, start, label):
    tensor = roll_elements.RolledTensor.of(roll([size, size], [3, -3], [0, 1], "int8"))
    window = Window((size, size), 0, 1, (start, start), *tensor.close_up)
    figure = checked(roll_elements.elements_figure(tensor, window, roll_elements.Colouring.VALUE))
    assert trace(figure, "source").text[1][2] == trace(figure, "result").text[1][2] == label
    assert trace(figure, "whole result").customdata[0][0] == f"near [{size - 3}, 3]"


def test_a_rolls_close_up_shows_where_every_element_lands_even_across_a_wrap():
    tensor = roll_elements.RolledTensor.of(roll([56, 56], [-3, -3], [0, 1]))
    window = Window.of([56, 56], *tensor.close_up)
    figure = checked(roll_elements.elements_figure(tensor, window, roll_elements.Colouring.VALUE))
    rolled = np.roll(np.arange(56 * 56).reshape(56, 56), (-3, -3), (0, 1))
    expected = rolled[np.ix_([*range(6), 53, 54, 55], [*range(7), 53, 54, 55])]
    assert np.array(trace(figure, "result").customdata).astype(int).tolist() == expected.tolist()


def test_a_destination_outside_the_close_up_is_lit_on_the_map():
    tensor = roll_elements.RolledTensor.of(roll([10_000], [-3], [0]))
    window = Window.of([10_000], *tensor.close_up)
    figure = checked(roll_elements.elements_figure(tensor, window, roll_elements.Colouring.VALUE))
    link_of_element_5 = trace(figure, "source").meta["links"][0][5]
    assert link_of_element_5 in trace(figure, "whole result").meta["links"][0][0]
