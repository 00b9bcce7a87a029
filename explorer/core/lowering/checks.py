"""The checks on a whole graph, and on its gather's own tensors. The first to fail rejects the case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explorer.core.graph.case import Tensor
from explorer.core.graph.findings import GraphFinding, RejectionError, joined, named, quoted
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import LOADS, is_foreign, is_reduction
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.newest import several_gathers_note
from explorer.core.report import Trace
from explorer.core.symbolic import Truth, is_equal, is_less
from explorer.core.view.view import View
from explorer.core.words import counted, listed, shortened

_NEED_AN_INPUT = LOADS | {"Store", "Broadcast", "Transpose"}


@dataclass(frozen=True, slots=True)
class Gather:
    """The `IndirectLoad` of a graph that passed its checks.

    `axis` is not negative. `post_reduce` is the first reduction breadth-first behind it, stores being no barrier.
    """

    name: str
    axis: int
    written_axis: int
    output: Tensor
    post_reduce: str | None

    @property
    def rank(self) -> int:
        return len(self.output.sizes)

    def post_reduce_input(self, graph: Graph) -> str | None:
        return graph.producer(self.post_reduce) if self.post_reduce else None


def check_graph(graph: Graph, gathers: Sequence[str], trace: Trace) -> Gather:
    """Return the graph's one gather, or raise `RejectionError`."""
    if not trace.check("Is there only one gather?", len(gathers) == 1, gathers=len(gathers)):
        reason = (
            f"{named(gathers)} are {'both' if len(gathers) == 2 else 'all'} IndirectLoad nodes, and a fused kernel may "
            f"hold only one. Keep the gathers in separate kernels.{several_gathers_note(graph, gathers)}"
        )
        raise RejectionError(GraphFinding.MULTIPLE_INDIRECT_LOADS, reason, *gathers)
    name = gathers[0]
    _check_operators(graph, name, trace)
    faults = dict(_arity_faults(graph, name))
    if not trace.check("Does every node have its inputs and outputs?", not faults):
        raise RejectionError(GraphFinding.BAD_ARITY, f"{joined(faults.values())}.", *faults)
    reductions = graph.reductions
    post_reduce = next((each for each in graph.downstream([name]) if each in reductions), None) if reductions else None
    if post_reduce:
        _check_rank_is_kept(graph, post_reduce, trace)
    output = graph.output(name)
    written_axis = _check_axis(graph, name, len(output.sizes), trace)
    gather = Gather(name, written_axis % len(output.sizes), written_axis, output, post_reduce)
    _check_shapes(graph, gather, trace)
    return gather


def _check_operators(graph: Graph, gather: str, trace: Trace) -> None:
    foreign = [
        name
        for name, node in graph.nodes.items()
        if is_foreign(node.op) or (node.op == "Transpose" and node.inputs and graph.op(graph.producer(name)) != "Load")
    ]
    if trace.check("Can every operator share a kernel with a gather?", not foreign, others=len(foreign)):
        return
    reason = f"{joined(map(graph.label, foreign))} cannot share a kernel with the gather {quoted(gather)}."
    if transpose := next(filter(graph.is_op("Transpose"), foreign), None):
        reason += f" A Transpose must read a Load directly, not {graph.label(graph.producer(transpose))}."
    raise RejectionError(GraphFinding.UNSUPPORTED_OP, reason, *foreign)


def _arity_faults(graph: Graph, gather: str) -> Iterator[tuple[str, str]]:
    for name, node in graph.nodes.items():
        if name == gather and (len(node.inputs), len(node.outputs)) != (2, 1):
            has = f"{counted(len(node.inputs), 'input')} and {counted(len(node.outputs), 'output')}"
            yield name, f"{graph.label(name)} has {has}, where it needs 2 (the input, then the index) and 1"
        elif not node.inputs and (node.op in _NEED_AN_INPUT or is_reduction(node.op)):
            yield name, f"{graph.label(name)} has no input"
        elif not node.outputs and node.op != "Output":
            yield name, f"{graph.label(name)} has no output"


def _check_rank_is_kept(graph: Graph, reduction: str, trace: Trace) -> None:
    before, after = graph.input(reduction).sizes, graph.output(reduction).sizes
    if not trace.check("Does the reduction keep the rank?", len(before) == len(after), input=before, output=after):
        reason = (
            f"{graph.label(reduction)} turns {listed(before)} into {listed(after)}, but must keep the rank. "
            "Write a reduced dimension with size 1 and stride 0."
        )
        raise RejectionError(GraphFinding.BAD_ARITY, reason, reduction)


def _check_axis(graph: Graph, gather: str, rank: int, trace: Trace) -> int:
    axis = graph.nodes[gather].attrs.get("axis")
    dim = axis if type(axis) is int else rank
    in_range = -rank <= dim < rank
    if trace.check("Is the axis a dimension of the output?", in_range, axis=shortened(repr(axis)), rank=rank):
        return dim
    has = "no axis" if axis is None else f"the axis {shortened(repr(axis))}"
    allowed = f"so the axis must be from {-rank} to {rank - 1}" if rank else "so there is none to gather along"
    reason = f"The gather has {has}. Its output has {counted(rank, 'dimension')}, {allowed}."
    raise RejectionError(GatherFinding.BAD_AXIS, reason, gather, field="axis")


def _check_shapes(graph: Graph, gather: Gather, trace: Trace) -> None:
    name, output = gather.name, gather.output.view
    source, index = (graph.input(name, number).sizes for number in (0, 1))
    source_node, index_node = graph.producers(name)

    ranks = {"input": len(source), "index": len(index), "output": output.rank}
    if not trace.check("Are the three ranks equal?", len(set(ranks.values())) == 1, **ranks):
        reason = (
            f"The input has {counted(len(source), 'dimension')}, the index {len(index)} and the output {output.rank}, "
            "but all must have the same. For a row lookup, give the index the input's other dimensions with stride 0."
        )
        odd = [node for node, sizes in ((source_node, source), (index_node, index)) if len(sizes) != output.rank]
        field = "output.sizes" if len(source) == len(index) else "index.sizes"
        raise RejectionError(
            GatherFinding.RANK_MISMATCH,
            reason,
            name,
            *odd,
            field=field,
            dims=range(min(ranks.values()), max(ranks.values())),
        )

    if not trace.check(
        "Does the index have the output's sizes?", index == output.sizes, index=index, output=output.sizes
    ):
        dim = next(dim for dim, size in enumerate(index) if size != output.sizes[dim])
        unknown = is_equal(index[dim], output.sizes[dim]) is Truth.UNKNOWN
        reason = (
            f"On dim {dim} the index has size {index[dim]} and the output {output.sizes[dim]}. "
            f"They must be {'provably ' if unknown else ''}equal: each output element has its own index."
        )
        raise RejectionError(GatherFinding.INDEX_SHAPE, reason, name, index_node, field="index.sizes", dims=[dim])

    short = [dim for dim, size in enumerate(source) if dim != gather.axis and is_less(size, output.sizes[dim])]
    if trace.check(
        "Is the input smaller than the output on a dimension other than the axis?",
        bool(short),
        input=source,
        output=output.sizes,
    ):
        reason = (
            f"On dim {short[0]} the input has size {source[short[0]]} and the output {output.sizes[short[0]]}. The "
            f"output may be larger than the input only on the gather axis, dim {gather.axis}."
        )
        raise RejectionError(GatherFinding.INPUT_TOO_SMALL, reason, name, source_node, field="input.sizes", dims=short)

    if not trace.check("Is the output row-major?", output.valid_output, sizes=output.sizes, strides=output.strides):
        row_major = View.row_major(output.sizes).strides
        off = [dim for dim, (size, stride) in enumerate(output.dims) if size != 1 and stride != row_major[dim]]
        reason = (
            f"The gather's output has strides {listed(output.strides)}, but must be row-major: {listed(row_major)}."
        )
        raise RejectionError(GatherFinding.OUTPUT_NOT_DENSE, reason, name, field="output.strides", dims=off)
