"""The JSON form of a graph's decision."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

from explorer.core.graph.graph import Graph
from explorer.core.lowering.access import sk_source_converged
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.decision import Candidate, GraphDecision, Lowering, Refusal, Tried
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.scheduler.roles import NodePlan, skipped_chain_result
from explorer.core.lowering.simt.loads import LoadPlan
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.report import json_data
from explorer.core.tensor_names import tensor_name
from explorer.core.view.view import View


def graph_result(decision: GraphDecision) -> dict[str, Any]:
    """Return JSON data. The many nodes and tensors of a large graph have few plans and views, each converted once."""
    result: dict[str, Any] = {"indirect_load": None}
    if isinstance(decision, Tried):
        graph, gather = decision.graph, decision.gather
        result = {
            "indirect_load": gather.name,
            "axis": gather.axis,
            "choice": decision.choice and decision.choice.value,
            "choice_certain": decision.choice_certain,
            "sk_source_converged": sk_source_converged(graph, gather),
            "candidates": {template.value: _candidate(each, gather) for template, each in decision.candidates.items()},
        }
    mask = cache(lambda sizes, strides: View(sizes, strides).stride_mask)
    result["tensors"] = {
        name: {"layout": str(decision.layouts[name].layout), "stride_mask": mask(tensor.sizes, tensor.strides)}
        for node in decision.case.nodes
        for number, tensor in enumerate(node.outputs)
        if (name := tensor_name(node.name, number)) in decision.layouts
    }
    return result


def _candidate(candidate: Candidate, gather: Gather) -> Any:
    refusal = candidate.objection.what.code if isinstance(candidate, Refusal) else None
    result: dict[str, object] = {"accepted": not refusal, "refusal": refusal}
    if candidate.operands:
        result |= {"input": _operand(candidate.operands[0]), "index": _operand(candidate.operands[1])}
    if isinstance(candidate, Refusal):
        return json_data(result)
    return json_data(result | _lowering(candidate, gather)) | {"nodes": _nodes(candidate.nodes)}


def _nodes(plans: Mapping[str, NodePlan]) -> dict[str, Any]:
    converted = cache(json_data)
    return {name: converted(plan).copy() for name, plan in plans.items()}


def _operand(operand: Operand) -> dict[str, object]:
    repeats = operand.classification.physical_repeats
    return {
        "layout": operand.layout,
        "sizes": operand.view.sizes,
        "strides": operand.view.strides,
        "physical_repeats": repeats,
    }


def _lowering(lowering: Lowering, gather: Gather) -> dict[str, object]:
    graph, access = lowering.rewrite.graph, lowering.access
    result: dict[str, object] = {
        "access": {
            "kind": "embedding_like" if access.embedding_like else "generic",
            "input_slice_bytes": access.input_slice_bytes,
            "index_varying_extent": access.index_varying_extent,
            "can_use_simt_structured": bool(access.embedding_like),
            "can_use_simd_embedding": access.can_use_simd_embedding,
            "index_source_converged": access.invariance is not None,
        },
        "score": lowering.score,
        "ub_floor_bytes": lowering.windows.floor_bytes if lowering.windows else None,
    }
    if lowering.simd:
        result |= {"fallback": lowering.simd.fallback, "try_embedding": lowering.simd.try_embedding}
    if lowering.simt:
        result |= _simt(graph, gather, lowering.simt)
    return result | {
        "post_reduce": gather.post_reduce,
        "post_reduce_input": gather.post_reduce_input(graph),
        "skipped_chain_result": skipped_chain_result(graph, gather.name, lowering.nodes),
        "prebuilt_tiling": lowering.tiling,
    }


def _simt(graph: Graph, gather: Gather, simt: SimtPlan) -> dict[str, object]:
    policy, regions = simt.policy, simt.regions
    return {
        "policy": policy.policy,
        "offset_width": f"uint{policy.offset_bits}",
        "runtime_params": [value for values in policy.runtime_params.values() for value in values],
        **asdict(policy.stored_spans),
        "input_stride_mask": policy.input.stride_mask if policy.uses_masks else 0,
        "index_stride_mask": policy.index.view.stride_mask if policy.uses_masks else 0,
        "row_copy": simt.row_copy,
        "index_nodes": regions.index_nodes,
        "output_nodes": regions.output_nodes,
        "output_chains": regions.output_chains,
        "gm_tensors": regions.gm_tensors,
        "index_loads": list(map(_load, simt.index_loads)),
        "output_loads": [_load(load) for load in simt.loads if not load.for_index],
        "index_result": graph.inputs[gather.name][1].name,
        "index_dtype": graph.input(gather.name, 1).dtype,
        "output_result": regions.output_result,
        "output_dtype": regions.output_dtype,
    }


def _load(load: LoadPlan) -> dict[str, object]:
    return {
        "node": load.node,
        "address_source": load.address_source,
        "use_logical_offset": load.use_logical_offset,
        "row_broadcast": load.row_broadcast,
        "sizes": load.view.sizes,
        "strides": load.view.strides,
    }
