from playwright.sync_api import expect

from tests.browser.steps import paste

REPRO = """\
在 950 上很慢, see (2.1, 2.6):

```python
scores = torch.randn(4096, 8, device="npu")
weights = scores.gather(1, scores.topk(2).indices)
```

Is that expected?
"""


def field(visitor, label):
    return visitor.page.get_by_role("textbox", name=label, exact=True)


def test_a_fenced_gather_pasted_on_the_home_page_shows_its_policy(visitor):
    visitor.open("/")
    paste(visitor, REPRO)
    visitor.page.wait_for_url("**/gather*")
    # The inner span 1 and both axis spans, 8 and 2, are powers of two.
    expect(visitor.verdict).to_contain_text("kStaticPowerOfTwo")
    expect(field(visitor, "Index sizes")).to_have_value("4096, 2")


def test_a_tensor_from_elsewhere_is_asked_for_and_the_case_opens_once_it_is_given(visitor):
    visitor.open("/")
    paste(visitor, "moved = torch.roll(feat, shifts=(-3, -3), dims=(1, 2))")
    visitor.type("Sizes of feat", "8, 5.6")
    expect(visitor.main.get_by_role("alert")).to_contain_text("5.6")
    visitor.choose("Dtype of feat", "float16")
    visitor.type("Sizes of feat", "8 x 56 x 56 x 96")
    visitor.page.wait_for_url("**/roll*")
    expect(field(visitor, "Shape")).to_have_value("8, 56, 56, 96")
    expect(visitor.sidebar).to_contain_text("feat was given the sizes [8, 56, 56, 96]")


def test_the_code_box_keeps_its_text_and_the_case_is_given_back_as_code(visitor):
    visitor.context.grant_permissions(["clipboard-read"])
    visitor.open("/roll")
    code = "x = torch.randn(6, 40).half()\ny = x.roll(3, -1"
    visitor.type("PyTorch code", code)
    expect(visitor.sidebar.get_by_role("alert")).to_contain_text("line 2")
    visitor.type("PyTorch code", f"{code})")
    expect(field(visitor, "Shape")).to_have_value("6, 40")

    visitor.type("Shifts", "5")
    expect(field(visitor, "PyTorch code")).to_have_value(f"{code})")
    expect(visitor.sidebar).to_contain_text("changed since this code was read")
    with visitor.rerun():
        visitor.sidebar.get_by_text("This case in PyTorch").click()
    visitor.sidebar.get_by_role("button", name="Copy", exact=True).click()
    assert visitor.page.evaluate("navigator.clipboard.readText()") == (
        "import torch\nx = torch.zeros(6, 40, dtype=torch.float16)\nout = torch.roll(x, (5,), (-1,))"
    )


def test_a_table_and_its_ids_become_an_embedding_lookup(visitor):
    visitor.open("/gather")
    for label, text in (("Axis", "0"), ("Input sizes", "50257, 768"), ("Index sizes", "2, 512")):
        visitor.type(label, text)
    expect(visitor.sidebar).to_contain_text("choose Embedding lookup")
    with visitor.rerun():
        visitor.sidebar.get_by_text("Embedding lookup", exact=True).click()
    expect(visitor.verdict).to_contain_text("kEmbedding")
    expect(field(visitor, "Ids sizes")).to_have_value("2, 512")

    visitor.type("Table sizes", "32000, 4096")
    expect(field(visitor, "Ids sizes")).to_have_value("2, 512")
    with visitor.rerun():
        visitor.sidebar.get_by_text("torch.gather", exact=True).click()
    expect(field(visitor, "Index sizes")).to_have_value("1024, 4096")
    expect(field(visitor, "Index strides")).to_have_value("1, 0")
