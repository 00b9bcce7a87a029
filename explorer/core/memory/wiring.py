"""Who reads whom in a model graph, and which nodes are constrained."""

from collections import defaultdict
from collections.abc import Sequence

from explorer.core.memory.case import SLICE_DIM, MemoryCase, Node, Port, Tensor
from explorer.core.memory.values import Constraint
from explorer.core.tensor_names import tensor_name


def port_count(node: Node, constraint: Constraint) -> int:
    return len(node.inputs if constraint.on_inputs else node.outputs)


class Wiring:
    """A case's edges in both directions. Nodes go by their position in the case."""

    def __init__(self, case: MemoryCase) -> None:
        self.nodes = case.nodes
        self.positions = case.positions()
        self.sources = case.sources(self.positions)
        self._consumers: dict[Port, list[Port]] = defaultdict(list)
        for position, sources in enumerate(self.sources):
            for number, source in enumerate(sources):
                if source:
                    self._consumers[source].append(Port(position, number))
        # `GetSpecialNodeTypes` goes by flags and port counts, never by the op.
        self.constraints = {
            position: constraints
            for position, node in enumerate(self.nodes)
            if node.attrs
            and (
                constraints := [each for each in Constraint if node.attrs.get(each.flag) and port_count(node, each) > 1]
            )
        }

    def consumers(self, output: Port) -> Sequence[Port]:
        """Return the inputs that read an output, in node order, then input order."""
        return self._consumers.get(output, ())

    def has(self, node: int, constraint: Constraint) -> bool:
        return constraint in self.constraints.get(node, ())

    def outputs(self, node: int) -> list[Port]:
        return [Port(node, number) for number in range(len(self.nodes[node].outputs))]

    def row_tensors(self, node: int, constraint: Constraint) -> Sequence[Port | None]:
        """Return the outputs that a constraint lays out: the producers' for inputs, and the node's own for outputs."""
        return self.sources[node] if constraint.on_inputs else self.outputs(node)

    def block(self, node: int, constraint: Constraint) -> Port | None:
        """Return the tensor that holds all the parts of a concat or split, if the node has it."""
        if constraint.is_padded:
            return None
        if constraint.on_inputs:
            return Port(node, 0) if self.nodes[node].outputs else None
        return self.sources[node][0] if self.sources[node] else None

    def nested(self, part: Port, constraint: Constraint) -> int | None:
        """Return the concat that makes a concat's part, or the first split that divides a split's part."""
        if constraint.is_padded:
            return None
        candidates = [part] if constraint.on_inputs else self.consumers(part)
        return next((port.node for port in candidates if self.has(port.node, constraint)), None)

    def tensor(self, output: Port) -> Tensor:
        return self.nodes[output.node].outputs[output.number]

    def input_desc(self, node: int, number: int) -> Tensor | None:
        """Return the node's own description of an input, which by default is its producer's tensor."""
        source = self.sources[node][number]
        return self.nodes[node].own_desc(number) or (self.tensor(source) if source else None)

    def described_inputs(self, node: int) -> int:
        return sum(self.input_desc(node, number) is not None for number in range(len(self.sources[node])))

    def slice_dim(self, node: int) -> int:
        return int(self.nodes[node].attrs.get(SLICE_DIM, 0))

    def name(self, output: Port) -> str:
        return tensor_name(self.nodes[output.node].name, output.number)
