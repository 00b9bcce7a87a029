"""Copied texts and saved pictures."""

import pytest
from playwright.sync_api import expect

from scripts.browser import Visitor

# Each label's width, and whether it lies whole inside the picture.
LABELS = """(root) => {
    const frame = root.getBoundingClientRect();
    return [...root.querySelectorAll(".legendtext")].map((label) => {
        const { left, right } = label.getBoundingClientRect();
        return [label.textContent, right - left, left >= frame.left && right <= frame.right];
    });
}"""


def copied(visitor, name):
    visitor.page.locator(f".st-key-copyable-{name}").get_by_role("button", name="Copy").click()
    return visitor.page.evaluate("navigator.clipboard.readText()")


def test_the_tiling_string_the_summary_and_the_link_can_be_copied(visitor):
    visitor.context.grant_permissions(["clipboard-read"])
    visitor.open("/roll?sample=box_corner_order")
    visitor.type("Shifts", "3")
    visitor.tab("Tiling data")
    shown = visitor.page.locator(".st-key-copyable-tiling-string code").inner_text()
    assert copied(visitor, "tiling-string").split() == shown.split() != []
    visitor.tab("Share")
    visitor.main.get_by_text("Copy as Markdown").click()
    assert copied(visitor, "markdown").startswith("**CANN Explorer: roll case")
    link = copied(visitor, "link")
    visitor.start_afresh()
    visitor.open(link)
    expect(visitor.field("Shifts")).to_have_value("3")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_saved_picture_looks_on_a_white_page_as_it_did_in_the_app(browser, server, tmp_path, theme):
    visitor = Visitor(browser, server, theme)
    visitor.open("/graph?sample=embedding_hoisted_cast")
    chart, page = visitor.chart("graph"), visitor.page
    shown = chart.evaluate(LABELS)
    ground = page.get_by_test_id("stApp").evaluate("(app) => getComputedStyle(app).backgroundColor")
    text = page.get_by_test_id("stApp").evaluate("(app) => getComputedStyle(app).color")
    chart.hover()
    with page.expect_download() as download:
        chart.get_by_role("button", name="Save as SVG").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)

    page.goto("about:blank")  # It lacks the app's font.
    page.set_content(f'<body style="background: white">{saved.read_text(encoding="utf-8")}</body>')
    page.evaluate("document.fonts.ready.then(() => {})")
    picture = page.locator("svg").first
    expect(picture.locator("> rect").first).to_have_css("fill", ground)
    expect(picture.locator(".legendtext").first).to_have_css("fill", text)
    assert picture.evaluate(LABELS) == [[label, pytest.approx(width, abs=1), True] for label, width, _ in shown]
    visitor.context.close()
