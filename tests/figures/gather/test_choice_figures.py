import pytest

from explorer.figures.gather.candidates import candidates_figure
from explorer.figures.gather.windows import PANEL_HEIGHT, PANEL_WIDTH, windows_figure
from explorer.figures.theme import DATA, LIME
from tests.gathers import gather


def texts(figure):
    return [each.text for each in figure.to_plotly().layout.annotations]


def first_box(figure, colour):
    box = next(each for each in figure.layout["shapes"] if each["fillcolor"] == colour)
    return (box["x1"] - box["x0"]) / PANEL_WIDTH, (box["y1"] - box["y0"]) / PANEL_HEIGHT


def test_candidates_stand_in_their_order_of_trial():
    shown = texts(candidates_figure(gather(0, [16, 512], [31, 512], None, [1, 0])))
    assert [each for each in shown if "</b><br>" in each] == [
        "<b>SIMT</b><br>✓ runs",
        "<b>SIMD</b><br>fallback",
        "<b>SIMD Gather API</b><br>fallback",
        "<b>SK</b><br>fallback",
    ]
    assert shown.count("≥ 94 KiB, 38% of UB") == 3


def test_a_dropped_candidate_shows_how_far_it_exceeds_ub():
    shown = texts(candidates_figure(gather(1, [8, 128256], [8, 1])))
    assert "<b>SIMD</b><br>✗ dropped: exceeds UB" in shown
    assert "<b>≥ 501.00 KiB, 2 × UB</b>" in shown


def test_windows_cover_their_share_of_the_tensors():
    figure = windows_figure(gather(1, [4, 8, 6], [4, 2, 3]))
    assert first_box(figure, DATA) == pytest.approx((3 / 6, 1 / 4))
    assert first_box(figure, LIME) == pytest.approx((1, 1 / 4))
    assert "<b>Input</b> [4, 8, 6]<br>window [8, 3]: 96 B" in texts(figure)
