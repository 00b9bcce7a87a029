import subprocess
import sys

import pytest

from explorer.core.analysis import analyze
from explorer.core.lowering.simd import Fallback
from explorer.core.lowering.simt.policy import Policy
from explorer.formats.samples import load_sample, sample_paths
from tests.conformance import failing_vectors
from tests.gathers import finding, gather


def test_every_gather_vector_holds():
    assert failing_vectors("gather") == {}
    assert failing_vectors("gather-choice") == {}


def test_a_gather_has_the_report_of_its_graph():
    report = gather(-2, ["s0", 8], [3, 8], index_strides=[1, 0], index={"broadcast": True}, values={"s0": 5})
    as_graph = analyze(report.case.as_graph().document())
    assert (report.kind, as_graph.kind) == ("gather", "graph")
    assert (as_graph.result, as_graph.findings, as_graph.case.values) == (report.result, report.findings, {"s0": 5})
    assert [node.name for node in as_graph.case.nodes][2:6] == ["index", "index_load", "index_broadcast", "gather"]
    assert as_graph.case.nodes[3].outputs[0].sizes == (3, 1)


@pytest.mark.parametrize(
    ("arguments", "output", "field", "words"),
    [
        ((2, [4, 8], [4, 3]), {}, "axis", "from -2 to 1"),
        ((0, [4, 8], [4]), {}, "index.sizes", "2 dimensions, the index 1"),
        ((0, [4, 8], [4, 8]), {"sizes": [32]}, "output.sizes", "the output 1"),
        ((0, [4, 8], [4, 8]), {"sizes": [5, 8]}, "index.sizes", "size 4 and the output 5"),
        ((1, [4, 8], [6, 3]), {}, "input.sizes", "size 4 and the output 6"),
        ((1, [4, 8], [4, 3]), {"strides": [4, 1]}, "output.strides", "[3, 1]"),
        ((1, [4, 8], [4, 3]), {"strides": [1]}, "output.strides", "2 sizes and 1 stride"),
        ((1, [4, 8], [4, 3]), {"vectorized_strides": [9, 3, 1]}, "output.vectorized_strides", "too many"),
    ],
)
def test_a_failed_shape_check_names_its_field(arguments, output, field, words):
    [error] = gather(*arguments, output=output).findings
    assert error.field == field
    assert words in error.message


def test_a_graph_has_no_fields_to_blame():
    [error] = analyze(gather(2, [4, 8], [4, 3]).case.as_graph()).findings
    assert (error.code, error.subject, error.field) == ("gather.bad_axis", "gather", None)


def test_a_chain_gives_the_view_and_the_dtype_and_takes_the_blame():
    case = {"version": 1, "kind": "gather", "axis": 1, "index": {"sizes": [4, 3]}}
    report = analyze(case | {"input": {"chain": "torch.empty(4, 16, dtype=torch.int8)[:, :8]"}})
    assert report.result["candidates"]["simt"]["input"]["strides"] == [16, 1]
    assert report.result["candidates"]["simd"]["refusal"] == "gather.dtype_refused"
    assert analyze(case | {"input": {"chain": "torch.empty(2, 8)"}}).findings[0].field == "input.chain"
    floats = analyze(case | {"input": {"sizes": [4, 8]}, "index": {"chain": "torch.empty(4, 3, dtype=torch.half)"}})
    assert (floats.status, floats.findings[0].field) == ("invalid", "index.chain")


def test_a_refusal_names_its_candidate_and_then_the_node():
    refusal = finding(gather(1, [4, 8], [4, 3], input={"dtype": "int64"}), "gather.dtype_refused")
    assert (refusal.subject, refusal.related) == ("sk", ("x_load",))


def test_the_verdict_gives_the_numbers_and_the_compilers_name():
    verdict = gather(1, [2, 7, 64], [2, 100, 64]).verdict
    assert verdict.headline == "SIMD runs if its buffers fit · fallback SIMT (Static inner · 32-bit offsets)"
    assert "inner span 64 is a power of two; the axis span 6400 is not" in verdict.reason
    assert verdict.identifiers[0] == "kStaticInner"


def test_the_samples_show_every_policy_and_fallback():
    reports = [analyze(load_sample(name)) for name in sample_paths("gather")]
    candidates = [each for report in reports for each in report.result.get("candidates", {}).values()]
    assert {each.get("policy") for each in candidates} == {None, *Policy}
    assert {each.get("fallback") for each in candidates} == {None, *Fallback}
    assert {report.status for report in reports} == {"ok", "rejected"}


def test_a_numeric_gather_imports_no_heavy_library():
    script = (
        "import sys; from tests.gathers import gather; gather(1, [4, 8], [4, 3]);"
        "print(*{'sympy', 'networkx', 'numpy', 'pandas', 'plotly'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
