"""The Graph page's forms. Clicks on the drawing are in the browser tests."""

import json

from explorer.core.graph.builder.axis_edits import resize_axis
from explorer.ui.pages.graph.viewing import viewing_of
from tests.ui.app_page import AppPage

SEARCH = "Find a node by name or operator"
SOURCE = "Case as JSON"


def test_a_broken_graph_is_mended_fault_by_fault_with_no_json():
    page = AppPage("broken_structure", builder_tab="Edit")
    page.set(SEARCH, "neg")
    page.press("Delete node")
    for node, field, value in [
        ("scaled", "Input 1", "x_load"),
        ("scaled", "Strides", "128, 1"),
        ("add", "Input 1", "x_load"),
        ("y_store", "Axes", "row, column"),
    ]:
        assert page.document.report.status == "invalid"
        page.set(SEARCH, node)
        page.set(field, value)
    assert page.document.report.status == "ok"


def test_a_refused_edit_keeps_the_text_and_the_graph_and_says_why():
    page = AppPage("template_embedding", builder_tab="Edit")
    before = page.document.case
    page.set("Name", "table")
    page.set("Sizes", "64, 8*")
    assert page.document.case == before
    assert page.texts("Name", "Sizes") == ["table", "64, 8*"]
    assert "already a node named" in page.text
    assert "is not a complete number" in page.text

    page.set("Name", "lookup")
    assert (viewing_of(page.document).cursor.chosen, page.document.report.result["indirect_load"]) == (
        "lookup",
        "lookup",
    )
    page.press("undo")
    assert page.document.case == before
    page.press("redo")
    assert page.document.report.result["indirect_load"] == "lookup"


def test_a_symbolic_row_width_loses_the_embedding_policy():
    page = AppPage("template_embedding", builder_tab="Axes")
    page.set("Size of axis 1", "s0")
    assert page.document.report.result["candidates"]["simt"]["policy"] == "strided"
    page.press(page.document.view.key("edit--delete-1"))
    assert "is still used by" in page.text


def test_the_json_editor_applies_a_case_and_keeps_a_damaged_one():
    page = AppPage("template_elementwise", tab="JSON")
    text = page.widget(SOURCE).value
    page.set(SOURCE, damaged := text.replace('"Relu",', '"Relu"'))
    assert page.widget(SOURCE).value == damaged
    assert "line 13: not valid JSON" in page.text
    page.set(SOURCE, text.replace("Relu", "Exp"))
    assert json.loads(page.widget(SOURCE).value)["nodes"][2]["op"] == "Exp"
    assert page.document.case.nodes[2].op == "Exp"


def test_choosing_a_finding_goes_to_its_node():
    page = AppPage("broken_structure")
    page.press("graph-next-finding")
    assert viewing_of(page.document).cursor.chosen == "scaled"
    page.press("to-picture-4")
    assert viewing_of(page.document).cursor.chosen == "y_store"


def test_the_inspector_gives_a_role_in_words_and_a_scheduled_nodes_call():
    page = AppPage("embedding_hoisted_cast")
    page.set("Rewritten", True)
    assert viewing_of(page.document).cursor.chosen == "upcast"
    assert "Computed by each thread" in page.text
    page.set("Sample", "Scheduled bias row sum")
    page.press("open-node-call")
    assert page.store.latest(["copy"])


def test_the_drawing_stays_where_it_is_through_an_edit_of_a_size_and_moves_for_a_new_node():
    page = AppPage("template_embedding")
    cursor = viewing_of(page.document).cursor
    moves = cursor.moves
    page.document.apply(resize_axis(page.document.case, 0, 48))
    assert viewing_of(page.document).cursor.moves == moves
    page.press("Add node")
    assert viewing_of(page.document).cursor.moves > moves
