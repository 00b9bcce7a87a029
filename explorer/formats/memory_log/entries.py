"""A log, sorted into headlines and the tables that belong to them."""

import re
from dataclasses import dataclass, field, replace

from explorer.core.memory.case import HEADLINE_CODES, Check
from explorer.core.memory.values import Constraint
from explorer.core.tensor_names import tensor_name
from explorer.formats.memory_log.messages import (
    HEADER,
    HEADLINES,
    INPUT_ROW,
    OUTPUT_ROW,
    Label,
    Message,
    thread_of,
    without_framing,
)

_CONSTRAINTS = {constraint.log_name: constraint for constraint in Constraint}
# Python shows a console message inside a repr, or a JSON log does, with its line breaks escaped.
_ESCAPED_BREAK = re.compile(r"(?<=[0-9]\])\\n")


@dataclass(slots=True)
class Table:
    node: Label
    constraint: Constraint
    header: Message
    rows: dict[int, Message] = field(default_factory=dict)


@dataclass(slots=True)
class Entry:
    """One headline and its tables, by node. Rows go to `latest`."""

    check: Check
    headline: Message
    tables: dict[str, Table] = field(default_factory=dict)
    latest: Table | None = None

    @property
    def node(self) -> Label:
        """The node that failed. A split's overrun does not name it."""
        if self.headline.has("node"):
            return self.headline.label("node")
        return next(iter(self.tables.values())).node if self.tables else self.headline.label("tail")

    @property
    def table_lines(self) -> int:
        return sum(1 + len(table.rows) for table in self.tables.values())

    def logged(self) -> dict[str, object]:
        fields = ("index", "actual", "expected")
        numbers = {name: self.headline.number(name) if self.headline.has(name) else None for name in fields}
        if self.check in (Check.CONCAT_ARITY, Check.SPLIT_ARITY):
            numbers["expected"] = 1
        return {"code": HEADLINE_CODES[self.check], "check": self.check.value, "node": self.node.name, **numbers}

    @property
    def tensor(self) -> str:
        """The tensor that the headline blames, or "". Of a concat's last part it names only the node."""
        headline = self.headline
        if headline.has("tail"):
            number = headline.number("tail_output") if headline.has("tail_output") else 0
            return tensor_name(headline.label("tail").name, number)
        if headline.has("producer"):
            return tensor_name(headline.label("producer").name, headline.number("output"))
        return tensor_name(self.node.name, headline.number("index")) if headline.has("index") else ""

    def is_echoed_by(self, other: "Entry") -> bool:
        """Workers that fail alike print each line once each."""
        return not self.tables and (self.check, self.headline.fields) == (other.check, other.headline.fields)

    def add_header(self, header: Message) -> None:
        node = header.label("node")
        if not (self.headline.has("node") and node == self.node):
            # A prefix that says "node: " would otherwise become part of the name.
            node = replace(node, name=node.name.rpartition("node: ")[2] or node.name)
        self.latest = self.tables.setdefault(node.name, Table(node, _CONSTRAINTS[header.text("type")], header))

    def add_row(self, row: Message) -> None:
        if self.latest and self.latest.constraint.on_inputs == row.has("producer"):
            self.latest.rows.setdefault(row.number("index"), row)


def read_entries(text: str) -> list[Entry]:
    """Return each failure once, in the order first met, from the copy with most table lines."""
    entries: list[Entry] = []
    latest: dict[str | None, Entry] = {}
    for number, whole_line in enumerate(text.split("\n"), start=1):
        if "ontinuous" not in whole_line and "aligned_size" not in whole_line and "nodes" not in whole_line:
            continue
        for line in _ESCAPED_BREAK.split(whole_line):
            thread, body = thread_of(line), without_framing(line)
            entry = latest.get(thread)
            if row := INPUT_ROW.search(body) or OUTPUT_ROW.search(body):
                if entry:
                    entry.add_row(Message(number, row.groupdict()))
            elif header := HEADER.search(body):
                if entry:
                    entry.add_header(Message(number, header.groupdict()))
            elif (fresh := _headline_entry(body, number)) and not (entry and entry.is_echoed_by(fresh)):
                latest[thread] = fresh
                entries.append(fresh)
    best: dict[tuple[object, ...], Entry] = {}
    for entry in entries:
        key = tuple(entry.logged().values())
        if key not in best or entry.table_lines > best[key].table_lines:
            best[key] = entry
    return list(best.values())


def _headline_entry(line: str, number: int) -> Entry | None:
    for check, pattern in HEADLINES.items():
        if found := pattern.search(line):
            return Entry(check, Message(number, found.groupdict()))
    return None
