import pytest

from explorer.formats.reading import read_text
from tests.formats.texts import attr, block, document_of, error_of, graph, nodes_of, op, quoted

PLAIN = {"dtype": "float32", "shape": [4], "format": "ND", "size": 0}


def test_subgraphs_follow_the_op_that_lists_them():
    text = (
        graph("root", op("if", 'subgraph_name: ["then", "else"]'), op("x", inputs=["if:0"]))
        + graph("unlisted", op("u"))
        + graph("else", op("e"))
        + graph("inner", op("i"))
        + graph("then", op("t", 'subgraph_name: "inner"', inputs=["x:0"]), op("x"))
    )
    nodes = nodes_of(text)
    assert list(nodes) == ["if", "t", "i", "then/x", "e", "x", "u"]
    assert nodes["t"]["inputs"] == ["then/x"]


def test_inputs_and_their_descriptions_line_up():
    descs = 'input_desc { layout: "FORMAT_RESERVED" } input_desc { layout: "FRACTAL_Z:16" }'
    text = graph("g", op("a:b"), op("padded", descs, inputs=["", "a:b:0", "a:b:0", "a:b:-1"]), op("cut", descs))
    nodes = nodes_of(text)
    assert nodes["padded"]["inputs"] == [None, "a:b", "a:b"]
    described = {"dtype": "undefined", "shape": [], "format": "FRACTAL_Z", "size": 0}
    assert nodes["padded"]["input_descs"] == [None, described, None]
    assert "input_descs" not in nodes["cut"]


def test_tensor_attributes_override_its_fields():
    attrs = (
        attr("size", "i: 64"),
        attr("reuse_input", "b: true"),
        attr("shape_range", "list_list_int { list_list_i { list_i: [1, 9] } }"),
        attr("_tensor_no_tiling_mem_type", "b: true"),
        attr("_tensor_max_shape", "list { i: 9 }"),
    )
    idle = f"reuse_input_index: 1 {attr('shape_range', 'list_list_int { }')}"
    desc = f"dtype: DT_BF16 shape {{ dim: -1 }} size: 32 {' '.join(attrs)}"
    [node] = document_of(graph("g", op("a", "output_i: 0", f"output_desc {{ {idle} }}", desc=desc)))["nodes"]
    assert node["outputs"] == [
        {"dtype": "bfloat16", "shape": [-1], "format": "ND", "size": 64, "offset": 0, "reuse_input": 0}
        | {"shape_range": [[1, 9]], "attrs": {"_tensor_no_tiling_mem_type": True, "_tensor_max_shape": [9]}},
        {"dtype": "undefined", "shape": [], "format": "ND", "size": 0},
    ]


def test_only_the_attributes_that_the_checks_read_are_kept():
    attrs = (
        attr("continuous_input", "b: true"),
        attr("continuous_output", "b: false"),
        attr("_output_offset_for_buffer_fusion", "list { val_type: VT_LIST_INT }"),
        attr("_buffer_pool_id", "i: 0"),
        attr("_ffts_sub_graph", "g { }"),
        attr("alpha", "f: 0.5"),
    )
    kept = {"_output_offset_for_buffer_fusion": [], "_buffer_pool_id": 0, "_ffts_sub_graph": 0}
    text = graph("g", op("static", *attrs), op("dynamic", *attrs, attr("OwnerGraphIsUnknown", "b: true")))
    assert [node["attrs"] for node in nodes_of(text).values()] == [kept | {"continuous_input": True}, kept]
    assert "flags of 1 node are dropped" in document_of(text)["description"]


def test_ports_are_named_only_with_reference():
    names = (
        attr("_input_name_key", 'list { s: ["value", "ref"] }'),
        attr("_input_name_value", "list { i: [1, 0] }"),
        attr("_output_name_key", 'list { s: "ref" }'),
        attr("_output_name_value", "list { i: 0 }"),
    )
    assign = op("assign", *names, attr("reference", "b: true"), inputs=["", ""])
    nodes = nodes_of(graph("g", assign, op("add", *names, inputs=["", ""])))
    assert (nodes["assign"]["input_names"], nodes["assign"]["outputs"]) == (["ref", "value"], [PLAIN | {"name": "ref"}])
    assert ("input_names" in nodes["add"], nodes["add"]["outputs"]) == (False, [PLAIN])


def test_dump_without_offsets_says_so():
    early, late = document_of(graph("g", op("a"))), document_of(graph("g", op("a", "output_i: 0")))
    assert (early["offsets_assigned"], late["offsets_assigned"]) == (False, True)
    assert ("no offsets" in early["description"], "no offsets" in late["description"]) == (True, False)


def test_fused_nodes_give_their_kernels_before_the_model():
    kernel = block("asc_node", 'attr { name: "x" type: "Data" }') + 'graph_name: "kernel"'
    fused = op("fused", attr("ascgraph", f"s: {quoted(kernel)}"))
    assert [case.kind for case in read_text(graph("g", fused))] == ["graph", "memory"]
    assert [case.kind for case in read_text(fused)] == ["graph"]
    assert "may be cut off" in document_of(op("bare"))["description"]


def test_whole_dump_of_one_part_may_lack_its_subgraphs():
    text = graph("g", op("loop", 'subgraph_name: "body"'))
    assert error_of(text) == "line 8: the dump is cut off before the subgraph 'body'"
    assert "lacks 1 subgraph" in document_of(text + attr("memory_size", "i: 0"))["description"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (graph("g", op("a"))[:-2], "line 6: the dump is cut off"),
        (graph("g", op("a", "unknown:")).partition("unknown:")[0] + "unknown:", "line 6: the dump is cut off"),
        (graph("g", op("a", "id: x")), "line 6: the dump is damaged at 'id: x'"),
        (graph("g", op("a", "deep { " * 2000)), "line 6: the blocks are nested too deeply"),
        (graph("g", op("a", inputs=["b:0"])) + graph("h", op("b")), "node 'a': an input reads 'b'"),
        (op("a", attr("ascgraph", 's: "asc_node {"')), "node 'a', attribute ascgraph: in its line 1"),
    ],
    ids=range(6),
)
def test_damage_gets_its_place_and_cause(text, error):
    assert error_of(text).startswith(error)


def test_a_dtype_of_a_later_release_is_read_as_undefined_and_named():
    document = document_of(graph("g", op("DT_NEW", desc="dtype: DT_NEW"), op("b", inputs=["DT_NEW:0"])))
    assert [(node["name"], node["outputs"][0]["dtype"]) for node in document["nodes"]] == [
        ("DT_NEW", "undefined"),
        ("b", "float32"),
    ]
    assert "does not know the dtype DT_NEW" in document["description"]
