"""A structurally sound graph, indexed for the walks that the rules make."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from explorer.core.graph.case import Node, Tensor
from explorer.core.graph.findings import quoted
from explorer.core.graph.operators import is_reduction
from explorer.core.tensor_names import split_tensor_name, tensor_name
from explorer.core.words import shortened

NodeTest = Callable[[str], bool]


class Port(NamedTuple):
    """One output of one node."""

    node: str
    output: int = 0

    @property
    def name(self) -> str:
        return tensor_name(self.node, self.output)


@dataclass(frozen=True, slots=True, eq=False)
class Graph:
    """Nodes by name, in graph order. `consumers` has one entry per edge, by output number and then graph order."""

    nodes: Mapping[str, Node]
    inputs: Mapping[str, tuple[Port, ...]] = field(repr=False)
    consumers: Mapping[str, list[str]] = field(repr=False)
    positions: Mapping[str, int] = field(repr=False)
    names_by_op: Mapping[str, Set[str]] = field(repr=False)
    reductions: Set[str] = field(repr=False)

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> Self:
        by_name = {node.name: node for node in nodes}
        inputs = {
            name: tuple([Port(*split_tensor_name(tensor, by_name)) for tensor in node.inputs])
            for name, node in by_name.items()
        }
        consumers: dict[str, list[str]] = {name: [] for name in by_name}
        edges = [(port, name) for name, ports in inputs.items() for port in ports]
        for port, name in sorted(edges, key=lambda edge: edge[0].output):
            consumers[port.node].append(name)
        names_by_op = defaultdict(set)
        for name, node in by_name.items():
            names_by_op[node.op].add(name)
        positions = {name: position for position, name in enumerate(by_name)}
        reductions = {name for op in filter(is_reduction, names_by_op) for name in names_by_op[op]}
        return cls(by_name, inputs, consumers, positions, dict(names_by_op), reductions)

    def with_output(self, name: str, tensor: Tensor) -> Self:
        """Return the graph with one node's output 0 replaced."""
        node = self.nodes[name]
        changed = node.model_copy(update={"outputs": (tensor, *node.outputs[1:])})
        return replace(self, nodes={**self.nodes, name: changed})

    def op(self, name: str) -> str:
        return self.nodes[name].op

    def label(self, name: str) -> str:
        """Return the node as a message names it: `Mean 'variance'`."""
        return f"{shortened(self.op(name))} {quoted(name)}"

    def tensor(self, port: Port) -> Tensor:
        return self.nodes[port.node].outputs[port.output]

    def output(self, name: str) -> Tensor:
        """Return the node's output 0, which is what the rules mean by its view."""
        return self.nodes[name].outputs[0]

    def input(self, name: str, number: int = 0) -> Tensor:
        return self.tensor(self.inputs[name][number])

    def producer(self, name: str, number: int = 0) -> str:
        return self.inputs[name][number].node

    def producers(self, name: str) -> list[str]:
        return [port.node for port in self.inputs[name]]

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        # A walk leaves names nearly in order, or in reverse, and a set would shuffle them before the sort.
        return tuple(sorted(dict.fromkeys(names), key=self.positions.__getitem__))

    def producers_first(self) -> list[str]:
        """Return all names, each after those that it reads."""
        waiting = {name: len(ports) for name, ports in self.inputs.items()}
        ordered = [name for name, count in waiting.items() if not count]
        for name in ordered:
            for consumer in self.consumers[name]:
                waiting[consumer] -= 1
                if not waiting[consumer]:
                    ordered.append(consumer)
        return ordered

    def upstream(
        self, starts: Iterable[str], stop_at: NodeTest | None = None, skip: NodeTest | None = None
    ) -> list[str]:
        """Return the starts and all that they depend on. A walk ends on a `stop_at` node, and short of a `skip`."""
        return _breadth_first(starts, self.producers, stop_at, skip)

    def downstream(
        self, starts: Iterable[str], stop_at: NodeTest | None = None, skip: NodeTest | None = None
    ) -> list[str]:
        """Return the starts and all that depends on them, breadth-first. `stop_at` and `skip` are as in `upstream`."""
        return _breadth_first(starts, self.consumers.__getitem__, stop_at, skip)

    def is_op(self, *ops: str) -> NodeTest:
        return self.names_of(*ops).__contains__

    def names_of(self, *ops: str) -> Set[str]:
        """Return the nodes that have one of the operators, in no order."""
        if len(ops) == 1:
            return self.names_by_op.get(ops[0], frozenset())
        return frozenset().union(*map(self.names_by_op.__getitem__, self.names_by_op.keys() & ops))


def _breadth_first(
    starts: Iterable[str], neighbours: Callable[[str], list[str]], stop_at: NodeTest | None, skip: NodeTest | None
) -> list[str]:
    queue = list(dict.fromkeys(starts))
    seen = set(queue)
    found = []
    for name in queue:
        if skip and skip(name):
            continue
        found.append(name)
        if stop_at and stop_at(name):
            continue
        for neighbour in neighbours(name):
            if neighbour not in seen:
                seen.add(neighbour)
                queue.append(neighbour)
    return found
