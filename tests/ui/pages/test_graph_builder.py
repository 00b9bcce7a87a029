"""The Graph page's forms. Clicks on the drawing are in the browser tests."""

import json

from streamlit.testing.v1 import AppTest

SCRIPT = """
from explorer.ui.page_table import show_topic_page
from explorer.core.kinds import KINDS
show_topic_page(KINDS["graph"])
"""


class GraphPage:
    def __init__(self, sample, **tabs):
        self.app, self.tabs = AppTest.from_string(SCRIPT, default_timeout=60), tabs
        self.run()
        self.set("graph-sample", sample)

    def run(self):
        for group, tab in self.tabs.items():
            self.app.session_state[f"graph-tabs-{group}"] = tab
        assert not self.app.run().exception

    def set(self, key, value):
        widgets = [*self.app.text_input, *self.app.text_area, *self.app.selectbox, *self.app.toggle]
        next(widget for widget in widgets if widget.key == key).set_value(value)
        self.run()

    def press(self, key):
        self.app.button(key).click()
        self.run()

    @property
    def workspace(self):
        return self.app.session_state["workspaces"]["graph"]

    @property
    def chosen(self):
        return self.workspace.marks["viewing"].cursor.chosen

    @property
    def text(self):
        return " ".join(element.proto.body for element in self.app.get("html"))


def test_a_broken_graph_is_mended_fault_by_fault_with_no_json():
    page = GraphPage("broken_structure", builder="Edit")
    page.set("graph-search", "neg")
    page.press("graph-edit-delete")
    for node, field, value in [
        ("scaled", "input-1", "x_load"),
        ("scaled", "strides", "128, 1"),
        ("add", "input-1", "x_load"),
        ("y_store", "axes", "row, column"),
    ]:
        assert page.workspace.report.status == "invalid"
        page.set("graph-search", node)
        page.set(f"graph-edit-{field}", value)
    assert page.workspace.report.status == "ok"


def test_a_refused_edit_keeps_the_text_and_the_graph_and_says_why():
    page = GraphPage("template_embedding", builder="Edit")
    before = page.workspace.case
    page.set("graph-edit-name", "table")
    page.set("graph-edit-sizes", "64, 8*")
    assert page.workspace.case == before
    assert [page.app.text_input(f"graph-edit-{name}").value for name in ("name", "sizes")] == ["table", "64, 8*"]
    assert "already a node named" in page.text
    assert "is not a complete number" in page.text

    page.set("graph-edit-name", "lookup")
    assert (page.chosen, page.workspace.report.result["indirect_load"]) == ("lookup", "lookup")
    page.press("undo")
    assert page.workspace.case == before
    page.press("redo")
    assert page.workspace.report.result["indirect_load"] == "lookup"


def test_a_symbolic_row_width_loses_the_embedding_policy():
    page = GraphPage("template_embedding", builder="Axes")
    page.set("graph-edit-size-1", "s0")
    assert page.workspace.report.result["candidates"]["simt"]["policy"] == "strided"
    page.press("graph-edit-delete-1")
    assert "is still used by" in page.text


def test_the_json_editor_applies_a_case_and_keeps_a_damaged_one():
    page = GraphPage("template_elementwise", pictures="JSON")
    text = page.app.text_area("graph-edit-source").value
    page.set("graph-edit-source", damaged := text.replace('"Relu",', '"Relu"'))
    assert page.app.text_area("graph-edit-source").value == damaged
    assert "line 13: not valid JSON" in page.text
    page.set("graph-edit-source", text.replace("Relu", "Exp"))
    assert json.loads(page.app.text_area("graph-edit-source").value)["nodes"][2]["op"] == "Exp"
    assert page.workspace.case.nodes[2].op == "Exp"


def test_choosing_a_finding_goes_to_its_node():
    page = GraphPage("broken_structure")
    page.press("graph-next-finding")
    assert page.chosen == "scaled"
    page.press("graph-finding-4")
    assert page.chosen == "y_store"


def test_the_inspector_gives_a_role_in_words_and_a_scheduled_nodes_call():
    page = GraphPage("embedding_hoisted_cast")
    page.set("graph-rewritten", True)
    assert page.chosen == "upcast"
    assert "Computed by each thread" in page.text
    page.set("graph-sample", "scheduled_bias_row_sum")
    page.press("open-node-call")
    assert page.app.session_state["workspaces"]["api"].case.kind == "copy"
