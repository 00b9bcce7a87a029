from playwright.sync_api import expect


def test_edit_click_and_reopen_the_share_link(visitor):
    visitor.open("/gather")
    expect(visitor.verdict).to_contain_text("kStaticInner")
    expect(visitor.verdict).to_contain_text("replay matches NumPy")

    visitor.type("Index sizes", "4, 4")
    expect(visitor.verdict).to_contain_text("Static power of two")

    visitor.type("Index values", "0 0 0 0 0 0 0 0 0 6")
    visitor.click_point("gather-elements", "output", 1, 2, hover="output [2, 1]")
    expect(visitor.main).to_contain_text("Thread 9, for output [2, 1], reads input [2, 6] at offset 22, as NumPy does")
    expect(visitor.main).to_contain_text("9 >> 2 = 2")

    visitor.type("Index values", "0, x")
    expect(visitor.main.get_by_role("alert").last).to_contain_text("'x' is not a whole number")
    expect(visitor.main).to_contain_text("reads input [2, 6]")

    visitor.open_share_link()
    expect(visitor.verdict).to_contain_text("Static power of two")
    expect(visitor.page.get_by_role("textbox", name="Index sizes")).to_have_value("4, 4")


def test_bad_input_stays_beside_its_field_and_the_gather_opens_as_a_graph(visitor):
    visitor.open("/gather?sample=tiny_embedding")
    with visitor.rerun():
        visitor.sidebar.get_by_text("torch.gather", exact=True).click()
    picture = visitor.trace("gather-elements", "output")["text"]
    for label, text, message, mended in [
        ("Axis", "2", "the axis must be from -2 to 1", "0"),
        ("Input sizes", "6, 9**9**9", "an exponent must be", "6, 4"),
        ("Index sizes", "4, 4, 2", "3 sizes and 2 strides", "4, 4"),
    ]:
        visitor.type(label, text)
        expect(visitor.sidebar.get_by_role("alert")).to_contain_text(message)
        assert visitor.trace("gather-elements", "output")["text"] == picture
        visitor.type(label, mended)

    visitor.press("Open as graph")
    visitor.page.wait_for_url("**/graph*")
    expect(visitor.verdict).to_contain_text("kEmbedding")
