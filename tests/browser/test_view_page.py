from playwright.sync_api import expect


def test_edit_click_and_reopen_the_share_link(visitor):
    visitor.open("/view")
    expect(visitor.verdict).to_contain_text("stride 12 leaves a gap of 4")

    visitor.type("Strides", "0, 1")
    expect(visitor.verdict).to_contain_text("zero_stride_compact")
    expect(visitor.page.get_by_role("textbox", name="PyTorch chain")).to_have_value("")

    visitor.click_point("elements", "elements", 3, 2, hover="element [2, 3]")
    expect(visitor.main).to_contain_text("element [2, 3] is at 2×0 + 3×1 = 3, shared by 4 elements")

    visitor.open(visitor.share_link())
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
    expect(visitor.page.get_by_role("textbox", name="Strides")).to_have_value("s1*s2, s2, 1")

    visitor.page.reload()
    expect(visitor.verdict).to_contain_text("the size s0 is symbolic", ignore_case=True)
