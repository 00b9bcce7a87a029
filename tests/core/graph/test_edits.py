from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.errors import CaseError
from explorer.core.graph.builder import axis_edits, node_edits
from explorer.core.graph.builder.inference import Recipe
from explorer.core.graph.case import GraphCase
from explorer.core.validation import parse_case


def rows(*sizes):
    """x → x_load → abs → y_store → y, over the axes a, b, c."""
    case = GraphCase(nodes=())
    for name, size in zip("abc", sizes, strict=False):
        case = axis_edits.add_axis(case, name, size)
    case = node_edits.add_input(case, "x", Recipe("Load", "float16"))
    return node_edits.add_output(node_edits.add_node(case, "abs", Recipe("Abs"), ["x_load"]), "y", "abs")


def position(case, name):
    return [node.name for node in case.nodes].index(name)


def output(case, name):
    tensor = case.nodes[position(case, name)].outputs[0]
    return f"{tensor.dtype} {','.join(tensor.axes)} {tensor.view}"


def wiring(case):
    return {node.name: list(node.inputs) for node in case.nodes}


def after_load(case, recipe):
    return node_edits.add_node(case, "new", recipe, ["x_load"], node_edits.uses_of(case, "x_load"))


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        (Recipe("Exp"), "float16 a,b,c [2, 3, 4] / [12, 4, 1]"),
        (Recipe("Softmax"), "float16 a,b,c [2, 3, 4] / [12, 4, 1]"),
        (Recipe("Cast", "int32"), "int32 a,b,c [2, 3, 4] / [12, 4, 1]"),
        (Recipe("Isnan"), "bool a,b,c [2, 3, 4] / [12, 4, 1]"),
        (Recipe("Transpose"), "float16 a,c,b [2, 4, 3] / [12, 3, 1]"),
        (Recipe("Sum"), "float16 a,b,c [2, 3, 1] / [3, 1, 0]"),
        (Recipe("Mean", collapsed=("b",)), "float16 a,b,c [2, 1, 4] / [4, 0, 1]"),
        (Recipe("ArgMax", collapsed=("a", "c")), "int64 a,b,c [1, 3, 1] / [0, 1, 0]"),
    ],
)
def test_an_inserted_node_is_inferred_and_the_nodes_behind_it_follow(recipe, expected):
    case = after_load(rows(2, 3, 4), recipe)
    assert [output(case, name) for name in ("new", "abs", "y_store")] == [expected] * 3
    assert [node.name for node in case.nodes] == ["x", "x_load", "new", "abs", "y_store", "y"]


@given(st.lists(st.integers(2, 5), min_size=3, max_size=3), st.permutations(range(3)))
def test_a_transpose_is_numpys_made_contiguous(sizes, order):
    case = after_load(rows(*sizes), Recipe("Transpose", axes=tuple("abc"[dim] for dim in order)))
    expected = np.ascontiguousarray(np.empty(sizes, np.int8).transpose(order))
    tensor = case.nodes[2].outputs[0]
    assert (tensor.sizes, tensor.strides) == (expected.shape, expected.strides)


def test_an_embedding_lookup_is_built_from_nothing():
    case = axis_edits.add_axis(axis_edits.add_axis(GraphCase(nodes=()), "token", "s0"), "hidden", 64)
    case = node_edits.add_input(case, "table", Recipe("Load", "float16"))
    case = node_edits.set_output(case, 1, 0, {"sizes": [1000, 64]})
    case = node_edits.add_input(case, "ids", Recipe("Load", "int64", collapsed=("hidden",)))
    case = node_edits.add_node(case, "wide", Recipe("Broadcast"), ["ids_load"])
    case = node_edits.add_output(
        node_edits.add_node(case, "gather", Recipe("IndirectLoad"), ["table_load", "wide"]), "y", "gather"
    )
    assert output(case, "ids_load") == "int64 token,hidden [s0, 1] / [1, 0]"
    assert output(case, "gather") == "float16 token,hidden [s0, 64] / [64, 1]"
    assert analyze(case).result["candidates"]["simt"]["policy"] == "embedding"


def test_a_node_with_several_inputs_takes_the_widest_view():
    case = node_edits.add_node(rows(2, 3), "mask", Recipe("Scalar", "bool"), [])
    case = node_edits.add_node(case, "sum", Recipe("Sum"), ["abs"])
    case = node_edits.add_node(case, "where", Recipe("Where"), ["mask", "sum", "abs"])
    assert output(case, "where") == "float16 a,b [2, 3] / [3, 1]"


def test_elementwise_nodes_repeat_padded_strides_and_a_store_packs_them():
    case = node_edits.set_output(rows(2, 3), 1, 0, {"strides": [8, 1]})
    assert output(case, "abs") == "float16 a,b [2, 3] / [8, 1]"
    assert output(case, "y_store") == "float16 a,b [2, 3] / [3, 1]"


def test_row_major_strides_follow_new_sizes_and_padded_ones_stay():
    assert output(node_edits.set_output(rows(2, 3), 1, 0, {"sizes": [2, 5]}), "abs") == "float16 a,b [2, 5] / [5, 1]"
    padded = node_edits.set_output(rows(2, 3), 1, 0, {"strides": [8, 1]})
    assert output(node_edits.set_output(padded, 1, 0, {"sizes": [2, 5]}), "abs") == "float16 a,b [2, 5] / [8, 1]"


def test_an_override_stays_until_it_is_inferred_again():
    case = node_edits.set_output(rows(2, 3), 2, 0, {"strides": [16, 1]})
    case = node_edits.set_output(node_edits.set_output(case, 0, 0, {"dtype": "int8"}), 1, 0, {"strides": [8, 1]})
    assert output(case, "abs") == "int8 a,b [2, 3] / [16, 1]"
    assert output(node_edits.infer_again(case, 2), "abs") == "int8 a,b [2, 3] / [8, 1]"


def test_inserting_on_one_edge_leaves_the_others():
    case = node_edits.add_node(rows(2), "square", Recipe("Mul"), ["abs", "abs"])
    case = node_edits.add_node(case, "neg", Recipe("Neg"), ["abs"], [(position(case, "square"), 1)])
    assert (wiring(case)["square"], wiring(case)["y_store"]) == (["abs", "neg"], ["abs"])


def test_deleting_an_inserted_node_gives_the_graph_back():
    case = rows(2, 3)
    for recipe in (Recipe("Cast", "int8"), Recipe("Sum"), Recipe("Transpose")):
        assert node_edits.delete_node(after_load(case, recipe), 2) == case


def test_deleting_a_source_removes_the_inputs_that_it_fed():
    assert wiring(node_edits.delete_node(rows(2), 0))["x_load"] == []


def test_rewiring_replaces_adds_and_removes_inputs_and_may_close_a_cycle():
    case = node_edits.rewire(rows(2), (2, 1), "y_store")
    assert wiring(case)["abs"] == ["x_load", "y_store"]
    assert analyze(case).status == "invalid"
    assert node_edits.rewire(case, (2, 1), None) == rows(2)
    assert wiring(node_edits.rewire(rows(2), (3, 0), "x_load"))["y_store"] == ["x_load"]


def test_changing_the_operator_infers_the_output_anew():
    assert output(node_edits.set_op(rows(2, 3), 2, "Sum"), "y_store") == "float16 a,b [2, 1] / [1, 0]"


def test_renaming_carries_numbered_outputs_along():
    case = node_edits.rewire(node_edits.set_output(rows(2), 2, 1, {"dtype": "int32"}), (3, 0), "abs:1")
    assert wiring(node_edits.rename_node(case, 2, "frexp"))["y_store"] == ["frexp:1"]


def test_renaming_the_second_of_two_namesakes_mends_the_graph():
    case = rows(2)
    mended = node_edits.rename_node(case.changed(nodes=(*case.nodes, case.nodes[2])), 5, "other")
    assert wiring(mended) == wiring(case) | {"other": ["x_load"]}


def test_attributes_are_set_and_removed():
    case = node_edits.set_attr(rows(2), 2, "axis", 0)
    assert (case.nodes[2].attrs, node_edits.set_attr(case, 2, "axis", None).nodes[2].attrs) == ({"axis": 0}, {})


def test_resizing_an_axis_keeps_views_row_major_and_leaves_other_sizes():
    case = node_edits.set_output(after_load(rows(2, 3), Recipe("Sum")), 1, 0, {"sizes": [100, 3]})
    case = axis_edits.resize_axis(axis_edits.resize_axis(case, 1, "s1"), 0, 5)
    assert output(case, "x_load") == "float16 a,b [100, s1] / [s1, 1]"
    assert output(case, "new") == "float16 a,b [100, 1] / [1, 0]"


def test_renaming_an_axis_reaches_tensors_and_template_axes():
    case = axis_edits.rename_axis(node_edits.set_attr(rows(2, 3), 2, "template_axes", {"outer": "a"}), 0, "row")
    assert output(case, "abs") == "float16 row,b [2, 3] / [3, 1]"
    assert case.nodes[2].attrs == {"template_axes": {"outer": "row"}}


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda case: node_edits.rename_node(case, 2, "x"), "already a node named 'x'"),
        (lambda case: node_edits.add_node(case, "", Recipe("Abs"), ["x"]), "needs a name"),
        (lambda case: axis_edits.add_axis(case, "a", 4), "already an axis named 'a'"),
        (lambda case: axis_edits.delete_axis(case, 0), "still used by 'x_load'"),
        (lambda case: axis_edits.resize_axis(case, 0, "4*"), "not a complete number"),
    ],
)
def test_an_impossible_edit_says_why(edit, message):
    with pytest.raises(CaseError, match=message):
        edit(rows(2))


@given(st.randoms(use_true_random=False))
def test_any_run_of_edits_gives_a_case_that_can_be_saved_and_analysed(random):
    case = rows(2, "s0")
    ops = ["Add", "Cast", "Sum", "Broadcast", "Transpose", "IndirectLoad", "Load", "Store", "Data", "Softmax"]
    for _ in range(12):
        at, op = random.randrange(len(case.nodes)), random.choice(ops)
        inputs = [random.choice(case.nodes).name for _ in range(2)]
        edit, *arguments = random.choice(
            [
                (
                    node_edits.add_node,
                    node_edits.free_name(case, op),
                    Recipe(op),
                    inputs,
                    node_edits.uses_of(case, inputs[0]),
                ),
                (node_edits.rewire, (at, random.randrange(2)), random.choice([*inputs, None])),
                (node_edits.set_op, at, op),
                (node_edits.set_output, at, 0, {"strides": [1]}),
                (node_edits.infer_again, at),
                (node_edits.rename_node, at, op),
                (axis_edits.resize_axis, 0, random.randrange(3)),
                (node_edits.delete_node, at) if case.nodes[1:] else (node_edits.infer_again, at),
            ]
        )
        with suppress(CaseError):
            case = edit(case, *arguments)
    assert parse_case(case.document()) == case
    assert analyze(case).case == case
