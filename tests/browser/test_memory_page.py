import json
import re

from playwright.sync_api import expect

from explorer.formats.samples import load_sample
from tests.browser.steps import click_node, paste

FRAME = "[ERROR] GE(7,atc):2026-01-02-03:04:05.006.007 [checker.cc:54]81 Check: ErrorNo: 4294967295(failed)"
ROW = "get size: 288, 512_aligned_size: 512, no_aligned_size: 256, shape: [64] DT_FLOAT, no attrs]"
MESSAGES = [
    "continuous input node memory check failed. node: allreduce, topo_id: 9, input_index: 1, "
    "input node beta, topo_id: 2, out_index: 0, offset: 4608, expect_offset: 1536",
    "node: allreduce, topo_id: 9(HcomAllReduce), ContinuousInput, input nodes size: 3",
    f"input 0: [gamma, topo_id: 1 out 0, offset: 1024, {ROW}",
    f"input 1: [beta, topo_id: 2 out 0, offset: 4608, {ROW}",
    f"input 2: [bias, topo_id: 3 out 0, offset: 5120, {ROW}",
]


def test_a_pasted_log_shows_the_misplaced_tensor_and_follows_an_edit(visitor):
    visitor.open("/")
    paste(visitor, "".join(f"{FRAME}{message}\n" for message in MESSAGES))
    expect(visitor.verdict).to_contain_text("gamma is 3,072 B too low")
    expect(visitor.verdict).to_contain_text("The most likely cause is another one: gamma")
    visitor.settle()
    assert visitor.trace("addresses", "misplaced")["y"] == [0]
    assert visitor.trace("neighbours", "marked")["customdata"] == ["gamma"]
    expect(visitor.chart("addresses")).to_contain_text("✖ 3,072 B too low")

    visitor.tab("GE's log")
    expect(visitor.main.locator("code").first).to_have_text("\n".join(MESSAGES))
    visitor.type("Offset", "4,096")
    expect(visitor.verdict).to_contain_text("No error in the known offsets")


def test_choosing_in_one_picture_lights_the_other(visitor):
    visitor.open("/memory?sample=five_hundred_gradients")
    visitor.click_point("addresses", "overview", 410, 0, hover="go to input 411")
    assert visitor.trace("addresses", "misplaced")["y"] == [411]

    visitor.click_point("addresses", "lanes", 0.1, 412, hover="input 412")
    assert visitor.trace("neighbours", "chosen")["customdata"] == ["layer103/qkv_grad"]

    click_node(visitor, "layer103/proj_grad", "neighbours")
    assert visitor.trace("addresses", "chosen")["y"] == [413]
    expect(visitor.main.locator(".formula")).to_contain_text("layer103/proj_grad (input 413) is at")


def test_a_report_tab_below_the_fold_comes_into_sight_and_the_verdict_stays(visitor):
    visitor.open("/memory")
    visitor.tab("What if")
    expect(visitor.page.get_by_role("button", name="Apply")).to_be_in_viewport(ratio=1)
    visitor.press("Apply")
    expect(visitor.verdict).to_contain_text("Memory checks pass")
    expect(visitor.verdict).to_be_in_viewport(ratio=1)


def test_an_opened_case_keeps_its_edit_while_another_is_looked_at(visitor, tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.json").write_text(json.dumps(load_sample("gradient_fusion").document() | {"name": "g"}))
    visitor.open("/")
    visitor.page.locator("input[type=file]").set_input_files(sorted(tmp_path.iterdir()))
    visitor.press("Show this case")
    visitor.press("Add input")
    expect(visitor.page.get_by_role("button", name="Remove input 4")).to_be_visible()
    visitor.type("Offset", "512")
    expect(visitor.verdict).to_contain_text("too low")

    def press(key):
        with visitor.rerun():
            visitor.page.locator(f".st-key-{key} button:visible").click()

    press("case-on")
    expect(visitor.verdict).to_contain_text("Memory checks pass")
    press("case-back")
    expect(visitor.verdict).to_contain_text("too low")
    press("undo")
    expect(visitor.verdict).to_contain_text("Memory checks pass")
    expect(visitor.page.get_by_role("combobox", name="Case")).to_have_value(re.compile("1/2"))
