"""Which candidate runs, and what verdicts, findings and suggestions say of it."""

import ast
import json

import pytest

from explorer.core.analysis import analyze, replay
from explorer.core.compare.comparison import Comparison
from explorer.core.suggestions import suggest
from explorer.formats.samples import load_sample
from tests.gathers import finding, gather

NEWEST = "In the newest upstream source"


def lookup(table, ids, **fields):
    return gather(0, table, [ids, table[1]], index_strides=[1, 0], index={"broadcast": True}, **fields)


def edited(sample, **changes):
    """Analyse a graph sample with changes to the fields of some nodes."""
    case = load_sample(sample).document()
    case["nodes"] = [node | changes.get(node["name"], {}) for node in case["nodes"]]
    return analyze(case)


def rewritten(sample, *pairs, **fields):
    text = json.dumps(load_sample(sample).document())
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return analyze(json.loads(text) | fields)


@pytest.mark.parametrize(
    ("report", "headline", "why"),
    [
        (lookup([16, 512], 32), "SIMD runs if its buffers fit · fallback SIMT (Embedding · 32-bit", "2 against 1"),
        (lookup([16, 512], 31), "SIMT runs (Embedding · 32-bit offsets)", "SIMT has the highest score"),
        (lookup([32000, 512], 32), "SIMT runs (", "are dropped"),
        (lookup([16, 2048], 32, input={"dtype": "int8"}), "SIMT runs (", "only candidate"),
        (gather(1, [64, 8], [64, 2]), "SIMD runs if its buffers fit", "is chosen because it comes first"),
        (lookup([16, 64], "s0", values={"s0": 8}), "SIMD runs if its buffers fit", "6 KiB at s0 = 8, within"),
        (lookup([16, 64], "s0", values={"s0": 4096}), "SIMD is tried first, but exceeds UB", "s0 = 4096, more than"),
        (lookup([32000, 64], "s0"), "SIMD is tried first, but exceeds UB", "at any size"),
    ],
)
def test_the_verdict_leads_with_the_choice_and_says_why(report, headline, why):
    assert report.verdict.headline.startswith(headline)
    assert why in report.verdict.reason
    assert "reading the compiler's source, not on running it" in report.verdict.reason


def test_example_values_change_no_result():
    small, large = (lookup([16, 64], "s0", values={"s0": value}).result for value in (8, 4096))
    assert small == large
    assert (small["choice"], small["candidates"]["simd"]["ub_floor_bytes"]) == ("simd", "256*s0 + 4096")


def test_a_reduction_makes_simt_uncertain():
    report = analyze(load_sample("embedding_layer_norm"))
    assert (report.result["choice"], report.result["choice_certain"]) == ("simt", False)
    assert report.verdict.headline.startswith("SIMT runs if its buffers fit")


def test_with_nothing_left_the_verdict_warns_and_a_suggestion_brings_simt_back():
    report = analyze(load_sample("nothing_fits_ub"))
    assert (report.result["choice"], report.verdict.headline) == (None, "Unlikely to compile: no candidate fits UB")
    best = suggest(report)[0]
    assert "Gelu 'gelu'" in best.title
    assert analyze(best.case).result["choice"] == "simt"


def test_a_lowering_that_fails_the_compile_leaves_no_choice():
    assert analyze(load_sample("fails_no_scalar_role")).result["choice"] is None


@pytest.mark.parametrize(("sample", "is_fallback"), [("transposed_bias", True), ("transposed_ids", False)])
def test_a_wrong_address_says_when_simt_is_only_the_fallback(sample, is_fallback):
    report = analyze(load_sample(f"wrong_address_{sample}"))
    assert ("only the fallback" in finding(report, "graph.load_address_mismatch").message) == is_fallback
    assert report.verdict.headline.startswith("Wrong addresses in the fallback") == is_fallback


def test_compare_shows_the_choice_first():
    first = Comparison(lookup([16, 512], 32), lookup([16, 512], 31)).results[0]
    assert tuple(first) == ("choice", "simd", "simt")


@pytest.mark.parametrize(("value", "is_wrong"), [(8, True), (1, False)])
def test_a_misread_load_is_found_at_the_example_values(value, is_wrong):
    report = rewritten(
        "wrong_address_transposed_ids",
        (
            '"sizes": [8, 8, 1], "strides": [8, 1, 0]}]}, {"name": "ids_t"',
            '"sizes": [8, "s0", 1], "strides": ["s0", 1, 0]}]}, {"name": "ids_t"',
        ),
        ('"sizes": [8, 8,', '"sizes": ["s0", 8,'),
        ('"sizes": [8, 100,', '"sizes": ["s0", 100,'),
        values={"s0": value},
    )
    assert report.has_errors == bool(replay(report).mismatches) == is_wrong
    assert not is_wrong or "at s0 = 8" in finding(report, "graph.load_address_mismatch").message


def test_a_misread_input_is_found_with_a_symbolic_size_and_stride():
    report = rewritten(
        "wrong_address_padded_input", ("[100, 24]", '["s0", 24]'), ("[32, 1]", '["s1", 1]'), values={"s1": 32}
    )
    assert finding(report, "graph.input_view_mismatch").subject == "x_load"
    assert replay(report).mismatches


@pytest.mark.parametrize(
    ("op", "exponent", "is_accepted"),
    [
        ("Tanh", None, True),
        ("Expm", None, True),
        ("NoSuchOperator", None, True),
        ("Gelu", None, False),
        ("Pow", "2.0", True),
        ("Pow", -0.5, True),
        ("Pow", 5, False),
        ("Pow", "unknown", False),
    ],
)
def test_simt_needs_a_scalar_form(op, exponent, is_accepted):
    case = load_sample("refused_no_scalar_form").document()
    [node] = (each for each in case["nodes"] if each["name"] == "gelu")
    node["op"] = op
    if exponent:
        node["inputs"].append("e")
        scalar = {"name": "e", "op": "Scalar", "outputs": [{"dtype": "float16"}], "attrs": {"value": exponent}}
        case["nodes"].append(scalar)
    refusal = analyze(case).result["candidates"]["simt"]["refusal"]
    assert refusal == (None if is_accepted else "graph.no_scalar_form")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "these gathers would fuse"),
        ({"segment_gather": {"attrs": {"axis": -2}}}, "these gathers would fuse"),
        ({"segment_gather": {"attrs": {"axis": 1}}}, "'segment_gather' has the axis 1, and 'gather' has 0"),
        ({"segment_gather": {"inputs": ["segments_load", "types_load"]}}, "has the index sizes [512, 1]"),
        ({"add": {"inputs": ["gather", "gather"]}}, "no node uses both"),
        ({"segment_gather": {"inputs": []}}, "not these"),
    ],
)
def test_several_gathers_say_whether_the_newest_would_fuse_them(changes, words):
    assert words in finding(edited("fails_two_gathers", **changes), "graph.multiple_indirect_loads").message


@pytest.mark.parametrize(("strides", "is_gone"), [([1, 6], True), ([1, 8], False), ([2, 1], False)])
def test_only_a_packed_transposed_table_is_taken_by_the_newest(strides, is_gone):
    assert (NEWEST in gather(0, [6, 4], [2, 4], strides).verdict.reason) == is_gone


def test_symbolic_sizes_say_what_the_newest_does():
    assert NEWEST in finding(lookup([4, "s0"], 2), "gather.embedding_unproven").message
    assert NEWEST not in finding(lookup(["s1", 8], 2, input_strides=["s0", 1]), "gather.embedding_unproven").message
    assert NEWEST in gather(1, ["s0", 8], ["s0", 2]).verdict.reason
    assert NEWEST not in gather(1, ["s0", 8], ["s0", 2], [16, 1], [4, 1]).verdict.reason


def test_padding_for_a_policy_that_does_not_run_says_so():
    [small, *_], [large, *_] = (suggest(gather(1, [64, width], [64, 3])) for width in (8, 100_000))
    assert small.title == large.title == "Pad the output from [64, 3] to [64, 4]"
    assert small.effect.startswith("This only improves a candidate that is not chosen: SIMD runs if")
    assert large.effect == "SIMT's policy becomes static power of two instead of static inner."


def test_a_copy_is_set_against_the_gathers_own_traffic():
    # The index is int64 and the output float16: 48 MiB are copied for 12 MiB, and 12 + 12 + 48 move in the gather.
    report = gather(1, [1024, 8192], [1024, 6144], None, [8192, 1], input={"dtype": "float16"})
    [cost] = (each.cost for each in suggest(report) if each.title == "Make index contiguous")
    assert cost.startswith("A copy of 48 MiB. The gather itself reads and writes 72 MiB for its 12 MiB output.")
    assert "1.3 times as much" in cost


def test_every_suggestion_can_be_opened_again():
    rows = load_sample("wrong_address_padded_input").axes[0].size
    largest = str(2**63 - 1)
    report = rewritten(
        "wrong_address_padded_input",
        (f"[{rows}, 24]", f"[{largest}, 24]"),
        (f'"size": {rows}}}', f'"size": {largest}}}'),
    )
    suggestions = suggest(report)
    assert suggestions
    assert all(analyze(each.case.document()).status == "ok" for each in suggestions)


@pytest.mark.parametrize("name", ["in", "torch", "a/b", "x" * 80])
def test_a_suggested_line_is_python_whatever_the_node_is_called(name):
    case = gather(0, [6, 4], [2, 4], [1, 6]).case.as_graph().document()
    [line] = (each.pytorch for each in suggest(analyze(json.loads(json.dumps(case).replace('"x"', f'"{name}"')))))
    assert ast.unparse(ast.parse(line)) == "x = x.contiguous()"
