"""Steps and inputs that the tests of several pages share."""

from tests.formats.texts import NESTED

PASTE_BOX = "Or paste PyTorch code, a traceback, log, dump or view"
STAGES = {
    "ascgraph_00001_copy_AutoFuseBeforeOptimize_0.txt": NESTED,
    "ascgraph_00004_copy_AfterMergeAxis_0.txt": NESTED.replace("ld", "merged_load"),
    "ascgraph_00009_copy_AfterDoTiling_0.txt": NESTED.replace("ORIGINAL", "TILE_IN"),
}


def paste(visitor, text):
    visitor.type(PASTE_BOX, text)
    visitor.press("Open")


def click_node(visitor, name, chart="graph"):
    boxes = visitor.trace(chart, "nodes")
    index = boxes["customdata"].index(f"choose:0:{name}")
    # Near a corner, since the whole box takes a click.
    visitor.click_point(chart, "nodes", boxes["base"][index] + 8, boxes["y"][index] + 6, hover=name)


def drop(visitor, texts):
    files = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()]
    visitor.page.locator("input[type=file]").first.set_input_files(files)


def click_cell(visitor, across, row):
    """The table is a canvas. Row -1 is its header."""
    table = visitor.page.get_by_test_id("stDataFrame")
    table.scroll_into_view_if_needed()
    table.hover(position={"x": across, "y": 50 + 30 * row})
    table.click(position={"x": across, "y": 50 + 30 * row}, delay=60)
