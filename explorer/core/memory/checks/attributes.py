"""The checks that GE runs on concats and splits before it assigns memory. Nothing switches them off."""

from collections.abc import Iterator

from explorer.core.memory.case import FUSION_STRIDES, INPUT_OFFSET_LIST, OUTPUT_OFFSET_LIST, Check, Port
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.values import Constraint, Failure
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Trace
from explorer.core.words import shortened


def attribute_failures(wiring: Wiring, trace: Trace) -> Iterator[Failure]:
    for node, constraints in wiring.constraints.items():
        is_concat, is_split = Constraint.CONCAT in constraints, Constraint.SPLIT in constraints
        about = trace.about(wiring.nodes[node].name)
        if is_concat:
            failure = _producers_conflict(wiring, node)
            about.check("Do the concat's producers agree on having an offset list?", failure is None)
            yield from [failure] if failure else []
        if is_split:
            failure = _consumers_conflict(wiring, node)
            about.check("Do the split's consumers agree on having an offset list?", failure is None)
            yield from [failure] if failure else []
            inputs = wiring.described_inputs(node)
            if not about.check("Does the split have one input?", inputs == 1, inputs=inputs):
                yield Failure(MemoryFinding.SPLIT_ARITY, Check.SPLIT_ARITY, node, actual=inputs, expected=1)
        if is_concat:
            outputs = len(wiring.nodes[node].outputs)
            if not about.check("Does the concat have one output?", outputs == 1, outputs=outputs):
                yield Failure(MemoryFinding.CONCAT_ARITY, Check.CONCAT_ARITY, node, actual=outputs, expected=1)


def _producers_conflict(wiring: Wiring, node: int) -> Failure | None:
    """`CheckNoPaddingContinuousInputNodeAttrs`. Here an empty list counts as present."""
    first: Port | None = None
    for number, source in enumerate(wiring.sources[node]):
        if source is None:
            return Failure(
                MemoryFinding.UNCONNECTED, Check.INPUT_ATTRS, node, cause=f"has no connection at input {number}"
            )
        if wiring.has(source.node, Constraint.CONCAT):
            continue
        first = first or source
        attrs = wiring.nodes[source.node].attrs
        has_list = OUTPUT_OFFSET_LIST in attrs
        if has_list and FUSION_STRIDES in attrs:
            cause = f"comes from a node with both {OUTPUT_OFFSET_LIST} and {FUSION_STRIDES}, and only one may be set"
        elif has_list != (OUTPUT_OFFSET_LIST in wiring.nodes[first.node].attrs):
            cause = _disagreement("comes from", has_list, OUTPUT_OFFSET_LIST, wiring.name(first))
        else:
            continue
        return Failure(MemoryFinding.INPUT_ATTRS_CONFLICT, Check.INPUT_ATTRS, node, tensor=source, cause=cause)
    return None


def _consumers_conflict(wiring: Wiring, node: int) -> Failure | None:
    """`CheckNoPaddingContinuousOutputNodeAttrs`. Here too an empty list counts as present."""
    first: tuple[Port, bool] | None = None
    for output in wiring.outputs(node):
        readers = [port.node for port in wiring.consumers(output)]
        deciding = next(
            (
                reader
                for reader in readers
                if wiring.has(reader, Constraint.SPLIT) or INPUT_OFFSET_LIST in wiring.nodes[reader].attrs
            ),
            None,
        )
        if not readers or (deciding is not None and wiring.has(deciding, Constraint.SPLIT)):
            continue
        has_list = deciding is not None
        first = first or (output, has_list)
        if has_list != first[1]:
            cause = _disagreement("goes to", has_list, INPUT_OFFSET_LIST, wiring.name(first[0]))
            return Failure(MemoryFinding.OUTPUT_ATTRS_CONFLICT, Check.OUTPUT_ATTRS, node, tensor=output, cause=cause)
    return None


def _disagreement(verb: str, has_list: bool, attribute: str, other: str) -> str:
    return (
        f"{verb} a node {'with' if has_list else 'without'} {attribute}, unlike {shortened(other)}. "
        "All parts must have the list, or none"
    )
