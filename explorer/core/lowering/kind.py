"""The analysis of a `graph` case."""

from collections.abc import Mapping
from dataclasses import replace

from explorer.core.advice import Adviser
from explorer.core.case import Case
from explorer.core.graph.case import GraphCase
from explorer.core.graph.checks.faults import SYMPTOMS
from explorer.core.graph.checks.nodes import Checked, check_nodes
from explorer.core.graph.checks.target import Target
from explorer.core.graph.checks.verdict import kernel_verdict, record_checks, with_failure, with_faults
from explorer.core.graph.findings import GraphFinding
from explorer.core.graph.operators import GATHER
from explorer.core.graph.structure import structural_faults
from explorer.core.lowering.candidates import lower_graph
from explorer.core.lowering.decision import FailedCheck, GraphDecision, GraphReport, Malformed, NoGather, Tried
from explorer.core.lowering.hazards import add_hazards
from explorer.core.lowering.result import graph_result
from explorer.core.lowering.scheduler.annotations import annotation_faults
from explorer.core.lowering.scope import graph_scope
from explorer.core.lowering.traffic import moved_bytes
from explorer.core.lowering.verdict import add_objection, failure_verdict, judge_candidates
from explorer.core.replay import Replay
from explorer.core.report import Status, Trace, Verdict
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.words import counted


def analyze_graph(case: GraphCase, shorthand: Case | None = None) -> GraphReport:
    """Analyse a graph. If it stands for a `gather` case, the report is that case's, and findings name its fields."""
    trace = Trace()
    status, verdict, decision = _decide(case, shorthand is not None, trace)
    # This is JSON data already, which the trace would go through once more.
    result = graph_result(decision) | {"api_params": _api_params(case)}
    return replace(trace.report(shorthand or case, status, verdict, decision, {}), result=result)


def _decide(case: GraphCase, is_shorthand: bool, trace: Trace) -> tuple[Status, Verdict, GraphDecision]:
    faults = structural_faults(case) + annotation_faults(case)
    if not trace.check("Is the graph well formed?", not faults, nodes=len(case.nodes), faults=len(faults)):
        for fault in faults:
            add_objection(fault, trace)
        verdict = Verdict(f"Malformed graph: {counted(len(faults), 'error')}", faults[0].reason)
        return Status.INVALID, verdict, Malformed(case)

    decision = lower_graph(case, trace)
    # The other nodes of a shorthand are not the user's.
    only = [*decision.graph.names_of(GATHER)] if is_shorthand else None
    checked = check_nodes(decision.graph, Target.of(case), only)
    status, verdict = with_faults(*_judge_lowering(decision, checked, is_shorthand, trace), checked)
    record_checks(checked, trace, is_whole=not is_shorthand)
    if case.failure and trace.check("Is this still the graph whose compile failed?", case.has_failed):
        status, verdict = with_failure(status, verdict, checked, case.failure, trace)
    return status, verdict, decision


def _judge_lowering(
    decision: NoGather | FailedCheck | Tried, checked: Checked, name_fields: bool, trace: Trace
) -> tuple[Status, Verdict]:
    if isinstance(decision, NoGather):
        message = "The graph has no IndirectLoad, so none of the gather's checks and candidates applies."
        trace.find(GraphFinding.NO_INDIRECT_LOAD, message)
        return Status.OK, kernel_verdict(checked)
    if isinstance(decision, FailedCheck):
        add_objection(decision.objection, trace, decision.objection.field if name_fields else None)
        return Status.REJECTED, failure_verdict(decision.objection)
    add_hazards(decision, trace)
    return judge_candidates(decision, trace)


def _api_params(case: GraphCase) -> Mapping[str, object]:
    if not any(tensor.vectorized_axes for node in case.nodes for tensor in node.outputs):
        return {}
    from explorer.core.api.graph_nodes import api_params  # Only a scheduled graph pays for importing the API's rules.

    return api_params(case)


def replay_graph(report: GraphReport) -> Replay | None:
    from explorer.core.lowering.simt.replay import replay_gather  # Only a replay pays for importing NumPy.

    return replay_gather(report)


def _adviser() -> Adviser:
    from explorer.core.lowering.advice.proposals import ADVISER

    return ADVISER


def _sweeper(_kind: str) -> Sweeper:
    from explorer.core.lowering.sweep import SWEEPER

    return SWEEPER


RULES = Rules(
    {"graph": Kind(GraphCase, analyze_graph)},
    GraphFinding,
    _adviser,
    _sweeper,
    replay_graph,
    scope=graph_scope,
    other_chips="the compiler's operator tables were read for these two chip families only",
    moved_bytes=moved_bytes,
    log_words=lambda finding: SYMPTOMS[finding].log_words if finding in SYMPTOMS else (),
    headline_names_path=True,
    # Inductor puts a kernel's name before each node's, which would leave two kernels with no node in common.
    node_prefix=lambda case: f"{case.name}/",
)
