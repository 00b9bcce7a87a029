"""The SIMT candidate's lowering, put together: regions, policy, loads and the row copy."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property, partial

from explorer.core.blocks import BLOCK_BYTES
from explorer.core.dtypes import dtype_bytes
from explorer.core.graph.graph import Graph
from explorer.core.lowering.access import Access
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.scheduler.roles import NodePlan
from explorer.core.lowering.simt.loads import LoadPlan, index_strides, plan_loads
from explorer.core.lowering.simt.policy import SimtPolicy, choose_policy
from explorer.core.lowering.simt.regions import Regions, find_regions
from explorer.core.report import Trace
from explorer.core.words import counted, listed

MAX_SHORT_ROW = 32
MAX_ROW_BYTES = 196_352

_PLAIN_INDEX_OPS = ("Scalar", "ScalarData", "Transpose", "Cast")


@dataclass(frozen=True)
class SimtPlan:
    """`reason` explains the policy. `no_row_copy` says why the threads work element by element."""

    policy: SimtPolicy
    regions: Regions
    no_row_copy: str | None
    reason: str
    _plan_loads: Callable[[], tuple[LoadPlan, ...]]

    @cached_property
    def loads(self) -> tuple[LoadPlan, ...]:
        """The index region's loads, then the output chains'. No decision turns on them, so a sweep never asks."""
        return self._plan_loads()

    @property
    def index_loads(self) -> list[LoadPlan]:
        return [load for load in self.loads if load.for_index]

    @property
    def row_copy(self) -> bool:
        return self.no_row_copy is None

    @property
    def label(self) -> str:
        return f"{self.policy.policy.label}{' with row copy' if self.row_copy else ''}"


def plan_simt(
    graph: Graph,
    gather: Gather,
    operands: tuple[Operand, Operand],
    access: Access,
    plans: Mapping[str, NodePlan],
    row_broadcasts: Set[str],
    trace: Trace,
) -> SimtPlan:
    regions = find_regions(graph, gather, plans, trace)
    strides = index_strides(graph, regions, operands[1].view, trace)
    policy = choose_policy(*operands, strides, gather.output.view, gather.axis, access, trace)
    obstacle, reason = _row_copy_obstacle(graph, gather, policy, regions), policy.reason
    if policy.compact:
        trace.check("Can whole rows be copied?", obstacle is None, **({"because": obstacle} if obstacle else {}))
        reason += f" Rows cannot be copied whole, because {obstacle}." if obstacle else " Rows are copied whole."
    loads = partial(plan_loads, graph, regions, strides, gather.output, row_broadcasts)
    return SimtPlan(policy, regions, obstacle, reason, loads)


def _row_copy_obstacle(graph: Graph, gather: Gather, policy: SimtPolicy, regions: Regions) -> str | None:
    if not policy.compact:
        return "only an embedding of rank 2 on axis 0 can copy rows"
    dtype, row = graph.input(gather.name).dtype, policy.index.view.sizes[1]
    if dtype_bytes(dtype) not in (2, 4):
        return f"{dtype} does not have 2 or 4 bytes"
    if policy.input.strides != (row, 1):
        return f"the input's strides are {listed(policy.input.strides)}, not {listed((row, 1))}"
    if not isinstance(row, int):
        return f"the row length {row} is symbolic"
    if row <= MAX_SHORT_ROW:
        return f"a row has only {counted(row, 'element')}, and more than {MAX_SHORT_ROW} are needed"
    if (row_bytes := row * dtype_bytes(dtype)) % BLOCK_BYTES:
        return f"a row's {row_bytes:,} bytes are not a multiple of {BLOCK_BYTES}"
    if row_bytes > MAX_ROW_BYTES:
        return f"a row's {row_bytes:,} bytes exceed {MAX_ROW_BYTES:,}"
    for name in regions.index_nodes:
        if name not in regions.gm_loads and graph.op(name) not in _PLAIN_INDEX_OPS:
            return f"the index passes through {graph.label(name)}"
    chain, *others = regions.output_chains
    if others or chain.local or chain.nodes:
        return "the rows do not go directly into one Store"
    return None
