"""The findings of a memory case: its failures, and what GE does not say about them."""

from explorer.core.memory.case import MemoryCase, Port
from explorer.core.memory.checks.layouts import first_ffts_call
from explorer.core.memory.decision import MemoryDecision
from explorer.core.memory.explain import exact_bytes, failure_message, move_message, short_name, some_names
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.seams import seams
from explorer.core.memory.values import Constraint, Layout, Skip
from explorer.core.memory.wiring import Wiring, port_count
from explorer.core.report import Trace
from explorer.core.words import counted, shortened

WHICH_DUMP = (
    "Offsets are in the stages AfterAssignResource and Build (DUMP_GE_GRAPH=2), which GE writes only if these checks "
    "pass. If they fail, open the error log together with this dump."
)


def what_to_add(case: MemoryCase) -> str:
    """Say what would complete a log that has little more than its headline."""
    if case.has_dump:
        return "Paste the whole log: the table after the first error line has the other offsets, and the dump has none."
    return "Paste the whole log, or open it together with a graph dump (DUMP_GE_GRAPH=2)."


def add_findings(case: MemoryCase, decision: MemoryDecision, trace: Trace) -> None:
    wiring = decision.wiring
    for failure in decision.failures:
        node = wiring.nodes[failure.node].name
        related = (wiring.name(failure.tensor),) if failure.tensor else ()
        trace.find(failure.finding, failure_message(decision, failure), node, related)
    _add_explanations(decision, trace)
    _add_source_findings(case, decision, trace)
    ffts_call = first_ffts_call(wiring)
    for layout in decision.layouts.values():
        if layout.skipped is not Skip.UNASSIGNED:
            _add_skip_findings(case, decision, layout, ffts_call, trace)
            _add_shape_findings(wiring, layout, trace)
    for position, each in enumerate(wiring.nodes):
        for constraint in Constraint if each.attrs else ():
            if each.attrs.get(constraint.flag) and not wiring.has(position, constraint):
                ports = counted(port_count(each, constraint), constraint.side)
                message = f"{shortened(each.name)} sets {constraint.flag}, but with {ports} GE has nothing to check."
                trace.find(MemoryFinding.FLAG_IGNORED, message, each.name)


def _add_explanations(decision: MemoryDecision, trace: Trace) -> None:
    wiring = decision.wiring
    failed_nodes: dict[Port | None, int] = {}
    for layout in decision.layouts.values() if decision.moves else ():
        if any(row.error for row in layout.rows):
            failed_nodes |= {row.tensor: layout.node for row in layout.rows if row.tensor not in failed_nodes}
    for move in decision.moves.values():
        trace.find(MemoryFinding.MISPLACED, move_message(wiring, move, failed_nodes.get(move.tensor)), move.name)
    for clash in decision.clashes:
        message = (
            f"No offsets can pass: the constraints need {short_name(wiring, clash.tensor)} at two addresses, "
            f"{exact_bytes(clash.distance)} apart. One of the inputs that read a shared tensor needs its own copy."
        )
        trace.find(MemoryFinding.UNSATISFIABLE, message, wiring.name(clash.tensor))


def _add_source_findings(case: MemoryCase, decision: MemoryDecision, trace: Trace) -> None:
    if not case.offsets_assigned:
        message = f"The dump was made before memory was assigned, so no offset is checked. {WHICH_DUMP}"
        trace.find(MemoryFinding.NO_OFFSETS, message)
    if case.unmatched:
        names = ", ".join(case.unmatched)
        message = f"The dump has no match for {counted(len(case.unmatched), 'name')} in the log: {names}."
        trace.find(MemoryFinding.UNMATCHED_NAMES, message, related=case.unmatched)
    if case.logged and not decision.is_reproduced:
        message = (
            "The failure is taken from the log's first error line. The rest of the log has too little data to "
            f"compute it again. {what_to_add(case)}"
        )
        trace.find(MemoryFinding.LOG_INCOMPLETE, message, case.logged.node)
    elif case.logged or case.excerpt:
        for layout in decision.layouts.values():
            unknown = sum(row.offset is None for row in layout.rows)
            if 0 < unknown < len(layout.rows):
                node = decision.wiring.nodes[layout.node].name
                message = (
                    f"The log gives no offset for {unknown:,} of the {len(layout.rows):,} {layout.constraint.side}s "
                    f"of {shortened(node)}, so there may be more errors."
                )
                trace.find(MemoryFinding.ROWS_UNKNOWN, message, node)


def _add_skip_findings(
    case: MemoryCase, decision: MemoryDecision, layout: Layout, ffts_call: int, trace: Trace
) -> None:
    if not layout.skipped:
        return
    node = decision.wiring.nodes[layout.node].name
    start = f"GE does not check the {layout.constraint.side}s of {shortened(node)}"
    if layout.skipped is Skip.FFTS:
        call = shortened(decision.wiring.nodes[ffts_call].name)
        trace.find(MemoryFinding.FFTS_SKIP, f"{start}: it stops at the FFTS call {call}, for every later node.", node)
    else:
        trace.find(MemoryFinding.BUFFER_POOL_SKIP, f"{start}, which is in a buffer pool.", node)
    if layout.failures and not case.logged and (layout.walked or not case.excerpt):
        message = f"{start}, and they would fail. {failure_message(decision, layout.failures[0])}"
        trace.find(MemoryFinding.UNCHECKED_FAULT, message, node)


def _add_shape_findings(wiring: Wiring, layout: Layout, trace: Trace) -> None:
    node = wiring.nodes[layout.node].name
    data = ((row.offset, row.no_align_size, row.tensor) for row in layout.rows if row.tensor)
    if layout.is_sliced:
        if any(row.stride is not None and row.stride < (row.no_align_size or 0) for row in layout.rows):
            message = (
                f"{shortened(node)} works on dimension {layout.slice_dim}, so its parts are interleaved in memory: "
                "each part has one run for every index of the earlier dimensions. GE checks where the first runs "
                "start."
            )
            trace.find(MemoryFinding.INTERLEAVED, message, node)
    elif shared := [seam for seam in seams(data) if seam.is_overlap]:
        first, second, size = wiring.name(shared[0].lower), wiring.name(shared[0].upper), shared[0].size
        more = f" So do {counted(len(shared) - 1, 'more pair')}." if len(shared) > 1 else ""
        message = f"At {shortened(node)}, {shortened(first)} and {shortened(second)} share {exact_bytes(size)} of data."
        trace.find(MemoryFinding.OVERLAP, message + more, node, (first, second))
    if extent := layout.extent:
        outside = [
            wiring.name(row.tensor)
            for row in layout.rows
            if row.tensor and row.offset is not None and not extent.block_start <= row.offset <= extent.block_end
        ]
        if outside:
            message = (
                f"The block of {shortened(node)} runs from {extent.block_start:,} to {extent.block_end:,}. These "
                f"parts are outside it: {some_names(outside, len(outside))}. GE tests only where the last part ends."
            )
            trace.find(MemoryFinding.OUTSIDE_BLOCK, message, node, tuple(outside))
