import json

import pytest

from explorer import analyze, suggest
from explorer.core.graph.builder import node_edits
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, needs_dumps
from tests.kernels import faults, traceback_of


def read(op="Add", inputs=("float32", "float32"), output="float32", exception="Optimize fail"):
    [case] = read_text(traceback_of(op, inputs, output, exception))
    return analyze(case)


def test_a_failure_that_no_rule_explains_says_so_first_and_is_an_error():
    report = read()
    assert report.verdict.headline == "The compile failed, and no known rule explains it"
    assert report.verdict.reason.startswith('The compiler said: "Optimize fail".')
    assert (report.status, report.has_errors) == ("rejected", True)
    assert faults(report) == [("compile_failed", None), ("failure_unexplained", None)]


def test_a_traceback_that_ends_before_its_message_has_still_failed():
    assert read(exception="").verdict.reason.startswith("The traceback gives no reason. No known rule")


def test_a_rule_that_explains_the_failure_stands_beside_it():
    report = read(inputs=["float32"])
    assert report.verdict.headline == "The compile failed: a node has the wrong number of inputs"
    assert faults(report) == [("input_count", "compute"), ("compile_failed", None)]


@pytest.mark.parametrize(
    ("exception", "explains"), [("Infer dtype failed for compute", True), ("Optimize fail", False)]
)
def test_a_guessed_dtype_is_the_likely_cause_only_of_a_dtype_exception(exception, explains):
    report = read(inputs=["float16", "float32"], exception=exception)
    assert ("dtype_unsupported", "compute") in faults(report)
    assert ("Likely cause" in report.verdict.headline) is explains
    assert (("compile_failed", "compute") in faults(report)) is explains
    assert (("failure_unexplained", None) in faults(report)) is not explains


def test_the_failure_survives_saving_renaming_and_a_change_of_chip():
    saved = json.loads(json.dumps(read().case.document()))
    assert analyze(saved | {"name": "mine", "platform": "ascend910b"}).verdict.headline.startswith("The compile failed")


def test_an_edit_ends_the_claim_and_editing_it_back_restores_it():
    edited = node_edits.set_op(read().case, 4, "Mul")
    assert (analyze(edited).status, faults(analyze(edited))) == ("ok", [])
    assert analyze(node_edits.set_op(edited, 4, "Add")).has_errors


def test_an_edit_of_the_saved_text_ends_the_claim_too():
    assert faults(analyze(json.loads(json.dumps(read().case.document()).replace('"Add"', '"Sub"')))) == []


def test_no_change_is_offered_as_a_fix_merely_because_it_is_a_change():
    assert suggest(read()) == []


@pytest.mark.parametrize(
    ("op", "inputs", "output", "casts"),
    [
        ("Add", ["float16", "float32"], "float32", ["float32"]),
        ("Add", ["float32", "float16"], "float16", ["float32", "float16"]),
        ("Div", ["bfloat16", "bfloat16"], "bfloat16", ["float32", "float32", "bfloat16"]),
    ],
)
def test_the_fix_of_a_traceback_keeps_the_outputs_dtype_and_is_clean(op, inputs, output, casts):
    [fix] = suggest(read(op, inputs, output, "Infer dtype failed"))
    assert [each.outputs[0].dtype for each in fix.case.nodes if each.op == "Cast"] == casts
    assert [each.outputs[0].dtype for each in fix.case.nodes[-2:]] == [output, output]
    assert faults(analyze(fix.case)) == []


def test_a_dtype_that_the_user_sets_is_no_longer_a_guess():
    case = read(inputs=["float16", "float32"]).case
    for position, dtype in ((1, "float16"), (3, "float32")):
        case = node_edits.set_output(case, position, 0, {"dtype": dtype})
    assert analyze(case).status == "rejected"


@needs_dumps
def test_the_shared_unexplained_traceback_is_not_ok():
    [case] = read_text((DUMPS.parent / "inputs" / "faults" / "traceback_unexplained.txt").read_text())
    assert faults(analyze(case))[:2] == [("compile_failed", None), ("failure_unexplained", None)]
