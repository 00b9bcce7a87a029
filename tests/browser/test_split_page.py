from playwright.sync_api import expect


def test_edit_click_and_reopen_the_share_link(visitor):
    visitor.open("/split")
    expect(visitor.verdict).to_contain_text("Axis 1 of [4, 5] is cut at [1, 2]")
    visitor.click_point("slices", "slices", 6, 3, hover="slice 2 [3, 2]")
    expect(visitor.main).to_contain_text("3×5 + (2 + start 2)×1 = 19")

    visitor.type("Shape", "4, 6*")
    expect(visitor.sidebar.get_by_role("alert")).to_contain_text("'6*' is not a complete number")
    assert visitor.trace("slices", "input")["text"][1] == list("56789")

    visitor.type("Shape", "4, 5")
    visitor.type("Sections", "2")
    expect(visitor.field("Cut points")).to_have_value("1, 2")
    visitor.press("Use Sections: clear Cut points")
    visitor.click_point("slices", "slices", 1, 1, hover="guard uneven")
    expect(visitor.main).to_contain_text("Index 1 of slice 1 stops at the guard uneven")

    visitor.open_share_link()
    expect(visitor.verdict).to_contain_text("2 sections do not evenly divide the axis of size 5")


def test_follow_a_tile_then_try_each_helper(visitor):
    visitor.open("/split?sample=split_four_cores")
    visitor.tab("Cores and tiles")
    visitor.click_point("cores", "tiles", 125, 1, hover="core 1, tile 1")
    expect(visitor.main).to_contain_text(
        "reads workspace position 32, which is core 0's: it gets 32, where NumPy has 192"
    )
    visitor.tab("Copy-out")
    expect(visitor.chart("ranges").locator(".ytick").first).to_contain_text("core 1, tile 1")

    visitor.tab("Index map")
    visitor.type("Probes, each as slice:index", "1:0, 2:0")
    expect(visitor.main).to_contain_text("Index 0 of slice 2 stops at the guard bad_slice")

    visitor.tab("Tensor list")
    visitor.type("Tensors to look up", "7")
    expect(visitor.main).to_contain_text("words[9], which is past the last word, 3")
    visitor.click_point("words", "words", 0.2, 2, hover="tensor 0")
    expect(visitor.main).to_contain_text("words[2] = 4096")
