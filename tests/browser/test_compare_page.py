from playwright.sync_api import expect

from tests.browser.steps import STAGES, click_cell, drop

SHEET = "Our model\nName;Sizes;Strides\nrows;4x8;12, 1\ndense;4x8;8, 1\nbad;4x8;1.5\nalso_dense;2x3;3, 1\n"


def test_pinned_case_is_compared_with_its_edit_and_survives_a_reload(visitor):
    visitor.open("/view?sample=sliced_rows")
    with visitor.rerun():
        visitor.sidebar.locator(".st-key-pin button").first.click()
    visitor.type("PyTorch chain", "torch.empty(4, 8)")
    visitor.press("Compare with the pinned case")
    gist, verdicts = visitor.main.locator(".gist"), visitor.main.locator(".verdict strong")
    expect(gist.locator(".answers b")).to_have_text(["gap", "tight"])
    expect(gist.locator("mark")).to_contain_text(["12", "8"])
    expect(visitor.chart("picture-B")).to_be_visible()

    visitor.page.wait_for_url("**/compare?a=sliced_rows&b=*")
    visitor.open(visitor.page.url)
    expect(verdicts).to_have_text(["Strided layout", "Dense layout"])

    visitor.page.get_by_role("button", name="Paste or upload").first.click()
    box = "Or paste a view, dump, log, case or share link"
    visitor.type(box, '{"version": 1, "kind": "roll"}')
    with visitor.rerun():
        visitor.page.locator("button[kind=primary]").filter(visible=True).click()
    expect(visitor.page.get_by_role("alert").first).to_contain_text("shape: this field is required")
    expect(verdicts).to_have_text(["Strided layout", "Dense layout"])
    visitor.page.keyboard.press("Escape")
    visitor.choose("Case B", "roll sample: Flattened roll")
    expect(gist).to_contain_text("A is a view and B is a roll case")


def test_dump_folder_is_compared_stage_by_stage(visitor):
    visitor.open("/compare")
    expect(visitor.main.locator(".gist")).to_contain_text("Is the axis span a power of two?")
    visitor.page.get_by_role("button", name="Paste or upload").first.click()
    drop(visitor, STAGES)
    expect(visitor.main).to_contain_text("Stage 1 → 2 of 3")
    expect(visitor.main.locator(".node-change").first).to_have_text("added Load merged_load")
    expect(visitor.chart("changes")).to_contain_text("merged_load")
    visitor.settle()
    visitor.press("Later stages")
    expect(visitor.main.locator(".node-change").nth(1)).to_have_text("removed Load merged_load")


def test_sheet_gives_a_table_that_narrows_exports_sorts_and_opens(visitor):
    visitor.open("/")
    drop(visitor, {"shapes.csv": SHEET})
    expect(visitor.main).to_contain_text("4 cases: 1 failing")
    visitor.settle()
    visitor.click_point("summary", "verdicts", 1, 1, "Dense")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Export CSV").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert [line.split(",")[:2] for line in lines] == [["Status", "Name"], ["ok", "dense"], ["ok", "also_dense"]]

    visitor.press("Show all 4")
    click_cell(visitor, 240, -1)
    visitor.settle()
    click_cell(visitor, 60, 0)
    expect(visitor.page.get_by_role("textbox", name="Sizes", exact=True)).to_have_value("2, 3")


def test_the_top_bar_leads_to_the_pinned_case_and_its_edit(visitor):
    visitor.open("/view")
    with visitor.rerun():
        visitor.page.locator(".st-key-pin button:visible").click()
    visitor.type("Strides", "8, 1")
    with visitor.rerun():
        visitor.page.get_by_role("link", name="Compare").click()
    expect(visitor.page.locator(".verdict")).to_contain_text(["Strided layout", "Dense layout"])
