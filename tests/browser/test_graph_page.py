from playwright.sync_api import expect

from tests.browser.steps import click_node
from tests.conformance import DUMPS, needs_dumps
from tests.kernels import traceback_of

# A script as Inductor writes it, with a row of 30 padded to 32.
DUMP = """
graph = ascir.HintGraph("scale_rows")
row = graph.create_axis("row", 4)
column = graph.create_axis("column", 30)
x = ascir.ops.Data("x", graph)
x.y.dtype = ascir.dtypes.float16
"""
for name, op, source, pitch in [("read", "Load", "x", 32), ("grow", "Exp", "read", 30), ("write", "Store", "grow", 30)]:
    DUMP += f'{name} = ascir.ops.{op}("{name}", graph)\n{name}.x = {source}.y\n{name}.y.axis = [row, column]\n'
    DUMP += f"{name}.y.size = [4, 30]\n{name}.y.strides = [{pitch}, 1]\n"
DUMP += 'y = ascir.ops.Output("y", graph)\ny.x = write.y\ny.y.dtype = ascir.dtypes.float16\n'


def marked(visitor):
    return (visitor.trace("graph", "marked") or {}).get("customdata", [])


def visible_ranges(visitor):
    return visitor.chart("graph").evaluate(
        "plot => [plot.layout.xaxis.range, plot.layout.yaxis.range].flat().map(Math.round)"
    )


def test_build_a_gather_break_it_see_the_node_marked_and_undo(visitor):
    visitor.open("/graph?sample=template_empty")
    visitor.press("Add node")
    visitor.choose("Dtype", "int64")
    visitor.press("Add node")
    visitor.choose("Operator", "IndirectLoad")
    visitor.press("Add node")
    visitor.choose("Operator", "Output (Store and Output)")
    visitor.press("Add node")
    expect(visitor.verdict).to_contain_text("Static power of two")
    assert marked(visitor) == []

    click_node(visitor, "gather")
    visitor.choose("Operator", "Transpose")
    visitor.press("Add node")
    expect(visitor.verdict).to_contain_text("Does not compile")
    assert marked(visitor) == ["transpose"]

    visitor.press("undo")
    expect(visitor.verdict).to_contain_text("Static power of two")
    assert marked(visitor) == []


def test_upload_a_dump_click_a_node_and_open_its_tensor(visitor, tmp_path):
    (dump := tmp_path / "asc_graph.py").write_text(DUMP)
    visitor.open("/")
    visitor.page.locator("input[type=file]").set_input_files(dump)
    expect(visitor.verdict).to_contain_text("Elementwise kernel · passes the checks")
    visitor.settle()

    opening = visible_ranges(visitor)
    visitor.page.mouse.move(400, 420)
    visitor.page.mouse.down()
    visitor.page.mouse.move(460, 440, steps=3)
    visitor.page.mouse.up()
    visitor.chart("graph").locator('[data-title="Zoom out"]').click()
    moved = visible_ranges(visitor)
    visitor.page.wait_for_timeout(400)  # Plotly takes a second press within 300 ms for a double-click, which resets.
    inspector = visitor.page.locator(".st-key-inspector")
    click_node(visitor, "grow")
    expect(inspector.locator(".node-title")).to_have_text("Exp grow")
    expect(inspector).to_contain_text("stride 32 leaves a gap of 2")
    assert visible_ranges(visitor) == moved != opening

    inspector.get_by_role("button", name="Open on the View page").last.click()
    expect(visitor.page.get_by_role("textbox", name="Strides")).to_have_value("32, 1")


@needs_dumps
def test_a_pasted_traceback_shows_the_node_and_the_rule_on_the_first_screen(visitor):
    visitor.open("/")
    visitor.page.get_by_role("textbox").fill((DUMPS / "ascgraph" / "traceback_two_gathers.txt").read_text())
    visitor.page.get_by_role("button", name="Open", exact=True).first.click()
    expect(visitor.verdict).to_contain_text("more than one gather")
    visitor.settle()
    assert marked(visitor) == ["graph_hint/indirectload", "graph_hint/indirectload1"]
    expect(visitor.chart("graph").get_by_text("indirectload1")).to_be_in_viewport()
    expect(visitor.main.get_by_text("graph.multiple_indirect_loads").first).to_be_in_viewport()


def test_paste_a_traceback_with_a_dtype_fault_see_the_node_apply_the_fix_and_get_a_clean_verdict(visitor):
    visitor.open("/")
    visitor.page.get_by_role("textbox").fill(
        traceback_of("Add", ["float16", "float32"], "float32", "Infer dtype failed")
    )
    visitor.page.get_by_role("button", name="Open", exact=True).first.click()
    expect(visitor.verdict).to_contain_text("The compile failed")
    expect(visitor.verdict).to_contain_text("Add 'compute' gets float16 and float32")
    visitor.settle()
    assert marked(visitor) == ["load0", "compute"]
    expect(visitor.page.locator(".st-key-inspector .node-title")).to_have_text("Add compute")

    visitor.tab("What if")
    expect(visitor.main.locator(".suggestion")).to_contain_text("Insert a Cast to float32 before Add 'compute'")
    visitor.press("Apply")
    expect(visitor.verdict).to_contain_text("passes the checks")
    expect(visitor.verdict).to_contain_class("good")
    expect(visitor.verdict).not_to_contain_text("failed")
    assert marked(visitor) == []

    visitor.press("Undo")
    expect(visitor.verdict).to_contain_text("The compile failed")


def test_show_node_brings_the_drawing_back_into_view(visitor):
    visitor.open("/graph?sample=refused_simt_input")
    visitor.main.evaluate("(main) => main.scrollTo(0, main.scrollHeight)")
    expect(visitor.chart("graph")).not_to_be_in_viewport(ratio=0.9)
    visitor.press("Show node")
    expect(visitor.chart("graph")).to_be_in_viewport(ratio=0.9)
    assert visitor.chart("graph").bounding_box()["y"] > sum(
        visitor.verdict.bounding_box()[key] for key in ("y", "height")
    )
