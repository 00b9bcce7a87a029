"""The checks on each node, in the compiler's order. A node is reported with the first error that it has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache

from explorer.core.graph.checks import dtypes, shapes
from explorer.core.graph.checks.dtypes import Choices
from explorer.core.graph.checks.faults import Fault
from explorer.core.graph.checks.target import CHIP_TITLES, Target
from explorer.core.graph.findings import GraphFinding, joined
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import GATHER, LOADS, SCALARS, SINKS
from explorer.core.graph.signatures import Release, Signature, operator_named, operator_names
from explorer.core.report import Severity
from explorer.core.words import counted, shortened

# The compiler removes any other node that nothing reads.
_KEPT_OPS = ("Data", "ScalarData", *SINKS)
SIMILAR = 0.8


@dataclass(frozen=True, slots=True)
class Checked:
    """`faults` are in graph order. The compiler removes the `dead` nodes, so their `dead_faults` do no harm yet."""

    graph: Graph
    target: Target
    faults: Sequence[Fault]
    dead: Sequence[str]
    dead_faults: Sequence[Fault]
    dtypes: Mapping[str, tuple[Choices, ...]]


def check_nodes(graph: Graph, target: Target, only: Sequence[str] | None = None) -> Checked:
    """Check a well-formed graph, or `only` some nodes of one that states all its dtypes."""
    checker = _Checker(graph, target)
    found = {name: faults for name in only or graph.producers_first() if (faults := checker.faults_of(name))}
    live = graph.nodes.keys() if only else set(graph.upstream(graph.names_of(*_KEPT_OPS)))
    faults = [fault for name in graph.in_order(found) for fault in found[name]]
    return Checked(
        graph,
        target,
        [fault for fault in faults if fault.node in live],
        [name for name in graph.nodes if name not in live],
        [fault for fault in faults if fault.node not in live],
        checker.dtypes,
    )


class _Checker:
    """Takes the nodes producers first, since a dtype that the graph leaves out follows from the inputs."""

    def __init__(self, graph: Graph, target: Target) -> None:
        self.graph, self.target = graph, target
        self.dtypes: dict[str, tuple[Choices, ...]] = {}
        self._signatures = {op: target.signatures(op) for op in graph.names_by_op}
        self._oddly_fed = {reader for name in graph.names_of(*SCALARS, "Output") for reader in graph.consumers[name]}

    def faults_of(self, name: str) -> list[Fault]:
        found = []
        for fault in self._faults(name):
            found.append(fault)
            if fault.severity is Severity.ERROR:
                break
        return found

    def _faults(self, name: str) -> Iterator[Fault]:
        graph = self.graph
        node = graph.nodes[name]
        self.dtypes[name] = tuple(map(dtypes.stated, node.outputs))
        if node.op == "Unsupported":
            why = node.attrs.get("error_msg")
            said = f'Its reason: "{shortened(str(why), 300)}".' if why else "It gave no reason."
            reason = f"stands for an operation that the front end could not convert. {said}"
            yield self._fault(GraphFinding.UNSUPPORTED_NODE, name, reason)
        known, signatures = operator_named(node.op), self._signatures[node.op]
        if not (known and signatures):
            yield self._fault(GraphFinding.UNKNOWN_OP, name, _unknown_reason(self.target, node.op))
            return
        if node.op not in SINKS and not known.variadic:
            if len(node.inputs) != known.inputs:
                reason = f"has {counted(len(node.inputs), 'input')}, but takes {known.inputs}."
                yield self._fault(GraphFinding.INPUT_COUNT, name, reason, range(len(node.inputs)))
            yield from self._dtype_faults(name)
        signature = next(iter(signatures.values()))
        if node.outputs:
            yield from self._shape_faults(name, signature)
        if name in self._oddly_fed or not node.inputs:
            yield from self._wiring_faults(name, signature)

    def _fault(self, what: GraphFinding, name: str, predicate: str, inputs: Iterable[int] = ()) -> Fault:
        numbers = tuple(inputs)
        sources = tuple(dict.fromkeys(self.graph.producer(name, number) for number in numbers))
        return Fault(what, name, f"{self.graph.label(name)} {predicate}", numbers, sources)

    def _dtype_faults(self, name: str) -> Iterator[Fault]:
        graph, target, op = self.graph, self.target, self.graph.op(name)
        inputs = tuple(
            self.dtypes[port.node][port.output] if port.node in self.dtypes else dtypes.stated(graph.tensor(port))
            for port in graph.inputs[name]
        )
        outputs = self.dtypes[name]
        fit = dtypes.fit(target, op, inputs, outputs)
        self.dtypes[name] = fit.outputs
        if not fit.releases:
            reason = dtypes.unsupported_reason(target, op, inputs, outputs)
            is_guessed = not all(dtypes.stated(graph.tensor(port)) for port in graph.inputs[name])
            doubt = " The source states no dtype for an input here, so this is based on inferred dtypes." * is_guessed
            odd = dtypes.odd_inputs(target, op, inputs, outputs)
            yield replace(self._fault(GraphFinding.DTYPE_UNSUPPORTED, name, reason + doubt, odd), is_guessed=is_guessed)
        elif len(fit.releases) < len(target.judges):
            reason = dtypes.release_reason(fit.releases[0], inputs, outputs)
            yield self._fault(GraphFinding.DTYPE_BY_RELEASE, name, reason)

    def _shape_faults(self, name: str, signature: Signature) -> Iterator[Fault]:
        graph, op, result = self.graph, self.graph.op(name), self.graph.output(name)
        for tensor in graph.nodes[name].outputs:
            if axis := shapes.repeated_axis(tensor):
                reason = f"names the axis {shortened(axis)!r} twice in one tensor. Each dimension needs its own axis."
                yield self._fault(GraphFinding.REPEATED_AXIS, name, reason)
        if name in graph.reductions and op != "Softmax" and (why := shapes.reduce_fault(graph.input(name), result)):
            yield self._fault(GraphFinding.REDUCE_AXES, name, why, [0])
        if op == "Transpose" and (why := shapes.transpose_fault(graph.input(name), result)):
            yield self._fault(GraphFinding.TRANSPOSE_AXES, name, why, [0])
        # Nearly every node repeats its inputs' sizes, which settles the matter quickly.
        inputs = map(graph.tensor, graph.inputs[name])
        if signature.checks_sizes and any(each.sizes != result.sizes or each.axes != result.axes for each in inputs):
            yield from self._size_faults(name, signature)

    def _size_faults(self, name: str, signature: Signature) -> Iterator[Fault]:
        graph, result = self.graph, self.graph.output(name)
        tensors = {
            number: tensor
            for number, tensor in enumerate(map(graph.tensor, graph.inputs[name]))
            if tensor.has_view and not (number in signature.single_inputs and set(tensor.sizes) == {1})
        }
        misfits = {number: why for number, tensor in tensors.items() if (why := shapes.size_fault(tensor, result))}
        for number, why in misfits.items():
            reason = f"reads {graph.label(graph.producer(name, number))}, which {why}."
            if number in signature.inline_inputs:
                reason += " If that axis is vectorized, the compiler may report no error."
            elif self.target.has_gather:
                reason += " If a SIMT thread computes the node, the compiler reports no error."
            yield self._fault(GraphFinding.SIZE_MISMATCH, name, reason, misfits)
        stretched = {
            number: axis
            for number, tensor in tensors.items()
            if number not in signature.inline_inputs and (axis := shapes.stretched_axis(tensor, result))
        }
        if stretched:
            number, axis = next(iter(stretched.items()))
            reason = (
                f"reads {graph.label(graph.producer(name, number))}, which has size 1 on {shortened(axis)!r}. On a "
                f"vectorized axis, {graph.op(name)} does not broadcast that input, so a Broadcast is needed."
            )
            yield self._fault(GraphFinding.MISSING_BROADCAST, name, reason, stretched)

    def _wiring_faults(self, name: str, signature: Signature) -> Iterator[Fault]:
        graph, op = self.graph, self.graph.op(name)
        source_ops = list(map(graph.op, graph.producers(name)))
        if scalars := [at for at, each in enumerate(source_ops) if each in SCALARS and not signature.takes_scalar(at)]:
            sources = joined(dict.fromkeys(graph.label(graph.producer(name, number)) for number in scalars))
            rule = (
                "does not accept a scalar"
                if signature.scalars == "none"
                else "does not accept a scalar as its first input"
            )
            hope = "" if op in LOADS or op == GATHER else " An earlier pass may insert the Broadcast that it needs."
            yield self._fault(GraphFinding.SCALAR_INPUT, name, f"reads {sources}, but {op} {rule}.{hope}", scalars)
        if op == "Output" and not source_ops:
            yield self._fault(GraphFinding.OUTPUT_WIRING, name, "has no input, so nothing writes it. Connect a Store.")
        if "Output" in source_ops and op not in LOADS:
            number = source_ops.index("Output")
            reason = (
                f"reads {graph.label(graph.producer(name, number))}, but an Output must be the last node of its path. "
                "Read the tensor that goes into its Store instead."
            )
            yield self._fault(GraphFinding.OUTPUT_WIRING, name, reason, [number])


@lru_cache
def _unknown_reason(target: Target, op: str) -> str:
    advice = "A later release may add it."
    if known := operator_named(op):
        advice = f"{CHIP_TITLES['ascend910b' if Release.ASCEND910B in known.signatures else 'ascend950']} has it."
    elif similar := get_close_matches(shortened(op).title(), operator_names(target.releases), n=1, cutoff=SIMILAR):
        advice = f"Did you mean {similar[0]}?"
    return f"is not an operator of {target.title}, so it is not checked. {advice}"
