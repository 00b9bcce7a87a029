"""What each graph sample must show."""

import pytest

from explorer.core.analysis import analyze, replay
from explorer.formats.samples import load_sample, sample_paths

SIMD = ("simd", "simd_gather_api")
ALL = (*SIMD, "simt", "sk")

# The status, the code of the finding that the sample is about, and the node that it blames.
FAILING = {
    "broken_structure": ("invalid", "graph.cycle", "add"),
    "doubtful_nodes": ("ok", "graph.scalar_input", "is_kept"),
    "fails_dangling_source": ("rejected", "graph.dangling_source", "index"),
    "fails_half_mean": ("rejected", "graph.dtype_unsupported", "mean"),
    "fails_missing_broadcast": ("rejected", "graph.size_mismatch", "scaled"),
    "fails_mixed_dtypes": ("rejected", "graph.dtype_unsupported", "add"),
    "fails_on_910b": ("rejected", "graph.dtype_unsupported", "exp"),
    "fails_one_input": ("rejected", "graph.input_count", "add"),
    "fails_transpose_sizes": ("rejected", "graph.transpose_axes", "turned"),
    "fails_unconverted_node": ("rejected", "graph.unsupported_node", "running_sum"),
    "fails_input_too_small": ("rejected", "gather.input_too_small", "x_load"),
    "fails_no_output_chain": ("rejected", "graph.no_output_chain", "gather"),
    "fails_no_scalar_role": ("rejected", "graph.no_scalar_role", "side_abs"),
    "fails_no_template_axes": ("rejected", "graph.no_template_axes", "gather"),
    "fails_reduction_drops_axis": ("rejected", "graph.bad_arity", "sum"),
    "fails_two_gathers": ("rejected", "graph.multiple_indirect_loads", "segment_gather"),
    "fails_unsupported_op": ("rejected", "graph.unsupported_op", "project"),
    "fails_vector_func": ("rejected", "graph.vector_func", "fused"),
    "nothing_fits_ub": ("ok", "gather.nothing_fits_ub", "gather"),
    "side_branch_gelu": ("ok", "graph.scalar_form_untested", "gelu"),
    "wrong_address_arange_index": ("ok", "graph.arange_hides_variation", "shift"),
    "wrong_address_huge_output": ("ok", "gather.division_wraps", "gather"),
    "wrong_address_padded_input": ("ok", "graph.input_view_mismatch", "x_load"),
    "wrong_address_shared_ids": ("ok", "graph.load_address_mismatch", "ids_load"),
    "wrong_address_transposed_bias": ("ok", "graph.load_address_mismatch", "bias_load"),
    "wrong_address_transposed_cast": ("ok", "graph.load_address_mismatch", "index_load"),
    "wrong_address_transposed_ids": ("ok", "graph.load_address_mismatch", "ids_load"),
}
# The refusal, and exactly the candidates that it refuses.
REFUSED = {
    "refused_broadcast_shared": ("graph.broadcast_shared", ("simt", "sk")),
    "refused_dtype": ("gather.dtype_refused", (*SIMD, "sk")),
    "refused_layout": ("gather.layout_refused", ALL),
    "refused_no_scalar_form": ("graph.no_scalar_form", ("simt",)),
    "refused_rank_limit": ("gather.rank_limit", ("simt",)),
    "refused_reduce_before_axis": ("graph.reduce_before_axis", (*SIMD, "simt")),
    "refused_reduce_ending": ("graph.reduce_ending", ALL),
    "refused_reduce_layout": ("graph.reduce_layout", (*SIMD, "simt")),
    "refused_simt_input": ("graph.simt_input", ("simt",)),
    "refused_simt_region": ("graph.simt_region", ("simt",)),
    "refused_sk_topology": ("graph.sk_topology", ("sk",)),
}
# Fields of the SIMT candidate.
WORKING = {
    "embedding_hoisted_cast": {"policy": "embedding", "output_nodes": ["upcast", "scale", "scaled"]},
    "embedding_layer_norm": {"policy": "embedding", "post_reduce": "mean", "index_nodes": ["ids_load", "ids_wide"]},
    "moe_routing": {"policy": "embedding", "offset_width": "uint64"},
    "multi_output_fusion": {"post_reduce": "energy", "output_nodes": ["position_load", "residual", "squared"]},
    "rope_position_lookup": {"policy": "embedding", "input_stride_mask": 0b101},
    "template_embedding": {"policy": "embedding", "output_nodes": []},
    "top_k_softmax": {"policy": "static_power_of_two", "post_reduce": "softmax", "score": 1},
}
NO_GATHER = ("scheduled_bias_row_sum", "template_elementwise", "template_empty", "template_reduction")


def report_of(name):
    return analyze(load_sample(name))


def test_every_sample_is_listed():
    assert set(sample_paths("graph")) == {*FAILING, *REFUSED, *WORKING, *NO_GATHER}


@pytest.mark.parametrize("name", FAILING)
def test_a_failing_sample_blames_its_node(name):
    status, code, node = FAILING[name]
    report = report_of(name)
    [finding] = [finding for finding in report.findings if finding.code == code]
    assert report.status == status
    assert node in (finding.subject, *finding.related)


@pytest.mark.parametrize("name", [name for name in FAILING if name.startswith("wrong") and "arange" not in name])
def test_replay_confirms_a_wrong_address(name):
    assert replay(report_of(name)).mismatches > 0


def test_the_broken_sample_has_five_different_faults():
    codes = sorted(finding.code.removeprefix("graph.") for finding in report_of("broken_structure").findings)
    assert codes == ["cycle", "lengths_differ", "repeated_name", "unknown_axis", "unknown_input"]


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_sample_refuses_its_candidates(name):
    code, templates = REFUSED[name]
    report = report_of(name)
    assert tuple(each for each, result in report.result["candidates"].items() if result["refusal"] == code) == templates
    assert report.status == ("rejected" if templates == ALL else "ok")


@pytest.mark.parametrize("name", WORKING)
def test_a_working_sample_gets_its_plan_and_replays(name):
    report = report_of(name)
    simt = report.result["candidates"]["simt"]
    assert {field: simt[field] for field in WORKING[name]} == WORKING[name]
    assert (report.has_errors, replay(report).mismatches) == (False, 0)


@pytest.mark.parametrize("name", NO_GATHER)
def test_a_sample_with_no_gather_is_sound(name):
    report = report_of(name)
    assert (report.status, report.has_errors, report.result["indirect_load"]) == ("ok", False, None)


def test_the_scheduled_sample_has_its_vector_calls():
    calls = report_of("scheduled_bias_row_sum").result["api_params"]
    kinds = {name: (calls[name]["kind"], calls[name]["status"]) for name in ("x_load", "bias_wide", "sum")}
    assert kinds == {"x_load": ("copy", "ok"), "bias_wide": ("broadcast", "ok"), "sum": ("reduce", "ok")}
