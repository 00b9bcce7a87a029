import pytest

from explorer.core.analysis import analyze
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.compare.comparison import Comparison
from explorer.core.compare.traces import paired_steps, parting_position
from explorer.core.compare.values import differences
from explorer.core.report import Step
from explorer.formats.samples import load_sample


def compared(before, after):
    return Comparison(*(analyze({"version": 1} | case) for case in (before, after)))


def gather(picks):
    return {"kind": "gather", "axis": 1, "input": {"sizes": [64, 8]}, "index": {"sizes": [64, picks]}}


def graph(name, *nodes):
    written = [{"name": f"{name}/{node}", "op": op, "inputs": [f"{name}/{source}"]} for node, op, source in nodes]
    return {"kind": "graph", "name": name, "nodes": [{"name": f"{name}/x", "op": "Data"}, *written]}


def steps(*rows):
    return [Step(question, {}, outcome, subject) for subject, question, outcome in rows]


def test_gathers_part_at_the_power_of_two_with_both_numbers():
    comparison = compared(gather(2), gather(6))
    before, after = comparison.steps[comparison.parting]
    assert comparison.inputs == [("index.sizes", [64, 2], [64, 6])]
    assert "power of two" in before.question
    assert [(step.outcome, step.values["axis_span"]) for step in (before, after)] == [("yes", 2), ("no", 6)]
    assert any(path.endswith("policy") for path, _, _ in comparison.results)


def test_names_and_written_out_defaults_are_no_difference():
    roll = {"kind": "roll", "shape": [8, 8], "shifts": [1], "dtype": "int8"}
    same = compared(roll, roll | {"name": "other", "dims": [], "platform": {"cores": 64}})
    assert (same.inputs, same.parting, same.results, same.own_findings) == ([], None, [], ([], []))
    assert compared(roll, roll | {"platform": {"cores": 4}}).inputs == [("platform.cores", 64, 4)]


GATHER = {"kind": "gather", "axis": 0, "input": {"sizes": [9, 4]}, "index": {"sizes": [2, 4]}}
REDUCE = {
    "kind": "reduce",
    "op": "Sum",
    "dtype": "int8",
    "sizes": [4, 32],
    "src_strides": [32, 1],
    "dst_strides": [1, 0],
}


@pytest.mark.parametrize(
    ("case", "written_out"),
    [
        (GATHER, {"input": {"sizes": [9, 4], "strides": [4, 1], "dtype": "float32"}}),
        (GATHER, {"index": {"sizes": [2, 4], "dtype": "int64"}, "output": {"sizes": [2, 4], "strides": [4, 1]}}),
        (REDUCE, {"axes": ["z0", "z1"], "output_sizes": [4, 1]}),
        ({"kind": "view", "sizes": ["s0"], "strides": [1]}, {"output_sizes": ["s0"], "values": {"s0": 8}}),
        ({"kind": "roll", "shape": [8], "shifts": [1], "dtype": "int8"}, {"output_shape": [8]}),
    ],
)
def test_a_default_that_follows_from_other_fields_is_no_difference(case, written_out):
    assert compared(case, case | written_out).inputs == []


def test_a_field_that_is_left_out_is_shown_as_its_default():
    padded = GATHER | {"input": {"sizes": [9, 4], "strides": [8, 1], "dtype": "int8"}}
    assert compared(GATHER, padded).inputs == [("input.strides", [4, 1], [8, 1]), ("input.dtype", "float32", "int8")]


def test_the_same_choices_are_not_called_the_same_verdict():
    spaced, renamed = (compared(REDUCE, REDUCE | change) for change in ({"dst_strides": [8, 0]}, {"values": {"t": 1}}))
    assert spaced.parting is None
    assert spaced.agreement[0] == "The verdicts differ"
    assert "Only B has api.misplaced" in spaced.agreement[1]
    assert renamed.agreement[0] == "No rule differs"


def test_finding_of_one_side_is_its_own():
    view = {"kind": "view", "sizes": [4, 8], "strides": [8, 1]}
    comparison = compared(view, view | {"strides": [4, 1]})
    assert comparison.own_findings[0] == []
    assert comparison.own_findings[1][0].code == "view.overlap"


def test_a_choice_parts_traces_before_an_earlier_number_or_an_extra_step():
    before = steps(("", "size?", "[4]"), ("a", "fits?", "yes"), ("b", "fits?", "yes"))
    after = steps(("", "size?", "[8]"), ("new", "fits?", "no"), ("a", "fits?", "yes"), ("b", "fits?", "no"))
    pairs = paired_steps(before, after)
    assert pairs == [(before[0], after[0]), (None, after[1]), (before[1], after[2]), (before[2], after[3])]
    assert [parting_position(each) for each in (pairs, pairs[:3], pairs[1:3], pairs[2:3])] == [3, 0, 0, None]


def test_step_about_a_renamed_node_keeps_its_partner():
    before, after = steps(("old", "fits?", "yes")), steps(("new", "fits?", "no"))
    assert paired_steps(before, after) == [(before[0], after[0])]


def test_nodes_are_matched_by_name_without_their_kernels():
    before = graph("one", ("load", "Load", "x"), ("abs", "Abs", "load"), ("store", "Store", "abs"))
    after = graph("two", ("load", "Load", "x"), ("exp", "Exp", "load"), ("store", "Store", "exp"))
    assert list(compared(before, after).nodes.values()) == [
        ("added", "exp", "Exp", ()),
        ("removed", "abs", "Abs", ()),
        ("changed", "store", "Store", (("inputs", ["abs"], ["exp"]),)),
    ]


def test_repeated_names_and_another_order_are_seen():
    load, absolute = ("load", "Load", "x"), ("abs", "Abs", "x")
    assert [node.change for node in compared(graph("g", load), graph("g", load, load)).nodes.values()] == ["added"]
    moved = compared(graph("g", load, absolute), graph("g", absolute, load))
    assert (moved.nodes, moved.inputs) == ({}, [("order of nodes", ["load", "abs"], ["abs", "load"])])
    axes = [{"name": "row", "size": 2}, {"name": "column", "size": 3}]
    assert list(differences(axes, axes[::-1], "axes")) == [("order of axes", ["row", "column"], ["column", "row"])]


def test_moved_tensor_is_a_changed_offset():
    comparison = Comparison(*(analyze(load_sample(name)) for name in ("gradient_fusion", "misplaced_gradient")))
    assert comparison.nodes["head/grad_bias"].differences == (("outputs[0].offset", 1_048_576, 1_048_576 - 8192),)


def test_gather_equals_the_graph_that_it_stands_for():
    case = load_sample("tiny_embedding")
    comparison = Comparison(analyze(case), analyze(case.as_graph()))
    assert (comparison.obstacle, comparison.inputs, comparison.nodes) == ("", [], {})


def test_other_kinds_and_invalid_cases_are_told_in_words():
    view = {"kind": "view", "sizes": [4], "strides": [1]}
    mixed, invalid = compared(view, gather(2)), compared(view, {"kind": "view"})
    assert mixed.obstacle.startswith("A is a view and B is a gather case")
    assert invalid.obstacle.startswith("B could not be read")
    assert (mixed.inputs, mixed.steps, invalid.results, invalid.nodes) == ([], [], [], {})


def test_like_verdicts_fall_in_one_group():
    roll = {"version": 1, "kind": "roll", "shifts": [1], "dtype": "int8"}
    small, large = (CaseSummary.of(analyze(roll | {"shape": [length]})) for length in (1000, 10**7))
    assert small.verdict.headline != large.verdict.headline
    assert small.group == large.group == "roll · One axis"
    assert (small.status_word, small.inputs) == ("ok", "shape [1000], shifts [1], dtype int8")
