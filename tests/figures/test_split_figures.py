import numpy as np
import pytest

from explorer.core.analysis import analyze, replay
from explorer.core.split.copy_out import copy_out
from explorer.core.split.tensor_list import look_up
from explorer.figures.split.cores import cores_figure
from explorer.figures.split.element import element_story, first_element
from explorer.figures.split.excerpt import Excerpt
from explorer.figures.split.ruler import copy_rows, ruler_figure
from explorer.figures.split.slices import slices_figure
from explorer.figures.split.tensor_list import tensor_list_figure
from tests.conformance import read_vectors
from tests.drawn import checked, checked_gallery


def decision_of(**fields):
    return analyze({"version": 1, "kind": "split", **fields}).decision


def trace(figure, name):
    return next(figure.select_traces({"name": name}))


def labels(decision, name):
    return [
        list(row) for row in trace(checked(slices_figure(Excerpt.of(decision.cutting), decision.tiling)), name).text
    ]


def test_the_slices_are_numpys_with_a_gap_between_them():
    rows = np.split(np.arange(32).reshape(4, 8), 2)
    expected = [*rows[0][:, :7].astype(str).tolist(), [""] * 7, *rows[1][:, :7].astype(str).tolist()]
    assert labels(decision_of(shape=[4, 8], sections=2), "slices") == expected


def test_long_slices_lose_their_middle_so_that_every_cut_shows():
    [row] = labels(decision_of(shape=[2304], sections=3), "input")
    assert " ".join(row) == "0 1 2 3 … 767 768 769 770 771 … 1535 1536 1537 1538 1539 … 2303"


def test_a_wrong_element_shows_what_it_got_and_what_it_should_have():
    [row] = labels(decision_of(shape=[10], axis=-1, indices=[0, 8]), "slices")
    assert row[-2:] == ["0<br>≠ 8", "1<br>≠ 9"]


def test_an_excerpt_moves_only_for_an_element_that_it_lacks():
    excerpt = Excerpt.of(decision_of(shape=[100, 2304], axis=1, sections=3).cutting)
    assert (excerpt.showing((3, 768)).origin, excerpt.showing((50, 700)).origin) == ((0, 0), (50, 700))


@pytest.mark.parametrize(
    ("fields", "element", "words"),
    [
        ({"shape": [4, 5], "axis": 1, "indices": [1, 2]}, (2, 11), "3×5 + (2 + start 2)×1 = 19.\nCore 0 writes"),
        ({"shape": [4, 5], "axis": 1, "indices": [1, 2]}, (2, 12), "guard past_end"),
        ({"shape": [64], "sections": 2, "platform": "teaching"}, (1, 1), "it gets 1, where NumPy has 33"),
        ({"shape": [8], "indices": [5, 3]}, (1, 2**32 - 3), "= 2 (mod 2^32)"),
    ],
)
def test_an_elements_story_has_its_numbers(fields, element, words):
    assert words in element_story(decision_of(**fields), element)


def test_the_ruler_puts_head_body_and_tail_on_their_blocks():
    parts = trace(checked(ruler_figure(copy_rows([copy_out(24, 1000 * 8 + 3, 4)]))), "parts")
    assert list(parts.text) == ["h", "h", "DMA, 31.25 KiB", "t"]
    # The 1,002 blocks take six slots: three, one for the middle, and two.
    assert list(zip(parts.base, parts.x, strict=True)) == [(0.75, 0.125), (0.875, 0.125), (1, 4), (5, 0.125)]


def test_each_later_core_is_shown_reading_the_start_of_the_workspace():
    decision = decision_of(shape=[320], sections=2, platform="teaching")
    figure = checked(cores_figure(decision.cutting, decision.tiling, 4))
    assert list(trace(figure, "tiles").base[:4]) == [0, 32, 64, 80]
    assert (list(trace(figure, "read").base), list(trace(figure, "read").x)) == ([0, 0, 0], [80, 80, 80])


def test_a_lookup_past_the_list_is_drawn_outside_it():
    words = [16, 0, 4096]
    assert trace(checked(tensor_list_figure(words, look_up(words, 9))), "words").text[-2:] == (
        "address of tensor 0: 4096",
        "outside the list",
    )


def test_odd_cases_draw_and_replay():
    for vector in read_vectors("split")[::8]:
        report = analyze(vector["case"])
        if report.case:
            assert all(figure.data for _, figure in checked_gallery(report)), vector["name"]
            assert element_story(report.decision, first_element(report))
            outcome, plan = replay(report), report.decision.plan
            if plan and plan.wrong_elements is not None and outcome.checked == outcome.total:
                assert outcome.mismatches == vector["expect"]["result"]["copy_plan"]["wrong_elements"]


def test_a_clicked_input_cell_is_marked_though_the_kernel_reads_another_in_its_place():
    decision = decision_of(shape=[4, 2304], axis=1, sections=3, dtype="float32")
    # 6146 is [2, 1538] of the input, and so [2, 2] of the last slice, whose rows have 768 elements.
    excerpt = Excerpt.of(decision.cutting, (0, 2))
    figure = checked(slices_figure(excerpt, decision.tiling, (2, 2 * 768 + 2)))
    rows = [list(row) for row in trace(figure, "input").text]
    [outline] = [shape for shape in figure.layout.shapes if (shape.xref, shape.type) == ("x", "rect")]
    assert rows[round((outline.y0 + outline.y1) / 2)][round((outline.x0 + outline.x1) / 2)] == "6146"
    assert rows[0][0] == "✖2"
