"""The marks that a graph which is already scheduled carries in its nodes' attributes."""

from collections.abc import Iterator
from typing import cast

from explorer.core.graph.case import GraphCase, Node
from explorer.core.graph.findings import GraphFinding, Objection, quoted
from explorer.core.graph.graph import Graph
from explorer.core.graph.structure import unknown_axes
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.scheduler.marking import Marks, Tiling
from explorer.core.lowering.scheduler.roles import Role
from explorer.core.lowering.templates import Template
from explorer.core.words import shortened

TEMPLATE_AXIS_KEYS = ("outer", "tile_outer", "tile_inner")
_CHOICES = {"role": [role.value for role in Role], "template": [template.value for template in Template]}


def annotated_marks(graph: Graph, gather: Gather) -> Marks:
    roles = {name: Role(str(node.attrs["role"])) for name, node in graph.nodes.items() if "role" in node.attrs}
    axes = cast(dict[str, str | None], graph.nodes[gather.name].attrs.get("template_axes", {}))
    row_broadcasts = frozenset(name for name, node in graph.nodes.items() if node.attrs.get("row_broadcast"))
    return Marks(roles, Tiling(*map(axes.get, TEMPLATE_AXIS_KEYS)), row_broadcasts)


def annotation_faults(case: GraphCase) -> list[Objection]:
    axes = {axis.name for axis in case.axes}
    return [fault for node in case.nodes if node.attrs for fault in _faults(node, axes)]


def _faults(node: Node, axes: set[str]) -> Iterator[Objection]:
    def fault(key: str, demand: str) -> Objection:
        reason = f"{quoted(node.name)} has the {key} {shortened(repr(node.attrs[key]))}; {demand}"
        return Objection(GraphFinding.BAD_ANNOTATION, reason, (node.name,))

    for key, choices in _CHOICES.items():
        if key in node.attrs and node.attrs[key] not in choices:
            yield fault(key, f"it must be one of {', '.join(choices)}.")
    if node.attrs.get("row_broadcast", False) not in (True, False):
        yield fault("row_broadcast", "it must be true or false.")
    given = node.attrs.get("template_axes", {})
    if not isinstance(given, dict) or not all(
        key in TEMPLATE_AXIS_KEYS and isinstance(axis, str | None) for key, axis in given.items()
    ):
        yield fault("template_axes", f"they must be axis names under {', '.join(TEMPLATE_AXIS_KEYS)}.")
    elif not axes.issuperset(used := [axis for axis in given.values() if isinstance(axis, str)]):
        yield unknown_axes(node, used, axes)
