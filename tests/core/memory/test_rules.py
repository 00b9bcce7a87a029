import json

import pytest
from hypothesis import given

from explorer.core.analysis import analyze
from tests.conformance import failing_vectors
from tests.core.memory.graphs import (
    CONCAT,
    FUSED,
    SPLIT,
    case,
    codes,
    document,
    failures,
    fused,
    node,
    odd_cases,
    tensor,
)

DEEP = 3000


def test_vectors_hold():
    assert failing_vectors("memory") == {}


@given(odd_cases())
def test_any_well_formed_case_is_analysed(graph):
    report = analyze(graph)
    assert report.status == ("rejected" if report.result["failures"] else "ok")
    assert sum(finding.severity == "error" for finding in report.findings) == len(report.result["failures"])
    assert json.loads(json.dumps(report.document()))["result"] == report.result


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ([node("a"), node("a")], "nodes[1].name: 'a' already names nodes[0]"),
        ([node("relu", tensor(8)), node("b", inputs=["rlu"])], "nodes[1].inputs[0]: no node is named 'rlu'; did you"),
        ([node("a", tensor(8)), node("b", inputs=["a:1"])], "'a' has 1 output, so no output 1"),
        ([node("a", attrs={"continuous_input": 1})], "nodes[0].attrs.continuous_input: must be true or false"),
        ([node("a", attrs={"_output_offset_for_buffer_fusion": [2**63]})], "in the int64 range"),
        ([node("a", tensor(8, 2**63))], "nodes[0].outputs[0].offset"),
        ([node("a", tensor(8, dtype="float17"))], "unknown dtype"),
        ([node("a", input_descs=[None])], "input_descs: 1 item for 0 inputs"),
    ],
)
def test_malformed_case_names_its_field(nodes, message):
    report = analyze(document(*nodes))
    assert report.status == "invalid"
    assert message in report.findings[0].message


def test_a_whole_name_wins_over_an_output_number():
    graph = case(
        node("a", tensor(512, 0), tensor(512, 9999)),
        node("a:1", tensor(512, 512)),
        node("allreduce", inputs=["a", "a:1"], attrs=FUSED),
    )
    assert failures(graph) == []


def test_many_concats_share_one_deep_tail():
    nodes = [node("c0", tensor(8, 0)), node("x", tensor(8, 0))]
    for depth in range(1, DEEP):
        nodes.append(node(f"c{depth}", tensor(8, 8), inputs=["x", f"c{depth - 1}"], attrs=CONCAT))
        nodes.append(node(f"top{depth}", tensor(16, 0), inputs=["x", f"c{depth}"], attrs=CONCAT))
    extents = [layout["extent"] for layout in analyze(case(*nodes)).result["layouts"]]
    assert [extent["tail"] for extent in extents if extent] == ["c0"] * (DEEP - 1)


def test_an_overrun_is_found_and_printed_through_deeply_nested_splits():
    nodes = [node("s0", tensor(8, 0), tensor(2 * DEEP, 0))]
    for depth in range(1, DEEP):
        parts = tensor(2, 2 * depth), tensor(2, 2 * depth + 2)
        nodes.append(node(f"s{depth}", *parts, inputs=[f"s{depth - 1}:1"], attrs=SPLIT))
    result = analyze(case(*nodes)).result
    assert [(each["node"], each["actual"] - each["expected"]) for each in result["failures"]] == [("s1", 2)]
    assert len(result["log"]) == 1 + 3 * (DEEP - 1)


def test_a_tensor_feeds_a_concat_through_a_long_chain_of_reshapes():
    padded = tensor(8, 0) | {"size": 64}
    chain = [node(f"r{step}", padded, inputs=[f"r{step - 1}"], op="Reshape") for step in range(1, DEEP)]
    concat = node("concat", tensor(16, 0), inputs=[f"r{DEEP - 1}", None], attrs=CONCAT)
    assert analyze(case(node("r0", padded), *chain, concat)).result["effective_sizes"]["r0"]["outputs"] == [8]


def test_a_concat_that_ends_in_itself_is_its_own_tail():
    loop = node("loop", tensor(8, 8), tensor(8, 0), inputs=["x", "loop"], attrs=CONCAT)
    assert analyze(case(node("x", tensor(8, 0)), loop)).result["layouts"][0]["extent"]["tail"] == "loop"


def test_without_offsets_only_the_attribute_checks_can_fail():
    split = node("split", tensor(8), tensor(8), attrs=SPLIT)
    report = analyze(case(split, offsets_assigned=False))
    assert codes(report) == ["split_arity", "no_offsets"]
    assert report.result["layouts"][0]["skipped"] == "unassigned"
    assert "Build" in report.findings[1].message


@pytest.mark.parametrize(
    ("second_offset", "slice_dim", "block_offset", "findings"),
    [
        (32, 0, 0, []),
        (31, 0, 0, ["offset_mismatch", "misplaced", "overlap"]),
        (8, 1, 0, ["interleaved"]),
        (32, 0, 1, ["outside_block"]),
    ],
)
def test_findings_beyond_the_compiler(second_offset, slice_dim, block_offset, findings):
    parts = [node(name, tensor(32, offset, shape=[4, 8])) for name, offset in (("a", 0), ("b", second_offset))]
    attrs = CONCAT | {"_reuse_input_on_dim_index": slice_dim}
    assert codes(analyze(case(*parts, node("c", tensor(64, block_offset), inputs="ab", attrs=attrs)))) == findings


def test_verdict_names_the_guilty_tensor_where_ge_blames_its_neighbour():
    verdict = analyze(fused(0, 1024, 1536, 2048)).verdict
    assert verdict.headline == "Memory check fails: g1 is at 1,024, but GE expects 512"
    assert "is placed correctly. The most likely cause is another one: g0 is 512 B too low" in verdict.reason


def test_mismatch_says_which_size_was_taken_for_the_stride():
    first = node("a", {"dtype": "float32", "shape": [128], "size": 544, "offset": 0})
    report = analyze(case(first, node("b", tensor(512, 512)), node("allreduce", inputs="ab", attrs=FUSED)))
    assert "stride is 1,024: its recorded size 544" in report.findings[0].message
    assert (
        "The space left for input 0 is 512 B, which is its data size without padding; its stride is 1,024 B"
        in report.verdict.reason
    )
