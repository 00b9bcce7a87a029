"""The reductions behind a gather, and the refusals that they cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from explorer.core.graph.case import Tensor
from explorer.core.graph.findings import GraphFinding, RefusalError, joined
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import is_elementwise
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.symbolic import Truth, is_equal
from explorer.core.words import listed


class Action(StrEnum):
    """What a reduction does on one dimension, read from its zero strides."""

    IDLE = "idle"
    REDUCES = "reduce"
    KEEPS = "keep"


@dataclass(frozen=True, slots=True)
class Reduction:
    """`flaw` says why the scheduler cannot read the reduction's dimensions, if it cannot."""

    name: str
    is_softmax: bool
    actions: tuple[Action, ...]
    flaw: str | None

    @property
    def reduced_dims(self) -> list[int]:
        return [dim for dim, action in enumerate(self.actions) if action is Action.REDUCES]

    def complication(self, first_dim: int) -> str | None:
        """Say why this is not one block of reduced and one of kept dimensions from `first_dim` on, if it is not."""
        if self.flaw or not self.reduced_dims:
            return self.flaw or "reduces no dimension (none gets stride 0)"
        if self.reduced_dims[0] < first_dim:
            return f"reduces dim {self.reduced_dims[0]}, which lies before the axis, dim {first_dim}"
        runs = list(groupby(action for action in self.actions[first_dim:] if action is not Action.IDLE))
        if len(runs) > 2:
            return (
                f"has the pattern {listed(self.actions[first_dim:])} from dim {first_dim} on, but may switch between "
                "keep and reduce only once"
            )
        return None


@dataclass(frozen=True, slots=True)
class Tail:
    """What lies behind the gather, breadth-first and not past a store."""

    reductions: tuple[Reduction, ...]
    first_store: str | None

    @property
    def first_reduction(self) -> Reduction | None:
        return self.reductions[0] if self.reductions else None


def find_tail(graph: Graph, gather: Gather) -> Tail:
    behind = graph.downstream([gather.name], stop_at=graph.is_op("Store"))
    reductions = tuple(
        _read_reduction(graph, name, gather.rank) for name in filter(graph.reductions.__contains__, behind)
    )
    return Tail(reductions, next(filter(graph.is_op("Store"), behind), None))


def refuse_reduce_before_axis(graph: Graph, gather: Gather, trace: Trace) -> None:
    if not gather.post_reduce:
        return
    reduction = _read_reduction(graph, gather.post_reduce, gather.rank)
    early = not reduction.flaw and any(dim < gather.axis for dim in reduction.reduced_dims)
    if trace.check("Is a dimension before the axis reduced?", early, reduced=reduction.reduced_dims, axis=gather.axis):
        reason = f"{graph.label(reduction.name)} {reduction.complication(gather.axis)}. Only SK can do that."
        raise RefusalError(GraphFinding.REDUCE_BEFORE_AXIS, reason, reduction.name, gather.name)


def refuse_reduce_ending(graph: Graph, gather: Gather, tail: Tail, trace: Trace) -> None:
    if len(tail.reductions) != 1:
        if tail.reductions:
            _refuse_norm(graph, gather, tail, trace)
        return
    name = tail.reductions[0].name
    if not trace.check(
        "Does the only reduction go directly to a Store?", bool(_own_store(graph, name)), reduction=name
    ):
        consumers = graph.consumers[name]
        reason = (
            f"{graph.label(name)} feeds {joined(map(graph.label, consumers)) or 'nothing'}, but a single reduction "
            "must go directly into one Store, with at most a Cast between."
        )
        raise RefusalError(GraphFinding.REDUCE_ENDING, reason, name, *consumers)


def refuse_reduce_layout(graph: Graph, gather: Gather, template: Template, tail: Tail, trace: Trace) -> None:
    if not (first := tail.first_reduction):
        return
    if first.is_softmax:
        faults = {first.name: _softmax_fault(graph, gather, template, first.name)}
    elif template.is_simd:
        faults = {each.name: each.complication(gather.axis) for each in tail.reductions}
    elif template is Template.SIMT:
        faults = {first.name: first.complication(min(first.reduced_dims, default=0))}
    else:
        return
    guilty = next((name for name, fault in faults.items() if fault), "")
    if not trace.check("Are the reduced dimensions a supported pattern?", not guilty, first_reduction=first.actions):
        raise RefusalError(GraphFinding.REDUCE_LAYOUT, f"{graph.label(guilty)} {faults[guilty]}.", guilty)


def _read_reduction(graph: Graph, name: str, rank: int) -> Reduction:
    before, after = graph.input(name).view, graph.output(name).view
    actions, flaws = [], []
    if not before.rank == after.rank == rank:
        flaws.append(f"turns {listed(before.sizes)} into {listed(after.sizes)}, not keeping the gather's rank {rank}")
    for dim, (old_stride, (size, stride)) in enumerate(zip(before.strides, after.dims, strict=False)):
        actions.append(Action.KEEPS if stride != 0 else Action.IDLE if old_stride == 0 else Action.REDUCES)
        is_zero = is_equal(stride, 0)
        if old_stride == 0 and is_zero is Truth.FALSE:
            flaws.append(f"turns the stride 0 of dim {dim} into {stride}")
        elif size == 1 and is_zero is Truth.UNKNOWN:
            flaws.append(f"leaves dim {dim} with size 1 and stride {stride}, which may or may not be 0")
    return Reduction(name, graph.op(name) == "Softmax", tuple(actions), flaws[0] if flaws else None)


def _own_store(graph: Graph, reduction: str) -> str | None:
    """Return the one store that takes the reduction's result, at most through a cast."""
    consumers = graph.consumers[reduction]
    if len(consumers) == 1 and graph.op(consumers[0]) == "Cast":
        consumers = graph.consumers[consumers[0]]
    return consumers[0] if len(consumers) == 1 and graph.op(consumers[0]) == "Store" else None


def _refuse_norm(graph: Graph, gather: Gather, tail: Tail, trace: Trace) -> None:
    """Several reductions must make a norm: each statistic is broadcast back, and the result has the gather's shape."""
    store, last = tail.first_store, tail.reductions[-1]
    for reduction in tail.reductions:
        if reduction is last and store and _own_store(graph, last.name) == store:
            continue
        reached = graph.downstream(graph.consumers[reduction.name], lambda name: not is_elementwise(graph.op(name)))
        broadcasts = graph.in_order(filter(graph.is_op("Broadcast"), reached))
        if fault := _statistic_fault(graph, reduction, broadcasts):
            trace.check("Is each reduction broadcast back?", False, reduction=reduction.name)
            reason = f"With several reductions, each must be broadcast back, but {graph.label(reduction.name)} {fault}."
            raise RefusalError(GraphFinding.REDUCE_ENDING, reason, reduction.name, *broadcasts)
    trace.check("Is each reduction broadcast back?", True, reductions=len(tail.reductions))
    if not trace.check("Is the gather's shape stored?", store is not None and _same_shape(graph.input(store), gather)):
        found = f"{graph.label(store)} takes {_shape(graph.input(store))}" if store else "there is no Store"
        reason = (
            f"With several reductions, the first Store must take {_shape(gather.output)} as the gather gives it, but "
            f"{found}."
        )
        raise RefusalError(GraphFinding.REDUCE_ENDING, reason, store or last.name, gather.name)


def _statistic_fault(graph: Graph, reduction: Reduction, broadcasts: Sequence[str]) -> str | None:
    if len(broadcasts) != 1:
        return (
            f"reaches {joined(map(graph.label, broadcasts)) or 'no Broadcast'} through elementwise nodes, not just one"
        )
    if not reduction.reduced_dims:
        return "reduces no dimension"
    repeated = [dim for dim, stride in enumerate(graph.input(broadcasts[0]).strides) if stride == 0]
    if repeated != reduction.reduced_dims:
        return (
            f"reduces dims {listed(reduction.reduced_dims)} while the input of {graph.label(broadcasts[0])} "
            f"has stride 0 on dims {listed(repeated)}"
        )
    return None


def _softmax_fault(graph: Graph, gather: Gather, template: Template, softmax: str) -> str | None:
    for verb, tensor in (("takes", graph.input(softmax)), ("gives", graph.output(softmax))):
        if not _same_shape(tensor, gather):
            return f"{verb} {_shape(tensor)}, but must keep the gather's {_shape(gather.output)}"
    if template.is_simd and gather.axis != gather.rank - 1:
        return f"needs the gather's axis to be the last, dim {gather.rank - 1}, not dim {gather.axis}"
    return None


def _same_shape(tensor: Tensor, gather: Gather) -> bool:
    return (tensor.axes, tensor.sizes) == (gather.output.axes, gather.output.sizes)


def _shape(tensor: Tensor) -> str:
    return f"{listed(tensor.sizes)} on the axes {listed(tensor.axes)}"
