"""What the checks work out: layouts, their rows and extents, and failures."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import ParamSpec

from explorer.core.memory import case
from explorer.core.memory.case import Check, Port
from explorer.core.memory.findings import CheckError, MemoryFinding

_Arguments = ParamSpec("_Arguments")


class Constraint(Enum):
    """The four ways in which a node can need its tensors back to back, in the order that GE checks them."""

    CONTINUOUS_INPUT = Check.CONTINUOUS_INPUT, case.CONTINUOUS_INPUT, "ContinuousInput", "continuous inputs"
    CONTINUOUS_OUTPUT = Check.CONTINUOUS_OUTPUT, case.CONTINUOUS_OUTPUT, "ContinuousOutput", "continuous outputs"
    CONCAT = Check.NO_PADDING_INPUT, case.NO_PADDING_INPUT, "NoPaddingContinuousInput", "phony concat"
    SPLIT = Check.NO_PADDING_OUTPUT, case.NO_PADDING_OUTPUT, "NoPaddingContinuousOutput", "phony split"

    def __init__(self, check: Check, flag: str, log_name: str, title: str) -> None:
        self.check = check
        self.flag = flag
        self.log_name = log_name
        self.title = title
        self.on_inputs = log_name.endswith("Input")
        self.side = "input" if self.on_inputs else "output"
        self.is_padded = not log_name.startswith("NoPadding")


_CONSTRAINTS_BY_CHECK = (
    {constraint.check: constraint for constraint in Constraint}
    | dict.fromkeys((Check.INPUT_ATTRS, Check.CONCAT_ARITY, Check.CONCAT_EXTENT), Constraint.CONCAT)
    | dict.fromkeys((Check.OUTPUT_ATTRS, Check.SPLIT_ARITY, Check.SPLIT_EXTENT), Constraint.SPLIT)
)


def constraint_of(check: Check) -> Constraint:
    return _CONSTRAINTS_BY_CHECK[check]


class Skip(StrEnum):
    UNASSIGNED = "unassigned"
    FFTS = "ffts"
    BUFFER_POOL = "buffer_pool"


class Mode(StrEnum):
    STRIDE = "stride"
    OFFSET_LIST = "offset_list"


class StrideSource(StrEnum):
    ALIGNED = "aligned size"
    FUSION = "fusion entry"
    SLICE = "slice size"


@dataclass(frozen=True, slots=True)
class Failure:
    """A failed check on the node at position `node`. `cause` is a clause about `tensor`, or about the node."""

    finding: MemoryFinding
    check: Check
    node: int
    index: int | None = None
    actual: int | None = None
    expected: int | None = None
    tensor: Port | None = None
    cause: str = ""
    logged_tensor: str = ""  # Stands in for `tensor` if only a log's headline states the failure.

    @property
    def stated(self) -> tuple[object, ...]:
        """What a log's headline says of it."""
        return self.finding, self.check, self.node, self.index, self.actual, self.expected


@dataclass(frozen=True, slots=True)
class Row:
    """One port of a layout. A number is None where it is absent, fails, or was not reached by the walk."""

    tensor: Port | None
    offset: int | None = None
    expected: int | None = None
    stride: int | None = None
    stride_source: StrideSource | None = None
    entry: int | None = None
    size: int | None = None
    aligned_size: int | None = None
    no_align_size: int | None = None

    @property
    def error(self) -> int:
        """How many bytes above its expected offset the tensor starts."""
        return 0 if self.offset is None or self.expected is None else self.offset - self.expected


@dataclass(frozen=True, slots=True)
class Extent:
    """The last part of a concat or split, nested ones followed to their end, against the block that holds them all."""

    tail: Port
    tail_start: int
    tail_end: int
    block: Port
    block_start: int
    block_end: int

    @property
    def overrun(self) -> int:
        return max(self.tail_end - self.block_end, 0)


@dataclass(frozen=True, slots=True)
class Layout:
    """One constraint of one node, worked out even if GE skips it. The walk placed the first `walked` rows."""

    node: int
    constraint: Constraint
    skipped: Skip | None
    mode: Mode
    slice_dim: int
    base: int | None
    rows: tuple[Row, ...]
    walked: int
    extent: Extent | None
    failures: tuple[Failure, ...]

    @property
    def key(self) -> tuple[int, Constraint]:
        return self.node, self.constraint

    @property
    def is_sliced(self) -> bool:
        """Whether this is a concat or split on an inner dimension, whose parts may take turns in memory."""
        return not self.constraint.is_padded and self.slice_dim > 0


def or_none(size: Callable[_Arguments, int], *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> int | None:
    try:
        return size(*args, **kwargs)
    except CheckError:
        return None
