"""What would give a graph's gather a better lowering, or lift a refusal or a wrong address."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from keyword import iskeyword

from explorer.core.advice import FREE, FRONT_END_CHANGE, Adviser, Proposal, finding_changes
from explorer.core.case import Case
from explorer.core.graph.case import GraphCase, Tensor
from explorer.core.graph.checks.faults import SYMPTOMS
from explorer.core.graph.checks.nodes import check_nodes
from explorer.core.graph.checks.target import Target
from explorer.core.graph.examples import at_examples
from explorer.core.graph.findings import GraphFinding, joined, quoted
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import GATHER, is_foreign, is_reduction
from explorer.core.lowering.advice.patches import patch_proposals
from explorer.core.lowering.advice.ranking import Edit, Fields, compiles, effect, is_felt, merit, worthwhile
from explorer.core.lowering.advice.repairs import repair_proposals
from explorer.core.lowering.advice.resizing import resizing_proposals
from explorer.core.lowering.advice.rewiring import Nodes, cut_off, loaded_operand, reloaded, restrided
from explorer.core.lowering.decision import FailedCheck, GraphReport, Malformed, NoGather, Tried, tried
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.kind import RULES
from explorer.core.lowering.simt.policy import Policy
from explorer.core.lowering.traffic import cost_beside_traffic
from explorer.core.report import Finding, Severity
from explorer.core.view.advice import ViewChange, copy_cost, fixed_symbols_proposal, view_changes
from explorer.core.view.view import View
from explorer.core.words import byte_size, shortened

# Every proposal costs an analysis of the whole graph.
LARGE_GRAPH_NODES = 1000

_LACKS_SCALAR_FORM = (GraphFinding.NO_SCALAR_FORM.code, GraphFinding.SCALAR_FORM_UNTESTED.code)
_MOVES_ITS_SUBJECT = {
    each.code
    for each in (
        GraphFinding.REDUCE_BEFORE_AXIS,
        GraphFinding.REDUCE_ENDING,
        GraphFinding.REDUCE_LAYOUT,
        GraphFinding.SIMT_INPUT,
        GraphFinding.SIMT_REGION,
        GraphFinding.NO_SCALAR_FORM,
        GraphFinding.SCALAR_FORM_UNTESTED,
        GraphFinding.NO_SCALAR_ROLE,
        GraphFinding.VECTOR_FUNC,
    )
}


def output_changes(case: Case, view: View, dtype: str) -> Iterator[ViewChange]:
    """Yield the change that makes a gather's output row-major, unless it is."""
    dense = View.row_major(view.sizes)
    if not view.valid_output:
        cost, size_bytes = copy_cost(case, dense, dtype)
        cost = f"{cost[:-1]}, if the result is needed with its old strides."
        yield ViewChange("Write the output contiguously", dense, cost, size_bytes, "")
    elif view != dense:
        yield ViewChange("Rewrite the strides of the output's size-1 dimensions", dense, FREE, 0, "")


def _propose(report: GraphReport) -> Iterator[Proposal]:
    if isinstance(decision := report.decision, Malformed):
        return
    checked = check_nodes(decision.graph, Target.of(decision.case))
    yield from patch_proposals(decision.case, checked)
    # While a node fails a check, no other change makes the graph compile.
    if not isinstance(decision, NoGather) and all(fault.severity is not Severity.ERROR for fault in checked.faults):
        yield from repair_proposals(decision, checked)
        yield from _improvements(report, decision)


def _improvements(report: GraphReport, decision: FailedCheck | Tried) -> Iterator[Proposal]:
    case, graph = decision.case, decision.graph
    gather = next(filter(graph.is_op(GATHER), graph.nodes))
    yield from fixed_symbols_proposal(case, lambda: at_examples(case).fields())
    if not _is_scheduled(graph, gather):
        for guilty in dict.fromkeys(_nodes_to_move(report, graph, gather)):
            yield from _cut(case, graph, gather, guilty)
    if isinstance(decision, FailedCheck) and decision.objection.what is not GatherFinding.OUTPUT_NOT_DENSE:
        return

    output = graph.output(gather)
    choices = [list(_operand_edits(report, graph, gather, number)) for number in (0, 1)]
    changes = output_changes(case, output.view, output.dtype)
    choices.append([_changing(each, partial(restrided, start=gather, view=each.view)) for each in changes])
    choices = [each[-1:] for each in choices] if len(graph.nodes) > LARGE_GRAPH_NODES else choices
    yield from worthwhile(RULES, report, choices)
    if isinstance(decision, FailedCheck):
        return
    yield from resizing_proposals(decision)
    if load := next(iter(_misread_loads(report.findings)), None):
        view = graph.output(load).view
        zeroed = View.of_dims((size, 0 if size == 1 else stride) for size, stride in view.dims)
        title = f"Write stride 0 on every size-1 dimension of {graph.label(load)}"
        yield Proposal(title, {"nodes": restrided(graph, load, zeroed)})
    if decision.gather.written_axis < 0:
        axis, node = decision.gather.axis, graph.nodes[gather]
        positive = node.model_copy(update={"attrs": node.attrs | {"axis": axis}})
        yield Proposal(f"Write the axis as {axis}", {"nodes": tuple({**graph.nodes, gather: positive}.values())})


def _is_scheduled(graph: Graph, gather: str) -> bool:
    """Such a graph's roles fit its nodes as they are, so only its views may change."""
    return "template" in graph.nodes[gather].attrs


def _on_nodes(edit: Callable[[Graph], Nodes]) -> Callable[[Fields], Fields]:
    return lambda fields: {"nodes": edit(Graph.of(fields["nodes"]))}


def _changing(change: ViewChange, edit: Callable[[Graph], Nodes]) -> Edit:
    return Edit(change.title, _on_nodes(edit), change.cost, change.cost_bytes, change.pytorch)


def _operand_edits(report: GraphReport, graph: Graph, gather: str, number: int) -> Iterator[Edit]:
    if not (operand := loaded_operand(graph, gather, number)):
        return
    reload = partial(reloaded, gather=gather, number=number)
    as_loaded, load = partial(reload, view=operand.view), graph.label(operand.load)
    codes = {finding.code for finding in report.findings}
    shared = [name for name in operand.path if len(graph.consumers[name]) > 1]
    broadcast, is_scheduled = next(filter(graph.is_op("Broadcast"), operand.path), None), _is_scheduled(graph, gather)
    if shared and is_scheduled:
        return
    if shared and codes & {GraphFinding.BROADCAST_SHARED.code, GraphFinding.SIMT_REGION.code}:
        title = f"Give the gather its own copy of {graph.label(shared[-1])}"
        read = _size_bytes(report.case, [graph.output(operand.load)])
        yield Edit(title, _on_nodes(as_loaded), f"Nothing is copied, but {byte_size(read)} are loaded twice.")
    elif graph.input(gather, number).strides != operand.view.strides and not broadcast:
        yield Edit(f"Repeat the strides of {load} on the nodes after it", _on_nodes(as_loaded))
    if broadcast and not is_scheduled:
        title = (
            f"For compiler developers: load {quoted(operand.path[0])} with stride 0 instead of using "
            f"{graph.label(broadcast)}"
        )
        yield Edit(title, _on_nodes(partial(as_loaded, fold_broadcast=True)), FRONT_END_CHANGE)

    simt, data = decision.simt if (decision := tried(report)) else None, operand.path[0]
    is_lookup = simt and simt.policy.policy is Policy.EMBEDDING
    keeps_rows = number == 1 and is_lookup and all(each.severity is not Severity.ERROR for each in report.findings)
    name = data if _is_variable(data) else ("x", "index")[number]
    for change in view_changes(report.case, operand.view, graph.output(operand.load).dtype, name):
        if 0 in change.view.strides or not (keeps_rows or (broadcast and is_scheduled)):
            yield _changing(change, partial(reload, view=change.view))


def _is_variable(name: str) -> bool:
    """Tell whether a node's name can stand for its tensor in a line of PyTorch."""
    return name.isidentifier() and not iskeyword(name) and name != "torch" and name == shortened(name)


def _misread_loads(findings: Sequence[Finding]) -> list[str]:
    return [each.subject for each in findings if each.code == GraphFinding.LOAD_ADDRESS_MISMATCH.code and each.subject]


def _nodes_to_move(report: GraphReport, graph: Graph, gather: str) -> Iterator[tuple[str, ...]]:
    """Yield the sets of nodes whose move to another kernel may lift a finding."""
    is_transpose = graph.is_op("Transpose")
    if isinstance(report.decision, FailedCheck):
        rejection = report.decision.objection
        if rejection.what in (GraphFinding.MULTIPLE_INDIRECT_LOADS, GraphFinding.UNSUPPORTED_OP):
            yield tuple(name for name, node in graph.nodes.items() if name in rejection.nodes or is_foreign(node.op))
        return
    for finding in report.findings:
        if finding.code in _MOVES_ITS_SUBJECT and finding.subject:
            yield (finding.subject,)
            if finding.code in _LACKS_SCALAR_FORM:
                yield (finding.subject, *finding.related)
            if finding.code == GraphFinding.REDUCE_ENDING.code:
                yield tuple(name for name in graph.consumers[finding.subject] if graph.op(name) != "Store")
                yield tuple(name for name in graph.downstream([gather]) if is_reduction(graph.op(name)))
        elif finding.code == GraphFinding.ARANGE_HIDES_VARIATION.code:
            yield (graph.producer(gather, 1),)
        elif finding.code == GatherFinding.LAYOUT_REFUSED.code and not all(
            loaded_operand(graph, gather, number) for number in (0, 1)
        ):
            yield tuple(finding.related)
    misread = _misread_loads(report.findings)
    yield tuple(name for load in misread for name in list(filter(is_transpose, graph.consumers[load])) or [load])
    yield tuple(filter(is_transpose, graph.upstream([gather])))


def _cut(case: GraphCase, graph: Graph, gather: str, guilty: Sequence[str]) -> Iterator[Proposal]:
    moved = [name for name in dict.fromkeys(guilty) if name != gather]
    if not moved or any(not tensor.has_view for name in moved for tensor in graph.nodes[name].outputs):
        return
    cut = cut_off(graph, gather, moved)
    passed = _size_bytes(case, cut.loaded + cut.stored)
    labels = joined(map(graph.label, moved))
    if cut.loaded and cut.stored:
        title = f"Move {labels} to other kernels"
    elif cut.loaded:
        title = f"Run {labels} in an earlier kernel, and load the result"
    else:
        title = f"Move {labels}, with what follows, to a later kernel"
    through = f", and {byte_size(passed)} pass through GM{' at the example values' if case.symbols() else ''}"
    cost = f"At least one more kernel{through if passed else ''}. The case shown is the gather's kernel."
    yield Proposal(title, {"nodes": cut.nodes}, cost, passed)


def _size_bytes(case: GraphCase, tensors: Sequence[Tensor]) -> int:
    return sum(copy_cost(case, each.view.only(each.view.moving_dims), each.dtype)[1] for each in tensors)


def _without_failure(report: GraphReport) -> GraphReport:
    return RULES.analyze(report.case.changed(failure=None)) if report.case.failure else report


def _merit(report: GraphReport) -> tuple[int, ...]:
    return -_check_findings(report), *merit(report)


def _effect(before: GraphReport, after: GraphReport) -> str:
    changes = finding_changes(before, after) if _check_findings(before) else ""
    if not compiles(after):
        return f"It still does not compile.{finding_changes(before, after)}"
    return f"{effect(before, after) if tried(after) else 'It passes the checks.'}{changes}".strip()


def _check_findings(report: GraphReport) -> int:
    codes = {each.code for each in SYMPTOMS}
    return sum(finding.code in codes for finding in report.findings)


ADVISER = Adviser(_propose, _merit, _effect, baseline=_without_failure, is_felt=is_felt, cost=cost_beside_traffic)
