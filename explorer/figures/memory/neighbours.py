"""A model graph, or a constrained node among its producers and consumers, for the shared graph drawing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from explorer.core.memory.case import UNKNOWN_OP, Port
from explorer.core.memory.decision import LayoutKey, MemoryDecision
from explorer.core.memory.explain import displacement
from explorer.core.memory.wiring import Wiring
from explorer.core.words import counted, listed
from explorer.figures.memory.lanes import Blame, Lane
from explorer.figures.memory.layout_status import LayoutStatus, State
from explorer.figures.network.model import Edge, Group, Network, Node, short_dtype
from explorer.figures.theme import ALARM, BAD, DATA, GOOD, NEUTRAL, PADDING

# Of one tensor's readers, and of one node's other ports, how many stand beside the node.
NEIGHBOURS = 4

FAILING = Group("fails its check", BAD, "✖")
PASSING = Group("passes its check", GOOD, "✔")
UNCHECKED = Group("constrained, not checked", DATA, "?")
SECOND_READER = Group("also reads a misplaced tensor", PADDING, "!")
PLAIN = Group("other node", NEUTRAL)
LEFT_OUT = Group("not drawn", NEUTRAL, "…")
_GROUPS = (FAILING, PASSING, UNCHECKED, SECOND_READER, PLAIN, LEFT_OUT)
_STATE_GROUPS = {State.FAILS: FAILING, State.PASSES: PASSING}


def whole_network(decision: MemoryDecision, statuses: Mapping[LayoutKey, LayoutStatus]) -> Network:
    return _network(decision, statuses, range(len(decision.wiring.nodes)), None, set(decision.moves))


def neighbourhood(
    decision: MemoryDecision, statuses: Mapping[LayoutKey, LayoutStatus], node: int, lanes: Sequence[Lane]
) -> Network:
    """Return the node, with the producers and readers of the lanes' tensors and of a few on its other side."""
    wiring = decision.wiring
    tensors = dict.fromkeys(lane.row.tensor for lane in lanes if lane.row.tensor)
    sides = {lane.layout.constraint.on_inputs for lane in lanes}
    if True not in sides:
        tensors |= dict.fromkeys(islice(filter(None, wiring.sources[node]), NEIGHBOURS))
    if False not in sides:
        tensors |= dict.fromkeys(wiring.outputs(node)[:NEIGHBOURS])
    shown = {node, *(lane.layout.node for lane in lanes), *(tensor.node for tensor in tensors)}
    for tensor in tensors:
        limit = 3 * NEIGHBOURS if tensor in decision.moves else NEIGHBOURS
        shown.update(port.node for port in wiring.consumers(tensor)[:limit])
    guilty = {lane.row.tensor for lane in lanes if lane.blame is Blame.GUILTY and lane.row.tensor}
    network = _network(decision, statuses, sorted(shown), tensors, guilty)
    stubs = list(_left_out(wiring, node, shown, tensors))
    nodes, edges = (*network.nodes, *(box for box, _ in stubs)), (*network.edges, *(edge for _, edge in stubs))
    return Network(nodes, edges, _GROUPS)


def _network(
    decision: MemoryDecision,
    statuses: Mapping[LayoutKey, LayoutStatus],
    shown: Sequence[int],
    tensors: Collection[Port] | None,
    guilty: set[Port],
) -> Network:
    """Return the nodes, with the edges of the tensors, or of all."""
    wiring = decision.wiring
    groups = {port.node: SECOND_READER for tensor in decision.moves for port in wiring.consumers(tensor)}
    for (node, _), status in reversed(list(statuses.items())):
        if status.state is State.FAILS or groups.get(node) is not SECOND_READER:
            groups[node] = _STATE_GROUPS.get(status.state, UNCHECKED)
    groups |= {failure.node: FAILING for failure in decision.failures}
    marked = {tensor.node for tensor in guilty}
    nodes = [_box(decision, node, groups.get(node, PLAIN), is_marked=node in marked) for node in shown]
    edges = [
        Edge(
            wiring.nodes[source.node].name,
            wiring.nodes[node].name,
            source.number,
            str(number) if len(wiring.sources[node]) > 1 else "",
            ALARM if source in guilty else None,
        )
        for node in shown
        for number, source in enumerate(wiring.sources[node])
        if source and (tensors is None or source in tensors)
    ]
    return Network(tuple(nodes), tuple(edges), _GROUPS)


def _box(decision: MemoryDecision, position: int, group: Group, *, is_marked: bool) -> Node:
    node, labels = decision.wiring.nodes[position], []
    for number, tensor in enumerate(node.outputs):
        if move := decision.moves.get(Port(position, number)):
            labels.append(displacement(move.error))
        else:
            shape = f"{short_dtype(tensor.dtype)} {listed(tensor.shape)}".strip()
            labels.append(shape if tensor.offset is None else f"at {tensor.offset:,}")
    hover = [f"{tensor.dtype} {listed(tensor.shape)}, size {tensor.size:,}" for tensor in node.outputs[:NEIGHBOURS]]
    hover += [each.title for each in decision.wiring.constraints.get(position, ())]
    op = "" if node.op == UNKNOWN_OP else node.op
    return Node(node.name, op, node.name, group, tuple(labels), tuple(hover), ALARM if is_marked else None)


def _left_out(wiring: Wiring, node: int, shown: set[int], tensors: Collection[Port]) -> Iterator[tuple[Node, Edge]]:
    """Yield a box for the node's ports, and for each tensor's readers, that are not drawn. No node has such a key."""
    name = wiring.nodes[node].name
    if inputs := sum(source is not None and source not in tensors for source in wiring.sources[node]):
        yield Node("\nin", "", counted(inputs, "more input"), LEFT_OUT), Edge("\nin", name)
    if outputs := sum(output not in tensors for output in wiring.outputs(node)):
        box = Node("\nout", "", counted(outputs, "more output"), LEFT_OUT)
        yield box, Edge(name, box.key, len(wiring.nodes[node].outputs))
    for tensor in tensors:
        if readers := len({port.node for port in wiring.consumers(tensor)} - shown):
            box = Node(f"\n{tensor.node} {tensor.number}", "", counted(readers, "more consumer"), LEFT_OUT)
            yield box, Edge(wiring.nodes[tensor.node].name, box.key, tensor.number)
