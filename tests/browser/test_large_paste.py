"""Text that is too large for one message to the server."""

import pytest
from playwright.sync_api import expect

BOX = "Or paste PyTorch code, a traceback, log, dump or view"


def paste(visitor, label, text, times):
    visitor.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visitor.field(label).click()
    visitor.page.evaluate("([text, times]) => navigator.clipboard.writeText(text.repeat(times))", [text, times])
    visitor.page.keyboard.press("Control+V")


@pytest.mark.parametrize(("text", "times"), [("a log line\n", 2_500_000), ("错", 9_000_000)], ids=["ascii", "chinese"])
def test_a_paste_past_the_message_limit_is_refused_and_the_session_goes_on(visitor, text, times):
    visitor.open("/api")
    visitor.type("Sizes", "6, 50")
    visitor.press("Paste or upload")
    paste(visitor, BOX, "sizes", 1)
    paste(visitor, BOX, text, times)
    refusal = visitor.page.get_by_role("alert").filter(has_text="too large to paste (27.")
    expect(refusal).to_contain_text("drop the file")
    expect(visitor.field(BOX)).to_have_value("sizes")
    visitor.page.keyboard.press("Escape")
    visitor.field("GM offset").click()
    expect(refusal).to_have_count(0)
    visitor.type("GM offset", "7")
    expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(1)
    expect(visitor.verdict).to_contain_text("6 bursts of 50 elements")
