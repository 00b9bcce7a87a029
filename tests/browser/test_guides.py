"""The guides, followed from an empty start. The one on models is followed in `tests/test_model_guide.py`."""

from playwright.sync_api import expect

from scripts.screenshot import GUIDES, ROOT, code_blocks, paste


def expect_tone(visitor, tone):
    expect(visitor.verdict).to_contain_class(tone)


def apply_first_suggestion(visitor, title):
    visitor.tab("What if")
    expect(visitor.main.locator(".suggestion").first).to_contain_text(title)
    visitor.press("Apply")


def test_a_snippet_is_refused_and_then_fixed(visitor):
    [snippet], [change] = (code_blocks(GUIDES / "snippet.md", language) for language in ("python", "diff"))
    paste(visitor, snippet)
    expect_tone(visitor, "failing")
    apply_first_suggestion(visitor, "Make x contiguous")
    expect_tone(visitor, "good")
    visitor.press("Undo")
    expect_tone(visitor, "failing")
    paste(visitor, snippet.replace(*(line[1:] for line in change.splitlines())))
    expect_tone(visitor, "good")


def test_a_failed_compile_is_explained_and_then_fixed(visitor):
    paste(visitor, (ROOT / "examples" / "failed_compile.txt").read_text(encoding="utf-8"))
    expect(visitor.verdict).to_contain_text("Mean takes only float32")
    apply_first_suggestion(visitor, "Insert a Cast to float32")
    expect_tone(visitor, "good")


def test_the_samples_log_leads_to_the_misplaced_tensor(visitor):
    visitor.open("/memory?sample=misplaced_gradient")
    visitor.tab("GE's log")
    paste(visitor, visitor.main.locator("code", has_text="memory check failed").inner_text())
    expect(visitor.verdict).to_contain_text("head/grad_bias is 8,192 B too low")
