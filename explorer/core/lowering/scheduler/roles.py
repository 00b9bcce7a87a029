"""The roles that the scheduler gives to nodes, and what each makes the later passes do."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from explorer.core.graph.graph import Graph


class Role(StrEnum):
    NONE = "none"
    STRIDED_UB_PATH = "strided_ub_path"
    SIMD_INPUT_PRE = "simd_input_pre"
    SIMD_INPUT_PRE_STRIDED_UB_PATH = "simd_input_pre_strided_ub_path"
    SIMD_INDEX_PRE = "simd_index_pre"
    SK_INPUT_BOUNDARY = "sk_input_boundary"
    SIMT_INPUT_BOUNDARY = "simt_input_boundary"
    SIMT_DIRECT_GM_BOUNDARY = "simt_direct_gm_boundary"
    SIMT_INLINE_TRANSFORM = "simt_inline_transform"
    SIMT_FANOUT_BRANCH = "simt_fanout_branch"
    SIMT_OP = "simt_op"


class Behaviour(StrEnum):
    EXCLUDES_TILING_GROUP = "excludes_tiling_group"
    PRESERVES_VECTORIZED_AXIS = "preserves_vectorized_axis"
    SKIPS_API_EMIT = "skips_api_emit"
    SKIPS_INPUT_LIFECYCLE = "skips_input_lifecycle"
    SKIPS_MAIN_SCHEDULE_TILING = "skips_main_schedule_tiling"
    SKIPS_UB_LIFECYCLE = "skips_ub_lifecycle"
    USES_DIRECT_GM_PIPELINE = "uses_direct_gm_pipeline"


ROLE_MEANINGS = {
    Role.NONE: "Scheduled like a node of any other kernel.",
    Role.STRIDED_UB_PATH: "Feeds a strided operand, whose rows are aligned in UB.",
    Role.SIMD_INPUT_PRE: "Prepares the window of the input in UB.",
    Role.SIMD_INPUT_PRE_STRIDED_UB_PATH: "Prepares the window of a strided input in UB, with its rows aligned.",
    Role.SIMD_INDEX_PRE: "Prepares a broadcast or transposed index in UB.",
    Role.SK_INPUT_BOUNDARY: "Passes the input to the gather's stage.",
    Role.SIMT_INPUT_BOUNDARY: "Represents the input, which the threads read directly from GM.",
    Role.SIMT_DIRECT_GM_BOUNDARY: "A load or store that each thread makes directly on GM.",
    Role.SIMT_INLINE_TRANSFORM: "Computed by each thread, one element at a time.",
    Role.SIMT_FANOUT_BRANCH: "On a side branch that each thread computes as well.",
    Role.SIMT_OP: "The gather: it launches the threads.",
}
BEHAVIOUR_MEANINGS = {
    Behaviour.EXCLUDES_TILING_GROUP: "Does not affect how the kernel's axes are grouped for tiling.",
    Behaviour.PRESERVES_VECTORIZED_AXIS: "Keeps the vectorized axes that the template gave it.",
    Behaviour.SKIPS_API_EMIT: "Gets no API call of its own.",
    Behaviour.SKIPS_INPUT_LIFECYCLE: "Neither waits for nor frees UB buffers of its inputs.",
    Behaviour.SKIPS_MAIN_SCHEDULE_TILING: "Is ignored when the main loops are tiled.",
    Behaviour.SKIPS_UB_LIFECYCLE: "Allocates and frees no UB buffer.",
    Behaviour.USES_DIRECT_GM_PIPELINE: "Works on GM directly, with no copy through UB.",
}

_PREPARES = frozenset({Behaviour.EXCLUDES_TILING_GROUP, Behaviour.PRESERVES_VECTORIZED_AXIS})
_SILENT = frozenset(
    {Behaviour.PRESERVES_VECTORIZED_AXIS, Behaviour.SKIPS_API_EMIT, Behaviour.SKIPS_MAIN_SCHEDULE_TILING}
)
_IN_THREAD = _SILENT | {Behaviour.USES_DIRECT_GM_PIPELINE}
_BEHAVIOURS = {
    Role.NONE: frozenset[Behaviour](),
    Role.STRIDED_UB_PATH: frozenset[Behaviour](),
    Role.SIMD_INPUT_PRE: _PREPARES,
    Role.SIMD_INPUT_PRE_STRIDED_UB_PATH: _PREPARES,
    Role.SIMD_INDEX_PRE: _PREPARES,
    Role.SK_INPUT_BOUNDARY: _SILENT,
    Role.SIMT_INPUT_BOUNDARY: _IN_THREAD,
    Role.SIMT_DIRECT_GM_BOUNDARY: _IN_THREAD,
    Role.SIMT_INLINE_TRANSFORM: _IN_THREAD,
    Role.SIMT_FANOUT_BRANCH: _IN_THREAD | {Behaviour.SKIPS_UB_LIFECYCLE},
    Role.SIMT_OP: frozenset(
        {Behaviour.PRESERVES_VECTORIZED_AXIS, Behaviour.SKIPS_UB_LIFECYCLE, Behaviour.USES_DIRECT_GM_PIPELINE}
    ),
}
_INNER_VECTORIZED = (Role.SIMD_INPUT_PRE, Role.SIMD_INPUT_PRE_STRIDED_UB_PATH, Role.SK_INPUT_BOUNDARY)


@dataclass(frozen=True, slots=True)
class NodePlan:
    """A node's role and what follows from it. With `skips_tpipe`, its tensors get no UB buffer."""

    role: Role
    behaviours: tuple[Behaviour, ...]
    skips_tpipe: bool
    input_inner_vectorization: bool


def plan_nodes(
    graph: Graph, roles: Mapping[str, Role], simt_gather: str | None, post_reduce_input: str | None
) -> dict[str, NodePlan]:
    """Return the plan of every node. One that `roles` leaves out has none."""
    reductions = graph.reductions
    before_a_reduction = set(graph.upstream(producer for name in reductions for producer in graph.producers(name)))
    plans = {}
    for name, consumers in graph.consumers.items():
        role = roles.get(name, Role.NONE)
        feeds_reduction = role is Role.SIMT_INLINE_TRANSFORM and len(consumers) == 1 and consumers[0] in reductions
        writes_ub = feeds_reduction or name == post_reduce_input
        plans[name] = _node_plan(role, name in before_a_reduction, name == simt_gather, writes_ub)
    return plans


def skipped_chain_result(graph: Graph, gather: str, plans: Mapping[str, NodePlan]) -> str:
    """Return the tensor that the gather's call produces in effect, once the nodes with no call are folded into it."""

    def has_own_call(name: str) -> bool:
        return name == gather or Behaviour.SKIPS_API_EMIT not in plans[name].behaviours

    chain = [gather, *graph.downstream(graph.consumers[gather], skip=has_own_call)]
    return next(name for name in chain if all(map(has_own_call, graph.consumers[name])))


@cache
def _node_plan(role: Role, before_a_reduction: bool, is_simt_gather: bool, writes_ub: bool) -> NodePlan:
    behaviours = set(_BEHAVIOURS[role])
    if role is Role.SIMT_OP and before_a_reduction:
        behaviours = {Behaviour.EXCLUDES_TILING_GROUP}
    if is_simt_gather:
        behaviours.add(Behaviour.SKIPS_INPUT_LIFECYCLE)
    needs_no_buffer = bool(behaviours & {Behaviour.SKIPS_API_EMIT, Behaviour.SKIPS_UB_LIFECYCLE})
    return NodePlan(role, tuple(sorted(behaviours)), needs_no_buffer and not writes_ub, role in _INNER_VECTORIZED)
