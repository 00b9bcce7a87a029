from playwright.sync_api import expect


def test_apply_a_suggestion_and_undo_it(visitor):
    visitor.open("/gather?sample=transposed_table")
    expect(visitor.verdict).to_contain_text("every candidate is refused")
    visitor.tab("What if")
    expect(visitor.main.locator(".suggestion")).to_contain_text("x = x.contiguous()")

    visitor.press("Apply")
    expect(visitor.verdict).to_contain_text("kEmbedding")
    expect(visitor.verdict).to_contain_text("replay matches NumPy")
    expect(visitor.main.locator(".suggestion")).to_have_count(0)

    visitor.press("Undo")
    expect(visitor.verdict).to_contain_text("every candidate is refused")
    expect(visitor.main.locator(".suggestion")).to_contain_text("Make x contiguous")
