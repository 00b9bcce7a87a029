"""A model's graphs as either dump gives them, and the `memory` case that they become."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from explorer.core.case import CASE_VERSION
from explorer.core.dtypes import UNDEFINED, dtype_name
from explorer.core.errors import CaseError
from explorer.core.memory import case as memory
from explorer.core.tensor_names import tensor_name
from explorer.core.words import counted, shortened

NO_OFFSETS_NOTE = "It was written before memory was assigned, so it has no offsets."

# A tensor's fields under GE's names, with its attributes under "attrs". A field that is not printed is None or absent.
Desc = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Op:
    name: str
    type: str
    id: int
    inputs: Sequence[str]
    offsets: Sequence[int]
    input_descs: Sequence[Desc]
    output_descs: Sequence[Desc]
    attrs: Mapping[str, Any]
    subgraph_names: Sequence[str] = ()

    def data_inputs(self) -> Iterator[tuple[str, int] | None]:
        """Yield each input's producer and output number, or None if it is unconnected. Control edges are left out."""
        for written in self.inputs:
            parts = re.fullmatch(r"(.*):(-?[0-9]{1,18})", written, re.DOTALL)
            name, number = (parts[1], int(parts[2])) if parts else (written, 0)
            if number >= 0:
                yield (name, number) if name else None


@dataclass(frozen=True, slots=True)
class Graph:
    name: str
    ops: Sequence[Op]


def memory_document(graphs: Sequence[Graph], notes: Sequence[str]) -> dict[str, object]:
    """Return the case of a root graph and its subgraphs."""
    names = _unique_names(graphs)
    ops = list(_flattened(graphs))
    if not ops:
        raise CaseError("", "the dump contains no node")
    has_offsets = any(op.offsets for _, op in ops)
    notes = [*notes] if has_offsets else [*notes, NO_OFFSETS_NOTE]
    if renamed := sum(old != new for graph_names in names for old, new in graph_names.items()):
        notes.append(f"The subgraph's name was put before {counted(renamed, 'node name')} that another graph also has.")
    if dynamic := sum(_has_run_time_memory(op) and any(map(op.attrs.get, memory.CONTINUOUS_FLAGS)) for _, op in ops):
        notes.append(
            f"The continuous flags of {counted(dynamic, 'node')} are dropped: memory there is given at run time."
        )
    return {
        "version": CASE_VERSION,
        "kind": "memory",
        "name": graphs[0].name,
        "description": " ".join(notes),
        "offsets_assigned": has_offsets,
        "nodes": [_node(op, names[graph]) for graph, op in ops],
    }


def _unique_names(graphs: Sequence[Graph]) -> list[dict[str, str]]:
    taken: set[str] = set()
    names = []
    for graph in graphs:
        names.append({op.name: f"{graph.name}/{op.name}" if op.name in taken else op.name for op in graph.ops})
        taken.update(names[-1].values())
    return names


def _flattened(graphs: Sequence[Graph]) -> Iterator[tuple[int, Op]]:
    """Yield each op with its graph's position. A subgraph follows the op that lists it, and unlisted ones come last."""
    positions = {graph.name: position for position, graph in enumerate(graphs) if position}
    listed = {name for graph in graphs for op in graph.ops for name in op.subgraph_names}
    later = sorted(range(1, len(graphs)), key=lambda position: graphs[position].name in listed)
    pending: list[int | tuple[int, Op]] = [*reversed(later), 0]
    entered = set()
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            yield item
            pending += [positions[name] for name in reversed(item[1].subgraph_names) if name in positions]
        elif item not in entered:
            entered.add(item)
            pending += [(item, op) for op in reversed(graphs[item].ops)]


def _node(op: Op, names: Mapping[str, str]) -> dict[str, object]:
    try:
        inputs = [source and _input(*source, names) for source in op.data_inputs()]
        descs = [None if _is_blank(desc) else _tensor(desc) for desc in op.input_descs[: len(inputs)]]
        outputs = [_tensor(desc) for desc in op.output_descs]
    except CaseError as error:
        raise CaseError(f"node {shortened(op.name)!r}", error.message) from None
    for output, offset in zip(outputs, op.offsets, strict=False):
        output["offset"] = offset
    attrs = _attrs(op)
    parts = {"inputs": inputs, "outputs": outputs, "input_descs": descs + [None] * (len(inputs) - len(descs))}
    if attrs.get(memory.REFERENCE):
        input_names, output_names = _port_names(op, "input"), _port_names(op, "output")
        parts["input_names"] = [input_names.get(number) for number in range(len(inputs))]
        for number, output in enumerate(outputs):
            output.update({"name": output_names[number]} if number in output_names else {})
    given = {key: part for key, part in (*parts.items(), ("attrs", attrs)) if part}
    return {"name": names[op.name], "op": op.type, "id": op.id, **given}


def _input(producer: str, number: int, names: Mapping[str, str]) -> str:
    if producer not in names:
        raise CaseError("", f"an input reads {shortened(producer)!r}, but its graph has no such node; is it cut off?")
    return tensor_name(names[producer], number)


def _is_blank(desc: Desc) -> bool:
    return _dtype(desc) == UNDEFINED and desc.get("layout") == "FORMAT_RESERVED"


def _dtype(desc: Desc) -> str:
    return dtype_name(str(desc.get("dtype") or UNDEFINED))


def _tensor(desc: Desc) -> dict[str, object]:
    tensor = {
        "dtype": _dtype(desc),
        "shape": desc.get("shape") or [],
        "format": str(desc.get("layout") or "ND").partition(":")[0],
        "size": desc.get("size") or 0,
    }
    if desc.get("reuse_input") and "reuse_input_index" in desc:
        tensor["reuse_input"] = desc["reuse_input_index"] or 0
    attrs = desc["attrs"]
    if attrs.get("shape_range"):
        tensor["shape_range"] = attrs["shape_range"]
    if kept := _flags(attrs, [memory.NO_TILING]) | _lists(attrs, [memory.MAX_SHAPE]):
        tensor["attrs"] = kept
    return tensor


def _attrs(op: Op) -> dict[str, object]:
    dropped = memory.CONTINUOUS_FLAGS if _has_run_time_memory(op) else ()
    flags = _flags(op.attrs, [name for name in memory.FLAG_ATTRS if name not in dropped])
    present = (name for name in (memory.SLICE_DIM, *memory.BUFFER_POOL_ATTRS, *memory.FFTS_ATTRS) if name in op.attrs)
    others = {name: 0 if op.attrs[name] is None else op.attrs[name] for name in present}
    return flags | _lists(op.attrs, memory.LIST_ATTRS) | others


def _has_run_time_memory(op: Op) -> bool:
    return bool(op.attrs.get("OwnerGraphIsUnknown"))


def _flags(attrs: Mapping[str, Any], names: Sequence[str]) -> dict[str, object]:
    return {name: True for name in names if attrs.get(name)}


def _lists(attrs: Mapping[str, Any], names: Sequence[str]) -> dict[str, object]:
    return {name: attrs[name] or [] for name in names if name in attrs}


def _port_names(op: Op, side: str) -> dict[int, str]:
    names, numbers = op.attrs.get(f"_{side}_name_key"), op.attrs.get(f"_{side}_name_value")
    if not isinstance(names, list) or not isinstance(numbers, list):
        return {}
    return {number: name for number, name in zip(numbers, names, strict=False) if isinstance(number, int)}
