"""The scheduler's text dump of a kernel graph, in its three layouts: flat, nested, and split into views."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, split_list
from explorer.core.words import shortened
from explorer.formats.ascgraph.kernel import Axis, Kernel, Node, Source, errors_at
from explorer.formats.ascgraph.serialized import ir_attr_value
from explorer.formats.protobuf_text import parse_message

_STRUCTURE_VIEW = "VIEW 2: Graph Structure"
_GRAPH = re.compile(r"(?<!\w)Graph: (.*)")
_AXIS = re.compile(r"(.+?)\(-?\d+\) *: *(.*)")
_NODE = re.compile(
    r"\[-?\d+\] (?P<name>.+) : (?:ascir\.ops\.)?(?P<op>\w+)|(?P<flat_name>.+): (?P<flat_op>\w+) \(-?\d+\)"
)
_FIELD = re.compile(r"\.(?P<key>\w+(?:\[\d+\])?)(?:\.(?P<part>[\w.]+))? *+(?P<sign>[=:]) *+(?P<value>.*)")
_STRING = r'"(?:[^"\\]|\\.)*+"'
_SOURCE = re.compile(r"(.+)\.([A-Za-z_]\w*(?:\[\d+\])?)")
_SKIPPED = {"loop_axis", "exec_condition", "tmp_buf", "api", "mem", "que", "buf"}
_AXIS_TYPES = {
    "ORIGINAL": "",
    "TILE_IN": "tile_inner",
    "TILE_OUT": "tile_outer",
    "BLOCK_IN": "block_inner",
    "BLOCK_OUT": "block_outer",
}
_AXIS_LISTS = {"axis": "axes", "vectorized_axis": "vectorized_axes"}
_EXPRESSION_LISTS = {"repeats": "sizes", "strides": "strides", "vectorized_strides": "vectorized_strides"}


class _Line(NamedTuple):
    number: int
    indent: int
    text: str

    @property
    def place(self) -> str:
        return f"line {self.number}"


def read_text_dump(text: str) -> Iterator[dict[str, object]]:
    """Yield a case for each dump in the text."""
    numbered = enumerate(text.split("\n"), start=1)
    lines = [_Line(number, len(line) - len(line.lstrip()), line.strip()) for number, line in numbered if line.strip()]
    if _STRUCTURE_VIEW in text or "VIEW 1: " in text:
        yield from _read_views(lines)
        return
    starts = [
        position
        for position, line in enumerate(lines[:-1])
        if _GRAPH.search(line.text) and lines[position + 1].text in ("Sizes:", "Axis:", "Nodes:")
    ]
    if not starts:
        raise CaseError("", "the dump is damaged: no line 'Graph: NAME' stands right before its 'Sizes:' or 'Nodes:'")
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        yield _read_graph(lines[start:end], is_closed=False)


def _read_views(lines: list[_Line]) -> Iterator[dict[str, object]]:
    section: list[_Line] | None = None
    awaits_end = False
    for line in lines:
        if section is not None and (line.text.startswith("VIEW ") or not line.text.strip("=")):
            yield _read_graph(section or [line], is_closed=True)
            section, awaits_end = None, False
        awaits_end = awaits_end or line.text.startswith("VIEW 1: ")
        if line.text.endswith(_STRUCTURE_VIEW):
            section = []
        elif section is not None and line.text.strip("-"):
            section.append(line)
    if awaits_end or section == []:
        raise CaseError(lines[-1].place, f"the dump is cut off before the end of {_STRUCTURE_VIEW!r}")
    if section:
        yield _read_graph(section, is_closed=False)


def _read_graph(lines: list[_Line], is_closed: bool) -> dict[str, object]:
    if not (title := _GRAPH.search(lines[0].text)):
        raise CaseError(lines[0].place, f"'Graph: NAME' should stand here, not {shortened(lines[0].text)!r}")
    kernel = Kernel(title[1].strip(), ["Read from the scheduler's text dump."])
    pending = deque(lines[1:])
    heading = ""
    while pending and heading != "Nodes:":
        line = pending.popleft()
        if line.text in ("Sizes:", "Axis:", "Nodes:"):
            heading = line.text
        elif heading == "Axis:":
            with errors_at(line.place):
                _read_axis(kernel, line.text)
    _read_nodes(kernel, pending)
    if not is_closed or heading != "Nodes:":
        kernel.check_not_cut_off(lines[-1].number)
        _check_last_node(kernel, lines[-1])
    return kernel.document()


def _check_last_node(kernel: Kernel, last_line: _Line) -> None:
    """The flat layout prints every list of every output, empty or not, so a cut shows there even in an Output."""
    *earlier, last = ("vectorized_strides" in (node.outputs or [{}])[-1] for node in kernel.nodes)
    name = shortened(kernel.nodes[-1].name)
    if earlier and all(earlier) and not last:
        raise CaseError(last_line.place, f"the text is cut off inside the node {name!r}")
    if not kernel.nodes[-1].outputs:
        kernel.notes.append(f"The last node, {name!r}, has no tensor, so the text may be cut off.")


def _read_axis(kernel: Kernel, text: str) -> None:
    axis = _AXIS.fullmatch(text)
    items = split_list(axis[2]) if axis else []
    if not axis or len(items) < 2:
        raise CaseError("", f"the dump is cut off or damaged: {shortened(text)!r} is not a whole axis")
    axis_type, size = (items[0], items[1][len("size:") :]) if items[1].startswith("size:") else (items[1], items[0])
    kernel.axes.append(Axis(axis[1], parse_expression(size), _AXIS_TYPES.get(axis_type, axis_type.lower())))


def _read_nodes(kernel: Kernel, pending: deque[_Line]) -> None:
    node_indent = pending[0].indent if pending else 0
    while pending:
        line = pending.popleft()
        if kernel.nodes and (field := _FIELD.fullmatch(line.text)):
            with errors_at(line.place):
                _read_field(kernel.nodes[-1], field, line, pending)
        elif header := _NODE.fullmatch(line.text):
            kernel.nodes.append(
                Node(header["name"] or header["flat_name"], header["op"] or header["flat_op"], line.place)
            )
        elif line.indent < node_indent and not any(_FIELD.fullmatch(later.text) for later in pending):
            return  # The log around the dump goes on.
        else:
            cause = "damaged" if pending else "cut off"
            raise CaseError(line.place, f"the dump is {cause}: {shortened(line.text)!r} is neither a node nor a field")


def _read_field(node: Node, field: re.Match[str], line: _Line, pending: deque[_Line]) -> None:
    key, part = field["key"], field["part"] or ""
    is_skipped = key in _SKIPPED or (key != "ir_attr" and part.partition(".")[0] in _SKIPPED)
    value = _whole_value(field["value"], pending, spans_lines=is_skipped or key == "ir_attr")
    if is_skipped:
        while pending and pending[0].indent > line.indent:
            pending.popleft()
    elif key == "ir_attr":
        node.attrs |= _ir_attrs(f".{part} = {value}" if part else value[1:-1])
    elif part == "dtype" or (field["sign"] == ":" and not part):
        node.output_numbers.setdefault(key, len(node.outputs))
        node.outputs.append({"dtype": dtype_name(value)})
    elif node.outputs and (name := part or key) in (*_AXIS_LISTS, *_EXPRESSION_LISTS, "vectorized"):
        node.outputs[-1] |= _view_lists(name, split_list(value))
    elif part or key in _EXPRESSION_LISTS:
        if not node.outputs:
            raise CaseError("", f"the dump is damaged: {shortened(line.text)!r} stands before its output's dtype")
    elif key != "axis":
        node.inputs += _sources(key, value, line.place)


def _whole_value(start: str, pending: deque[_Line], spans_lines: bool) -> str:
    """Return a field's value, with the further lines that its open brackets take in."""
    parts, depth = [start], _open_brackets(start)
    while depth > 0 and spans_lines and pending:
        parts.append(pending.popleft().text)
        depth += _open_brackets(parts[-1])
    if depth:
        cause = "damaged" if pending else "cut off"
        raise CaseError("", f"the dump is {cause}: the brackets of {shortened(start)!r} do not close")
    return " ".join(parts)


def _open_brackets(text: str) -> int:
    text = re.sub(f'{_STRING}|".*', "", text)
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _ir_attrs(text: str) -> dict[str, object]:
    """Read `.axis = i: 0.max = i: 9`, where nothing need stand between a value and the next name."""
    names = [found for found in re.finditer(rf'{_STRING}|".*|\.([A-Za-z_]\w*+) = ', text) if found[1]]
    attrs = {}
    for position, name in enumerate(names, start=1):
        written = text[name.end() : names[position].start() if position < len(names) else None].strip()
        try:
            value = parse_message("Value", [written])
        except CaseError:
            raise CaseError(
                "", f"the attribute {shortened(name[1])} has no whole value: {shortened(written)!r}"
            ) from None
        attrs[name[1]] = ir_attr_value(value)
    return attrs


def _view_lists(name: str, items: list[str]) -> dict[str, object]:
    if name in _AXIS_LISTS:
        return {_AXIS_LISTS[name]: items}
    if name == "vectorized" or (name == "vectorized_strides" and any(":" in item for item in items)):
        pairs = [item.partition(":") for item in items]
        strides = [parse_expression(stride) for _, _, stride in pairs]
        return {"vectorized_axes": [axis.strip() for axis, _, _ in pairs], "vectorized_strides": strides}
    return {_EXPRESSION_LISTS[name]: list(map(parse_expression, items))}


def _sources(port: str, value: str, place: str) -> list[Source]:
    """Return a port's connected inputs. A field that a later release adds gives none."""
    items = [_SOURCE.fullmatch(item) for item in split_list(value) if item != "nil"]
    if value and all(items):
        return [Source(item[1], item[2], place) for item in items if item]
    if re.fullmatch(r"x\d*", port):
        raise CaseError("", f"the dump is cut off or damaged: {shortened(value)!r} is not an input such as 'load.y'")
    return []
