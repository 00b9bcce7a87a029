"""Where a graph's verdict applies."""

from dataclasses import replace

from explorer.core.graph.case import GraphCase
from explorer.core.graph.operators import GATHER
from explorer.core.scope import ASCEND_910B, FUSED_GATHER, JULY_COMMIT, Evidence, Scope

_ANY_KERNEL = replace(
    FUSED_GATHER,
    route="in a fused kernel, as from torch.compile with the ascendc back end",
    excludes="eager mode or the default Triton back end",
    commit=JULY_COMMIT,
    evidence=Evidence.READ,
    only_read="every check on the graph",
)


def graph_scope(case: GraphCase) -> Scope:
    if case.platform == "ascend910b":
        return replace(_ANY_KERNEL, chips=(ASCEND_910B,))
    return FUSED_GATHER if any(node.op == GATHER for node in case.nodes) else _ANY_KERNEL
