"""The piece of a graph that a headline and its tables show."""

from typing import Any

from explorer.core.dtypes import UNDEFINED, dtype_name
from explorer.core.errors import CaseError
from explorer.core.memory.case import (
    FUSION_STRIDES,
    INPUT_OFFSET_LIST,
    MAX_PORTS,
    OUTPUT_OFFSET_LIST,
    SLICE_DIM,
    UNKNOWN_OP,
    Check,
)
from explorer.core.tensor_names import tensor_name
from explorer.core.words import shortened
from explorer.formats.memory_log.entries import Entry, Table
from explorer.formats.memory_log.messages import Label, Message

# A short line can state many ports, so they are counted over the whole log.
MAX_LOG_PORTS = 1_000_000
_Data = dict[str, Any]


class LogTooLargeError(CaseError):
    """A fault of the whole log, and not of the one table at which it shows."""


class GraphBuilder:
    """Turns a log's entries into nodes, one entry at a time."""

    def __init__(self) -> None:
        self._ports = 0
        self._named: dict[str, _Data] = {}
        self._stand_in_inputs: list[_Data] = []
        self._stand_in_consumers: list[_Data] = []

    def nodes(self, entry: Entry) -> list[_Data]:
        self._named, self._stand_in_inputs, self._stand_in_consumers = {}, [], []
        block = self._add_headline(entry)
        tables = list(entry.tables.values())
        for table, following in zip(tables, [*tables[1:], None], strict=False):
            node = self._add_header(table)
            if table.constraint.on_inputs:
                self._add_input_table(node, table)
            else:
                block = self._add_output_table(node, table, block, following, entry.check)
        named = sorted(self._named.values(), key=lambda node: node["id"])
        return [*self._stand_in_inputs, *named, *self._stand_in_consumers]

    def _add_headline(self, entry: Entry) -> str | None:
        """Return the tensor that the failing split divides, if the headline names it."""
        headline, node = entry.headline, self._node(entry.node)
        if headline.has("op"):
            node["op"] = headline.text("op")
        if entry.check is Check.CONCAT_EXTENT:
            self._output(node, 0, headline)["offset"] = headline.number("block_start")
        if entry.check is not Check.SPLIT_EXTENT:
            return None
        producer, number = self._node(headline.label("producer")), headline.number("output")
        start, end = headline.number("block_start"), headline.number("expected")
        self._output(producer, number, headline).update(offset=start, size=end - start)
        node["inputs"] = [block := tensor_name(producer["name"], number)]
        return block

    def _add_header(self, table: Table) -> _Data:
        node = self._node(table.node)
        node["op"] = table.header.text("op")
        node.setdefault("attrs", {})[table.constraint.flag] = True
        for message in (table.header, *table.rows.values()):
            if message.has("slice_dim"):
                node["attrs"][SLICE_DIM] = message.number("slice_dim")
        return node

    def _add_input_table(self, node: _Data, table: Table) -> None:
        header = table.header
        inputs = self._grown(node.setdefault("inputs", []), header.number("ports"), None, header)
        if header.has("shape"):
            self._output(node, 0, header).update(_tensor(header))
        for index, row in table.rows.items():
            producer, number = self._node(row.label("producer")), row.number("output")
            self._output(producer, number, row).update(_tensor(row), offset=row.number("offset"))
            self._grown(inputs, _count_up_to(index, row), None, row)[index] = tensor_name(producer["name"], number)
            for note, attribute in (("fusion_stride", FUSION_STRIDES), ("entry", OUTPUT_OFFSET_LIST)):
                if row.has(note):
                    items = producer.setdefault("attrs", {}).setdefault(attribute, [])
                    self._grown(items, number + 1, 0, row)[number] = row.number(note)

    def _add_output_table(
        self, node: _Data, table: Table, block: str | None, following: Table | None, check: Check
    ) -> str | None:
        """Return the node's last output, which the next table's node divides."""
        header, name = table.header, node["name"]
        if header.has("shape"):
            node["input_descs"] = [_tensor(header)]
            if block is None:
                block = f"{name}/input"
                self._stand_in_inputs.append({"name": block, "op": UNKNOWN_OP, "outputs": [_tensor(header)]})
        node["inputs"] = [block]
        ports = max([header.number("ports"), *(index + 1 for index in table.rows)])
        if ports < 1:
            return None
        self._output(node, ports - 1, header)
        for index, row in sorted(table.rows.items()):
            # Before memory is assigned, GE prints 0 for every offset.
            offset = {} if check is Check.OUTPUT_ATTRS else {"offset": row.number("offset")}
            self._output(node, index, row).update(_tensor(row), **offset)
            if following and index == ports - 1:
                consumer = self._node(following.node)
            elif row.has("suspended"):
                continue
            else:
                consumer = {"name": f"{name}/consumer_{index}", "op": UNKNOWN_OP, "inputs": [tensor_name(name, index)]}
                self._stand_in_consumers.append(consumer)
            if row.has("entry"):
                consumer.setdefault("attrs", {})[INPUT_OFFSET_LIST] = [row.number("entry")]
        return tensor_name(name, ports - 1)

    def _node(self, label: Label) -> _Data:
        return self._named.setdefault(label.name, {"name": label.name, "op": UNKNOWN_OP, "id": label.topo_id})

    def _output(self, node: _Data, number: int, message: Message) -> _Data:
        outputs = node.setdefault("outputs", [])
        self._grown(outputs, _count_up_to(number, message), {"dtype": UNDEFINED, "shape": []}, message)
        # The fillers are one object, so the one that is about to change is copied.
        outputs[number] = output = dict(outputs[number])
        return output

    def _grown(self, items: list[Any], length: int, filler: object, message: Message) -> list[Any]:
        missing = max(length - len(items), 0)
        if length > MAX_PORTS:
            raise CaseError(f"line {message.line}", f"the table exceeds the limit of {MAX_PORTS:,} ports on a node")
        self._ports += missing
        if self._ports > MAX_LOG_PORTS:
            raise LogTooLargeError(f"line {message.line}", f"the log exceeds the limit of {MAX_LOG_PORTS:,} ports")
        items += [filler] * missing
        return items


def _count_up_to(index: int, message: Message) -> int:
    if index < 0:
        raise CaseError(f"line {message.line}", f"a port cannot have the index {index}")
    return index + 1


def _tensor(message: Message) -> _Data:
    dims = message.text("shape")
    try:
        shape = [int(dim) for dim in dims.split(",")] if dims.strip() else []
        return {"dtype": dtype_name(message.text("dtype")), "shape": shape, "size": message.number("size")}
    except CaseError as error:
        raise CaseError(f"line {message.line}", error.message) from None
    except ValueError:
        raise CaseError(f"line {message.line}", f"[{shortened(dims)}] is not a shape") from None
