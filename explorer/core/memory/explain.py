"""Failures, sums and moves in an engineer's words."""

from collections.abc import Iterable
from itertools import islice

from explorer.core.memory.case import FUSION_STRIDES, INPUT_OFFSET_LIST, OUTPUT_OFFSET_LIST, Port
from explorer.core.memory.checks.sizes import ALIGNMENT
from explorer.core.memory.clues import mistaken_stride, other_readers
from explorer.core.memory.decision import MemoryDecision
from explorer.core.memory.findings import MemoryFinding
from explorer.core.memory.moves import Move
from explorer.core.memory.values import Extent, Failure, Layout, Mode, Row, StrideSource, constraint_of
from explorer.core.memory.wiring import Wiring
from explorer.core.words import counted, listed, shortened

NAMES_IN_A_MESSAGE = 5


def exact_bytes(size: int) -> str:
    return f"{size:,} B"


def displacement(error: int) -> str:
    """Return how far an offset is from where it belongs.

    >>> displacement(512), displacement(-2048)
    ('512 B too high', '2,048 B too low')
    """
    return f"{exact_bytes(abs(error))} too {'high' if error > 0 else 'low'}"


def some_names(names: Iterable[str], total: int) -> str:
    """Return the first few names, and how many more there are."""
    shown = ", ".join(map(shortened, islice(names, NAMES_IN_A_MESSAGE)))
    return f"{shown} and {total - NAMES_IN_A_MESSAGE:,} more" if total > NAMES_IN_A_MESSAGE else shown


def short_name(wiring: Wiring, tensor: Port) -> str:
    return shortened(wiring.name(tensor))


def blamed_name(wiring: Wiring, failure: Failure) -> str:
    """Return the tensor that GE names in a failure, or ""."""
    return wiring.name(failure.tensor) if failure.tensor else failure.logged_tensor


def stride_origin(wiring: Wiring, layout: Layout, row: Row) -> str:
    """Say where a row's stride, or its entry in an offset list, comes from."""
    if row.tensor is None:
        return "the input is not connected"
    if layout.mode is Mode.OFFSET_LIST:
        if layout.constraint.on_inputs:
            return f"item {row.tensor.number} of its node's {OUTPUT_OFFSET_LIST}"
        return f"its consumer's {INPUT_OFFSET_LIST}, or 0 without one"
    tensor = wiring.tensor(row.tensor)
    if row.stride_source is StrideSource.FUSION:
        return f"item {row.tensor.number} of its node's {FUSION_STRIDES}, not rounded"
    if row.stride_source is StrideSource.ALIGNED:
        return f"its recorded size {tensor.size:,}, rounded up to a multiple of {ALIGNMENT}"
    shape = shortened(listed(tensor.shape))
    if layout.slice_dim:
        return f"the {tensor.dtype} data of {shape} from dimension {layout.slice_dim} on, with no padding"
    return f"the {tensor.dtype} data of {shape}, with no padding"


def row_sum(layout: Layout, index: int) -> str:
    """Return the sum that gives a row's expected offset, or why it has none."""
    row = layout.rows[index]
    if row.expected is not None and layout.mode is Mode.OFFSET_LIST:
        return f"base {layout.base:,} + entry {row.entry:,} = {row.expected:,}"
    if row.expected is not None:
        previous = layout.rows[index - 1]
        return f"previous offset {previous.offset:,} + stride {previous.stride:,} = {row.expected:,}"
    if index >= layout.walked:
        return "not compared: GE stops before this tensor"
    if layout.mode is Mode.OFFSET_LIST:
        return "not compared: nothing reads it"
    return (
        "not compared: the previous tensor ends at −1"
        if index
        else "not compared: GE lets the first tensor start anywhere"
    )


def extent_sum(wiring: Wiring, extent: Extent) -> str:
    """Return, on two lines, where the block and its last part end."""
    block_size, tail_length = extent.block_end - extent.block_start, extent.tail_end - extent.tail_start
    outcome = f"{exact_bytes(extent.overrun)} past the end" if extent.overrun else "it fits"
    return (
        f"block {short_name(wiring, extent.block)}: offset {extent.block_start:,} + recorded size {block_size:,} = "
        f"{extent.block_end:,}\nlast part {short_name(wiring, extent.tail)}: offset {extent.tail_start:,} + length "
        f"{tail_length:,} = {extent.tail_end:,}: {outcome}"
    )


def failure_message(decision: MemoryDecision, failure: Failure) -> str:
    wiring, layout = decision.wiring, decision.layout_of(failure)
    node, constraint = shortened(wiring.nodes[failure.node].name), constraint_of(failure.check)
    actual, expected = failure.actual or 0, failure.expected or 0
    port = f"{constraint.side.capitalize()} {failure.index} of {node}"
    tensor = shortened(blamed_name(wiring, failure))
    if failure.finding is MemoryFinding.OFFSET_MISMATCH:
        named = f"{port} ({tensor})" if tensor and constraint.on_inputs else port
        text = f"{named} is at {actual:,}, but GE expects {expected:,}: {displacement(actual - expected)}."
        return f"{text} {_mismatch_cause(wiring, layout, failure.index or 0)}" if layout and failure.tensor else text
    if failure.finding is MemoryFinding.OVERRUN and actual <= expected:
        return f"The log says that {node} overruns its block, but its own numbers do not show that."
    if failure.finding is MemoryFinding.OVERRUN:
        text = (
            f"The last part of {node}{f', {tensor},' if tensor else ''} ends at {actual:,}, "
            f"{exact_bytes(actual - expected)} past the end of the block at {expected:,}."
        )
        return text + block_shortfall(decision, failure)
    if failure.finding in (MemoryFinding.CONCAT_ARITY, MemoryFinding.SPLIT_ARITY):
        ports = counted(actual, "output" if constraint.on_inputs else "input")
        return f"{node} is a {constraint.title} with {ports}. It must have exactly one: the block that holds its parts."
    if not failure.cause:
        return f"{node}: {failure.finding.meaning}"
    if failure.index is not None:
        return f"{port}{f' ({tensor})' if tensor and constraint.on_inputs else ''} {failure.cause}."
    owner = f"the {constraint.title} {node}"
    return f"In {owner}, {tensor} {failure.cause}." if tensor else f"T{owner[1:]} {failure.cause}."


def block_shortfall(decision: MemoryDecision, overrun: Failure) -> str:
    """Return a sentence to follow another, or "" if the block is not known."""
    layout = decision.layout_of(overrun)
    if not (layout and (extent := layout.extent) and overrun.tensor):
        return ""
    size, span = extent.block_end - extent.block_start, extent.tail_end - extent.block_start
    return f" The block, {short_name(decision.wiring, extent.block)}, records the size {size:,} and needs {span:,}."


def _mismatch_cause(wiring: Wiring, layout: Layout, index: int) -> str:
    if layout.mode is Mode.OFFSET_LIST:
        return f"It should be at {row_sum(layout, index)}."
    previous = layout.rows[index - 1]
    name = short_name(wiring, previous.tensor) if previous.tensor else ""
    text = (
        f"It must follow {name} at {previous.offset:,}, whose stride is {previous.stride:,}: "
        f"{stride_origin(wiring, layout, previous)}."
    )
    mistake = mistaken_stride(layout, index)
    return f"{text} The space left for that tensor is {mistake}." if mistake else text


def second_readers(wiring: Wiring, tensor: Port, node: int | None) -> str:
    readers = other_readers(wiring, tensor, node)
    return some_names((wiring.nodes[each].name for each in readers), len(readers))


def move_message(wiring: Wiring, move: Move, node: int | None) -> str:
    """Describe a misplaced tensor. `node` is the constrained node that it fails."""
    place = f"it should be at {move.new_offset:,}, not {move.offset:,}"
    text = f"{shortened(move.name)} is {displacement(move.error)}: {place}."
    readers = second_readers(wiring, move.tensor, node)
    return f"{text} It is also read by {readers}, which may have determined its address." if readers else text
