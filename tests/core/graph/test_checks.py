import pytest

from explorer.core.analysis import analyze
from explorer.core.graph.checks.faults import SYMPTOMS
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, failing_vectors, needs_dumps
from tests.gathers import finding, gather
from tests.kernels import FULL, PER_ROW, around, faults, kernel, loaded, node, stored, tensor

F32, F16 = tensor("float32"), tensor("float16")


def test_every_vector_holds():
    assert failing_vectors("graph-checks") == {}


@needs_dumps
def test_no_kernel_of_the_dumps_fails_a_check():
    paths = [path for path in (DUMPS / "ascgraph").iterdir() if path.suffix != ".json"]
    reports = [analyze(case) for path in paths for case in read_text(path.read_text())]
    assert len(reports) == 13
    assert not {each.code for report in reports for each in report.findings} & {each.code for each in SYMPTOMS}
    assert all(report.status == "ok" or report.case.has_failed for report in reports)


@pytest.mark.parametrize(
    ("op", "inputs", "output", "sources", "words"),
    [
        ("Add", ["float32", "float16"], "float32", ("x1_load",), "takes inputs of one dtype: float32, float16, bfl"),
        ("Add", ["float16", "float32"], "float32", ("x0_load",), "no automatic type promotion"),
        ("Mean", ["float16"], "float16", ("x0_load",), "On Ascend 950, Mean takes only float32."),
        ("Exp", ["float16"], "float32", (), "Exp converts float16 only to float16."),
        ("Cast", ["bfloat16"], "float16", (), "Cast converts bfloat16 only to float32 or int32."),
        ("Cast", ["bool"], "float32", ("x0_load",), "Declare a mask as uint8."),
        ("Where", ["int32"] * 3, "int32", ("x0_load",), "takes (uint8, T, T) or (bool, T, T), where T is float32,"),
    ],
)
def test_a_dtype_fault_names_its_edge_what_is_taken_and_the_log_words(op, inputs, output, sources, words):
    found = finding(around(op, list(map(tensor, inputs)), tensor(output)), "graph.dtype_unsupported")
    assert (found.subject, found.related) == ("n", sources)
    assert words in found.message
    assert '"not support dtypes"' in found.message


def test_the_verdict_has_the_cause_the_log_words_and_says_that_the_rule_was_only_read():
    report = around("Sum", [F32], F32)
    verdict = report.verdict
    assert verdict.headline == "Does not compile: a reduction's axes are wrong"
    assert verdict.identifiers == ("SCHEDULE GRAPH VALIDATION ERROR", "REDUCE_AXIS")
    assert report.scope.line.endswith("rules only read, not run")


def test_every_node_is_reported_with_its_first_error_whatever_the_order_of_the_nodes():
    narrow = tensor("int32", ((4, 5), (5, 1)))
    nodes = [*loaded("x", F16), node("a", "Exp", ["x_load"], narrow), node("b", "Add", ["a"], F32), *stored("b", F32)]
    assert faults(kernel(*nodes)) == [("dtype_unsupported", "a"), ("input_count", "b")]
    assert faults(kernel(*reversed(nodes))) == [("input_count", "b"), ("dtype_unsupported", "a")]


def test_a_dead_node_gets_only_warnings_and_an_unused_data_none():
    dead = [node("half", "Add", ["x_load"], F32), node("unused", "Data", [], tensor("int8", None))]
    report = kernel(*loaded("x", F32), *stored("x_load", F32), *dead)
    assert (report.status, set(faults(report))) == ("ok", {("dead_node", "half")})
    assert "has 1 input, but takes 2" in report.findings[0].message


@pytest.mark.parametrize(
    ("op", "inputs", "output", "platform", "expected"),
    [
        ("Cast", [tensor("int8")], tensor("int8"), "ascend950", []),
        ("Concat", [F32, F32, F32], F32, "ascend950", []),
        ("Expm1", [F32], F32, "ascend950", ["dtype_by_release"]),
        ("Expm", [F32], F32, "ascend950", ["dtype_by_release"]),
        ("Expm1", [F32], F32, "ascend910b", ["unknown_op"]),
        ("ArgMax", [F32], tensor("int64", PER_ROW), "ascend950", ["unknown_op"]),
        ("Softmax", [F32], F32, "ascend950", []),
        ("Transpose", [F32], tensor(view=((8, 4), (4, 1)), axes=("column", "row")), "ascend950", []),
        ("Transpose", [F32], tensor(view=((4,), (1,)), axes=("row",)), "ascend950", ["transpose_axes"]),
        ("Exp", [F32], tensor(view=((4,), (1,)), axes=("row",)), "ascend950", ["size_mismatch"]),
        ("Exp", [tensor(view=((4, "s0"), ("s0", 1)))], F32, "ascend950", []),
        ("Exp", [tensor(view=PER_ROW)], F32, "ascend950", ["missing_broadcast"]),
        ("Exp", [tensor(view=((1, 8), (0, 1)))], F32, "ascend950", []),
        ("Add", [F32, tensor(view=PER_ROW)], F32, "ascend950", []),
        ("Lt", [F32, tensor(view=((1, 1), (0, 0)))], tensor("uint8"), "ascend950", []),
    ],
)
def test_exemptions_releases_and_sizes(op, inputs, output, platform, expected):
    assert [code for code, name in faults(around(op, inputs, output, platform=platform)) if name == "n"] == expected


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [
        (FULL, PER_ROW, True),
        (PER_ROW, PER_ROW, True),  # A size of 1 counts as reduced.
        (((4, 8), (1, 0)), ((4, 8), (1, 0)), False),  # A broadcast dimension does not.
        (FULL, ((2, 1), (1, 0)), False),
        (FULL, ((4, "s0"), (1, 0)), True),
        (FULL, ((4, 8), ("s0", 1)), True),  # Undecidable.
        (((4, 8), (8, "s0")), ((4, 8), (1, 0)), True),
    ],
)
def test_a_reduction_fails_only_where_that_is_provable(before, after, passes):
    report = around("Sum", [tensor(view=before)], tensor(view=after))
    assert faults(report) == ([] if passes else [("reduce_axes", "n")])


@pytest.mark.parametrize(
    ("op", "inputs", "is_flagged"),
    [("Add", ["s", "x_load"], False), ("Lt", ["x_load", "s"], False), ("Lt", ["s", "x_load"], True)],
)
def test_a_scalar_may_feed_only_some_inputs(op, inputs, is_flagged):
    result = tensor("uint8" if op == "Lt" else "float32")
    scalar = node("s", "Scalar", [], tensor(view=None))
    report = kernel(*loaded("x", F32), scalar, node("n", op, inputs, result), *stored("n", result))
    assert (report.status, faults(report)) == ("ok", [("scalar_input", "n")] * is_flagged)


def test_an_unsupported_node_quotes_the_front_end():
    report = kernel(node("n", "Unsupported", [], F32, error_msg="no lowering"), *stored("n", F32))
    assert '"no lowering"' in report.verdict.reason


def test_an_output_with_no_input_and_a_store_fed_by_an_output_are_flagged():
    again = [node("again", "Store", ["y"], F32), node("z", "Output", ["again"]), node("empty", "Output", [])]
    report = kernel(*loaded("x", F32), *stored("x_load", F32), *again)
    assert faults(report) == [("output_wiring", "again"), ("output_wiring", "empty")]


def test_a_missing_dtype_is_taken_from_the_row_that_fits():
    nodes = [*loaded("x", F32), node("n", "FloorToInt", ["x_load"], tensor(None)), *stored("n", tensor("int32"))]
    assert faults(kernel(*nodes)) == []
    assert around("Mean", [F16], tensor(None, PER_ROW)).status == "rejected"


def test_a_guessed_input_gets_no_confident_blame_and_a_guessed_output_is_not_held_against_its_node():
    guess = F16 | {"dtype_guessed": True}
    nodes = [node("x", "Data", [], tensor("float16", None)), node("x_load", "Load", ["x"], guess)]
    mean = tensor("float16", PER_ROW)
    report = kernel(*nodes, node("n", "Mean", ["x_load"], mean), *stored("n", mean))
    assert (report.status, finding(report, "graph.dtype_unsupported").severity) == ("ok", "warning")
    assert report.verdict.headline.startswith("May not compile")
    assert faults(kernel(*nodes, node("n", "FloorToInt", ["x_load"], guess), *stored("n", tensor("int32")))) == []


@pytest.mark.parametrize(
    ("op", "output", "headline", "words"),
    [
        ("Abs", F16, "Elementwise kernel · passes the checks", "Its 5 nodes"),
        ("Sum", tensor("float16", PER_ROW), "Reduction kernel · passes the checks", "Sum of float16 in float32"),
    ],
)
def test_a_sound_kernel_without_a_gather_says_what_it_is_and_what_was_checked(op, output, headline, words):
    verdict = around(op, [F16], output).verdict
    assert verdict.headline == headline
    assert words in verdict.reason


def test_the_older_gather_operator_is_said_not_to_be_lowered():
    assert "Gather is another operator" in around("Gather", [F32, tensor("int32")], F32).verdict.reason


def test_a_gather_case_is_checked_only_on_the_gathers_own_dtypes_and_still_lowered():
    wide = gather(0, [4, 8], [2, 8], input={"dtype": "float64"})
    assert (wide.status, faults(wide)) == ("rejected", [("dtype_unsupported", "gather")])
    assert wide.verdict.reason.endswith("read in the compiler's source, not run.")
    assert wide.result["candidates"]["simt"]["accepted"]
    stretched = gather(0, [4, 8], [2, 8], [1, 0], input={"dtype": "bfloat16", "broadcast": True})
    assert ("dtype_unsupported", "x_broadcast") in faults(analyze(stretched.case.as_graph()))
    assert stretched.status == "ok"


def test_a_gather_on_910b_is_doubted_in_the_headline():
    report = analyze(gather(0, [4, 8], [2, 8]).case.as_graph().changed(platform="ascend910b"))
    assert report.verdict.headline == "May not compile: an operator is unknown on this chip"
    assert "Ascend 950 has it" in report.verdict.reason
