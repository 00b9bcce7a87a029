"""A kernel graph as a reader collects it, and the `graph` case that it becomes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from explorer.core.case import CASE_VERSION
from explorer.core.errors import CaseError
from explorer.core.graph.operators import SINKS
from explorer.core.report import json_data
from explorer.core.symbolic import Expr
from explorer.core.words import counted, shortened

SCHEDULED_NOTE = (
    "The graph is already scheduled. The dump names no template or role, so it is analysed as a raw graph, "
    "and the verdict need not be the compiler's."
)


class Source(NamedTuple):
    """What an input reads: a node, and one of its outputs by number or by name."""

    node: str
    port: int | str
    place: str


class Axis(NamedTuple):
    """`type` is empty for an original axis, and otherwise says how scheduling made it."""

    name: str
    size: Expr
    type: str = ""


@dataclass(eq=False)
class Node:
    """`place` says where the file has the node. An output holds the fields of the case's tensor."""

    name: str
    op: str
    place: str
    attrs: dict[str, object] = field(default_factory=dict)
    inputs: list[Source] = field(default_factory=list)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    output_numbers: dict[str, int] = field(default_factory=dict)


@dataclass(eq=False)
class Kernel:
    """`notes` become the case's description: where it is from, and what was guessed or lost."""

    name: str
    notes: list[str]
    axes: list[Axis] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)

    @cached_property
    def nodes_by_name(self) -> dict[str, Node]:
        """The finished graph's nodes. A repeated name is left for the analysis to report."""
        return {node.name: node for node in reversed(self.nodes)}

    def output_read_by(self, source: Source) -> tuple[Node, int]:
        name = shortened(source.node)
        if not (node := self.nodes_by_name.get(source.node)):
            raise CaseError(source.place, f"an input reads {name!r}, but the graph has no such node; is it cut off?")
        number = source.port if isinstance(source.port, int) else _output_number(node, source.port)
        if number is None or number >= len(node.outputs):
            wanted, has = shortened(str(source.port)), counted(len(node.outputs), "output")
            raise CaseError(source.place, f"an input reads output {wanted} of {name!r}, which has {has}")
        return node, number

    def check_not_cut_off(self, last_line: int) -> None:
        """Judge a file that has no closing line by its graph, which should end in an output."""
        place = f"line {last_line}"
        if not self.nodes:
            raise CaseError(place, "the text is cut off before the graph's first node")
        last = self.nodes[-1]
        named = f"{shortened(last.name)!r} ({shortened(last.op)})"
        view_lengths = [{len(output.get(key, ())) for key in ("axes", "sizes", "strides")} for output in last.outputs]
        if any(len(lengths) > 1 for lengths in view_lengths) or (last.op == "Output" and not last.inputs):
            raise CaseError(place, f"the text is cut off inside the node {named}")
        if last.op in SINKS or any(source.node == last.name for node in self.nodes for source in node.inputs):
            return
        if last.op != "Data" or not last.outputs or not any(node.op in SINKS for node in self.nodes):
            raise CaseError(place, f"the text is cut off: it ends at {named}, whose result reaches no Output")
        self.notes.append(f"Nothing reads the last node, {named}, so the text may be cut off.")

    def document(self) -> dict[str, object]:
        vectorized = any(output.get("vectorized_axes") for node in self.nodes for output in node.outputs)
        notes = [*self.notes, SCHEDULED_NOTE] if vectorized or any(axis.type for axis in self.axes) else self.notes
        return {
            "version": CASE_VERSION,
            "kind": "graph",
            "name": self.name,
            "description": " ".join(notes),
            "axes": [
                {key: json_data(part) for key, part in axis._asdict().items() if part != ""} for axis in self.axes
            ],
            "nodes": [self._node_document(node) for node in self.nodes],
        }

    def _node_document(self, node: Node) -> dict[str, object]:
        read = map(self.output_read_by, node.inputs)
        parts = {
            "inputs": [f"{producer.name}:{number}" if number else producer.name for producer, number in read],
            "attrs": {key: value for key, value in node.attrs.items() if value not in (None, [])},
            "outputs": [{key: value for key, value in output.items() if value} for output in node.outputs],
        }
        return {"name": node.name, "op": node.op} | {key: json_data(part) for key, part in parts.items() if part}


def indexed_port(port: str) -> int | None:
    """Return the number of a port that is written as `y[1]`."""
    return int(indexed[1]) if (indexed := re.fullmatch(r"\w+\[([0-9]{1,9})\]", port)) else None


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Give a place to the errors that have none."""
    try:
        yield
    except CaseError as error:
        raise CaseError(error.field or place, error.message) from None


def _output_number(node: Node, port: str) -> int | None:
    if port in node.output_numbers:
        return node.output_numbers[port]
    # A node that names none of its outputs has one, whatever its readers call it.
    is_first = port == "y" or not node.output_numbers
    number = indexed_port(port)
    return 0 if number is None and is_first else number
