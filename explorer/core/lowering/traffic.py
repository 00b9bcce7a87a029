"""The bytes that a kernel moves, and what a suggestion's copy costs beside them."""

from contextlib import suppress
from math import prod

from explorer.core.advice import Proposal
from explorer.core.dtypes import dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.lowering.decision import GraphReport, NoGather, tried
from explorer.core.words import byte_size


def moved_bytes(report: GraphReport) -> int | None:
    """Return what the gather moves or, in a kernel without one, what its loads and stores do."""
    if not isinstance(report.decision, NoGather):
        return traffic[1] if (traffic := _traffic(report)) else None
    case = report.decision.case
    moved = [each for node in case.nodes if node.op in ("Load", "Store") for each in node.outputs]
    if moved and all(each.has_view for each in moved):
        with suppress(CaseError):
            sizes = (case.examples(each.view.only(each.view.moving_dims).sizes) for each in moved)
            return sum(abs(prod(size)) * dtype_bytes(each.dtype) for size, each in zip(sizes, moved, strict=True))
    return None


def cost_beside_traffic(report: GraphReport, proposal: Proposal) -> str:
    """Return the proposal's cost, with the gather's own traffic if the proposal moves data."""
    copied, traffic = proposal.cost_bytes, _traffic(report)
    # A cost of one byte stands for a copy whose size is not known.
    if copied <= 1 or not traffic:
        return proposal.cost
    output, moved = traffic
    share = 2 * copied / moved
    amount = (
        f"{share:,.1f} times as much" if share >= 1 else f"{share:.0%} of that" if share >= 0.01 else "under 1% of that"
    )
    advice = " If possible, do it once and reuse the result for many calls." if share >= 1 else ""
    return (
        f"{proposal.cost} The gather itself reads and writes {byte_size(moved)} for its {byte_size(output)} output. "
        f"Reading and writing the extra bytes moves {amount}.{advice}"
    )


def _traffic(report: GraphReport) -> tuple[int, int] | None:
    """Return the output's bytes, and the least that the gather moves: each element in and out, and the index."""
    if not (decision := tried(report)):
        return None
    graph, gather, index = decision.graph, decision.gather, decision.operand_views[1]
    with suppress(CaseError):
        elements = prod(decision.case.examples(gather.output.sizes))
        lookups = prod(decision.case.examples(index.only(index.moving_dims).sizes))
        output = elements * dtype_bytes(gather.output.dtype)
        if output > 0:
            return output, 2 * output + abs(lookups) * dtype_bytes(graph.input(gather.name, 1).dtype)
    return None
