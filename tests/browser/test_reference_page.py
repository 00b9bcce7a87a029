from playwright.sync_api import expect


def test_an_entry_is_linked_searched_and_opened(visitor):
    title = visitor.main.locator("h3")
    visitor.open("/reference?code=roll.idle_cores")
    expect(title).to_have_text("roll.idle_cores")
    expect(visitor.chart("reference")).to_be_visible()
    visitor.press("Quirk: One more row leaves half the cores idle")
    expect(visitor.verdict).to_contain_text("33 of 64 cores")
    assert visitor.page.url.endswith("?quirk=roll-half-idle")

    with visitor.rerun():
        visitor.sidebar.get_by_text("Split", exact=True).click()
    with visitor.rerun():
        visitor.sidebar.get_by_text("One cut point is read").click()
    expect(visitor.main).to_contain_text("NumPy gives 2 and 14")

    visitor.type("Search", "no such thing at all xyz")
    expect(visitor.main).to_contain_text("Nothing in the reference")
    visitor.type("Search", "off-chip")
    expect(visitor.main).to_contain_text("Global memory")
    visitor.type("Search", "MEMORY.overrun")
    expect(title).to_have_text("memory.overrun")

    visitor.press("Open on the Memory page")
    expect(visitor.verdict).to_contain_text("rejected")
    visitor.tab("What if")
    visitor.press("Apply")
    expect(visitor.verdict).not_to_contain_text("rejected")


def test_a_finding_links_to_its_entry_and_keeps_the_edit(visitor):
    visitor.open("/view?sample=sliced_rows")
    visitor.type("Strides", "2, 1")
    with visitor.context.expect_page() as opened:
        visitor.main.get_by_role("link", name="view.overlap").click()
    expect(opened.value.locator("h3")).to_have_text("view.overlap", timeout=60_000)
    expect(visitor.sidebar.get_by_role("textbox", name="Strides")).to_have_value("2, 1")


def test_a_linked_term_is_marked_and_in_view(visitor):
    for term in ("tiling key", "kStaticInner"):
        visitor.open(f"/reference?term={term}")
        expect(visitor.main.locator("tr.marked th")).to_have_text(f"▸ {term}")
        expect(visitor.main.locator("tr.marked")).to_be_in_viewport(ratio=0.9)
