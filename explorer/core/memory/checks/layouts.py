"""The checks that GE runs after it has assigned memory: a layout for each constraint of each node."""

from collections.abc import Iterator

from explorer.core.memory.case import BUFFER_POOL_ATTRS, FFTS_ATTRS
from explorer.core.memory.checks.extent import ExtentCheck
from explorer.core.memory.checks.walk import Walk
from explorer.core.memory.values import Layout, Skip
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Trace


def first_ffts_call(wiring: Wiring) -> int:
    """Return the position at which GE stops checking offsets, for nodes inside that call's subgraph or not."""
    calls = (
        position
        for position, node in enumerate(wiring.nodes)
        if node.op == "PartitionedCall" and any(name in node.attrs for name in FFTS_ATTRS)
    )
    return next(calls, len(wiring.nodes))


def work_out_layouts(wiring: Wiring, offsets_assigned: bool, trace: Trace) -> Iterator[Layout]:
    extents, ffts_call = ExtentCheck(wiring), first_ffts_call(wiring)
    for node, constraints in wiring.constraints.items():
        skips = {
            Skip.UNASSIGNED: not offsets_assigned,
            Skip.FFTS: node >= ffts_call,
            Skip.BUFFER_POOL: all(name in wiring.nodes[node].attrs for name in BUFFER_POOL_ATTRS),
        }
        skipped = next((skip for skip, applies in skips.items() if applies), None)
        for constraint in constraints:
            about = trace.about(wiring.nodes[node].name).about(constraint.title)
            about.check("Does GE check the offsets?", skipped is None, **({"skipped": skipped} if skipped else {}))
            walk = Walk(wiring, node, constraint, about)
            extent, failure = (None, None) if constraint.is_padded else extents.run(node, constraint, about)
            failures = (*walk.failures, *([failure] if failure else []))
            yield Layout(
                node,
                constraint,
                skipped,
                walk.mode,
                wiring.slice_dim(node),
                walk.base,
                walk.rows(),
                walk.walked,
                extent,
                failures,
            )
