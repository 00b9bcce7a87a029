"""All that differs between two reports."""

from dataclasses import dataclass
from functools import cached_property

from explorer.core.case import Case
from explorer.core.compare.inputs import input_fields
from explorer.core.compare.nodes import NodeChange, Nodes, keyed_nodes, node_changes
from explorer.core.compare.traces import StepPair, paired_steps, parting_position
from explorer.core.compare.values import Difference, differences
from explorer.core.kinds import rules_of
from explorer.core.report import AnyReport, Finding
from explorer.core.tone import judge
from explorer.core.words import shortened

NAMED_RESULTS = 3


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two reports, called A and B in words. Where there is an `obstacle`, only their findings are compared."""

    before: AnyReport
    after: AnyReport

    @property
    def reports(self) -> tuple[AnyReport, AnyReport]:
        return self.before, self.after

    @property
    def obstacle(self) -> str:
        """Why the inputs, rules and results cannot be compared, or ""."""
        if invalid := [letter for letter, report in zip("AB", self.reports, strict=True) if report.case is None]:
            return f"{' and '.join(invalid)} could not be read, so the compiler's rules were not tried there."
        if self.cases[0].kind != self.cases[1].kind:
            return (
                f"A is a {self.before.kind} and B is a {self.after.kind} case. The compiler applies different rules "
                "to them, so only their verdicts, pictures and findings are compared."
            )
        return ""

    @cached_property
    def cases(self) -> tuple[Case, Case]:
        """The two cases. Beside a graph, a gather is the graph that it stands for."""
        is_mixed = self.before.kind != self.after.kind
        before, after = (rules_of(each.case.kind).expand(each.case) if is_mixed else each.case for each in self.reports)
        return before, after

    @cached_property
    def inputs(self) -> list[Difference]:
        """The fields that differ, nodes aside. A field that is left out counts as its default."""
        if self.obstacle:
            return []
        found = list(differences(*input_fields(*self.cases)))
        before, after = self.keyed_nodes
        shared = [key for key in before if key in after], [key for key in after if key in before]
        moved = [pair for pair in zip(*shared, strict=True) if pair[0] != pair[1]]
        return [*found, Difference("order of nodes", *map(list, zip(*moved, strict=True)))] if moved else found

    @cached_property
    def keyed_nodes(self) -> tuple[Nodes, Nodes]:
        return ({}, {}) if self.obstacle else (keyed_nodes(self.cases[0]), keyed_nodes(self.cases[1]))

    @cached_property
    def nodes(self) -> dict[str, NodeChange]:
        return node_changes(*self.keyed_nodes)

    @cached_property
    def steps(self) -> list[StepPair]:
        return [] if self.obstacle else paired_steps(self.before.steps, self.after.steps)

    @cached_property
    def parting(self) -> int | None:
        """The position among `steps` of the first rule that differs."""
        return parting_position(self.steps)

    @property
    def agreement(self) -> tuple[str, str]:
        """A title and a sentence for two cases that get the same answer to every rule."""
        sides = [(judge(each).tone, each.verdict, {found.code for found in each.findings}) for each in self.reports]
        if sides[0] == sides[1]:
            return "No rule differs", "A and B get the same answer to each rule, and the same verdict."
        only = [(letter, sides[side][2] - sides[1 - side][2]) for side, letter in enumerate("AB")]
        causes = [f"Only {letter} has {', '.join(sorted(codes))}." for letter, codes in only if codes]
        if not causes and self.results:
            paths = shortened(", ".join(difference.path for difference in self.results[:NAMED_RESULTS]), 200)
            causes = [f"The results differ in {paths}{' and more' * (len(self.results) > NAMED_RESULTS)}."]
        what = "findings" if sides[0][:2] == sides[1][:2] else "verdicts"
        return f"The {what} differ", " ".join(["The compiler makes the same choices for both.", *causes])

    @cached_property
    def results(self) -> list[Difference]:
        return [] if self.obstacle else list(differences(self.before.result, self.after.result))

    @cached_property
    def own_findings(self) -> tuple[list[Finding], list[Finding]]:
        """Each side's findings that the other does not have, word for word."""
        shared = set(self.before.findings) & set(self.after.findings)
        before, after = ([each for each in report.findings if each not in shared] for report in self.reports)
        return before, after
