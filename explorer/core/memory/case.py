"""The `memory` case: a model graph, with the offsets that GE gave to its tensors."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, StrictBool, StrictStr, field_validator, model_validator

from explorer.core.case import INT64_MAX, INT64_MIN, MAX_NODES, MAX_RANK, Case, Dtype, Int64, Model
from explorer.core.errors import CaseError
from explorer.core.tensor_names import split_tensor_name
from explorer.core.words import counted, nearest_hint, shortened

MAX_PORTS = 100_000
# The op of a node that a log names but does not describe.
UNKNOWN_OP = "Unknown"

CONTINUOUS_INPUT = "continuous_input"
CONTINUOUS_OUTPUT = "continuous_output"
NO_PADDING_INPUT = "_no_padding_continuous_input"
NO_PADDING_OUTPUT = "_no_padding_continuous_output"
OUTPUT_REUSE_INPUT = "_output_reuse_input"
REFERENCE = "reference"
SLICE_DIM = "_reuse_input_on_dim_index"
FUSION_STRIDES = "_output_offset_for_buffer_fusion"
OUTPUT_OFFSET_LIST = "_output_offset_list_for_continuous"
INPUT_OFFSET_LIST = "_input_offset_list_for_continuous"
NO_TILING = "_tensor_no_tiling_mem_type"
MAX_SHAPE = "_tensor_max_shape"

CONTINUOUS_FLAGS = (CONTINUOUS_INPUT, CONTINUOUS_OUTPUT, NO_PADDING_INPUT, NO_PADDING_OUTPUT)
FLAG_ATTRS = (*CONTINUOUS_FLAGS, OUTPUT_REUSE_INPUT, REFERENCE)
LIST_ATTRS = (FUSION_STRIDES, OUTPUT_OFFSET_LIST, INPUT_OFFSET_LIST)
# Of these four, only the presence counts.
BUFFER_POOL_ATTRS = ("_buffer_pool_id", "_buffer_pool_size")
FFTS_ATTRS = ("_ffts_sub_graph", "_ffts_plus_sub_graph")


class _AttrType(NamedTuple):
    title: str
    fits: Callable[[Any], bool]


def _is_int64(value: object) -> bool:
    return type(value) is int and INT64_MIN <= value <= INT64_MAX


_FLAG = _AttrType("true or false", lambda value: isinstance(value, bool))
_NUMBER = _AttrType("a whole number in the int64 range", _is_int64)
_LIST = _AttrType(
    "a list of whole numbers in the int64 range",
    lambda value: isinstance(value, list | tuple) and all(map(_is_int64, value)),
)
_NODE_ATTR_TYPES = dict.fromkeys(FLAG_ATTRS, _FLAG) | dict.fromkeys(LIST_ATTRS, _LIST) | {SLICE_DIM: _NUMBER}
_TENSOR_ATTR_TYPES = {NO_TILING: _FLAG, MAX_SHAPE: _LIST}


def _checked_attrs(attrs: dict[str, Any], types: Mapping[str, _AttrType]) -> dict[str, Any]:
    for name, value in attrs.items():
        if name in types and not types[name].fits(value):
            raise CaseError(name, f"must be {types[name].title}, not {shortened(repr(value))}")
    return attrs


class Check(StrEnum):
    """GE's checks. The first four run before memory is assigned, and the others after."""

    INPUT_ATTRS = "input_attrs"
    OUTPUT_ATTRS = "output_attrs"
    SPLIT_ARITY = "split_arity"
    CONCAT_ARITY = "concat_arity"
    CONTINUOUS_INPUT = "continuous_input"
    CONTINUOUS_OUTPUT = "continuous_output"
    NO_PADDING_INPUT = "no_padding_input"
    NO_PADDING_OUTPUT = "no_padding_output"
    CONCAT_EXTENT = "concat_extent"
    SPLIT_EXTENT = "split_extent"


# The failures for which GE prints a headline, so that a log can state them.
HEADLINE_CODES = {
    Check.INPUT_ATTRS: "memory.input_attrs_conflict",
    Check.OUTPUT_ATTRS: "memory.output_attrs_conflict",
    Check.SPLIT_ARITY: "memory.split_arity",
    Check.CONCAT_ARITY: "memory.concat_arity",
    Check.CONTINUOUS_INPUT: "memory.offset_mismatch",
    Check.CONTINUOUS_OUTPUT: "memory.offset_mismatch",
    Check.NO_PADDING_INPUT: "memory.offset_mismatch",
    Check.NO_PADDING_OUTPUT: "memory.offset_mismatch",
    Check.CONCAT_EXTENT: "memory.overrun",
    Check.SPLIT_EXTENT: "memory.overrun",
}


class Port(NamedTuple):
    """An input or an output: its node's position in the case, and its own number on that node."""

    node: int
    number: int


class Tensor(Model):
    """An output, or a node's own description of an input."""

    dtype: Dtype
    shape: Annotated[tuple[Int64, ...], Field(max_length=MAX_RANK)]
    format: StrictStr = "ND"
    size: Int64 = 0
    offset: Int64 | None = None
    name: StrictStr | None = None
    reuse_input: Int64 | None = None
    shape_range: tuple[tuple[Int64, Int64], ...] | None = None
    attrs: dict[str, Any] = Field(default_factory=dict)

    @field_validator("attrs")
    @classmethod
    def _check_attrs(cls, attrs: dict[str, Any]) -> dict[str, Any]:
        return _checked_attrs(attrs, _TENSOR_ATTR_TYPES)


class Node(Model):
    """An operator. In `attrs`, an empty list is not the same as an absent one."""

    name: Annotated[StrictStr, Field(min_length=1)]
    op: StrictStr
    id: Int64 | None = None
    inputs: Annotated[tuple[StrictStr | None, ...], Field(max_length=MAX_PORTS)] = ()
    outputs: Annotated[tuple[Tensor, ...], Field(max_length=MAX_PORTS)] = ()
    input_descs: tuple[Tensor | None, ...] | None = None
    input_names: tuple[StrictStr | None, ...] | None = None
    attrs: dict[str, Any] = Field(default_factory=dict)

    @field_validator("attrs")
    @classmethod
    def _check_attrs(cls, attrs: dict[str, Any]) -> dict[str, Any]:
        return _checked_attrs(attrs, _NODE_ATTR_TYPES)

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        for field, items in (("input_descs", self.input_descs), ("input_names", self.input_names)):
            if items and len(items) > len(self.inputs):
                raise CaseError(field, f"{counted(len(items), 'item')} for {counted(len(self.inputs), 'input')}")
        return self

    def own_desc(self, number: int) -> Tensor | None:
        """Return the node's own description of an input, if it has one."""
        return self.input_descs[number] if self.input_descs and number < len(self.input_descs) else None


class Logged(Model):
    """The failure that a log's headline states."""

    code: StrictStr
    check: Check
    node: StrictStr
    index: Annotated[Int64, Field(ge=0)] | None = None
    actual: Int64 | None = None
    expected: Int64 | None = None

    @model_validator(mode="after")
    def _check_headline(self) -> Self:
        code = HEADLINE_CODES[self.check]
        if self.code != code:
            raise CaseError("code", f"the check {self.check} logs {code!r}, not {shortened(self.code)!r}")
        stated = {"index": code == "memory.offset_mismatch"}
        stated |= dict.fromkeys(("actual", "expected"), not code.endswith("conflict"))
        for field, is_stated in stated.items():
            if is_stated == (getattr(self, field) is None):
                raise CaseError(field, f"{code} {'needs a' if is_stated else 'has no'} number here")
        return self


class MemoryCase(Case):
    """Do this model graph's offsets meet its continuous-memory constraints?

    A case that was read from a log has `logged`. An edit trades that for `excerpt`: the log's failure need no longer
    hold, but what the log left out is still no fault. `unmatched` lists what a log has and its dump has not.
    `logged_tensor` is the tensor that the log's headline names, and `has_dump` says that a dump gave the other nodes.
    """

    kind: Literal["memory"] = "memory"
    nodes: Annotated[tuple[Node, ...], Field(max_length=MAX_NODES)]
    offsets_assigned: StrictBool = True
    logged: Logged | None = None
    logged_tensor: StrictStr = ""
    has_dump: StrictBool = False
    excerpt: StrictBool = False
    unmatched: tuple[StrictStr, ...] = ()

    @model_validator(mode="after")
    def _check_wiring(self) -> Self:
        positions = self.positions()
        self.sources(positions)
        if self.logged and self.logged.node not in positions:
            raise CaseError("logged.node", f"no node is named {shortened(self.logged.node)!r}")
        return self

    def positions(self) -> dict[str, int]:
        """Return each node's position, by name."""
        positions: dict[str, int] = {}
        for position, node in enumerate(self.nodes):
            if (first := positions.setdefault(node.name, position)) != position:
                raise CaseError(f"nodes[{position}].name", f"{shortened(node.name)!r} already names nodes[{first}]")
        return positions

    def sources(self, positions: Mapping[str, int]) -> list[list[Port | None]]:
        """Return the output that each input of each node reads."""
        sources: list[list[Port | None]] = [[] for _ in self.nodes]
        for position, node in enumerate(self.nodes):
            for number, written in enumerate(node.inputs):
                try:
                    sources[position].append(None if written is None else self.output_named(written, positions))
                except CaseError as error:
                    raise CaseError(f"nodes[{position}].inputs[{number}]", error.message) from None
        return sources

    def output_named(self, written: str, positions: Mapping[str, int]) -> Port:
        """Return the output that is written as `node` or `node:1`. A node's whole name wins over the split."""
        name, number = split_tensor_name(written, positions)
        if name not in positions:
            nearby = [node.name for node in self.nodes[:_HINTED_NODES]]
            raise CaseError("", f"no node is named {shortened(name)!r}; {nearest_hint(name, nearby)}")
        outputs = len(self.nodes[positions[name]].outputs)
        if number >= outputs:
            raise CaseError("", f"{shortened(name)!r} has {counted(outputs, 'output')}, so no output {number}")
        return Port(positions[name], number)

    def symbols(self) -> list[str]:
        """A model graph holds numbers only, so a large one need not be searched."""
        return []


# Looking for the nearest name is slow, and graphs that people type are small.
_HINTED_NODES = 500
