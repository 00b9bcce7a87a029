import re

from playwright.sync_api import expect

from scripts.browser import SERVE, Visitor, running_server
from tests.browser.steps import PASTE_BOX, STAGES, click_cell, drop, paste
from tests.formats.texts import NESTED
from tests.overviews import FINE, ROLL, TRANSPOSED, json_lines, used


def go_home(visitor):
    visitor.settle()
    with visitor.rerun():
        visitor.page.get_by_role("link", name="CANN Explorer").click()


def test_pasted_text_goes_to_its_page_or_stays_with_its_error(visitor):
    visitor.open("/")
    paste(visitor, "what *is* this")
    expect(visitor.main.get_by_role("alert")).to_contain_text("not recognised")
    expect(visitor.main.locator("table.formats").first).to_be_hidden()
    expect(visitor.page.get_by_role("textbox", name=PASTE_BOX)).to_have_value("what *is* this")

    paste(visitor, "(8, 4) (16, 4) float32")
    strides = visitor.page.get_by_role("textbox", name="Strides")
    expect(strides).to_have_value("4, 1")
    visitor.settle()  # A change of page takes several runs.
    visitor.press("Read strides as elements")
    expect(strides).to_have_value("16, 4")
    expect(visitor.page.get_by_role("button", name="Read strides as bytes")).to_be_visible()

    go_home(visitor)
    expect(visitor.page.get_by_role("textbox", name=PASTE_BOX)).to_have_value("(8, 4) (16, 4) float32")


def test_dropped_files_give_a_list_whose_stages_can_be_stepped_through(visitor):
    visitor.open("/")
    drop(visitor, STAGES | {"cut.txt": NESTED.partition("  dst")[0]})
    expect(visitor.main).to_contain_text("2 cases: 1 failing · 1 graph in 3 stages")
    expect(visitor.main).to_contain_text("cut.txt: line 15: the text is cut off")

    visitor.settle()
    visitor.press("Show this case")
    expect(visitor.page.get_by_role("combobox", name="Stage")).to_have_value("2/3 AfterMergeAxis")
    expect(visitor.main).to_contain_text("merged_load")
    visitor.settle()
    with visitor.rerun():
        visitor.sidebar.locator(".st-key-stage-on button").first.click()
    expect(visitor.sidebar).to_contain_text("already scheduled")
    with visitor.rerun():
        visitor.sidebar.locator(".st-key-stage-back button").first.click()
    expect(visitor.page.get_by_role("combobox", name="Stage")).to_have_value("2/3 AfterMergeAxis")

    visitor.press("Back to the list")
    expect(visitor.main).to_contain_text("1 graph in 3 stages")
    expect(visitor.sidebar).to_be_hidden()


def test_served_folder_opens_on_the_stage_that_the_candidates_are_made_from(browser, tmp_path):
    for name, text in (STAGES | {"notes.md": "hello"}).items():
        (tmp_path / name).write_text(text)
    with running_server([*SERVE, str(tmp_path)]) as url:
        visitor = Visitor(browser, url)
        visitor.open("/")
        expect(visitor.page.get_by_role("combobox", name="Stage")).to_have_value("2/3 AfterMergeAxis")
        go_home(visitor)
        expect(visitor.main).to_contain_text("1 skipped")
        visitor.context.close()


def test_a_failed_stride_assertion_opens_side_by_side(visitor):
    visitor.open("/")
    paste(visitor, "expected size 6==6, stride 1==10 at dim=0; expected size 10==10, stride 6==1 at dim=1")
    expect(visitor.page).to_have_url(re.compile(r"/compare\?a="))
    expect(visitor.main).to_contain_text("Unsupported layout")
    expect(visitor.main).to_contain_text("Dense layout")


def scan(gather, line):
    call = used(gather | {"name": "top2"}, operator="gather", calls=32, lines=[f"moe.py:{line}"], modules=["router"])
    return json_lines([call, used(ROLL, operator="roll", lines=["swin.py:9"])])


def test_a_bar_opens_its_row_and_the_tab_key_opens_none(visitor):
    visitor.open("/")
    drop(visitor, {"scan.jsonl": scan(TRANSPOSED, 41)})
    expect(visitor.chart("ranking")).to_contain_text("Ranked by bytes moved")
    visitor.settle()
    visitor.chart("ranking").focus()
    canvas = visitor.page.get_by_test_id("data-grid-canvas")
    for _ in range(8):
        if not canvas.evaluate("(canvas) => canvas.contains(document.activeElement)"):
            visitor.page.keyboard.press("Tab")
    visitor.page.keyboard.press("ArrowDown")
    expect(visitor.main.locator(".case-row")).to_contain_text("swin.py:9")
    visitor.settle()
    visitor.click_point("ranking", "ranking", 0.5, 0, "top2")
    expect(visitor.verdict).to_contain_text("32 calls · moe.py:41 · in router")


def test_two_scans_compare_row_by_row_through_a_reload(visitor):
    visitor.open("/")
    drop(visitor, {"old.jsonl": scan(TRANSPOSED, 41), "new.jsonl": scan(FINE, 44)})
    visitor.page.get_by_role("button", name="Compare runs").click()
    visitor.press("Use old.jsonl as the earlier run")
    visitor.reload()
    expect(visitor.main).to_contain_text("Since old.jsonl: 1 better, 1 same")
    click_cell(visitor, 60, 0)
    expect(visitor.page.locator(".verdict")).to_contain_text(["Does not compile", "SIMD runs"])


def test_each_card_has_a_drawing_and_the_example_in_the_paste_box_opens(visitor):
    visitor.open("/")
    drawn = "(cards) => cards.map((card) => card.querySelector('img').naturalWidth > 0)"
    assert visitor.main.locator("[class*=st-key-card-]").evaluate_all(drawn) == [True] * 10
    visitor.press("Paste this example")
    expect(visitor.field(PASTE_BOX)).to_have_value(visitor.field(PASTE_BOX).get_attribute("placeholder"))
    visitor.press("Open")
    expect(visitor.verdict).to_contain_text("kStaticInner")
