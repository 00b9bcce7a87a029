from playwright.sync_api import expect

from tests.browser.steps import click_node


def field(visitor, label):
    return visitor.page.get_by_role("textbox", name=label, exact=True)


def test_strides_follow_the_sizes_and_a_bad_override_lands_wrongly(visitor):
    visitor.open("/api")
    expect(visitor.verdict).to_contain_text("4 bursts of 100 elements")

    visitor.type("Sizes", "12, 40")
    expect(field(visitor, "UB strides")).to_have_attribute("placeholder", "48, 1")
    with visitor.rerun():
        visitor.page.get_by_role("slider").press("End")
    expect(visitor.main).to_contain_text("#11: GM 2880…2919, UB 528…567")

    visitor.type("UB strides", "44, 1")
    expect(visitor.verdict).to_contain_text("burst 1 starts at UB element 48, not 44")
    expect(visitor.main).to_contain_text("the strides ask for GM 2880…2919, UB 484…523")

    visitor.type("UB strides", "44")
    expect(visitor.sidebar.get_by_role("alert")).to_contain_text("2 sizes and 1 stride")
    visitor.press("Pack rows")
    expect(visitor.verdict).to_contain_text("PaddingMode::Compact")
    expect(visitor.verdict).to_contain_text("replay matches NumPy")

    visitor.tab("Generated call")
    expect(visitor.main.get_by_role("row", name="block_len")).to_contain_text("40")


def test_a_value_is_followed_through_a_transpose_and_a_tail_tile_goes_wrong(visitor):
    visitor.open("/api?sample=tail_packed_transpose")
    expect(visitor.main.get_by_role("alert")).to_contain_text("written to 8, but the call puts it at 5")
    visitor.type("Length of z0 on this tile", "")
    expect(visitor.verdict).to_contain_text("replay matches NumPy")

    visitor.click_point("memories", "destination", 2, 1, hover="source address 9")
    outlines = visitor.chart("memories").evaluate("(plot) => plot.layout.shapes.map((s) => [s.xref, s.x0, s.y0])")
    assert outlines == [["x", 0.5, 1.5], ["x2", 1.5, 0.5]]

    visitor.choose("Kind of call", "reduce")
    expect(visitor.verdict).to_contain_text("Max of each row of the 8 × 104 tile")
    visitor.type("Passes", "3")
    visitor.tab("Reduction passes")
    expect(visitor.chart("api-passes")).to_contain_text("dst = Max(dst, tmp_reduce)")


def test_a_scheduled_nodes_call_opens_from_the_graph_page(visitor):
    visitor.open("/graph?sample=scheduled_bias_row_sum")
    click_node(visitor, "x_load")
    expect(visitor.page.locator(".st-key-inspector")).to_contain_text("DataCopyPadExtend<float")
    visitor.press("Open the call on the API page")
    expect(field(visitor, "UB strides")).to_have_attribute("placeholder", "104, 1")
    expect(visitor.verdict).to_contain_text("8 bursts of 100 elements")


def test_each_kind_of_call_keeps_its_edits(visitor):
    visitor.open("/api")
    visitor.type("Sizes", "8, 50")
    visitor.choose("Kind of call", "reduce")
    visitor.choose("Kind of call", "copy")
    expect(visitor.verdict).to_contain_text("8 bursts of 50 elements")
