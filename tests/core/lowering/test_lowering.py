from itertools import pairwise

import pytest

from benchmarks import graph_analysis
from explorer.core.analysis import analyze
from explorer.core.lowering.simt import regions
from explorer.core.lowering.templates import Template
from tests.conformance import failing_vectors
from tests.gathers import finding, graph, node, operands, vector_case

GATHER = node("gather", "IndirectLoad", "x_load", "ids_load", axis=1)


def test_every_graph_vector_holds():
    assert failing_vectors("graph") == {}


@pytest.mark.parametrize(
    ("name", "code", "nodes", "words"),
    [
        ("two_gathers", "graph.multiple_indirect_loads", ["gather", "gather2"], "'gather' and 'gather2' are both"),
        ("rms_norm_has_no_candidate", "gather.no_candidate", ["mean", "rsqrt"], "Mean 'mean' feeds Rsqrt 'rsqrt'"),
        ("scalar_broadcast_as_index", "gather.rank_mismatch", ["index_broadcast", "index"], "0 dimensions"),
        ("index_expr_refuses_simt", "graph.simt_region", ["shift"], "IndexExpr 'shift' has no input"),
        ("invariant_data_as_index_source", "graph.dangling_source", ["index", "abs"], "Data 'index'"),
        ("side_input_has_no_role", "graph.no_scalar_role", ["abs", "mul", "add"], "its own copy"),
        ("before_the_gather_stays_there", "graph.simt_input", ["softmax"], "Softmax 'softmax'"),
        ("before_the_gather_stays_there", "graph.broadcast_shared", ["softmax", "x_broadcast"], "not elementwise"),
        ("softmax_on_other_axes", "graph.reduce_layout", ["softmax"], "on the axes [z0, z1]"),
        ("node_with_no_output", "graph.bad_arity", ["abs"], "has no output"),
        ("one_zero_stride_takes_them_all", "graph.load_address_mismatch", ["index_load"], "offset 2 instead of 0"),
    ],
)
def test_a_finding_names_the_guilty_nodes_and_the_reason(name, code, nodes, words):
    found = finding(analyze(vector_case(name)), code)
    assert [found.subject, *found.related] == nodes
    assert words in found.message


def test_candidates_refused_for_one_reason_share_a_finding():
    message = finding(analyze(vector_case("rms_norm_has_no_candidate")), "graph.reduce_ending").message
    assert message.startswith("SIMD, SIMD Gather API, SIMT and SK are refused.")


def test_the_rewritten_graph_has_the_cast_behind_the_gather_and_no_broadcast():
    cast = node("cast", "Cast", "stretched", view=((4, 8), (8, 1)))
    cast["outputs"][0]["dtype"] = "float32"
    decision = graph(
        node("x", "Data"),
        node("x_load", "Load", "x", view=((1, 8), (8, 1))),
        node("stretched", "Broadcast", "x_load", view=((4, 8), (8, 1))),
        cast,
        *operands()[2:],
        node("gather", "IndirectLoad", "cast", "ids_load", axis=1),
        node("store", "Store", "gather"),
    ).decision
    nodes = {each.name: each for each in decision.rewritten(Template.SIMT).nodes}
    assert list(nodes) == ["x", "x_load", "ids", "ids_load", "gather", "cast", "store"]
    assert [nodes[name].inputs[0] for name in ("gather", "cast", "store")] == ["x_load", "gather", "cast"]
    assert [(nodes[name].outputs[0].dtype, nodes[name].outputs[0].sizes) for name in ("gather", "cast")] == [
        ("float16", (4, 3)),
        ("float32", (4, 3)),
    ]
    assert nodes["x_load"].outputs[0].strides == (0, 1)
    rewrite = decision.candidates[Template.SIMT].rewrite
    assert (rewrite.hoisted, rewrite.folded, rewrite.written_back) == (("cast",), ("stretched",), ("x_load",))
    assert [each.name for each in decision.rewritten(Template.SK).nodes][:3] == ["x", "x_load", "cast"]


@pytest.mark.parametrize("block", [graph_analysis.link, graph_analysis.diamond])
def test_a_graph_deeper_than_the_call_stack_is_lowered(block):
    case = graph_analysis.graph(3500, block, "before")
    [chain] = analyze(case).result["candidates"]["simt"]["output_chains"]
    assert chain["nodes"] == [each["name"] for each in case["nodes"][5:-2]]


def test_chains_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(regions, "MAX_CHAIN_ENTRIES", 5)
    names = ["gather", "a", "b", "c"]
    links = [node(name, "Abs", source) for source, name in pairwise(names)]
    report = graph(*operands(), GATHER, *links, *(node(f"{name}_store", "Store", name) for name in names))
    assert report.status == "invalid"
    assert "exceeds the limit" in report.findings[0].message


def test_a_failure_inside_the_simt_lowering_is_the_headline():
    assert (
        analyze(vector_case("side_input_has_no_role")).verdict.headline == "Does not compile: the SIMT lowering fails"
    )


def test_a_transpose_to_an_axis_that_its_load_lacks_blames_both():
    x, _, *index = operands()
    source = [x, node("x_load", "Load", "x", axes=("row", "row")), node("turn", "Transpose", "x_load")]
    report = graph(*source, *index, node("gather", "IndirectLoad", "turn", "ids_load", axis=1))
    found = finding(report, "gather.rank_mismatch")
    assert (found.subject, *found.related) == ("turn", "x_load")


@pytest.mark.parametrize(
    ("last_op", "stored", "words"),
    [
        ("Abs", "back_1", "Sum 'sum_1' reaches no Broadcast"),
        ("Broadcast", "sum_0", "Store 'store' takes [4, 1] on the axes [row, column]"),
    ],
)
def test_several_reductions_must_be_broadcast_back_and_stored_whole(last_op, stored, words):
    rows = ((4, 1), (1, 0))
    sums = [node(f"sum_{number}", "Sum", "gather", view=rows) for number in (0, 1)]
    backs = [node("back_0", "Broadcast", "sum_0"), node("back_1", last_op, "sum_1")]
    report = graph(*operands(), GATHER, *sums, *backs, node("store", "Store", stored))
    assert words in finding(report, "graph.reduce_ending").message


def test_a_second_reduction_on_a_side_branch_stays_out_of_the_threads():
    def branch(name):
        total = node(name, "Sum", "gather", view=((4, 1), (1, 0)))
        return total, node(f"{name}_back", "Broadcast", name), node(f"{name}_store", "Store", f"{name}_back")

    nodes = graph(*operands(), GATHER, *branch("first"), *branch("second")).result["candidates"]["simt"]["nodes"]
    assert [nodes[name]["role"] for name in ("first", "second")] == ["none", "none"]


@pytest.mark.parametrize(("other_reader", "written_back"), [("Abs", ("ids_load",)), ("Transpose", ())])
def test_a_load_that_a_transpose_reads_keeps_its_own_view(other_reader, written_back):
    index = node("ids_load", "Load", "ids", view=((4, 3), (1, 0)))
    decision = graph(*operands()[:3], index, node("other", other_reader, "ids_load"), GATHER).decision
    assert decision.candidates[Template.SIMT].rewrite.written_back == written_back


@pytest.mark.parametrize("flat", [("x_load",), ("ids_load",), ("x_load", "ids_load")])
def test_a_rank_mismatch_names_the_operands_whose_rank_is_not_the_outputs(flat):
    row = {"view": ((3,), (1,)), "axes": ("column",)}
    loads = [node(f"{name}_load", "Load", name, **(row if f"{name}_load" in flat else {})) for name in ("x", "ids")]
    found = finding(graph(node("x", "Data"), node("ids", "Data"), *loads, GATHER), "gather.rank_mismatch")
    assert (found.subject, found.related) == ("gather", flat)
