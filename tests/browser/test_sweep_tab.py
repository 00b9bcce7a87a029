from playwright.sync_api import expect


def test_a_click_opens_a_cell_while_the_map_stays_and_undo_comes_back(visitor):
    visitor.open("/view?sample=sliced_rows")
    visitor.tab("Sweep")
    expect(visitor.main).to_contain_text("Raising size of dim 1 from 8 to 12 gives Dense.")
    before = visitor.trace("sweep", "sweep")["hovertext"]

    # Sizes run across from 1, and strides up from 5.
    visitor.click_point("sweep", "sweep", 14, 10, hover="size of dim 1 = 15stride of dim 0 = 15")
    expect(visitor.verdict).to_contain_text("Dense")
    expect(visitor.page.get_by_role("textbox", name="Sizes", exact=True)).to_have_value("4, 15")
    expect(visitor.main).to_contain_text("Raising size of dim 1 from 15 to 16 gives Unsupported.")
    assert visitor.trace("sweep", "sweep")["hovertext"] == before

    visitor.press("undo")
    expect(visitor.main).to_contain_text("This case, at size of dim 1 = 8 and stride of dim 0 = 12.")
    assert visitor.trace("sweep", "sweep")["hovertext"] == before

    visitor.type("From", "30")
    visitor.type("To", "20")
    expect(visitor.main.get_by_role("alert")).to_contain_text("size of dim 1: the range starts at 30")
    visitor.type("To", "31")
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="CSV").click()
    lines = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert len(lines) == 1 + 2 * 15
    assert lines[0].startswith("size of dim 1,stride of dim 0,Layout class,")
    assert lines[1].startswith("30,5,Unsupported,")
