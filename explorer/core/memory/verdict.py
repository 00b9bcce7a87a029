"""A memory case's verdict: whether the checks pass, what GE says in its own numbers, and then the diagnosis."""

from explorer.core.memory.case import MemoryCase, Port
from explorer.core.memory.clues import mistaken_stride
from explorer.core.memory.decision import MemoryDecision
from explorer.core.memory.diagnosis import WHICH_DUMP, what_to_add
from explorer.core.memory.explain import (
    blamed_name,
    block_shortfall,
    displacement,
    exact_bytes,
    failure_message,
    second_readers,
    short_name,
    some_names,
)
from explorer.core.memory.findings import ERROR_CODE, MemoryFinding
from explorer.core.memory.values import Failure, Layout, Mode, constraint_of
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Verdict
from explorer.core.words import counted, shortened

_HEADLINES = {
    MemoryFinding.INPUT_ATTRS_CONFLICT: "the producers of {node} disagree on offset lists",
    MemoryFinding.OUTPUT_ATTRS_CONFLICT: "the consumers of {node} disagree on offset lists",
    MemoryFinding.SPLIT_ARITY: "{node} needs exactly one input",
    MemoryFinding.CONCAT_ARITY: "{node} needs exactly one output",
    MemoryFinding.UNCONNECTED: "{node} has an unconnected input",
    MemoryFinding.OFFSET_MISSING: "an offset is missing at {node}",
    MemoryFinding.BAD_SIZE: "a recorded size is unusable at {node}",
    MemoryFinding.NO_LIST_ENTRY: "a list is too short at {node}",
    MemoryFinding.NEGATIVE_BASE: "the block of {node} would start below 0",
    MemoryFinding.BAD_DIM_INDEX: "{node} slices a dimension that does not exist",
    MemoryFinding.UNKNOWN_SIZE: "a size is unknown at {node}",
    MemoryFinding.UNSUPPORTED_FORMAT: "a format has no size at {node}",
    MemoryFinding.OVERFLOW: "a number overflows at {node}",
}
_NAME_IN_HEADLINE = 48


def memory_verdict(case: MemoryCase, decision: MemoryDecision) -> Verdict:
    if not decision.failures:
        return _passing_verdict(case, decision)
    first, wiring = decision.failures[0], decision.wiring
    node, constraint = shortened(wiring.nodes[first.node].name, _NAME_IN_HEADLINE), constraint_of(first.check)
    reason, layout = failure_message(decision, first), decision.layout_of(first)
    actual, expected = first.actual or 0, first.expected or 0
    tensor = shortened(blamed_name(wiring, first), _NAME_IN_HEADLINE)
    if first.finding is MemoryFinding.OVERRUN:
        headline = f"{tensor or 'the last part'} ends at {actual:,}, but its block ends at {expected:,}"
        if actual > expected:
            reason = f"{node} overruns its block by {exact_bytes(actual - expected)}.{block_shortfall(decision, first)}"
    elif first.finding is MemoryFinding.OFFSET_MISMATCH:
        port = f"{constraint.side} {first.index}"
        headline = f"{tensor or port} is at {actual:,}, but GE expects {expected:,}"
        reason = f"GE stops at {port} of {node}, because its offset is {displacement(actual - expected)}."
        reason += _diagnosis(decision, layout, first) if layout and first.tensor else _from_dump(case, wiring, first)
    else:
        headline = _HEADLINES[first.finding].format(node=node)
    if not decision.is_reproduced:
        reason += f" The log has only the first error line. {what_to_add(case)}"
    elif case.logged and layout and any(row.offset is None for row in layout.rows) and decision.moves:
        reason += " The log's table stops early, and its other rows could point to another tensor."
    if others := len({failure.node for failure in decision.failures}) - 1:
        reason += f" {counted(others, 'other node')} would fail next."
    return Verdict(f"Memory check fails: {headline}", reason, (ERROR_CODE, constraint.log_name))


def _diagnosis(decision: MemoryDecision, layout: Layout, first: Failure) -> str:
    tensors = dict.fromkeys(row.tensor for row in layout.rows if row.tensor)
    moves = [decision.moves[tensor] for tensor in tensors if tensor in decision.moves]
    if not moves:
        return " No offsets can satisfy this node: one of its tensors is needed at two addresses."
    wiring, move, side = decision.wiring, moves[0], layout.constraint.side
    is_blamed = move.tensor == first.tensor
    seams = [index for index, row in enumerate(layout.rows) if row.error]
    if len(moves) == 1 and not is_blamed:
        in_place = "probably placed correctly" if move.is_tied else "placed correctly"
        culprit = f"{shortened(move.name)} is {displacement(move.error)}, and should be at {move.new_offset:,}"
        text = f" But this tensor is {in_place}. The most likely cause is another one: {culprit}."
    elif len(moves) == 1:
        text = (
            f" Either it or the {side} before it is misplaced." if move.is_tied else " It is the only misplaced tensor."
        )
    elif len(seams) == 1 and is_blamed and layout.mode is Mode.STRIDE:
        text = f" There is only one error: it and the {counted(len(moves) - 1, side)} after it are shifted together."
    else:
        text = f" {len(moves):,} tensors must move: {some_names((each.name for each in moves), len(moves))}."
    index = first.index or 0
    if mistake := mistaken_stride(layout, index):
        stride = layout.rows[index - 1].stride
        return f"{text} The space left for {side} {index - 1} is {mistake}; its stride is {stride:,} B."
    return text + _also_read(wiring, move.tensor, layout.node)


def _from_dump(case: MemoryCase, wiring: Wiring, first: Failure) -> str:
    """Say what a dump adds to a bare headline: the tensor's neighbour, and who else reads the two."""
    index = first.index or 0
    pair = wiring.row_tensors(first.node, constraint_of(first.check))[max(index - 1, 0) : index + 1]
    if not case.has_dump or len(pair) < 2 or not (pair[0] and pair[1]):
        return ""
    readers = _also_read(wiring, pair[1], first.node) + _also_read(wiring, pair[0], first.node)
    return f" In the dump it follows {short_name(wiring, pair[0])}.{readers}"


def _also_read(wiring: Wiring, tensor: Port, node: int) -> str:
    readers = second_readers(wiring, tensor, node)
    return (
        f" {short_name(wiring, tensor)} is also read by {readers}, which may have determined its address."
        if readers
        else ""
    )


def _passing_verdict(case: MemoryCase, decision: MemoryDecision) -> Verdict:
    layouts, nodes = decision.layouts.values(), counted(len(case.nodes), "node")
    constrained = counted(len(decision.wiring.constraints), "constrained node")
    if case.excerpt:
        whole = sum(layout.walked == len(layout.rows) for layout in layouts)
        return Verdict(
            "No error in the known offsets",
            f"Offsets are known for {whole:,} of {counted(len(layouts), 'layout')} in full. The rest of the graph has "
            "none, so this does not show that the model compiles.",
        )
    if not layouts:
        later = "" if case.offsets_assigned else " The dump has no offsets yet, and a later stage may add constraints."
        return Verdict(
            "No continuous-memory constraints",
            f"The graph has {nodes}, and none needs its tensors to be adjacent in memory.{later}",
        )
    if not case.offsets_assigned:
        return Verdict("No offsets to check yet", f"The attributes of {constrained} are correct. {WHICH_DUMP}")
    skipped = [layout for layout in layouts if layout.skipped]
    if not skipped:
        blocks = " No concat or split ends past its block." if any(layout.extent for layout in layouts) else ""
        return Verdict("Memory checks pass", f"Every tensor is where GE expects it, at {constrained}.{blocks}")
    reason = (
        f"GE skips {len(skipped):,} of {counted(len(layouts), 'layout')}, because of a buffer pool or an FFTS call."
    )
    if fault := next((layout.failures[0] for layout in skipped if layout.failures), None):
        return Verdict(
            "Accepted, but with an error that GE does not check", f"{reason} {failure_message(decision, fault)}"
        )
    return Verdict("Accepted, partly unchecked", f"{reason} None of them would fail.")
