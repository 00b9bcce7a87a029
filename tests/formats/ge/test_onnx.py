import json

from tests.formats.texts import block, document_of, error_of, graph, nodes_of, quoted


def node(name, attributes, inputs=(), op_type="ge:Relu"):
    fields = (f'attribute {{ name: "{key}" {value} }}' for key, value in attributes.items())
    return block("node", *(f'input: "{each}"' for each in inputs), f'name: "{name}"', f'op_type: "{op_type}"', *fields)


def view(fields):
    return f"s: {quoted(f'attr_group_def {{ asc_tensor_attr_group {{ {fields} }} }}')}"


def test_flattened_attributes_give_the_tensors():
    attributes = {
        "output_desc_nums": "i: 1",
        "output_i": "ints: 512",
        "output_desc_dtype:0": 's: "DT_INT8"',
        "output_desc_shape:0": "ints: [-1, 2]",
        "output_desc_size:0": "",
        "output_desc_reuse_input:0": "i: 1",
        "output_desc_attr_shape_range:0_1": "ints: [2, 2]",
        "output_desc_attr_shape_range:0_0": "ints: [1, 9]",
        "output_desc_attr__tensor_no_tiling_mem_type:0": "i: 1",
        "continuous_input": "i: 1",
        "continuous_output": "",
        "_reuse_input_on_dim_index": "",
    }
    document = document_of(graph("g", node("a", attributes, inputs=[""])))
    tensor = {"dtype": "int8", "shape": [-1, 2], "format": "ND", "size": 0, "offset": 512}
    tensor |= {"shape_range": [[1, 9], [2, 2]], "attrs": {"_tensor_no_tiling_mem_type": True}}
    assert document["nodes"] == [
        {"name": "a", "op": "Relu", "id": 0, "inputs": [None], "outputs": [tensor], "input_descs": [None]}
        | {"attrs": {"continuous_input": True, "_reuse_input_on_dim_index": 0}}
    ]
    assert "loses which input an output reuses" in document["description"]


def test_node_with_many_ports_has_its_tensors_as_json():
    descs = [{"dtype": "DT_FLOAT16", "shape": [number], "layout": "NCHW", "size": 64} for number in range(20)]
    attributes = {f"output_desc_{number}": f"s: {quoted(json.dumps(desc))}" for number, desc in enumerate(descs)}
    outputs = nodes_of(graph("g", node("split", attributes | {"output_desc_nums": "i: 20"})))["split"]["outputs"]
    assert outputs == [{"dtype": "float16", "shape": [number], "format": "NCHW", "size": 64} for number in range(20)]
    assert "not a JSON object" in error_of(graph("g", node("split", {"output_desc_0": 's: "{"'})))


def test_subgraphs_come_after_the_root():
    holder = node("body", {"graph": block("g", node("a", {"id": "i: 1"}), 'name: "body"')}, op_type="subgraph")
    assert list(nodes_of(graph("g", holder, node("a", {"id": ""})))) == ["a", "body/a"]


def test_dump_without_attributes_asks_for_a_fuller_one():
    error = error_of(graph("g", node("a", {})))
    assert "DUMP_GE_GRAPH=2" in error
    assert "ge_proto" in error


def test_kernel_axis_has_the_last_size_other_than_one():
    views = ('repeats: ["100", "1"]', 'repeats: ["8", "1"]', 'repeats: ["1", "1"]')
    nodes = (
        node(f"n{number}", {"output_desc_nums": "i: 1", "output_desc_attr_groups:0": view(f"axis_ids: [10, 2] {each}")})
        for number, each in enumerate(views)
    )
    document = document_of(graph("g", *nodes))
    assert document["axes"] == [{"name": "axis2", "size": 1}, {"name": "axis10", "size": 8}]
    assert "guessed" in document["description"]
