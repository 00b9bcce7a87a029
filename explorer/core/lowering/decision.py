"""What the analysis of a graph decides, as typed values for figures and pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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
from explorer.core.lowering.simd import SimdPlan
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.templates import Template
from explorer.core.report import Report
from explorer.core.symbolic import constants
from explorer.core.view.layout import Classification
from explorer.core.view.view import View


@dataclass(frozen=True, slots=True)
class Lowering:
    """An accepted candidate's plan. `nodes` has every node of the candidate's own graph."""

    access: Access
    score: int
    post_reduce_input: str | None
    nodes: Mapping[str, NodePlan]
    skipped_chain_result: str
    tiling: Tiling
    simd: SimdPlan | None
    simt: SimtPlan | None


@dataclass(frozen=True, slots=True)
class Candidate:
    """One way to run the gather, as far as it got: it has either a `lowering` or a `refusal`.

    A `fatal` refusal fails the whole compile. `operands` are the input and the index, unless it was refused before.
    """

    template: Template
    rewrite: Rewrite
    operands: tuple[Operand, Operand] | None = None
    lowering: Lowering | None = None
    refusal: Objection | None = None
    fatal: bool = False


@dataclass(frozen=True, slots=True)
class GraphDecision:
    """`case` is the graph as written, also for a `gather` case, and `layouts` classifies each tensor with a view.

    `graph` is None with a structural fault. `gather` is None unless there is one and it passed the checks;
    `rejection` is the check that it failed.
    """

    case: GraphCase
    layouts: Mapping[str, Classification]
    graph: Graph | None = None
    gather: Gather | None = None
    candidates: Mapping[Template, Candidate] = field(default_factory=dict)
    rejection: Objection | None = None

    @property
    def simt(self) -> SimtPlan | None:
        """The SIMT candidate's plan, if it was accepted."""
        candidate = self.candidates.get(Template.SIMT)
        return candidate.lowering.simt if candidate and candidate.lowering else None

    @property
    def operand_views(self) -> tuple[View, View]:
        """The input and the index as SIMT sees them, or else another candidate, or else as they enter the gather."""
        assert self.graph
        assert self.gather
        for candidate in (self.candidates.get(Template.SIMT), *self.candidates.values()):
            if candidate and candidate.operands:
                return candidate.operands[0].view, candidate.operands[1].view
        return self.graph.input(self.gather.name, 0).view, self.graph.input(self.gather.name, 1).view

    @property
    def is_dynamic(self) -> bool:
        """There is a gather, and a symbol in its input, its index or its output."""
        if not self.gather:
            return False
        views, output = self.operand_views, self.gather.output
        values = [each for view in (*views, output.view) for each in view.sizes + view.strides]
        return constants([*values, *output.vectorized_strides]) is None

    def rewritten(self, template: Template) -> GraphCase:
        """Return the graph as the scheduler left it for one candidate."""
        return self.case.model_copy(update={"nodes": tuple(self.candidates[template].rewrite.graph.nodes.values())})


# Its case is a `GraphCase` or a `GatherCase`.
GraphReport = Report[Any, GraphDecision]
