import json
from functools import cache, partial
from pathlib import Path

import pytest

from explorer import analyze, suggest
from explorer.core.graph.graph import Graph
from explorer.core.lowering.advice.resizing import resizing_proposals
from tests.gathers import gather, graph, graph_vectors, node, operands

SAMPLES = Path(__file__).parents[3] / "sample_graphs" / "graph"


def sample(name):
    return analyze(json.loads((SAMPLES / f"{name}.json").read_text()))


def formulas(case, earlier=None):
    """Map each node to the formula of its values. A new `Data` stands for a node of the `earlier` graph."""
    nodes = Graph.of(case.nodes)

    def output_of(port):
        """A result that is loaded again has lost its number, but Frexp's two differ in dtype."""
        return nodes.tensor(port).dtype if formula(port.node)[0] == "Frexp" else port.output

    @cache
    def formula(name):
        if earlier and nodes.op(name) == "Data" and name not in earlier:
            return earlier[name.rpartition("_result" if "_result" in name else "_own")[0]]
        inputs = tuple((formula(port.node), output_of(port)) for port in nodes.inputs[name])
        if inputs and nodes.op(name) in ("Load", "Store", "Output", "Broadcast", "Cast"):
            return inputs[0][0]
        return (nodes.op(name), inputs or name)

    return {name: formula(name) for name in nodes.nodes}


def moving(tensor):
    return {dim for dim in zip(tensor.axes, tensor.sizes, tensor.strides, strict=True) if dim[1] != 1 and dim[2] != 0}


def test_every_suggestion_compiles_and_keeps_each_formula_and_a_free_one_each_address():
    reports = [*map(analyze, graph_vectors().values()), *(sample(path.stem) for path in SAMPLES.glob("*.json"))]
    tried = [(report.case, each) for report in reports for each in suggest(report)]
    tried = [(case, each) for case, each in tried if not each.title.startswith("Connect")]  # This changes a formula.
    assert len(tried) > 100
    for case, suggestion in tried:
        assert suggestion.effect
        assert (analyze(suggestion.case).status == "ok") is not suggestion.effect.startswith("It still does not")
        before = formulas(case)
        after = formulas(suggestion.case, before)
        kept = before.keys() & after.keys()
        assert {name: after[name] for name in kept} == {name: before[name] for name in kept}, suggestion.title
        if "later kernel" not in suggestion.title and "other kernels" not in suggestion.title:
            assert {each.name for each in case.nodes if each.op == "Output"} <= kept, suggestion.title
        if suggestion.cost.startswith("Free"):
            old = {each.name: each.outputs[0] for each in case.nodes if each.op == "Load"}
            new = {each.name: each.outputs[0] for each in suggestion.case.nodes if each.name in old}
            assert all(moving(tensor) == moving(old[name]) for name, tensor in new.items()), suggestion.title


@pytest.mark.parametrize(
    ("name", "title", "gone"),
    [
        ("refused_layout", "Make table contiguous", "gather.layout_refused"),
        ("refused_broadcast_shared", "Give the gather its own copy of Broadcast 'x_wide'", "graph.broadcast_shared"),
        ("refused_simt_input", "Run Add 'merged' in an earlier kernel", "graph.simt_input"),
        ("refused_simt_region", "Move Eq 'is_padding'", "graph.simt_region"),
        ("refused_reduce_ending", "Move Rsqrt 'scale'", "graph.reduce_ending"),
        ("refused_reduce_layout", "Move Sum 'sum'", "graph.reduce_layout"),
        ("refused_reduce_before_axis", "Move Sum 'loss'", "graph.reduce_before_axis"),
        ("fails_two_gathers", "Run IndirectLoad 'segment_gather'", "graph.multiple_indirect_loads"),
        ("fails_unsupported_op", "Move MatMul 'project'", "graph.unsupported_op"),
        ("fails_no_scalar_role", "Run Abs 'side_abs'", "graph.no_scalar_role"),
        ("wrong_address_padded_input", "Repeat the strides of Load 'x_load'", "graph.input_view_mismatch"),
        ("wrong_address_shared_ids", "Write stride 0 on every size-1 dimension", "graph.load_address_mismatch"),
        ("wrong_address_transposed_bias", "Run Transpose 'bias_t'", "graph.load_address_mismatch"),
        ("wrong_address_arange_index", "Run Add 'index'", "graph.arange_hides_variation"),
        ("wrong_address_huge_output", "Split the work into 2 pieces", "gather.division_wraps"),
    ],
)
def test_a_finding_has_an_edit_that_lifts_it(name, title, gone):
    report = sample(name)
    edited = analyze(next(each for each in suggest(report) if each.title.startswith(title)).case)
    assert gone in {finding.code for finding in report.findings} - {finding.code for finding in edited.findings}


def test_a_cut_stores_what_the_later_kernel_needs_and_drops_what_only_that_one_loads():
    [cut] = suggest(sample("fails_unsupported_op"))
    assert [(each.name, each.op) for each in cut.case.nodes[-3:]] == [
        ("gather", "IndirectLoad"),
        ("gather_store", "Store"),
        ("gather_result", "Output"),
    ]
    assert "weight" not in {each.name for each in cut.case.nodes}
    assert "768 KiB pass through GM" in cut.cost  # 512 x 768 of float16


def test_pieces_leave_the_table_whole_though_it_shares_the_axis():
    pieces = suggest(sample("wrong_address_huge_output"))[-1].case
    sizes = {each.name: each.outputs[0].sizes for each in pieces.nodes if each.op in ("Load", "Store")}
    assert sizes == {"table_load": (32000, 5120), "ids_load": (262145, 1), "y_store": (262145, 5120)}


@pytest.mark.parametrize(
    ("op", "view", "is_padded"),
    [("Abs", ((4, 3), (3, 1)), True), ("Sum", ((4, 1), (1, 0)), False), ("Softmax", ((4, 3), (3, 1)), False)],
)
def test_padding_is_kept_out_of_reductions(op, view, is_padded):
    report = graph(
        *operands(),
        node("gather", "IndirectLoad", "x_load", "ids_load", axis=1),
        node("tail", op, "gather", view=view),
        node("store", "Store", "tail", view=view),
    )
    assert report.result["candidates"]["simt"]["policy"] == "static_inner"
    assert [each.title for each in suggest(report)] == ["Pad the output from [4, 3] to [4, 4]"] * is_padded


def test_padding_grows_a_table_that_has_axis_names_of_its_own():
    as_graph = gather(0, [5, 3], [4, 3]).case.as_graph()
    [padded] = suggest(analyze(as_graph))
    sizes = {each.name: each.outputs[0].sizes for each in padded.case.nodes if each.op in ("Load", "Store")}
    assert sizes == {"x_load": (5, 4), "index_load": (4, 4), "store": (4, 4)}


def test_padding_is_not_offered_where_it_would_move_an_aranges_values():
    picked = node("gather", "IndirectLoad", "x_load", "ids_load", axis=1)
    tail = [node("count", "Arange"), node("add", "Add", "gather", "count"), node("store", "Store", "add")]
    report = graph(*operands(), picked, *tail)
    assert report.result["candidates"]["simt"]["policy"] == "static_inner"
    assert suggest(report) == []


def test_the_store_follows_an_output_that_is_made_contiguous():
    as_graph = gather(1, [4, 8], [4, 4], output={"strides": [5, 1]}).case.as_graph()
    [mended] = suggest(analyze(as_graph))
    assert [each.outputs[0].strides for each in mended.case.nodes[-3:-1]] == [(4, 1), (4, 1)]


@pytest.mark.parametrize(("op", "padded"), [("Transpose", [{"bias_load": (4, 3), "turn": (3, 4)}]), ("Abs", [])])
def test_padding_follows_an_axis_to_another_position_only_across_a_transpose(op, padded):
    square = partial(node, view=((3, 3), (3, 1)))
    report = graph(
        *(node(name, "Data") for name in ("x", "ids", "bias")),
        square("x_load", "Load", "x"),
        square("ids_load", "Load", "ids"),
        square("bias_load", "Load", "bias", axes=("column", "row")),
        square("turn", op, "bias_load"),
        square("gather", "IndirectLoad", "x_load", "ids_load", axis=1),
        square("add", "Add", "gather", "turn"),
        square("store", "Store", "add"),
    )
    # The column axis grows from 3 to 4, and it is the bias's first.
    assert [
        {each.name: each.outputs[0].sizes for each in proposal.fields["nodes"] if each.name in ("bias_load", "turn")}
        for proposal in resizing_proposals(report.decision)
    ] == padded


def test_new_nodes_get_names_that_neither_the_graph_nor_an_earlier_new_node_has():
    pair = node("pair", "MatMul", "x_load", "ids_load")
    pair["outputs"] *= 2
    picked = node("gather", "IndirectLoad", "pair:0", "pair:1", axis=1)
    [cut] = suggest(graph(*operands(), pair, picked, node("pair_load", "Store", "gather")))
    assert {each.name: each.inputs for each in cut.case.nodes} == {
        "pair_result": (),
        "pair_load_2": ("pair_result",),
        "pair_result_2": (),
        "pair_load_3": ("pair_result_2",),
        "gather": ("pair_load_2", "pair_load_3"),
        "pair_load": ("gather",),
    }
