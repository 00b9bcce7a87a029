"""The headline and tables that GE prints for a failure, to the letter."""

from collections.abc import Iterator

from explorer.core.memory.case import (
    FUSION_STRIDES,
    HEADLINE_CODES,
    INPUT_OFFSET_LIST,
    OUTPUT_OFFSET_LIST,
    SLICE_DIM,
    Check,
    Port,
    Tensor,
)
from explorer.core.memory.checks.extent import tail_chain
from explorer.core.memory.checks.sizes import aligned_size, no_align_size, offset_of
from explorer.core.memory.checks.walk import connected, consumer_entry, listing_consumer, producer_item
from explorer.core.memory.findings import CheckError
from explorer.core.memory.values import Constraint, Extent, Failure, Layout, Mode
from explorer.core.memory.wiring import Wiring

LABEL_BYTES = 200
CUT_MARK = "...topo_id_"
_DTYPE_NAMES = {"float32": "DT_FLOAT", "float64": "DT_DOUBLE"}
_NO_TENSOR = Tensor(dtype="undefined", shape=())


def cut_name(name: str) -> str | None:
    """Return what GE keeps of a long name, or None for one that it prints whole."""
    encoded = name.encode(errors="replace")
    return encoded[:LABEL_BYTES].decode(errors="ignore") if len(encoded) >= LABEL_BYTES else None


def log_messages(wiring: Wiring, layout: Layout, failure: Failure) -> list[str]:
    """Return the messages for a failure of the layout's node. Most faults have no headline, and give none."""
    if failure.finding.code != HEADLINE_CODES[failure.check]:
        return []
    messages, constraint = [_headline(wiring, layout, failure)], layout.constraint
    if failure.check in (Check.CONCAT_ARITY, Check.SPLIT_ARITY):
        return messages
    is_overrun = failure.check in (Check.CONCAT_EXTENT, Check.SPLIT_EXTENT)
    table = _input_table if constraint.on_inputs else _output_table
    try:
        for node in tail_chain(wiring, failure.node, constraint) if is_overrun else [failure.node]:
            for message in table(wiring, node, constraint):
                messages.append(message)
    except CheckError:
        # GE gives up at the first row that it cannot print.
        return messages
    return messages


def _label(wiring: Wiring, position: int) -> str:
    node = wiring.nodes[position]
    topo_id = position if node.id is None else node.id
    if (kept := cut_name(node.name)) is None:
        return f"{node.name}, topo_id: {topo_id}"
    # A name that was read from a log is already cut.
    uncut = node.name.removesuffix(f"{CUT_MARK}{topo_id}")
    return f"{min(kept, uncut, key=len)}{CUT_MARK}{topo_id}"


def _headline(wiring: Wiring, layout: Layout, failure: Failure) -> str:
    node, op = _label(wiring, failure.node), wiring.nodes[failure.node].op
    match failure.check:
        case Check.INPUT_ATTRS:
            return (
                f"as input nodes for {node}({op}), attr {OUTPUT_OFFSET_LIST} and {FUSION_STRIDES} can only have one. "
                f"Moreover, all input nodes either have or do not have the attr {OUTPUT_OFFSET_LIST} at the same time"
            )
        case Check.OUTPUT_ATTRS:
            return (
                f"as output nodes for {node}({op}), all output nodes either have or do not have the attr "
                f"{INPUT_OFFSET_LIST} at the same time"
            )
        case Check.CONCAT_ARITY | Check.SPLIT_ARITY:
            side, other = ("input", "output") if layout.constraint.on_inputs else ("output", "input")
            return (
                f"node {node} need nopadding continuous {side}, should only has one {other}, "
                f"but actual {other} size: {failure.actual}"
            )
        case Check.CONCAT_EXTENT | Check.SPLIT_EXTENT if layout.extent:
            return _overrun_headline(wiring, layout, layout.extent)
        case _:
            return _mismatch_headline(wiring, layout, failure)


def _mismatch_headline(wiring: Wiring, layout: Layout, failure: Failure) -> str:
    constraint, tensor = layout.constraint, connected(failure.tensor)
    text = f"continuous {constraint.side} node memory check failed. node: {_label(wiring, failure.node)}, "
    if constraint.on_inputs:
        text += f"input_index: {failure.index}, input node {_label(wiring, tensor.node)}, "
    text += f"out_index: {tensor.number}, offset: {failure.actual}, expect_offset: {failure.expected}"
    if constraint is Constraint.CONCAT:
        text += f", use_offset_list: {int(layout.mode is Mode.OFFSET_LIST)}, base_offset: {layout.base or 0}"
    return text if constraint.is_padded else f"nopadding {text}"


def _overrun_headline(wiring: Wiring, layout: Layout, extent: Extent) -> str:
    start = f"nopadding continuous {layout.constraint.side} node memory size check failed. valid"
    block, tail = f"[{extent.block_start}, {extent.block_end})", _label(wiring, extent.tail.node)
    span = f"out_offset: {extent.tail_start}, out_offset_end: {extent.tail_end}"
    if layout.constraint.on_inputs:
        return (
            f"{start} offset{block}, last real input node {span}, last real input node: {tail}, "
            f"phony concat node: {_label(wiring, layout.node)}"
        )
    return (
        f"{start} memory range: {block}, last  PhonySplit: {tail}, out_index: {extent.tail.number}, {span}, "
        f"first PhonySplit input node: {_label(wiring, extent.block.node)},  out_index: {extent.block.number}"
    )


def _input_table(wiring: Wiring, position: int, constraint: Constraint) -> Iterator[str]:
    node = wiring.nodes[position]
    header = f"{_header(wiring, position, constraint)} {wiring.described_inputs(position)}"
    yield header + (f", output0 {_summary(node.outputs[0])}" if node.outputs else "") + _dim_note(wiring, position)
    for index, source in enumerate(wiring.sources[position]):
        port = connected(source)
        tensor = wiring.tensor(port)
        facts = _row_facts(tensor, offset_of(tensor))
        yield f"input {index}: [{_label(wiring, port.node)} out {port.number}, {facts}{_input_notes(wiring, port)}]"


def _output_table(wiring: Wiring, position: int, constraint: Constraint) -> Iterator[str]:
    node = wiring.nodes[position]
    header = f"{_header(wiring, position, constraint)} {len(node.outputs)}"
    if wiring.described_inputs(position):
        header += f", input0 {_summary(wiring.input_desc(position, 0) or _NO_TENSOR)}"
    yield header
    offset = 0
    for index, tensor in enumerate(node.outputs):
        # GE ignores the failed look-up of an offset, and prints its variable again.
        offset = offset if tensor.offset is None else tensor.offset
        yield f"output {index}: [{_row_facts(tensor, offset)}{_output_notes(wiring, Port(position, index))}]"


def _header(wiring: Wiring, position: int, constraint: Constraint) -> str:
    node = f"{_label(wiring, position)}({wiring.nodes[position].op})"
    return f"node: {node}, {constraint.log_name}, {constraint.side} nodes size:"


def _shape(tensor: Tensor) -> str:
    return f"shape: [{','.join(map(str, tensor.shape))}]"


def _dtype(tensor: Tensor) -> str:
    return _DTYPE_NAMES.get(tensor.dtype, f"DT_{tensor.dtype.upper()}")


def _summary(tensor: Tensor) -> str:
    return f"{_shape(tensor)}, {_dtype(tensor)}, size: {tensor.size}"


def _row_facts(tensor: Tensor, offset: int) -> str:
    return (
        f"offset: {offset}, get size: {tensor.size}, 512_aligned_size: {aligned_size(tensor)}, "
        f"no_aligned_size: {no_align_size(tensor) % 2**64}, {_shape(tensor)} {_dtype(tensor)}"
    )


def _dim_note(wiring: Wiring, position: int) -> str:
    return f", {SLICE_DIM}: {wiring.slice_dim(position)}" if SLICE_DIM in wiring.nodes[position].attrs else ""


def _input_notes(wiring: Wiring, port: Port) -> str:
    attrs = wiring.nodes[port.node].attrs
    noted = [FUSION_STRIDES] * (FUSION_STRIDES in attrs) + [OUTPUT_OFFSET_LIST] * bool(attrs.get(OUTPUT_OFFSET_LIST))
    try:
        return "".join(f", {name}: {producer_item(wiring, port, name)}" for name in noted) or ", no attrs"
    except CheckError:
        return ""


def _output_notes(wiring: Wiring, port: Port) -> str:
    note = "" if wiring.consumers(port) else ", suspend output"
    try:
        if listing_consumer(wiring, port):
            note = f", {INPUT_OFFSET_LIST}: {consumer_entry(wiring, port)}"
    except CheckError:
        return ""
    return note + _dim_note(wiring, port.node) or ", no attrs"
