import json
from hashlib import shake_128

from playwright.sync_api import expect

from tests.browser.steps import paste


def test_edit_click_and_reopen_the_share_link(visitor):
    visitor.open("/view")
    expect(visitor.verdict).to_contain_text("stride 12 leaves a gap of 4")

    visitor.type("Strides", "0, 1")
    expect(visitor.verdict).to_contain_text("zero_stride_compact")
    expect(visitor.field("PyTorch chain")).to_have_value("torch.empty(4, 12)[:, :8]")

    visitor.click_point("elements", "elements", 3, 2, hover="element [2, 3]")
    expect(visitor.main).to_contain_text("element [2, 3] is at 2×0 + 3×1 = 3, shared by 4 elements")

    visitor.open_share_link()
    expect(visitor.main).to_contain_text("element [2, 3] is at")
    expect(visitor.verdict).to_contain_text("zero_stride_compact")
    expect(visitor.page.get_by_role("textbox", name="Sizes", exact=True)).to_have_value("4, 8")


def test_bad_input_is_explained_beside_its_field_and_the_picture_stays(visitor):
    visitor.open("/view?sample=bias_broadcast")
    for text, message in [
        ("4, 8*", "'8*' is not a complete number"),
        ("4, 8, 2", "3 sizes and 2 strides"),
        ("9**9**9, 8", "an exponent must be"),
    ]:
        visitor.type("Sizes", text)
        expect(visitor.sidebar.get_by_role("alert")).to_contain_text(message)
        assert visitor.trace("elements", "elements")["text"] == [list("01234567")] * 4


def test_edits_outlast_a_visit_to_another_page_and_a_reload(visitor):
    visitor.open("/view")
    visitor.type("PyTorch chain", "torch.empty(s0, s1, s2)")
    with visitor.rerun():
        visitor.page.get_by_role("link", name="CANN Explorer").click()
    with visitor.rerun():
        visitor.page.go_back()
    expect(visitor.field("Strides")).to_have_attribute("placeholder", "s1*s2, s2, 1")

    visitor.page.reload()
    expect(visitor.verdict).to_contain_text("the size s0 is symbolic", ignore_case=True)


def test_a_case_too_big_for_a_link_outlasts_a_reload_but_not_its_tab(visitor):
    noise = [shake_128(str(number).encode()).hexdigest(8) for number in range(1000)]
    visitor.open("/")
    paste(
        visitor,
        json.dumps(
            {"version": 1, "kind": "view", "sizes": [7], "strides": [1], "values": {f"s{name}": 2 for name in noise}}
        ),
    )
    visitor.type("Strides", "3")
    assert visitor.page.url.endswith("/view?case=left-out")
    visitor.page.reload()
    expect(visitor.page.get_by_role("textbox", name="Strides", exact=True)).to_have_value("3")
    expect(visitor.page.get_by_role("textbox", name="Sizes", exact=True)).to_have_value("7")
    visitor.start_afresh()
    visitor.open("/view?case=left-out")
    expect(visitor.main).to_contain_text("this tab does not have it")


def test_a_click_finds_its_cell_in_a_magnified_picture(visitor):
    visitor.page.set_viewport_size({"width": 1920, "height": 1080})
    visitor.open("/view")
    assert visitor.chart("elements").bounding_box()["width"] > visitor.chart("elements").evaluate("e => e.clientWidth")
    visitor.click_point("elements", "elements", 7, 3, hover="element [3, 7]")
    expect(visitor.main).to_contain_text("element [3, 7] is at 3×12 + 7×1 = 43")
