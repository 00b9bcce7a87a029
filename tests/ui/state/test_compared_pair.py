from io import BytesIO

from explorer.formats.files.opened import Entry, Opened
from explorer.formats.files.opening import open_files
from explorer.formats.samples import load_sample
from explorer.ui.state.compared_pair import like_stages, stage_pair
from tests.formats.texts import NESTED


def test_stage_is_compared_with_the_readable_one_before_it():
    texts = {"First": NESTED, "Cut": NESTED.partition("  dst")[0], "Last": NESTED}
    opened = open_files(
        (f"ascgraph_0000{number}_copy_{stage}_0.txt", BytesIO(text.encode()))
        for number, (stage, text) in enumerate(texts.items())
    )
    assert stage_pair(opened, 2) == (1, 2)
    assert "cut off" in str(opened.entries[1].case.errors[0])
    assert stage_pair(opened, 0) == stage_pair(opened, 2) == (0, 2)


def test_onnx_style_stage_counts_only_where_it_has_no_twin():
    case = load_sample("template_embedding")
    forms = [("One", "ascgraph_text"), ("One", "ge_onnx"), ("Two", "ge_onnx")]
    opened = Opened(tuple(Entry(case, "", "kernel", stage, at, form) for at, (stage, form) in enumerate(forms)))
    assert like_stages(opened, 1) == [0, 2]
