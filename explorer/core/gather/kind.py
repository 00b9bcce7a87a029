"""The analysis of a `gather` case, which is that of the graph that it stands for."""

from dataclasses import replace

from explorer.core.gather.case import GatherCase
from explorer.core.kinds import Kind
from explorer.core.lowering.decision import GraphReport
from explorer.core.lowering.kind import analyze_graph, replay_graph


def analyze_gather(case: GatherCase) -> GraphReport:
    report = analyze_graph(case.as_graph(), shorthand=case)
    # The sizes of an operand that is written as a chain are mended in the chain.
    chains = {f"{name}.sizes": f"{name}.chain" for name in ("input", "index") if getattr(case, name).chain is not None}
    findings = tuple(replace(each, field=chains.get(each.field or "", each.field)) for each in report.findings)
    return replace(report, findings=findings)


GATHER = Kind(GatherCase, analyze_gather, replay_graph)
