"""The checks' steps and findings, and what they make of a graph's verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from explorer.core.graph.case import Failure
from explorer.core.graph.checks.faults import SYMPTOMS, Fault
from explorer.core.graph.checks.nodes import Checked
from explorer.core.graph.findings import GraphFinding, joined
from explorer.core.graph.operators import GATHER
from explorer.core.graph.signatures import operator_named
from explorer.core.report import Severity, Status, Trace, Verdict
from explorer.core.words import counted

REJECTED, DOUBTED = "Does not compile", "May not compile"
MAX_IDENTIFIERS = 2
# The first that a graph has names its kernel.
_KERNEL_TITLES = {
    "cube": "Cube",
    "gather": "Gather",
    "reduce": "Reduction",
    "concat": "Concat",
    "split": "Split",
    "transpose": "Transpose",
    "elementwise": "Elementwise",
    "broadcast": "Broadcast",
}


def record_checks(checked: Checked, trace: Trace, *, is_whole: bool) -> None:
    """Add a step for each check, and a finding for each fault. Of a gather's shorthand, only the dtypes count."""
    counts = Counter(fault.what for fault in checked.faults)
    for what in SYMPTOMS if is_whole else [GraphFinding.DTYPE_UNSUPPORTED]:
        values = {"failing_nodes": counts[what]} if counts[what] else {}
        (trace.about("every node") if is_whole else trace).check(SYMPTOMS[what].question, not counts[what], **values)
    trace.findings.extend(fault.finding for fault in checked.faults)
    for fault in checked.dead_faults:
        message = f"{fault.reason} The compiler removes this node for now, because it reaches no Output."
        trace.find(GraphFinding.DEAD_NODE, message, fault.node)
    if dead := checked.dead:
        ending = "reach no Output, so the compiler removes them" if dead[1:] else "reaches no Output, so it is removed"
        message = f"{joined(map(checked.graph.label, dead[::-1]))} {ending}."
        trace.find(GraphFinding.DEAD_NODE, message, dead[-1], tuple(dead[:-1]))


def kernel_verdict(checked: Checked) -> Verdict:
    """Return the verdict on a graph that has no gather, unless it has an error."""
    graph, chip = checked.graph, checked.target.title
    if checked.faults:
        return _fault_verdict(DOUBTED, checked, checked.faults)
    dead = set(checked.dead)
    live = [node for name, node in graph.nodes.items() if name not in dead]
    if not any(node.op == "Store" for node in live):
        reason = "No Store reaches an Output, so the kernel writes nothing." if graph.nodes else "It has no nodes yet."
        return Verdict(f"Nothing to compute · {counted(len(graph.nodes), 'node')}", reason)
    ops = Counter(node.op for node in live)
    classes = {known.compute_class for known in map(operator_named, ops) if known}
    title = next((title for name, title in _KERNEL_TITLES.items() if name in classes), "Copy")
    sentences = [
        f"Its {counted(len(live), 'node')} have operators, dtypes and sizes that {chip} supports.",
        *(["Only IndirectLoad's lowering is modelled, and Gather is another operator."] if "Gather" in ops else []),
        *_widenings(checked, dead),
        "The checks do not tell whether a tiling fits UB.",
    ]
    return Verdict(f"{title} kernel · passes the checks", " ".join(sentences))


def with_faults(status: Status, verdict: Verdict, checked: Checked) -> tuple[Status, Verdict]:
    """Return the outcome, given that of the gather's lowering. A rejection by the lowering stays in front."""
    errors = [fault for fault in checked.faults if fault.severity is Severity.ERROR]
    if status is Status.REJECTED:
        return status, verdict
    if errors:
        return Status.REJECTED, _fault_verdict(REJECTED, checked, errors)
    for fault in checked.faults:
        if fault.is_guessed or (fault.what is GraphFinding.UNKNOWN_OP and checked.graph.op(fault.node) == GATHER):
            return status, _fault_verdict(DOUBTED, checked, [fault])
    return status, verdict


def with_failure(
    status: Status, verdict: Verdict, checked: Checked, failure: Failure, trace: Trace
) -> tuple[Status, Verdict]:
    """Return the outcome for a graph whose compile is known to have failed, which says that first."""
    said = f'The compiler said: "{failure.exception}".' if failure.exception else "The traceback gives no reason."
    is_rejected = status is Status.REJECTED
    suspect = (
        None if is_rejected else next((each for each in checked.faults if _can_raise(each, failure.exception)), None)
    )
    # A suspect has only a warning of its own, so the error marks it.
    blamed = (suspect.node, suspect.sources) if suspect else (None, ())
    trace.find(GraphFinding.COMPILE_FAILED, f"The compile of this graph failed. {said}", *blamed)
    if trace.check("Does a known rule explain the failed compile?", is_rejected or bool(suspect)):
        if suspect:
            verdict = _fault_verdict("The compile failed. Likely cause", checked, [suspect])
        headline = verdict.headline.replace(REJECTED, "The compile failed")
        return Status.REJECTED, replace(verdict, headline=headline, reason=f"{said} {verdict.reason}")
    others = f"one of the script's other graphs ({failure.other_graphs:,}), " if failure.other_graphs else ""
    reason = (
        f"{said} No known rule explains it. The cause may be {others}another chip or version, or a rule that is "
        'not modelled: if the log has "all templates are filtered", no tiling fits UB.'
    )
    trace.find(GraphFinding.FAILURE_UNEXPLAINED, reason)
    return Status.REJECTED, Verdict("The compile failed, and no known rule explains it", reason)


def _can_raise(fault: Fault, exception: str) -> bool:
    """A mere warning explains a failure only if it would end in that very exception."""
    return any(words in exception for words in fault.symptom.exceptions + fault.symptom.log_words)


def _fault_verdict(outcome: str, checked: Checked, faults: Sequence[Fault]) -> Verdict:
    first, others = faults[0], len(faults) - 1
    sentences = [first.reason]
    if others:
        sentences.append(f"There {'is' if others == 1 else 'are'} {counted(others, 'more problem')}.")
    if checked.target.has_gather:  # Without one, the report's scope says this of every rule.
        sentences.append("This rule was read in the compiler's source, not run.")
    return Verdict(f"{outcome}: {first.symptom.cause}", " ".join(sentences), first.symptom.log_words[:MAX_IDENTIFIERS])


def _widenings(checked: Checked, dead: set[str]) -> list[str]:
    graph, widened = checked.graph, set()
    for op, names in graph.names_by_op.items():
        signatures = checked.target.signatures(op).values()
        widens = {narrow: wide for signature in signatures for narrow, wide in signature.widens.items()}
        dtypes = {graph.input(name).dtype for name in names if widens and name not in dead and graph.inputs[name]}
        widened |= {f"{op} of {dtype} in {widens[dtype]}" for dtype in dtypes & widens.keys()}
    return [f"The scheduler may insert Casts, to compute {joined(sorted(widened))}."] if widened else []
