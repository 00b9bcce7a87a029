"""Edits to a model graph. Each returns a new case, checked like any other, or raises `CaseError`.

An edited log no longer claims the log's failure: the checks decide afresh, on what the log showed.
"""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any, TypeVar

from pydantic import ValidationError

from explorer.core.blocks import rounded_up
from explorer.core.case import Model
from explorer.core.errors import CaseError
from explorer.core.field_errors import case_errors
from explorer.core.memory.case import (
    FUSION_STRIDES,
    INPUT_OFFSET_LIST,
    OUTPUT_OFFSET_LIST,
    MemoryCase,
    Node,
    Port,
    Tensor,
)
from explorer.core.memory.checks.sizes import ALIGNMENT, aligned_size, no_align_size, slice_size
from explorer.core.memory.checks.walk import connected, listing_consumer, producer_item
from explorer.core.memory.moves import Move
from explorer.core.memory.values import Constraint, or_none
from explorer.core.memory.wiring import Wiring
from explorer.core.tensor_names import tensor_name
from explorer.core.words import shortened

_ModelT = TypeVar("_ModelT", bound=Model)
_FIRST_INPUT = Tensor(dtype="float32", shape=(120,), size=512, offset=0)


def with_tensor(case: MemoryCase, tensor: Port, **fields: object) -> MemoryCase:
    """Set fields of an output, such as `offset`, `size` or `shape`. None unsets one."""
    return _with_tensors(case, {tensor: fields})


def with_moves(case: MemoryCase, moves: Iterable[Move]) -> MemoryCase:
    """Put misplaced tensors where they belong."""
    return _with_tensors(case, {move.tensor: {"offset": move.new_offset} for move in moves})


def with_sizes(case: MemoryCase, sizes: Mapping[Port, int]) -> MemoryCase:
    return _with_tensors(case, {tensor: {"size": size} for tensor, size in sizes.items()})


def with_copies(case: MemoryCase, offsets: Mapping[Port, int]) -> MemoryCase:
    """Give each of these inputs a copy of the tensor that it reads, at an offset. The copy keeps its list entries."""
    wiring, nodes, taken = Wiring(case), list(case.nodes), set(case.positions())
    for reader, offset in offsets.items():
        source, node = connected(wiring.sources[reader.node][reader.number]), nodes[reader.node]
        stem = f"{nodes[source.node].name}_copy"
        taken.add(name := next(name for number in count(1) if (name := f"{stem}{number}") not in taken))
        holders = {FUSION_STRIDES: source, OUTPUT_OFFSET_LIST: source, INPUT_OFFSET_LIST: reader}
        attrs = {
            key: nodes[port.node].attrs[key][port.number : port.number + 1]
            for key, port in holders.items()
            if key in nodes[port.node].attrs
        }
        copy = _changed(wiring.tensor(source), offset=offset, name=None, reuse_input=None)
        nodes.append(Node(name=name, op="Identity", inputs=(wiring.name(source),), outputs=(copy,), attrs=attrs))
        inputs = (*node.inputs[: reader.number], name, *node.inputs[reader.number + 1 :])
        nodes[reader.node] = _changed(node, inputs=inputs)
    return _edited(case, nodes)


def with_attribute(case: MemoryCase, node: int, name: str, value: object) -> MemoryCase:
    """Set a flag, the slice dimension or a list on a node. None removes it."""
    attrs = {key: item for key, item in (case.nodes[node].attrs | {name: value}).items() if item is not None}
    return _with_nodes(case, {node: _changed(case.nodes[node], attrs=attrs or None)})


def with_list_entry(case: MemoryCase, tensor: Port, constraint: Constraint, entry: int) -> MemoryCase:
    """Say where in the block a part belongs: on its producer for a concat, and on its consumer for a split."""
    port, name = tensor, OUTPUT_OFFSET_LIST
    if not constraint.on_inputs:
        wiring = Wiring(case)
        if not (readers := wiring.consumers(tensor)):
            raise CaseError("", "nothing reads this output, so no node holds an entry for it")
        port, name = listing_consumer(wiring, tensor) or readers[0], INPUT_OFFSET_LIST
    items = list(case.nodes[port.node].attrs.get(name, ()))
    items += [0] * (port.number + 1 - len(items))
    items[port.number] = entry
    return with_attribute(case, port.node, name, items)


def with_input_added(case: MemoryCase, node: int) -> MemoryCase:
    """Give a node one more input, from a new producer. Its tensor is like the last input's, and lies right after it."""
    wiring, reader = Wiring(case), case.nodes[node]
    name = next(name for number in count(len(reader.inputs)) if (name := f"input_{number}") not in wiring.positions)
    tensor, attrs = _first_input(wiring, node), None
    if last := next(filter(None, reversed(wiring.sources[node])), None):
        model, step = wiring.tensor(last), _stride_after(wiring, node, last)
        offset = None if model.offset is None else model.offset + step
        tensor = _changed(model, offset=offset, name=None, reuse_input=None)
        if (entry := or_none(producer_item, wiring, last, OUTPUT_OFFSET_LIST)) is not None:
            attrs = {OUTPUT_OFFSET_LIST: [entry + step]}
    producer = _changed(Node(name=name, op="Data", outputs=(tensor,)), attrs=attrs)
    nodes = list(case.nodes)
    nodes[node] = _changed(reader, inputs=(*reader.inputs, tensor_name(name, 0)))
    # At the end, the new node moves no other's position, which is also its default id.
    return _edited(case, [*nodes, producer])


def with_input_removed(case: MemoryCase, node: int, number: int) -> MemoryCase:
    """Take an input off a node, with its description, name and list entry. Its producer stays in the graph."""

    def less(items: Any) -> Any:
        return items and [*items[:number], *items[number + 1 :]]

    reader = case.nodes[node]
    attrs = {name: less(value) if name == INPUT_OFFSET_LIST else value for name, value in reader.attrs.items()}
    lists = {field: less(getattr(reader, field)) for field in ("inputs", "input_descs", "input_names")}
    return _with_nodes(case, {node: _changed(reader, attrs=attrs or None, **lists)})


def with_node_renamed(case: MemoryCase, node: int, name: str) -> MemoryCase:
    """Rename a node, and with it its outputs wherever they are read."""
    if not name:
        raise CaseError("", "a node needs a name")
    if name == case.nodes[node].name:
        return case
    if name in case.positions():
        raise CaseError("", f"there is already a node named {shortened(name)!r}")
    wiring, changed = Wiring(case), {node: _changed(case.nodes[node], name=name)}
    for tensor in wiring.outputs(node):
        for reader in wiring.consumers(tensor):
            inputs = list((old := changed.get(reader.node, case.nodes[reader.node])).inputs)
            inputs[reader.number] = tensor_name(name, tensor.number)
            changed[reader.node] = _changed(old, inputs=inputs)
    return _with_nodes(case, changed)


def with_tensor_deleted(case: MemoryCase, tensor: Port) -> MemoryCase:
    """Take a tensor off every node that reads it, and delete it. A producer with nothing else goes too."""
    producer = case.nodes[tensor.node]
    if producer.outputs[tensor.number + 1 :]:
        raise CaseError("", f"the later outputs of {shortened(producer.name)!r} would move; delete those first")
    for reader in sorted(Wiring(case).consumers(tensor), reverse=True):
        case = with_input_removed(case, *reader)
    if tensor.number or case.nodes[tensor.node].inputs:
        return _with_nodes(case, {tensor.node: _changed(case.nodes[tensor.node], outputs=producer.outputs[:-1])})
    return _edited(case, [node for position, node in enumerate(case.nodes) if position != tensor.node])


def _first_input(wiring: Wiring, node: int) -> Tensor:
    """Return one slice of a concat's block, at its start. For any other node, a small tensor behind all others."""
    reader = wiring.nodes[node]
    if reader.attrs.get(Constraint.CONCAT.flag) and reader.outputs:
        block, dim = reader.outputs[0], wiring.slice_dim(node)
        shape = [1 if axis == dim else size for axis, size in enumerate(block.shape)]
        part = _changed(block, shape=shape, name=None, reuse_input=None, shape_range=None, attrs=None)
        return _changed(part, size=rounded_up(max(or_none(no_align_size, part) or 0, 0), 32) + 32)
    ends = (each.offset + each.size for other in wiring.nodes for each in other.outputs if each.offset is not None)
    return _changed(_FIRST_INPUT, offset=rounded_up(max(ends, default=0), ALIGNMENT))


def _stride_after(wiring: Wiring, node: int, last: Port) -> int:
    tensor = wiring.tensor(last)
    if (fusion_stride := or_none(producer_item, wiring, last, FUSION_STRIDES)) is not None:
        return fusion_stride
    if wiring.nodes[node].attrs.get(Constraint.CONCAT.flag):
        return or_none(slice_size, tensor, wiring.slice_dim(node)) or 0
    return or_none(aligned_size, tensor) or 0


def _with_tensors(case: MemoryCase, changes: Mapping[Port, Mapping[str, object]]) -> MemoryCase:
    outputs = {node: list(case.nodes[node].outputs) for node in {tensor.node for tensor in changes}}
    for tensor, fields in changes.items():
        outputs[tensor.node][tensor.number] = _changed(outputs[tensor.node][tensor.number], **fields)
    return _with_nodes(case, {node: _changed(case.nodes[node], outputs=each) for node, each in outputs.items()})


def _with_nodes(case: MemoryCase, changed: Mapping[int, Node]) -> MemoryCase:
    return _edited(case, [changed.get(position, node) for position, node in enumerate(case.nodes)])


def _edited(case: MemoryCase, nodes: list[Node]) -> MemoryCase:
    # Offsets that are typed into a dump which had none are checked as far as they go.
    gains_offsets = not case.offsets_assigned and any(
        each.offset is not None for node in nodes for each in node.outputs
    )
    if case.logged or gains_offsets:
        return _changed(case, nodes=nodes, logged=None, offsets_assigned=None, excerpt=True)
    return _changed(case, nodes=nodes)


def _changed(model: _ModelT, **fields: object) -> _ModelT:
    kept = {name: getattr(model, name) for name in model.model_fields_set} | fields
    try:
        return model.model_validate({name: value for name, value in kept.items() if value is not None})
    except ValidationError as error:
        raise case_errors(error)[0] from None
