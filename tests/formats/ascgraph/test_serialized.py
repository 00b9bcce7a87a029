import pytest

from tests.formats.texts import attr, block, document_of, error_of, nodes_of


def serialized(view="", sources="", axis_type=0):
    return (
        f'asc_graph_attr {{ axis {{ id: 5 name: "b" size: "n" align: "1" axis_type: {axis_type} }}\n'
        'axis { name: "a" size: "4" align: 1 } }\n'
        + block("asc_node", f"outputs {{ attr {{ {view} }} }} outputs {{ }}", 'attr { name: "in" type: "Data" }')
        + block("asc_node", sources, f'attr {{ name: "out" type: "Output" ir_attr_def {{ {attr("index", "i: 0")} }} }}')
        + 'graph_name: "kernel"\n'
    )


def test_axes_go_by_id_and_unconnected_inputs_are_dropped():
    view = 'axis_ids: [0, 5] repeats: ["4", "n"] strides: ["n", "1"]'
    nodes = nodes_of(serialized(view, 'input_src { } input_src { src_node_name: "in" src_out_index: 1 }'))
    assert nodes["in"]["outputs"][0] == {"dtype": "float32", "axes": ["a", "b"], "sizes": [4, "n"], "strides": ["n", 1]}
    assert nodes["out"] == {"name": "out", "op": "Output", "inputs": ["in:1"], "attrs": {"index": 0}}


@pytest.mark.parametrize(
    ("number", "dtype"),
    [
        (3, "int32"),
        (11, "float64"),
        (13, "string"),
        (27, "bfloat16"),
        (28, "undefined"),
        (29, "int4"),
        (42, "hifloat4"),
    ],
)
def test_views_have_their_own_dtype_numbers(number, dtype):
    assert nodes_of(serialized(f"dtype: {number}"))["in"]["outputs"][0] == {"dtype": dtype}


def test_split_axis_marks_the_graph_as_scheduled():
    assert "already scheduled" in document_of(serialized(axis_type=3))["description"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (serialized("dtype: 5"), "node 'in': no dtype has the number 5"),
        (serialized("axis_ids: 1"), "node 'in': a tensor is on axis 1"),
        (serialized(sources='input_src { src_node_name: "gone" }'), "node 'out': an input reads 'gone'"),
        (serialized().partition("graph_name")[0], "line 9: the dump is cut off"),
    ],
)
def test_damage_gets_its_place_and_cause(text, error):
    assert error_of(text).startswith(error)
