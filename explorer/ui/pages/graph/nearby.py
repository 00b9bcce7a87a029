"""What a list of a graph's tensors offers: in a large graph, those near the chosen node. Any other can be typed."""

from explorer.core.graph.case import GraphCase
from explorer.core.tensor_names import tensor_name

NEARBY_NODES = 200


def tensors_near(case: GraphCase, position: int) -> list[str]:
    nodes = case.nodes[max(position - NEARBY_NODES, 0) : position + NEARBY_NODES]
    names = (tensor_name(node.name, output) for node in nodes for output in range(len(node.outputs)))
    return list(dict.fromkeys(names))
