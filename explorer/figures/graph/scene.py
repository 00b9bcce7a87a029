"""What the drawing of a graph is about: one candidate, its graph, and the finding whose nodes are marked."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from explorer.core.graph.case import GraphCase, Node
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.decision import Candidate, GraphReport, Lowering, Refusal, tried
from explorer.core.lowering.templates import Template
from explorer.core.report import Finding, Severity


@dataclass(frozen=True, eq=False)
class Scene:
    """`template` is None where no candidate was tried. With `rewritten`, the graph is the candidate's own copy."""

    report: GraphReport
    template: Template | None = None
    finding: Finding | None = None
    rewritten: bool = False

    @classmethod
    def opening(cls, report: GraphReport) -> Self:
        """Return the scene that a graph opens on: its first error or warning, or else SIMT, which has most to show."""
        candidates = cls(report).candidates
        scene = cls(report, Template.SIMT if Template.SIMT in candidates else next(iter(candidates), None))
        grave = [each for each in report.findings if each.severity is not Severity.INFO]
        first = next((each for each in grave if scene.blamed(each)), next(iter(grave), None))
        return scene.on_finding(first) if first else scene

    def on_finding(self, finding: Finding) -> Self:
        """Return the scene for a finding, on the candidate that it refuses, if any."""
        refused = [each.template for each in self.candidates.values() if _refuses(finding, each)]
        template = refused[0] if refused and self.template not in refused else self.template
        return type(self)(self.report, template, finding)

    def on_candidate(self, template: Template) -> Self:
        """Return the scene for a candidate. A refused one has its refusal marked, and any other the first error."""
        candidate, findings = self.candidates[template], self.report.findings
        errors = [finding for finding in findings if finding.severity is Severity.ERROR]
        finding = next(iter([each for each in findings if _refuses(each, candidate)] or errors), None)
        return type(self)(self.report, template, finding, self.rewritten)

    @property
    def gather(self) -> Gather | None:
        return decision.gather if (decision := tried(self.report)) else None

    @property
    def candidates(self) -> Mapping[Template, Candidate]:
        return decision.candidates if (decision := tried(self.report)) else {}

    @property
    def candidate(self) -> Candidate | None:
        return self.candidates[self.template] if self.template else None

    @property
    def lowering(self) -> Lowering | None:
        return self.candidate if isinstance(self.candidate, Lowering) else None

    @cached_property
    def case(self) -> GraphCase:
        if self.template and self.rewritten and (decision := tried(self.report)):
            return decision.rewritten(self.template)
        return self.report.decision.case

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """The nodes by key. A key is the name, except for a node that repeats an earlier one's."""
        nodes: dict[str, Node] = {}
        for position, node in enumerate(self.case.nodes):
            nodes[f"{node.name}\n{position}" if node.name in nodes else node.name] = node
        return nodes

    @cached_property
    def guilty(self) -> tuple[str, ...]:
        """The keys of the nodes that the finding blames, the most likely cause first."""
        order = {name: place for place, name in enumerate(self.blamed(self.finding))} if self.finding else {}
        keys = [key for key, node in self.nodes.items() if node.name in order]
        return tuple(sorted(keys, key=lambda key: order[self.nodes[key].name]))

    @cached_property
    def findings(self) -> dict[str, list[Finding]]:
        """Each node's findings by name, the worst first."""
        findings = defaultdict(list)
        for finding in self.report.findings:
            for name in self.blamed(finding):
                findings[name].append(finding)
        return dict(findings)

    @property
    def changes(self) -> dict[str, str]:
        """What the scheduler does to nodes for this candidate, by name."""
        if not self.candidate:
            return {}
        rewrite = self.candidate.rewrite
        return (
            dict.fromkeys(rewrite.hoisted, "moved after the gather")
            | dict.fromkeys(rewrite.folded, "removed, and folded into a stride of 0")
            | {name: "given the operand's logical view" for name in rewrite.written_back if name not in rewrite.hoisted}
        )

    @property
    def start(self) -> tuple[str, ...]:
        """The keys to open the drawing on."""
        return self.guilty or ((self.gather.name,) if self.gather else tuple(self.nodes)[1:2] or tuple(self.nodes))

    def blamed(self, finding: Finding) -> list[str]:
        """Return the names of a finding's nodes. Its subject may be a candidate instead."""
        return [name for name in dict.fromkeys((finding.subject, *finding.related)) if name and name in self.nodes]

    def search(self, text: str) -> list[str]:
        """Return the keys of the nodes whose name or operator holds the text, whole matches first."""
        wanted = text.strip().casefold()
        words = {key: (node.name.casefold(), node.op.casefold()) for key, node in self.nodes.items() if wanted}
        found = [key for key, (name, op) in words.items() if wanted in name or wanted in op]
        return sorted(found, key=lambda key: (words[key][0] != wanted, words[key][1] != wanted))


def _refuses(finding: Finding, candidate: Candidate) -> bool:
    refusal = candidate.objection if isinstance(candidate, Refusal) else None
    if not refusal or refusal.what.code != finding.code or refusal.reason not in finding.message:
        return False
    return finding.subject in (candidate.template.value, refusal.nodes[0])
