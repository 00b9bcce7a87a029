"""The analysis of a `gather` case, which is that of the graph that it stands for."""

from dataclasses import replace

from explorer.core.advice import Adviser
from explorer.core.gather.case import GatherCase
from explorer.core.lowering.decision import GraphReport
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.kind import analyze_graph, replay_graph
from explorer.core.lowering.traffic import moved_bytes
from explorer.core.report import Trace
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.scope import FUSED_GATHER, ONLY_950_FUSES_GATHERS
from explorer.core.view.reach import note_reach


def analyze_gather(case: GatherCase) -> GraphReport:
    report = analyze_graph(case.as_graph(), shorthand=case)
    # The sizes of an operand that is written as a chain are mended in the chain.
    chains = {f"{name}.sizes": f"{name}.chain" for name in ("input", "index") if getattr(case, name).chain is not None}
    findings = tuple(replace(each, field=chains.get(each.field or "", each.field)) for each in report.findings)
    reach = Trace()
    for name, view in (("input", case.input.view), ("index", case.index.view), ("output", case.output_view)):
        note_reach(view, reach, name)
    return replace(report, findings=(*findings, *reach.findings))


def _adviser() -> Adviser:
    from explorer.core.gather.advice import ADVISER

    return ADVISER


def _sweeper(_kind: str) -> Sweeper:
    from explorer.core.gather.sweep import SWEEPER

    return SWEEPER


RULES = Rules(
    {"gather": Kind(GatherCase, analyze_gather)},
    GatherFinding,
    _adviser,
    _sweeper,
    replay_graph,
    scope=lambda _: FUSED_GATHER,
    other_chips=ONLY_950_FUSES_GATHERS,
    moved_bytes=moved_bytes,
    headline_names_path=True,
    expand=GatherCase.as_graph,
)
