"""Faults that make a graph no graph at all. All are reported at once, each on its node."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from explorer.core.graph.case import GraphCase, Node
from explorer.core.graph.findings import GraphFinding, Objection, named, quoted
from explorer.core.tensor_names import split_tensor_name, tensor_name
from explorer.core.words import counted, nearest_hint

# Looking for the nearest name costs a pass over all names, so only a few faults of a small graph get the hint.
MAX_HINTS = 20
MAX_NAMES_TO_SEARCH = 2000


def structural_faults(case: GraphCase) -> list[Objection]:
    nodes: dict[str, Node] = {}
    for node in case.nodes:
        nodes.setdefault(node.name, node)  # A repeated name means its first node, as in the drawing and the builder.
    axes = {axis.name for axis in case.axes}
    return [
        *_repeated_names(case),
        *_unknown_inputs(case, nodes),
        *_cycles(nodes),
        *(fault for node in case.nodes for fault in _tensor_faults(node, axes)),
    ]


def _repeated_names(case: GraphCase) -> Iterator[Objection]:
    for name, count in Counter(node.name for node in case.nodes).items():
        if count > 1:
            reason = f"{count:,} nodes are named {quoted(name)}, so an input with that name is ambiguous."
            yield Objection(GraphFinding.REPEATED_NAME, reason, (name,))


def _unknown_inputs(case: GraphCase, nodes: Mapping[str, Node]) -> Iterator[Objection]:
    hints_left = MAX_HINTS if len(nodes) <= MAX_NAMES_TO_SEARCH else 0
    for node in case.nodes:
        for number, tensor in enumerate(node.inputs):
            source, output = split_tensor_name(tensor, nodes)
            if source in nodes and output < len(nodes[source].outputs):
                continue
            reason = f"Input {number} of {quoted(node.name)} is {quoted(tensor)}, but"
            if source in nodes:
                reason += f" {quoted(source)} has {counted(len(nodes[source].outputs), 'output')}, counted from 0."
                yield Objection(GraphFinding.UNKNOWN_INPUT, reason, (node.name, source))
                continue
            hints_left -= 1
            ending = f"; {nearest_hint(source, nodes.keys() - {node.name})}" if hints_left >= 0 else "."
            yield Objection(GraphFinding.UNKNOWN_INPUT, f"{reason} no node has that name{ending}", (node.name,))


def _cycles(nodes: Mapping[str, Node]) -> Iterator[Objection]:
    positions = {name: position for position, name in enumerate(nodes)}
    named_edges = ((split_tensor_name(tensor, nodes)[0], name) for name in nodes for tensor in nodes[name].inputs)
    edges = [(source, target) for source, target in named_edges if source in nodes]
    if all(positions[source] < positions[target] for source, target in edges):
        return
    import networkx  # Nodes nearly always come in dependency order, and then its import is not paid for.

    digraph = networkx.DiGraph(edges)
    loops = {source for source, target in edges if source == target}
    groups = [
        sorted(group, key=positions.__getitem__)
        for group in networkx.strongly_connected_components(digraph)
        if len(group) > 1 or group <= loops
    ]
    for first, *others in sorted(groups, key=lambda group: positions[group[0]]):
        through = f", through {named(others)}" if others else ""
        yield Objection(GraphFinding.CYCLE, f"{quoted(first)} depends on its own output{through}.", (first, *others))


def _tensor_faults(node: Node, axes: set[str]) -> Iterator[Objection]:
    for number, tensor in enumerate(node.outputs):
        rank = len(tensor.sizes)
        # Axes alone are no fault: such a tensor has no view.
        if len(tensor.strides) != rank or (rank and len(tensor.axes) != rank):
            reason = (
                f"{quoted(tensor_name(node.name, number))} has {counted(len(tensor.axes), 'axis', 'axes')}, "
                f"{counted(rank, 'size')} and {counted(len(tensor.strides), 'stride')}: a dimension needs one of each."
            )
            yield Objection(GraphFinding.LENGTHS_DIFFER, reason, (node.name,))
        if not axes.issuperset(used := tensor.axes + tensor.vectorized_axes):
            yield unknown_axes(node, used, axes)


def unknown_axes(node: Node, used: Collection[str], axes: set[str]) -> Objection:
    unknown = [axis for axis in dict.fromkeys(used) if axis not in axes]
    noun = "axis" if len(unknown) == 1 else "axes"
    reason = f"{quoted(node.name)} uses the {noun} {named(unknown)}, which the graph does not declare."
    return Objection(GraphFinding.UNKNOWN_AXIS, reason, (node.name,))
