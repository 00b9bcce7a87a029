"""The messages of the memory checks, found anywhere in a line. Every repeat is bounded, so a search is linear."""

import re
from dataclasses import dataclass

from explorer.core.memory.case import FUSION_STRIDES, INPUT_OFFSET_LIST, OUTPUT_OFFSET_LIST, SLICE_DIM, Check
from explorer.core.memory.checks.log_text import CUT_MARK

_NUMBER = r"-?[0-9]{1,20}+(?![0-9])"
_SHAPE = r"shape: \[(?P<shape>[-0-9,\x20]{0,3000}+)\]"
_DTYPE = r"(?P<dtype>DT_\w{1,30}+)"
_OP = r"\((?P<op>.{0,200}?)\)"


def _label(group: str) -> str:
    return rf"(?P<{group}>.{{1,300}}?(?:, topo_id: |{re.escape(CUT_MARK)}){_NUMBER})"


def _pattern(template: str) -> re.Pattern[str]:
    """Compile a template in which `<name>` is a number, `<<name>>` a node's label, and a space any run of spaces."""
    text = re.sub(r"(?<!\?P)<([a-z_]+)>(?!>)", lambda slot: f"(?P<{slot[1]}>{_NUMBER})", template)
    text = re.sub(r"<<([a-z]+)>>", lambda slot: _label(slot[1]), text)
    return re.compile(text.replace(" ", r"[ \t]++"))


_MISMATCH = r"node memory check failed\. node: <<node>>, "
_PRODUCER = "input_index: <index>, input node <<producer>>, out_index: <output>, "
_OFFSETS = "offset: <actual>, expect_offset: <expected>"
_OVERRUN = r"node memory size check failed\. valid "
_BLOCK = r"\[<block_start>, <expected>\), "
_TAIL = "out_offset: <tail_start>, out_offset_end: <actual>, "

# A no-padding mismatch holds the padded one's text, so it is tried first.
HEADLINES = {
    Check.NO_PADDING_INPUT: _pattern(f"nopadding continuous input {_MISMATCH}{_PRODUCER}{_OFFSETS}"),
    Check.NO_PADDING_OUTPUT: _pattern(f"nopadding continuous output {_MISMATCH}out_index: <index>, {_OFFSETS}"),
    Check.CONTINUOUS_INPUT: _pattern(f"continuous input {_MISMATCH}{_PRODUCER}{_OFFSETS}"),
    Check.CONTINUOUS_OUTPUT: _pattern(f"continuous output {_MISMATCH}out_index: <index>, {_OFFSETS}"),
    Check.CONCAT_EXTENT: _pattern(
        f"nopadding continuous input {_OVERRUN}offset{_BLOCK}last real input node {_TAIL}"
        "last real input node: <<tail>>, phony concat node: <<node>>"
    ),
    Check.SPLIT_EXTENT: _pattern(
        f"nopadding continuous output {_OVERRUN}memory range: {_BLOCK}last PhonySplit: <<tail>>, "
        f"out_index: <tail_output>, {_TAIL}first PhonySplit input node: <<producer>>, out_index: <output>"
    ),
    Check.INPUT_ATTRS: _pattern(f"as input nodes for <<node>>{_OP}, attr {OUTPUT_OFFSET_LIST}"),
    Check.OUTPUT_ATTRS: _pattern(f"as output nodes for <<node>>{_OP}, all output nodes either"),
    Check.CONCAT_ARITY: _pattern(
        "node <<node>> need nopadding continuous input, should only has one output, but actual output size: <actual>"
    ),
    Check.SPLIT_ARITY: _pattern(
        "node <<node>> need nopadding continuous output, should only has one input, but actual input size: <actual>"
    ),
}
HEADER = _pattern(
    f"node: <<node>>{_OP}, (?P<type>(?:NoPadding)?Continuous(?:Input|Output)), (?:in|out)put nodes size: <ports>"
    f"(?:, (?:in|out)put0 {_SHAPE}, {_DTYPE}, size: <size>)?(?:, {SLICE_DIM}: <slice_dim>)?"
)
# The closing bracket shows that a row was not cut short.
_ROW_FACTS = (
    f"offset: <offset>, get size: <size>, 512_aligned_size: {_NUMBER}, no_aligned_size: {_NUMBER}, {_SHAPE} {_DTYPE}"
    f"(?:, {FUSION_STRIDES}: <fusion_stride>)?(?:, (?:{OUTPUT_OFFSET_LIST}|{INPUT_OFFSET_LIST}): <entry>)?"
    rf"(?P<suspended>, suspend output)?(?:, {SLICE_DIM}: <slice_dim>)?(?:, no attrs)?\]"
)
INPUT_ROW = _pattern(rf"input <index>: \[<<producer>> out <output>, {_ROW_FACTS}")
OUTPUT_ROW = _pattern(rf"output <index>: \[{_ROW_FACTS}")
NO_HEADLINE = _pattern(r"(?:special node memory check failed\. type: |attrs check failed\. graph: ).{0,600}")
# The wording of a mismatch or an overrun, which is found far more quickly than its parts.
FAILURE_TEXT = re.compile(r"check failed\. (?:node:|valid) .{0,800}")

_THREAD = re.compile(r"\[[\w.]{1,100}+:[0-9]{1,9}\] ?([0-9]{1,20}) ++\w{1,100}+:")
_FRAMING = re.compile(r"ErrorNo: -?[0-9]{1,20}\([^)]{0,80}\)|E19999\W{0,3}\[PID: ?[0-9]{1,20}\]")
_LABEL_PARTS = re.compile(rf"(?:(.*),\s+topo_id:\s+|.*{re.escape(CUT_MARK)})(-?[0-9]+)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Label:
    """A node as a log names it. A name that GE cut short stands for the whole."""

    name: str
    topo_id: int

    @classmethod
    def read(cls, text: str) -> "Label":
        [(name, topo_id)] = _LABEL_PARTS.findall(text)[:1]
        return cls(name or text, int(topo_id))


@dataclass(frozen=True, slots=True)
class Message:
    line: int
    fields: dict[str, str | None]

    def has(self, field: str) -> bool:
        return self.fields.get(field) is not None

    def text(self, field: str) -> str:
        return self.fields[field] or ""

    def number(self, field: str) -> int:
        return int(self.text(field))

    def label(self, field: str) -> Label:
        return Label.read(self.text(field))


def thread_of(line: str) -> str | None:
    found = _THREAD.search(line)
    return found[1] if found else None


def without_framing(line: str) -> str:
    """Return the line from where GE's own prefix ends, since a framework's prefix may also say "node"."""
    found = _FRAMING.search(line)
    return line[found.end() :] if found else line
