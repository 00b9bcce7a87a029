"""The walk over a constrained node's tensors, which compares each offset with the expected one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from explorer.core.case import INT64_MIN
from explorer.core.memory.case import FUSION_STRIDES, INPUT_OFFSET_LIST, OUTPUT_OFFSET_LIST, Port
from explorer.core.memory.checks.sizes import aligned_size, checked_sum, no_align_size, offset_of, slice_size
from explorer.core.memory.findings import CheckError, MemoryFinding
from explorer.core.memory.values import Constraint, Failure, Mode, Row, StrideSource, or_none
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Trace
from explorer.core.words import counted, shortened

# GE marks "no row yet" with this running offset, so a row that really ends at it lets the next go unchecked.
NO_ROW_YET = -1


def list_item(items: Sequence[int], number: int, attribute: str, owner: str) -> int:
    if number >= len(items):
        cause = f"needs item {number} of {attribute} on {shortened(owner)}, which has {counted(len(items), 'item')}"
        raise CheckError(MemoryFinding.NO_LIST_ENTRY, cause)
    return items[number]


def producer_item(wiring: Wiring, output: Port, attribute: str) -> int:
    """Return an output's item in a list on its node."""
    producer = wiring.nodes[output.node]
    return list_item(producer.attrs.get(attribute, ()), output.number, attribute, producer.name)


def listing_consumer(wiring: Wiring, output: Port) -> Port | None:
    """Return the first consumer with an offset list. After memory is assigned, an empty list counts as absent."""
    consumers = wiring.consumers(output)
    return next((port for port in consumers if wiring.nodes[port.node].attrs.get(INPUT_OFFSET_LIST)), None)


def consumer_entry(wiring: Wiring, output: Port) -> int:
    """Return where a split's output is to lie in the block, which is 0 if no consumer says."""
    if not (port := listing_consumer(wiring, output)):
        return 0
    consumer = wiring.nodes[port.node]
    return list_item(consumer.attrs[INPUT_OFFSET_LIST], port.number, INPUT_OFFSET_LIST, consumer.name)


def connected(tensor: Port | None) -> Port:
    if tensor is None:
        raise CheckError(MemoryFinding.UNCONNECTED, "is not connected")
    return tensor


@dataclass(slots=True)
class Walk:
    """One walk. It goes on after a mismatch, where GE would stop, and ends at any other failure."""

    wiring: Wiring
    node: int
    constraint: Constraint
    trace: Trace
    tensors: Sequence[Port | None] = field(init=False)
    mode: Mode = field(init=False)
    base: int | None = None
    walked: int = 0
    expected: dict[int, int] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    _row: int = 0

    def __post_init__(self) -> None:
        self.tensors = self.wiring.row_tensors(self.node, self.constraint)
        uses_list = not self.constraint.is_padded and self.trace.check("Is an offset list given?", self._has_list())
        self.mode = Mode.OFFSET_LIST if uses_list else Mode.STRIDE
        try:
            self._follow_list() if uses_list else self._follow_strides()
        except CheckError as error:
            self.trace.about(f"{self.constraint.side} {self._row}").decide("Can the check continue?", f"no: it {error}")
            self._fail(error.finding, cause=error.cause)

    def rows(self) -> tuple[Row, ...]:
        return tuple(self._row_of(index, port) if port else Row(None) for index, port in enumerate(self.tensors))

    def _has_list(self) -> bool:
        ports = filter(None, self.tensors)
        if not self.constraint.on_inputs:
            return any(listing_consumer(self.wiring, port) for port in ports)
        first = next(ports, None)
        return bool(first and self.wiring.nodes[first.node].attrs.get(OUTPUT_OFFSET_LIST))

    def _follow_strides(self) -> None:
        """Each offset is expected one stride after the previous actual offset, right or wrong."""
        previous, stride, running = 0, 0, NO_ROW_YET
        for index, tensor in enumerate(self.tensors):
            self._row = index
            port = connected(tensor)
            previous_stride = stride
            if self.constraint.is_padded:
                stride, offset = self._stride(port), offset_of(self.wiring.tensor(port))
            else:
                offset, stride = offset_of(self.wiring.tensor(port)), self._stride(port)
            self.walked += 1
            if running != NO_ROW_YET:
                self._compare(offset, running, previous_offset=previous, stride=previous_stride)
            previous, running = offset, checked_sum(offset, stride)

    def _follow_list(self) -> None:
        """Each offset is expected at its entry from a base, and the base comes from the first row."""
        first = connected(self.tensors[0])
        offset, entry = offset_of(self.wiring.tensor(first)), self._entry(first)
        if offset < entry:
            cause = f"is at {offset:,}, below its entry {entry:,} in the offset list, so the block would start below 0"
            raise CheckError(MemoryFinding.NEGATIVE_BASE, cause)
        base = (offset - entry - INT64_MIN) % 2**64 + INT64_MIN
        self.base = self.trace.decide("Where is the base?", base, first_offset=offset, entry=entry)
        for index, tensor in enumerate(self.tensors):
            self._row = index
            port = connected(tensor)
            offset = offset_of(self.wiring.tensor(port))
            if self.constraint.on_inputs or self.wiring.consumers(port):
                entry = self._entry(port)
                self._compare(offset, checked_sum(base, entry), base=base, entry=entry)
            self.walked += 1

    def _compare(self, offset: int, expected: int, **terms: int) -> None:
        self.expected[self._row] = expected
        trace = self.trace.about(f"{self.constraint.side} {self._row}")
        if not trace.check("Is the offset as expected?", offset == expected, **terms, expected=expected, offset=offset):
            self._fail(MemoryFinding.OFFSET_MISMATCH, offset, expected)

    def _fail(
        self, finding: MemoryFinding, actual: int | None = None, expected: int | None = None, cause: str = ""
    ) -> None:
        check, tensor = self.constraint.check, self.tensors[self._row]
        self.failures.append(Failure(finding, check, self.node, self._row, actual, expected, tensor, cause))

    def _stride_source(self, port: Port) -> StrideSource:
        if self.constraint.on_inputs and FUSION_STRIDES in self.wiring.nodes[port.node].attrs:
            return StrideSource.FUSION
        return StrideSource.ALIGNED if self.constraint.is_padded else StrideSource.SLICE

    def _stride(self, port: Port) -> int:
        match self._stride_source(port):
            case StrideSource.FUSION:
                return producer_item(self.wiring, port, FUSION_STRIDES)
            case StrideSource.ALIGNED:
                return aligned_size(self.wiring.tensor(port))
            case StrideSource.SLICE:
                return slice_size(self.wiring.tensor(port), self.wiring.slice_dim(self.node))

    def _entry(self, port: Port) -> int:
        if self.constraint.on_inputs:
            return producer_item(self.wiring, port, OUTPUT_OFFSET_LIST)
        return consumer_entry(self.wiring, port)

    def _row_of(self, index: int, port: Port) -> Row:
        tensor, by_stride = self.wiring.tensor(port), self.mode is Mode.STRIDE
        return Row(
            port,
            tensor.offset,
            self.expected.get(index),
            stride=or_none(self._stride, port) if by_stride else None,
            stride_source=self._stride_source(port) if by_stride else None,
            entry=None if by_stride else or_none(self._entry, port),
            size=tensor.size,
            aligned_size=or_none(aligned_size, tensor),
            no_align_size=or_none(no_align_size, tensor),
        )
