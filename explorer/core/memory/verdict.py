"""The one-sentence answer for a memory case."""

from explorer.core.memory.case import MemoryCase
from explorer.core.memory.decision import MemoryDecision
from explorer.core.memory.diagnosis import WHICH_DUMP
from explorer.core.memory.explain import (
    displacement,
    exact_bytes,
    failure_message,
    mistaken_stride,
    second_readers,
    short_name,
    some_names,
)
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.moves import Move
from explorer.core.memory.values import Failure, Layout, constraint_of
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Verdict
from explorer.core.words import counted, shortened

_HEADLINES = {
    MemoryFinding.INPUT_ATTRS_CONFLICT: "The producers of {node} disagree on offset lists",
    MemoryFinding.OUTPUT_ATTRS_CONFLICT: "The consumers of {node} disagree on offset lists",
    MemoryFinding.SPLIT_ARITY: "{node} needs exactly one input",
    MemoryFinding.CONCAT_ARITY: "{node} needs exactly one output",
    MemoryFinding.UNCONNECTED: "{node} has an unconnected input",
    MemoryFinding.OFFSET_MISSING: "An offset is missing at {node}",
    MemoryFinding.BAD_SIZE: "A recorded size is unusable at {node}",
    MemoryFinding.NO_LIST_ENTRY: "A list is too short at {node}",
    MemoryFinding.NEGATIVE_BASE: "The block of {node} would start below 0",
    MemoryFinding.BAD_DIM_INDEX: "{node} slices a dimension that is not there",
    MemoryFinding.UNKNOWN_SIZE: "A size is unknown at {node}",
    MemoryFinding.UNSUPPORTED_FORMAT: "A format has no size at {node}",
    MemoryFinding.OVERFLOW: "A number overflows at {node}",
}
_NAME_IN_HEADLINE = 48


def memory_verdict(case: MemoryCase, decision: MemoryDecision) -> Verdict:
    if not decision.failures:
        return _passing_verdict(case, decision)
    first, wiring = decision.failures[0], decision.wiring
    node, constraint = shortened(wiring.nodes[first.node].name, _NAME_IN_HEADLINE), constraint_of(first.check)
    reason, layout = failure_message(decision, first), decision.layout_of(first)
    excess = (first.actual or 0) - (first.expected or 0)
    if first.finding is MemoryFinding.OVERRUN:
        headline = f"{node} overruns its block by {exact_bytes(excess)}"
    elif first.finding is not MemoryFinding.OFFSET_MISMATCH:
        headline = _HEADLINES[first.finding].format(node=node)
    elif layout and first.tensor:
        headline, reason = _mismatch_verdict(decision, layout, first) or (f"No offsets can satisfy {node}", reason)
    else:
        headline = f"{constraint.side.capitalize()} {first.index} of {node} is {displacement(excess)}"
    if not decision.is_reproduced:
        reason += " The log gives only this headline. The table under it, or a graph dump, would show the tensors."
    elif case.logged and layout and any(row.offset is None for row in layout.rows) and decision.moves:
        reason += " The log's table stops early, and its other rows could point to another tensor."
    if others := len({failure.node for failure in decision.failures}) - 1:
        reason += f" {counted(others, 'other node')} would fail next."
    return Verdict(headline, reason, ("E19999", constraint.log_name))


def _mismatch_verdict(decision: MemoryDecision, layout: Layout, first: Failure) -> tuple[str, str] | None:
    tensors = dict.fromkeys(row.tensor for row in layout.rows if row.tensor)
    moves = [decision.moves[tensor] for tensor in tensors if tensor in decision.moves]
    if not moves or not first.tensor:
        return None
    wiring, move = decision.wiring, moves[0]
    blame = f"GE stops at {layout.constraint.side} {first.index} of {shortened(wiring.nodes[first.node].name)}"
    if len(moves) > 1:
        is_one_shift = all(each.error == move.error for each in moves)
        headline = f"{len(moves):,} tensors are {displacement(move.error) if is_one_shift else 'misplaced'}"
        cure = f"The fewest tensors to move are {some_names((each.name for each in moves), len(moves))}"
    else:
        headline = f"{shortened(move.name, _NAME_IN_HEADLINE)} is {displacement(move.error)}"
        blame += (
            "" if move.tensor == first.tensor else f" and blames {short_name(wiring, first.tensor)}, which is in place"
        )
        cure = f"The misplaced tensor belongs at {move.new_offset:,}"
    tie = ", unless the fault lies with its neighbours" if move.is_tied else ""
    return headline, f"{blame}. {cure}{tie}.{_likely_cause(wiring, layout, first.index or 0, move)}"


def _likely_cause(wiring: Wiring, layout: Layout, index: int, move: Move) -> str:
    previous = layout.rows[index - 1]
    if previous.tensor and (mistake := mistaken_stride(layout, index)):
        port = f"{layout.constraint.side} {index - 1}"
        return f" The room left for {port} is {mistake}; its stride is {previous.stride:,} B."
    readers = second_readers(wiring, move.tensor, layout.node)
    return f" {shortened(move.name)} is also read by {readers}." if readers else ""


def _passing_verdict(case: MemoryCase, decision: MemoryDecision) -> Verdict:
    layouts, nodes = decision.layouts.values(), counted(len(case.nodes), "node")
    constrained = counted(len(decision.wiring.constraints), "constrained node")
    if case.excerpt:
        whole = sum(layout.walked == len(layout.rows) for layout in layouts)
        return Verdict(
            "No fault among the known offsets",
            f"Offsets are known for {whole:,} of {counted(len(layouts), 'layout')} in full. The rest of the graph has "
            "none, so this does not say that the model compiles.",
        )
    if not layouts:
        later = "" if case.offsets_assigned else " The dump has no offsets yet, and a later stage may add constraints."
        return Verdict("No continuous-memory constraints", f"None of {nodes} needs its tensors back to back.{later}")
    if not case.offsets_assigned:
        return Verdict("No offsets to check yet", f"The attributes of {constrained} are in order. {WHICH_DUMP}")
    skipped = [layout for layout in layouts if layout.skipped]
    if not skipped:
        blocks = " No concat or split ends past its block." if any(layout.extent for layout in layouts) else ""
        return Verdict("Memory checks pass", f"Every tensor is where GE expects it, at {constrained}.{blocks}")
    reason = f"GE skips {len(skipped):,} of {counted(len(layouts), 'layout')}, for a buffer pool or an FFTS call."
    if fault := next((layout.failures[0] for layout in skipped if layout.failures), None):
        return Verdict("Accepted, with a fault that GE skips", f"{reason} {failure_message(decision, fault)}")
    return Verdict("Accepted, partly unchecked", f"{reason} None of them would fail.")
