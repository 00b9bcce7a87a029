"""The nodes that one graph has added, removed and changed against another."""

from enum import StrEnum
from typing import Any, NamedTuple

from explorer.core.case import Case
from explorer.core.compare.values import Difference, differences
from explorer.core.kinds import rules_of

Nodes = dict[str, dict[str, Any]]


class Change(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"


class NodeChange(NamedTuple):
    change: Change
    name: str
    op: str
    differences: tuple[Difference, ...] = ()


def keyed_nodes(case: Case) -> Nodes:
    """Return a case's nodes as JSON data, in order. A key is the name, with a count if an earlier node has it too."""
    nodes: Nodes = {}
    prefix, repeats = rules_of(case.kind).node_prefix(case), 0
    for node in case.model_dump(mode="json", include={"nodes"}).get("nodes", ()):
        key = node["name"] = node["name"].removeprefix(prefix)
        node["inputs"] = [name and name.removeprefix(prefix) for name in node["inputs"]]
        # GE numbers its nodes afresh after each pass, so one new node would change all that follow it.
        node.pop("id", None)
        while key in nodes:
            repeats += 1
            key = f"{node['name']}\n{repeats}"
        nodes[key] = node
    return nodes


def node_changes(before: Nodes, after: Nodes) -> dict[str, NodeChange]:
    """Return what happened to each node that is not the same on both sides, by key."""
    changes = {}
    for key, node in (before | after).items():
        if key not in before or key not in after:
            changes[key] = NodeChange(Change.ADDED if key in after else Change.REMOVED, node["name"], node["op"])
        elif found := tuple(differences(before[key], after[key])):
            changes[key] = NodeChange(Change.CHANGED, node["name"], node["op"], found)
    return dict(sorted(changes.items(), key=lambda item: list(Change).index(item[1].change)))
