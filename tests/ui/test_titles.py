"""What a case without a name is called, once it leaves its page."""

from explorer.documents.markdown import report_markdown
from explorer.documents.offline_page import reports_page
from explorer.ui.state.compared_pair import ComparedCase
from explorer.ui.state.session import blank_for
from explorer.ui.state.store import Store
from explorer.ui.widgets.parsers import integer


def test_an_edited_roll_is_exported_under_its_shape_dtype_and_chip():
    document = Store(blank_for).resume("box_corner_order")
    document.fill({"shape": [300, 4, 2]})
    title = "Roll: shape [300, 4, 2], shifts [1], dims [1], dtype float32 · Ascend 950"
    assert f"<h1>{title}</h1>" in reports_page([document.report])
    assert title in report_markdown(document.report, None)


def test_two_edits_of_a_gather_differ_on_compare_and_in_a_link_and_a_side_follows_its_edit():
    document, sides = Store(blank_for).resume("mixtral_top2_weights"), []
    for count in (3, 4):
        document.fill({"index.sizes": [4096, count]})
        sides.append(ComparedCase.of_document(document))
        assert f"index sizes [4096, {count}]" in sides[-1].title
        assert ComparedCase.of_case(document.case).title == sides[-1].title
    assert sides[0].following(document).title == sides[1].title


def test_files_are_named_after_the_sample_or_else_the_fields():
    store = Store(blank_for)
    graph = store.resume("embedding_hoisted_cast")
    assert graph.file_stem == "embedding_hoisted_cast"
    graph.apply(graph.case.changed(nodes=graph.case.nodes[:-1]))
    assert graph.file_stem == "embedding_hoisted_cast_edited"
    split = store.open(store.case_of("split_four_cores").changed(name="", shape=[8, 6]))
    split.type("sections", "2", integer)
    assert split.file_stem.startswith("Split_shape_8_6_")
