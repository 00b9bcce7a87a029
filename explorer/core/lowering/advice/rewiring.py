"""The edits that suggestions make to a graph's nodes. Each keeps the values, and takes time linear in the graph."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from explorer.core.graph.builder.inference import dims_of, packed, view_fields
from explorer.core.graph.case import Node, Tensor
from explorer.core.graph.graph import Graph, Port
from explorer.core.graph.operators import is_elementwise
from explorer.core.view.view import View

Nodes = tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class LoadedOperand:
    """An operand that comes from a `Load` through one-input nodes. `path` runs from the `Data` to the gather's input.

    `view` has the operand's sizes and the load's strides.
    """

    path: tuple[str, ...]
    view: View

    @property
    def load(self) -> str:
        return self.path[1]


@dataclass(frozen=True, slots=True)
class Cut:
    """The kernel that keeps the gather, and the tensors that it takes from an earlier kernel or leaves to a later."""

    nodes: Nodes
    loaded: tuple[Tensor, ...]
    stored: tuple[Tensor, ...]


def loaded_operand(graph: Graph, gather: str, number: int) -> LoadedOperand | None:
    tensor, path = graph.input(gather, number), [graph.producer(gather, number)]
    while len(graph.inputs[path[-1]]) == 1 and (
        graph.op(path[-1]) == "Broadcast" or is_elementwise(graph.op(path[-1]))
    ):
        path.append(graph.producer(path[-1]))
    load = path[-1]
    if graph.op(load) != "Load" or list(map(graph.op, graph.producers(load))) != ["Data"] or not tensor.has_view:
        return None
    for name in path:
        own, *others = graph.nodes[name].outputs
        if others or own.axes != tensor.axes or not own.has_view:
            return None
        if any(size not in (1, full) for size, full in zip(own.sizes, tensor.sizes, strict=True)):
            return None
    dims = zip(tensor.sizes, graph.output(load).view.dims, strict=True)
    view = View.of_dims((full, stride if size == full else 0) for full, (size, stride) in dims)
    return LoadedOperand((graph.producer(load), *reversed(path)), view)


def reloaded(graph: Graph, gather: str, number: int, view: View, *, fold_broadcast: bool = False) -> Nodes:
    """Return the nodes with an operand loaded as `view`, on a path that only the gather uses.

    A `Broadcast` stays unless it is to be folded, or the view no longer repeats what it stretches.
    """
    operand = loaded_operand(graph, gather, number)
    assert operand
    path, is_broadcast = list(operand.path), graph.is_op("Broadcast")
    stored = View(graph.output(operand.load).sizes, view.strides)
    if fold_broadcast or stored.moving_dims != view.moving_dims:
        stored = view
    shared = max((at for at, name in enumerate(path) if len(graph.consumers[name]) > 1), default=-1)
    fresh, source, stretched = namer(graph), None, False
    rebuilt = []
    for at, name in enumerate(path):
        node = graph.nodes[name]
        if is_broadcast(name) and stored is view:
            continue
        stretched = stretched or is_broadcast(name)
        if not stretched and node.outputs[0].has_view:
            node = _with_view(node, stored, graph.output(operand.load).axes)
        renamed = {"name": fresh(f"{name}_own")} if at <= shared else {}
        rebuilt.append(node.model_copy(update=renamed | ({"inputs": (source,)} if source else {})))
        source = rebuilt[-1].name
    inputs = tuple(source if at == number else each for at, each in enumerate(graph.nodes[gather].inputs))
    new_gather = graph.nodes[gather].model_copy(update={"inputs": inputs})
    own = {node.name: (node,) for node in rebuilt if node.name in graph.nodes}
    copies = [node for node in rebuilt if node.name not in own]
    replacements: dict[str, Sequence[Node]] = {**dict.fromkeys(path[shared + 1 :], ()), **own, gather: (new_gather,)}
    first_own = next(iter(own), gather)
    return _spliced(graph, replacements | {first_own: (*copies, *replacements[first_own])})


def restrided(graph: Graph, start: str, view: View) -> Nodes:
    """Return the nodes with new strides on a node, and on the elementwise nodes and stores that repeat its view."""
    old = dims_of(graph.output(start))

    def differs(name: str) -> bool:
        follows = graph.op(name) == "Store" or is_elementwise(graph.op(name))
        return name != start and not (follows and graph.nodes[name].outputs and dims_of(graph.output(name)) == old)

    axes = graph.output(start).axes
    followers = graph.downstream([start], skip=differs)
    return _spliced(graph, {name: [_with_view(graph.nodes[name], view, axes)] for name in followers})


def cut_off(graph: Graph, gather: str, guilty: Iterable[str]) -> Cut:
    """Move nodes to other kernels: to an earlier one if the gather's part needs them first, and else to a later one."""
    behind = set(graph.downstream([gather]))
    before = set(graph.upstream(behind)) - behind
    moved = graph.in_order(guilty)
    later = set(graph.downstream(name for name in moved if name not in before))
    fresh = namer(graph)
    replacements: dict[str, Sequence[Node]] = dict.fromkeys(later, ())
    loads: dict[Port, Node] = {}
    for name in filter(before.__contains__, moved):
        replacements[name] = added = []
        for output, tensor in enumerate(graph.nodes[name].outputs):
            data = Node(name=fresh(f"{name}_result"), op="Data", outputs=(Tensor(dtype=tensor.dtype),))
            load = Node(name=fresh(f"{name}_load"), op="Load", inputs=(data.name,), outputs=(in_gm(tensor),))
            loads[Port(name, output)] = load
            added += [data, load]
    for name, ports in graph.inputs.items():
        if name not in replacements and not loads.keys().isdisjoint(ports):
            inputs = tuple(loads[port].name if port in loads else port.name for port in ports)
            replacements[name] = [graph.nodes[name].model_copy(update={"inputs": inputs})]

    # What does not depend on the gather, the later kernel loads or computes for itself.
    needed = [port for name in graph.in_order(later) for port in graph.inputs[name] if port.node in behind]
    handed = [port for port in dict.fromkeys(needed) if port.node not in later]
    ends = []
    for port in handed:
        tensor = graph.tensor(port)
        readers = (name for name in graph.consumers[port.node] if name not in later and graph.inputs[name] == (port,))
        if not any(map(graph.is_op("Store"), readers)):
            store = Node(name=fresh(f"{port.node}_store"), op="Store", inputs=(port.name,), outputs=(in_gm(tensor),))
            bare = (Tensor(dtype=tensor.dtype),)
            ends += [store, Node(name=fresh(f"{port.node}_result"), op="Output", inputs=(store.name,), outputs=bare)]
    nodes = _spliced(graph, replacements, ends)
    kept = {node.name for node in nodes}
    loaded = tuple(load.outputs[0] for load in loads.values() if load.name in kept)
    return Cut(nodes, loaded, tuple(in_gm(graph.tensor(port)) for port in handed))


def in_gm(tensor: Tensor) -> Tensor:
    return Tensor(dtype=tensor.dtype).model_copy(update=view_fields(packed(dims_of(tensor))))


def _with_view(node: Node, view: View, axes: tuple[str, ...]) -> Node:
    tensor = node.outputs[0].model_copy(update={"axes": axes, "sizes": view.sizes, "strides": view.strides})
    return node.model_copy(update={"outputs": (tensor, *node.outputs[1:])})


def namer(graph: Graph) -> Callable[[str], str]:
    taken = set(graph.nodes)

    def fresh(stem: str) -> str:
        name = next(name for number in count(1) if (name := f"{stem}_{number}" if number > 1 else stem) not in taken)
        taken.add(name)
        return name

    return fresh


def _spliced(graph: Graph, replacements: Mapping[str, Sequence[Node]], ends: Sequence[Node] = ()) -> Nodes:
    """Return the nodes with some replaced and some added at the end, less those that thereby lose their use."""
    nodes = [*(new for name, node in graph.nodes.items() for new in replacements.get(name, (node,))), *ends]
    edited = Graph.of(nodes)
    sinks = [name for name, consumers in graph.consumers.items() if not consumers and name in edited.nodes]
    used = set(edited.upstream([*sinks, *(node.name for node in ends)]))
    return tuple(node for node in nodes if node.name in used)
