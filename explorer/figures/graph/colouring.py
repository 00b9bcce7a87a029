"""The ways to colour a graph's nodes."""

from collections import defaultdict
from collections.abc import Callable
from enum import StrEnum
from functools import lru_cache

from explorer.core.graph.case import Node
from explorer.core.lowering.scheduler.roles import Role
from explorer.core.lowering.simt.regions import Regions
from explorer.core.report import Severity
from explorer.core.tensor_names import split_tensor_name
from explorer.core.view.findings import LAYOUT_TITLES
from explorer.core.view.layout import Layout, classify
from explorer.core.words import shortened
from explorer.figures.graph.scene import Scene
from explorer.figures.network.model import Group
from explorer.figures.theme import (
    DATA,
    DATA_ALTERNATE,
    GOOD,
    LAYOUT_COLOURS,
    LIME,
    NEUTRAL,
    PADDING,
    PINK,
    SEVERITY_COLOURS,
    SHARED,
    SKY,
)


class Colouring(StrEnum):
    FINDINGS = "findings"
    REGION = "region"
    ROLE = "role"
    LAYOUT = "layout class"


Painter = Callable[[Node], Group]
classified = lru_cache(maxsize=4096)(classify)

_SEVERITIES = {
    Severity.ERROR: Group("error", SEVERITY_COLOURS[Severity.ERROR], "✖"),
    Severity.WARNING: Group("warning", SEVERITY_COLOURS[Severity.WARNING], "▲"),
    Severity.INFO: Group("note", SEVERITY_COLOURS[Severity.INFO], "●"),
}
_LAYOUTS = {
    layout: Group(LAYOUT_TITLES[layout].lower(), LAYOUT_COLOURS[layout], symbol)
    for layout, symbol in zip(Layout, "■◆▲✖", strict=True)
}
_ROLES = {
    Role.SIMT_OP: Group("launches threads", GOOD, "★"),
    Role.SIMT_INPUT_BOUNDARY: Group("input in GM", DATA, "■"),
    Role.SIMT_DIRECT_GM_BOUNDARY: Group("direct GM access", DATA_ALTERNATE, "◆"),
    Role.SIMT_INLINE_TRANSFORM: Group("in each thread", PADDING, "●"),
    Role.SIMT_FANOUT_BRANCH: Group("side branch", PINK, "▲"),
    Role.SIMD_INPUT_PRE: Group("prepares the input", DATA, "■"),
    Role.SIMD_INPUT_PRE_STRIDED_UB_PATH: Group("prepares a strided input", LIME, "▼"),
    Role.SIMD_INDEX_PRE: Group("prepares the index", SHARED, "◇"),
    Role.STRIDED_UB_PATH: Group("rows aligned in UB", PADDING, "△"),
    Role.SK_INPUT_BOUNDARY: Group("stage input", DATA, "□"),
    Role.NONE: Group("no role", NEUTRAL),
}
_GATHER = Group("gather", GOOD, "★")
_INPUT = Group("input", DATA, "■")
_INDEX = Group("index", SHARED, "◆")
_POST_REDUCE = Group("post-reduce", PINK, "▼")
_OUTSIDE = Group("outside", NEUTRAL)
_FOLDED = Group("removed by folding", NEUTRAL, "∅")
_CHAIN_COLOURS = (PADDING, LIME)
LEGEND_ORDER = (*_SEVERITIES.values(), *_LAYOUTS.values(), *_ROLES.values(), _INPUT, _INDEX, _GATHER)


def colourings(scene: Scene) -> list[Colouring]:
    """Return the colourings that the scene has. Only an accepted candidate has roles and regions."""
    return list(Colouring) if scene.lowering else [Colouring.FINDINGS, Colouring.LAYOUT]


def best_colouring(scene: Scene) -> Colouring:
    if scene.finding:
        return Colouring.FINDINGS
    return Colouring.REGION if scene.lowering else Colouring.LAYOUT


def _by_findings(scene: Scene) -> Painter:
    none, findings = Group("no finding", NEUTRAL), scene.findings
    return lambda node: _SEVERITIES[findings[node.name][0].severity] if node.name in findings else none


def _by_layout(_: Scene) -> Painter:
    none = Group("no view", NEUTRAL)

    def paint(node: Node) -> Group:
        layouts = {classified(tensor.view).layout for tensor in node.outputs if tensor.has_view}
        return _LAYOUTS[max(layouts, key=list(Layout).index)] if layouts else none

    return paint


def _by_role(scene: Scene) -> Painter:
    plans = scene.lowering.nodes if scene.lowering else {}
    return lambda node: _ROLES[plans[node.name].role] if node.name in plans else _FOLDED


def _by_region(scene: Scene) -> Painter:
    """Only SIMT has chains and an index region. For the others, this shows what lies on each side of the gather."""
    gather, lowering = scene.gather, scene.lowering
    if not (gather and lowering):
        return lambda _: _OUTSIDE
    graph = lowering.rewrite.graph
    source, index = graph.producers(gather.name)
    groups = dict.fromkeys(graph.nodes, _OUTSIDE)
    if not lowering.simt:
        groups |= dict.fromkeys(graph.downstream([gather.name]), Group("after the gather", PADDING, "●"))
        groups |= dict.fromkeys(graph.upstream([index]), _INDEX)
    groups |= dict.fromkeys(graph.upstream([source]), _INPUT)
    if gather.post_reduce:
        groups |= dict.fromkeys(graph.downstream([gather.post_reduce]), _POST_REDUCE)
    if lowering.simt:
        groups |= _simt_regions(lowering.simt.regions, set(graph.nodes))
    groups[gather.name] = _GATHER
    return lambda node: groups.get(node.name, _FOLDED)


def _simt_regions(regions: Regions, names: set[str]) -> dict[str, Group]:
    owners: dict[str, list[Group]] = defaultdict(list)
    for number, chain in enumerate(regions.output_chains):
        target, _ = split_tensor_name(chain.target, names)
        title = "chain to the reduction" if chain.local else f"chain to {shortened(target, 16)}"
        group = Group(title, _CHAIN_COLOURS[number % len(_CHAIN_COLOURS)], f"{number + 1}·")
        # The compiler lists every chain's nodes in the local one, which would hide them all.
        for name in [name for name in chain.nodes if name not in owners] if chain.local else (*chain.nodes, target):
            owners[name].append(group)
    for name in regions.index_nodes:
        owners[name].append(_INDEX)
    shared = Group("in several regions", SKY, "+")
    return {name: shared if groups[1:] else groups[0] for name, groups in owners.items()}


PAINTERS = {
    Colouring.FINDINGS: _by_findings,
    Colouring.REGION: _by_region,
    Colouring.ROLE: _by_role,
    Colouring.LAYOUT: _by_layout,
}
