import json

from playwright.sync_api import expect
from typer.testing import CliRunner

from explorer.cli import app
from tests.odd_names import IMAGE, LONG, renamed

NAME = "=**x** $y$ <b>注意</b>"
NEW_NAMES = {"gather": IMAGE, "table": NAME, "ids": LONG, "token": NAME, "template_embedding": NAME}
GRAPH = json.dumps(renamed("template_embedding", lambda name: NEW_NAMES.get(name, name)))


def test_an_exported_report_draws_offline_and_shows_names_as_text(browser, tmp_path):
    report = tmp_path / "report.html"
    assert CliRunner().invoke(app, ["report", "-", "-o", str(report)], input=GRAPH).exit_code == 0
    with browser.new_context(offline=True) as context:
        page, requests, faults = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(report.as_uri())
        figures = page.locator("figure")
        expect(figures.first.locator("svg text", has_text="<img src=x").first).to_be_visible()
        expect(figures.first.locator("svg text", has_text=NAME).first).to_be_visible()
        expect(figures.filter(has=page.locator("svg text"))).to_have_count(figures.count())
        expect(page.locator("h1")).to_have_text(NAME)
        assert IMAGE in page.locator("details .formula").text_content()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert (page.locator("img").count(), requests, faults) == (0, [report.as_uri()], [])


def test_a_page_shows_names_of_files_cases_nodes_and_axes_as_text(visitor):
    visitor.open("/")
    files = [{"name": f"{NAME}{at}.json", "mimeType": "application/json", "buffer": GRAPH.encode()} for at in (1, 2)]
    with visitor.rerun():
        visitor.main.locator("input[type=file]").set_input_files(files)
    expect(visitor.main.get_by_text(f"{NAME}1.json")).to_be_visible()
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Export CSV").click()
    assert f",'{NAME}," in download.value.path().read_text(encoding="utf-8-sig")
    visitor.press("Show this case")
    expect(visitor.chart("graph").locator("svg text", has_text=NAME).first).to_be_visible()
    expect(visitor.main.get_by_role("cell", name=NAME[:8]).first).to_be_visible()
    expect(visitor.sidebar.get_by_role("combobox", name="After")).to_have_value(IMAGE)
    assert visitor.page.locator("img[src=x], .katex").count() == 0
