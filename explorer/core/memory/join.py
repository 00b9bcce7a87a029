"""A log's offsets, laid on the graph of an earlier dump. GE writes no dump with offsets when these checks fail."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from explorer.core.case import Case
from explorer.core.collector import collector_paused
from explorer.core.dtypes import UNDEFINED
from explorer.core.memory.case import (
    FUSION_STRIDES,
    INPUT_OFFSET_LIST,
    OUTPUT_OFFSET_LIST,
    UNKNOWN_OP,
    MemoryCase,
    Node,
    Port,
    Tensor,
)
from explorer.core.memory.checks.log_text import CUT_MARK, cut_name
from explorer.core.memory.checks.walk import listing_consumer
from explorer.core.memory.values import Constraint
from explorer.core.memory.wiring import Wiring
from explorer.core.tensor_names import tensor_name
from explorer.core.words import shortened


@collector_paused()
def join_logs(cases: list[Case]) -> list[Case]:
    """Return the cases to show, given those of files that were opened together.

    Each log's case is laid on the dump that shares most of its names, the latest of equals, and a dump that was used
    so is left out. Every case that needs no change is returned as the same object.
    """
    memory = [case for case in cases if isinstance(case, MemoryCase)]
    logs = [case for case in memory if case.logged]
    dumps = [_Dump(case) for case in memory if logs and not case.logged and not case.excerpt]
    joined: dict[int, MemoryCase] = {}
    used: set[int] = set()
    for log in logs if dumps else ():
        wiring = Wiring(log)
        names = [node.name for node in log.nodes if not _is_stand_in(node)]
        failing = log.logged.node if log.logged else ""
        dump, matches = max(
            ((dump, dump.matches(wiring)) for dump in reversed(dumps)),
            key=lambda pair: (failing in pair[1], len(pair[1]), not pair[0].case.offsets_assigned),
        )
        unmatched = [name for name in names if name not in matches]
        if failing in matches or len(matches) > len(unmatched):
            joined[id(log)] = _laid_on(dump, log, wiring, matches).changed(unmatched=unmatched)
            used.add(id(dump.case))
        else:
            joined[id(log)] = log.changed(unmatched=unmatched)
    return [joined.get(id(case), case) for case in cases if id(case) not in used]


def _is_stand_in(node: Node) -> bool:
    return node.id is None and node.op == UNKNOWN_OP


class _Dump:
    """A dump, with its long names indexed by what a log keeps of them."""

    def __init__(self, case: MemoryCase) -> None:
        self.case, self.wiring = case, Wiring(case)
        self._by_cut_name: dict[str, list[int]] = defaultdict(list)
        for position, node in enumerate(case.nodes):
            if (kept := cut_name(node.name)) is not None:
                self._by_cut_name[kept].append(position)

    def matches(self, log: Wiring) -> dict[str, int]:
        """Return the position in the dump of each of the log's nodes that it has."""
        named = [node for node in log.nodes if not _is_stand_in(node)]
        found = {node.name: self.wiring.positions[node.name] for node in named if node.name in self.wiring.positions}
        taken = set(found.values())
        # Ids change between stages, so long names that are cut alike are told apart by their edges first.
        for node in sorted(named, key=lambda node: not node.inputs):
            if node.name not in found:
                kept = node.name.rpartition(CUT_MARK)[0]
                alike = [each for each in self._by_cut_name.get(kept, ()) if each not in taken]
                by_edge = set(self._same_edges(log, log.positions[node.name], found)) if len(alike) > 1 else set()
                fitting = [each for each in alike if each in by_edge or len(alike) == 1]
                fitting = fitting or [each for each in alike if self.case.nodes[each].id == node.id]
                if fitting:
                    found[node.name] = fitting[0]
                    taken.add(fitting[0])
        return found

    def _same_edges(self, log: Wiring, position: int, found: Mapping[str, int]) -> Iterator[int]:
        """Yield the dump's nodes that feed the inputs which the log's node feeds."""
        for port in (port for output in log.outputs(position) for port in log.consumers(output)):
            if (reader := found.get(log.nodes[port.node].name)) is not None:
                sources = self.wiring.sources[reader][port.number : port.number + 1]
                yield from (source.node for source in sources if source)


def _laid_on(dump: _Dump, log: MemoryCase, wiring: Wiring, matches: Mapping[str, int]) -> MemoryCase:
    # Offsets in the dump come from another run, one that passed.
    nodes = [_without_offsets(node) for node in dump.case.nodes]
    renamed = {name: nodes[position].name for name, position in matches.items()}
    added: dict[str, Node] = {}
    for position, node in enumerate(log.nodes):
        inputs = [
            source and tensor_name(renamed.get(name := wiring.nodes[source.node].name, name), source.number)
            for source in wiring.sources[position]
        ]
        if node.name in matches:
            printed = [
                None if source and _is_stand_in(wiring.nodes[source.node]) else written
                for source, written in zip(wiring.sources[position], inputs, strict=True)
            ]
            nodes[matches[node.name]] = _overlaid(nodes[matches[node.name]], node, printed)
        elif not (_is_stand_in(node) and _hand_over(dump.wiring, nodes, wiring, position, matches)):
            added[node.name] = node.model_copy(update={"inputs": tuple(inputs)})
    logged = log.logged and log.logged.model_copy(update={"node": renamed.get(log.logged.node, log.logged.node)})
    # New nodes go before the ones that matched, where no FFTS call can switch their checks off.
    place = min(matches.values())
    fresh = [node for name, node in added.items() if name not in dump.wiring.positions]
    graph = shortened(dump.case.name) or "a dump"
    return log.changed(
        description=f"The offsets of an error log, applied to the graph of {graph}. Other tensors have no offset.",
        nodes=(*nodes[:place], *fresh, *nodes[place:]),
        logged=logged,
        has_dump=True,
    )


def _without_offsets(node: Node) -> Node:
    if all(tensor.offset is None for tensor in node.outputs):
        return node
    return node.model_copy(update={"outputs": tuple(each.model_copy(update={"offset": None}) for each in node.outputs)})


def _overlaid(dumped: Node, logged: Node, printed_inputs: Sequence[str | None]) -> Node:
    """Return the dump's node with all that the log says of it. The log is the later witness, so it wins."""
    inputs = [printed or own for printed, own in zip_longest(printed_inputs, dumped.inputs)]
    if any(logged.attrs.get(each.flag) for each in Constraint if each.on_inputs) and all(printed_inputs):
        inputs = inputs[: len(printed_inputs)]
    descs = [_merged(own, printed) for own, printed in zip_longest(dumped.input_descs or (), logged.input_descs or ())]
    attrs = dumped.attrs | logged.attrs
    for name in (FUSION_STRIDES, OUTPUT_OFFSET_LIST):
        if name in logged.attrs:
            attrs[name] = _merged_list(dumped.attrs.get(name, ()), logged.attrs[name], logged.outputs)
    changes: dict[str, Any] = {
        "inputs": tuple(inputs),
        "outputs": tuple(_merged(own, printed) for own, printed in zip_longest(dumped.outputs, logged.outputs)),
        "input_descs": tuple(descs[: len(inputs)]) or None,
        "input_names": dumped.input_names and dumped.input_names[: len(inputs)],
        "attrs": attrs,
    }
    changed = {field: value for field, value in changes.items() if value != getattr(dumped, field)}
    return dumped.model_copy(update=changed | {"id": logged.id})


def _merged(own: Tensor | None, printed: Tensor | None) -> Tensor | None:
    if own is None or printed is None:
        return own or printed
    fields = printed.model_fields_set - ({"dtype", "shape"} if printed.dtype == UNDEFINED else set())
    return own.model_copy(update={field: getattr(printed, field) for field in fields})


def _merged_list(own: Sequence[int], printed: Sequence[int], outputs: Sequence[Tensor]) -> list[int]:
    """A log's list has real items only for the outputs that it shows."""
    pairs = enumerate(zip(printed, outputs, strict=False))
    shown = {number: item for number, (item, tensor) in pairs if tensor.offset is not None}
    padded = [*own, *printed[len(own) :]]
    return [shown.get(number, item) for number, item in enumerate(padded)]


def _hand_over(dump: Wiring, nodes: list[Node], log: Wiring, stand_in: int, matches: Mapping[str, int]) -> bool:
    """Give a stand-in's part to the dump's real node, and return whether there is one."""
    if not log.sources[stand_in]:
        return all(log.nodes[port.node].name in matches for port in log.consumers(Port(stand_in, 0)))
    source = log.sources[stand_in][0]
    if source is None or (producer := matches.get(log.nodes[source.node].name)) is None:
        return False
    output = Port(producer, source.number)
    reader = listing_consumer(dump, output) or next(iter(dump.consumers(output)), None)
    if reader and (entries := log.nodes[stand_in].attrs.get(INPUT_OFFSET_LIST)):
        node = nodes[reader.node]
        items = [*node.attrs.get(INPUT_OFFSET_LIST, ()), *[0] * len(node.inputs)][: len(node.inputs)]
        items[reader.number : reader.number + 1] = entries[:1]
        nodes[reader.node] = node.model_copy(update={"attrs": node.attrs | {INPUT_OFFSET_LIST: items}})
    return reader is not None
