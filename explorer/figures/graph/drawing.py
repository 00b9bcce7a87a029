"""A scene as the boxes and arrows of the shared drawing."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from explorer.core.graph.case import Node, Tensor
from explorer.core.graph.operators import GATHER
from explorer.core.lowering.decision import GraphReport
from explorer.core.lowering.scheduler.refusals import OPERAND_NAMES
from explorer.core.lowering.templates import Template
from explorer.core.report import Severity
from explorer.core.tensor_names import split_tensor_name, tensor_name
from explorer.core.words import listed
from explorer.figures.figure import Figure
from explorer.figures.graph.colouring import LEGEND_ORDER, PAINTERS, Colouring
from explorer.figures.graph.scene import Scene
from explorer.figures.network import model
from explorer.figures.network.figure import network_figure
from explorer.figures.theme import ALARM

MAX_HOVER_FINDINGS = 2
MAX_ONE_LINE_LETTERS = 30
# Marks a node that was searched for or rewritten, and is not to blame for anything.
POINTER = "#2f6fdd"
_MARKS = {Severity.ERROR: ALARM, Severity.WARNING: ALARM, Severity.INFO: POINTER}


def graph_network(scene: Scene, colouring: Colouring, found: Collection[str] = ()) -> model.Network:
    """Return the scene's graph, with the guilty nodes and edges marked, and the keys in `found` pointed out."""
    paint = PAINTERS[colouring](scene)
    blame = _MARKS[scene.finding.severity] if scene.finding else POINTER
    marks = dict.fromkeys([*found, *(scene.changes if scene.rewritten else ())], POINTER)
    marks |= dict.fromkeys(scene.guilty, blame)
    nodes = tuple(
        model.Node(
            key,
            node.op,
            # Inductor puts the graph's name before each node's.
            node.name.removeprefix(f"{scene.case.name}/"),
            paint(node),
            () if node.op == "Output" else tuple(map(tensor_label, node.outputs)),
            tuple(finding.message for finding in scene.findings.get(node.name, ())[:MAX_HOVER_FINDINGS]),
            marks.get(key),
        )
        for key, node in scene.nodes.items()
    )
    edges = [_edge(scene, key, number) for key, node in scene.nodes.items() for number in range(len(node.inputs))]
    guilty = _guilty_edges(scene, edges)
    marked = tuple(replace(edge, mark=blame) if guilty and edge in guilty else edge for edge in edges)
    return model.Network(nodes, marked, LEGEND_ORDER)


def roles_figure(report: GraphReport) -> Figure:
    """Return the graph as the scheduler rewrote it for SIMT, coloured by role."""
    scene = Scene(report, Template.SIMT, rewritten=True)
    return network_figure(graph_network(scene, Colouring.ROLE), focus=scene.start)


@lru_cache(maxsize=4096)
def tensor_label(tensor: Tensor) -> str:
    """Return the dtype, sizes and strides, as they stand on an edge.

    >>> tensor_label(Tensor(dtype="bfloat16", sizes=(2, 3), strides=(3, 1)))
    'bf16 [2, 3] / [3, 1]'
    """
    view = f"{listed(tensor.sizes)} / {listed(tensor.strides)}" if tensor.sizes or tensor.strides else ""
    label = f"{model.short_dtype(tensor.dtype)} {view}".strip()
    return label.replace("] / [", "]\n/ [") if len(label) > MAX_ONE_LINE_LETTERS else label


def port_name(node: Node, number: int) -> str:
    return OPERAND_NAMES[number] if node.op == GATHER and number < len(OPERAND_NAMES) else str(number)


def _edge(scene: Scene, target: str, number: int) -> model.Edge:
    node = scene.nodes[target]
    source, output = split_tensor_name(node.inputs[number], scene.nodes)
    if source not in scene.nodes or output >= len(scene.nodes[source].outputs):
        source, output = tensor_name(source, output), 0
    return model.Edge(source, target, output, port_name(node, number) if node.inputs[1:] or node.op == GATHER else "")


def _guilty_edges(scene: Scene, edges: list[model.Edge]) -> set[model.Edge]:
    """Return the edges among the guilty nodes and into them from nowhere, or failing those, the tensors they give."""
    guilty = set(scene.guilty)
    among = {
        edge for edge in edges if edge.target in guilty and (edge.source in guilty or edge.source not in scene.nodes)
    }
    return among or {edge for edge in edges if edge.source in guilty}
