import pytest

from explorer import analyze
from explorer.course.catalogue import course
from explorer.course.handout import handout_page
from explorer.documents.offline_page import reports_page
from explorer.formats.samples import load_sample


def open_offline(visitor, path, html):
    path.write_text(html, encoding="utf-8")
    visitor.page.goto(path.as_uri())
    plot = visitor.page.locator(".js-plotly-plot:visible").first
    plot.locator(".hm").first.wait_for()
    return plot


@pytest.mark.parametrize(
    ("sample", "chart", "cell", "partners"),
    [
        # Strides 0, 1: all four rows lie at the same addresses.
        (
            "view?sample=bias_broadcast",
            "elements",
            "elements 2 3",
            [f"elements {row} 3" for row in range(4)] + ["memory 0 3"],
        ),
        # 12 × 16, moved by 4 and 5.
        ("roll?sample=small_image_roll", "elements", "source 8 12", ["source 8 12", "result 0 1"]),
        # Cut before columns 1 and 2, and drawn with a blank column at each cut.
        ("split?sample=split_columns", "slices", "input 3 4", ["input 3 4", "slices 3 6"]),
        # The second slice starts with element 0, and should start with element 768.
        ("split?sample=split_qkv_prefill", "slices", "slices 0 5", ["input 0 0", "input 0 4 dashed", "slices 0 5"]),
    ],
)
def test_pointing_lights_the_partners_and_sends_nothing(visitor, sample, chart, cell, partners):
    visitor.open(f"/{sample}")
    sent, plot, (trace, row, column) = visitor.sent_messages, visitor.chart(chart), cell.split()
    assert visitor.point_at(plot, trace, int(column), int(row)) == partners
    visitor.page.mouse.move(0, 0)
    visitor.settle()
    assert (visitor.lit_cells(plot), visitor.sent_messages) == ([], sent)


def test_a_gather_lights_its_new_partners_after_an_edit_in_a_magnified_picture(visitor):
    visitor.page.set_viewport_size({"width": 1920, "height": 1080})
    visitor.open("/gather")
    plot = visitor.chart("gather-elements")
    visitor.type("Index values", "7 0 3 2 2 5")
    assert visitor.point_at(plot, "output", 2, 1) == ["index 1 2", "input 1 5", "output 1 2"]
    visitor.type("Index values", "7 0 3 2 2 4")
    assert visitor.point_at(plot, "index", 2, 1) == ["index 1 2", "input 1 4", "output 1 2"]
    assert visitor.point_at(plot, "input", 2, 1) == ["index 1 0", "index 1 1", "input 1 2", "output 1 0", "output 1 1"]


def test_an_offline_report_lights_partners_and_a_click_pins_them(visitor, tmp_path):
    plot = open_offline(visitor, tmp_path / "report.html", reports_page([analyze(load_sample("small_image_roll"))]))
    assert visitor.point_at(plot, "result", 5, 4) == ["source 0 0", "result 4 5"]
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    assert visitor.point_at(plot, "source", 1, 0) == ["source 0 1", "result 4 6"]
    visitor.page.mouse.move(0, 0)
    assert visitor.lit_cells(plot) == ["source 0 0", "result 4 5"]


def test_a_lesson_and_its_handout_light_partners(visitor, tmp_path):
    slug, lesson = next(iter(course().items()))
    visitor.open(f"/learn?lesson={slug}")
    assert visitor.point_at(visitor.main.locator(".chart").first, "elements", 1, 0) == ["elements 0 1", "memory 0 1"]
    plot = open_offline(visitor, tmp_path / "handout.html", handout_page(lesson))
    assert visitor.point_at(plot, "elements", 1, 0) == ["elements 0 1", "memory 0 1"]
