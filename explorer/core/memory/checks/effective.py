"""The size that GE's reuse and atomic-clean checks take a tensor to occupy (`GetInputSize`, `GetOutputSize`)."""

from explorer.core.memory.case import (
    NO_PADDING_INPUT,
    NO_PADDING_OUTPUT,
    NO_TILING,
    OUTPUT_REUSE_INPUT,
    REFERENCE,
    Node,
    Port,
    Tensor,
)
from explorer.core.memory.checks.sizes import UNKNOWN, no_align_size
from explorer.core.memory.values import Constraint, or_none
from explorer.core.memory.wiring import Wiring

PASS_THROUGH_OPS = frozenset({"NetOutput", "While", "_While", "StatelessWhile"})
FIRST_INPUT_OPS = frozenset({"Merge", "Reshape"})


def effective_sizes(wiring: Wiring) -> dict[str, dict[str, list[int | None]]]:
    """Return, by node, the effective size of each input and output, or None where it fails."""
    feeding_inputs, feeding_outputs = _concat_feeders(wiring)
    return {
        node.name: {
            "inputs": [
                _effective_size(wiring.input_desc(position, number), (position, number) in feeding_inputs)
                if source
                else None
                for number, source in enumerate(wiring.sources[position])
            ],
            "outputs": [
                _effective_size(tensor, (position, number) in feeding_outputs)
                for number, tensor in enumerate(node.outputs)
            ],
        }
        for position, node in enumerate(wiring.nodes)
    }


def aliased_inputs(node: Node) -> list[int | None]:
    """Return, for each output, the input whose memory it shares."""
    names = (node.input_names or ()) if node.attrs.get(REFERENCE) else ()
    by_name = {name: number for number, name in reversed(list(enumerate(names))) if name}
    no_padding = node.attrs.get(NO_PADDING_INPUT) or node.attrs.get(NO_PADDING_OUTPUT)

    def aliased(number: int, tensor: Tensor) -> int | None:
        if node.op in PASS_THROUGH_OPS:
            return number
        if node.op in FIRST_INPUT_OPS and number == 0:
            return 0
        if tensor.name in by_name:
            return by_name[tensor.name]
        if tensor.reuse_input is not None:
            return tensor.reuse_input
        return 0 if no_padding and node.attrs.get(OUTPUT_REUSE_INPUT) else None

    inputs = (aliased(number, tensor) for number, tensor in enumerate(node.outputs))
    return [number if number is not None and 0 <= number < len(node.inputs) else None for number in inputs]


def _concat_feeders(wiring: Wiring) -> tuple[set[Port], set[Port]]:
    """Return the inputs and the outputs that feed a concat, walking up from the concats through the aliases."""
    pending = [
        Port(node, number)
        for node in wiring.constraints
        if wiring.has(node, Constraint.CONCAT)
        for number in range(len(wiring.sources[node]))
    ]
    inputs: set[Port] = set(pending)
    outputs: set[Port] = set()
    aliases: dict[int, list[int | None]] = {}
    while pending:
        port = pending.pop()
        source = wiring.sources[port.node][port.number]
        if source is None or source in outputs:
            continue
        outputs.add(source)
        if source.node not in aliases:
            aliases[source.node] = aliased_inputs(wiring.nodes[source.node])
        if (number := aliases[source.node][source.number]) is not None:
            inputs.add(Port(source.node, number))
            pending.append(Port(source.node, number))
    return inputs, outputs


def _effective_size(tensor: Tensor | None, feeds_concat: bool) -> int | None:
    if tensor is None:
        return None
    if feeds_concat:
        size = or_none(no_align_size, tensor)
        return None if size == UNKNOWN else size
    return or_none(no_align_size, tensor) if tensor.size == 0 and tensor.attrs.get(NO_TILING) else tensor.size
