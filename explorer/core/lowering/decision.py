"""What the analysis of a graph decides, as typed values for figures and pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from explorer.core.graph.case import GraphCase
from explorer.core.graph.findings import Objection
from explorer.core.graph.graph import Graph
from explorer.core.lowering.access import Access
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.scheduler.marking import Tiling
from explorer.core.lowering.scheduler.rewrites import Rewrite
from explorer.core.lowering.scheduler.roles import NodePlan
from explorer.core.lowering.simd import FALLBACK_TITLES, SimdPlan
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.templates import Template
from explorer.core.lowering.windows import Windows
from explorer.core.report import Report
from explorer.core.symbolic import constants
from explorer.core.tensor_names import tensor_name
from explorer.core.view.layout import Classification, classify
from explorer.core.view.view import View


@dataclass(frozen=True, slots=True)
class Lowering:
    """An accepted candidate. `operands` are the input and the index, and `nodes` has every node of its own graph."""

    template: Template
    rewrite: Rewrite
    operands: tuple[Operand, Operand]
    access: Access
    score: int
    nodes: Mapping[str, NodePlan]
    tiling: Tiling
    simd: SimdPlan | None
    simt: SimtPlan | None
    windows: Windows | None

    @property
    def title(self) -> str:
        """How it runs, in a few words."""
        if self.simd:
            return f"{'row copy, else ' if self.simd.try_embedding else ''}{FALLBACK_TITLES[self.simd.fallback]}"
        return self.simt.label.lower() if self.simt else "stages"


@dataclass(frozen=True, slots=True)
class Refusal:
    """A refused candidate, as far as it got. A `fatal` refusal fails the whole compile."""

    template: Template
    rewrite: Rewrite
    operands: tuple[Operand, Operand] | None
    objection: Objection
    fatal: bool


Candidate = Lowering | Refusal


@dataclass(frozen=True)
class _Decision:
    """`case` is the graph as written, also for a `gather` case."""

    case: GraphCase

    @cached_property
    def layouts(self) -> dict[str, Classification]:
        """The class of each tensor that has a view."""
        classified = cache(lambda sizes, strides: classify(View(sizes, strides)))
        return {
            tensor_name(node.name, number): classified(tensor.sizes, tensor.strides)
            for node in self.case.nodes
            for number, tensor in enumerate(node.outputs)
            if tensor.has_view
        }


class Malformed(_Decision):
    """The graph has a structural fault, so no rule was tried."""


@dataclass(frozen=True)
class NoGather(_Decision):
    """The graph has nothing to lower."""

    graph: Graph


@dataclass(frozen=True)
class FailedCheck(_Decision):
    """The graph or its gather failed a check, so no candidate was tried."""

    graph: Graph
    objection: Objection


@dataclass(frozen=True)
class Tried(_Decision):
    """The gather passed its checks, and the candidates were built in this order.

    `order` has those that compilation keeps, as tiling ranks them.
    """

    graph: Graph
    gather: Gather
    candidates: Mapping[Template, Candidate]
    order: tuple[Template, ...]

    @property
    def accepted(self) -> dict[Template, Lowering]:
        return {template: each for template, each in self.candidates.items() if isinstance(each, Lowering)}

    @property
    def choice(self) -> Template | None:
        """The candidate that tiling tries first."""
        return self.order[0] if self.order else None

    @property
    def chosen(self) -> Lowering | None:
        return self.accepted[self.order[0]] if self.order else None

    @property
    def choice_certain(self) -> bool:
        """The choice needs no buffer in UB, so tiling cannot fail to fit it."""
        return self.choice is Template.SIMT and not self.gather.post_reduce

    @property
    def too_large(self) -> dict[Template, Windows]:
        """The accepted candidates that compilation drops, with the windows that exceed UB."""
        return {name: each.windows for name, each in self.accepted.items() if each.windows and each.windows.exceed_ub}

    @property
    def simt(self) -> SimtPlan | None:
        """The SIMT candidate's plan, if it was accepted."""
        lowering = self.accepted.get(Template.SIMT)
        return lowering.simt if lowering else None

    @property
    def operand_views(self) -> tuple[View, View]:
        """The input and the index as SIMT sees them, or else another candidate, or else as they enter the gather."""
        for candidate in (self.candidates.get(Template.SIMT), *self.candidates.values()):
            if candidate and candidate.operands:
                return candidate.operands[0].view, candidate.operands[1].view
        return self.graph.input(self.gather.name, 0).view, self.graph.input(self.gather.name, 1).view

    @property
    def is_dynamic(self) -> bool:
        """There is a symbol in the gather's input, its index or its output."""
        views, output = self.operand_views, self.gather.output
        values = [each for view in (*views, output.view) for each in view.sizes + view.strides]
        return constants([*values, *output.vectorized_strides]) is None

    def rewritten(self, template: Template) -> GraphCase:
        """Return the graph as the scheduler left it for one candidate."""
        return self.case.model_copy(update={"nodes": tuple(self.candidates[template].rewrite.graph.nodes.values())})


GraphDecision = Malformed | NoGather | FailedCheck | Tried
# Their case is a `GraphCase` or a `GatherCase`.
GraphReport = Report[Any, GraphDecision]
TriedReport = Report[Any, Tried]


def tried(report: GraphReport) -> Tried | None:
    """Return the report's decision if it got as far as the candidates."""
    return report.decision if isinstance(report.decision, Tried) else None
