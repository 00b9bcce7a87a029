"""A gather in numbers: what `take_along_axis` reads, and what the SIMT threads read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

import numpy as np

from explorer.core.errors import CaseError
from explorer.core.lowering.decision import Tried
from explorer.core.lowering.hazards import input_load
from explorer.core.lowering.simt.addresses import AddressPlan, Line, Thread
from explorer.core.lowering.simt.loads import Addressing, real_offset
from explorer.core.lowering.templates import Template
from explorer.core.row_major import Lanes, coordinates_of, offset_of
from explorer.core.words import listed

Numbers = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class IndexValues:
    """What the index buffer holds: the `typed` values, by offset, and everywhere else a seeded one below `limit`."""

    limit: int
    seed: int = 0
    typed: Mapping[int, int] | None = None

    def at(self, offset: Lanes) -> Lanes:
        """Return the value at an offset, by a formula, so that no buffer need exist."""
        if self.typed and isinstance(offset, np.ndarray):
            return np.frompyfunc(self.at, 1, 1)(offset.astype(object))
        if self.typed and offset in self.typed:
            return self.typed[offset]
        mixed = (offset + (self.seed * 0x632BE5AB + 1)) * 0x9E3779B97F4A7C15 % 2**64
        return ((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 >> 48) % self.limit


@dataclass(frozen=True, slots=True)
class Lookup:
    """The gather as it is meant, at the symbols' example values. `sizes` are the output's, and the index's.

    The strides are those of the buffers themselves, which the compiler's logical views do not always match.
    """

    axis: int
    sizes: Numbers
    input_sizes: Numbers
    input_strides: Numbers
    index_strides: Numbers
    values: IndexValues

    @classmethod
    def of(cls, decision: Tried, seed: int = 0) -> Self:
        """Raise `CaseError` if the case has no elements, or its example values do not fit together."""
        gather, examples, simt = decision.gather, decision.case.examples, decision.accepted.get(Template.SIMT)
        source, index = decision.operand_views
        load = input_load(decision.graph, gather, simt) if simt else None
        index_loads = decision.simt.index_loads if decision.simt else ()
        index_strides = (len(index_loads) == 1 and index_loads[0].right_strides) or index.strides

        sizes, input_sizes = examples(index.sizes), examples(source.sizes)
        shapes = f"the input is {listed(input_sizes)} and the output {listed(sizes)}"
        if min(sizes + input_sizes) < 1:
            raise CaseError("", f"{shapes}, and a size below 1 leaves no element")
        if any(dim != gather.axis and size < sizes[dim] for dim, size in enumerate(input_sizes)):
            raise CaseError(
                "values", f"at these example values {shapes}, which is larger on a dimension other than the axis"
            )
        input_strides = examples(tuple(load[1]) if load else source.strides)
        values = IndexValues(input_sizes[gather.axis])
        lookup = cls(gather.axis, sizes, input_sizes, input_strides, examples(index_strides), values)
        return lookup.with_values(seed, decision.case.index_values)

    @property
    def elements(self) -> int:
        return prod(self.sizes)

    @property
    def stored_index_sizes(self) -> Numbers:
        return tuple(size if stride else 1 for size, stride in zip(self.sizes, self.index_strides, strict=True))

    def with_values(self, seed: int, typed: Sequence[int] = ()) -> Self:
        """Return the lookup with other index values. The typed ones fill the stored elements in row-major order."""
        stored = self.stored_index_sizes
        offsets = (offset_of(coordinates_of(number, stored), self.index_strides) for number in range(prod(stored)))
        return replace(self, values=IndexValues(self.values.limit, seed, dict(zip(offsets, typed, strict=False))))

    def source(self, coordinates: Sequence[Lanes]) -> list[Lanes]:
        """Return the coordinates of the input element that an output element takes."""
        value = self.values.at(offset_of(coordinates, self.index_strides))
        return [*coordinates[: self.axis], value, *coordinates[self.axis + 1 :]]


@dataclass(frozen=True, slots=True)
class LoadRun:
    """A load of the threads whose right offset can be told."""

    node: str
    addressing: Addressing
    dims: tuple[tuple[int, int], ...]
    right_strides: Numbers


@dataclass(frozen=True, slots=True)
class Reads:
    """What a thread reads. `load_offsets` follow `Launch.loads`."""

    index_offset: Lanes
    index_value: Lanes
    input_offset: Lanes
    load_offsets: tuple[Lanes, ...]


@dataclass(frozen=True, slots=True)
class Launch:
    """The accepted SIMT candidate, ready to run.

    With `loaded_index`, the index values come from the first of `loads`. Otherwise the index region computes them,
    which is not carried out: each thread is then given the value that is meant for it.
    """

    lookup: Lookup
    plan: AddressPlan
    loads: tuple[LoadRun, ...]
    loaded_index: bool

    @classmethod
    def of(cls, decision: Tried, lookup: Lookup) -> Self | None:
        """Return None if SIMT was not accepted."""
        simt, case = decision.simt, decision.case
        if not simt:
            return None
        runs = (
            LoadRun(
                load.node,
                load.addressing,
                tuple((case.example(size), case.example(stride)) for size, stride in load.view.dims),
                case.examples(load.right_strides),
            )
            for load in simt.loads
            if load.right_strides
        )
        # Of loads that are read alike, one stands for all: a large graph has thousands.
        distinct: dict[LoadRun, LoadRun] = {}
        for run in runs:
            distinct.setdefault(replace(run, node=""), run)
        loads = tuple(distinct.values())
        loaded_index = len(simt.index_loads) == 1 and bool(simt.index_loads[0].right_strides)
        return cls(lookup, AddressPlan.of(simt.policy, case.example, simt.row_copy), loads, loaded_index)

    def run(self, position: Lanes, coordinates: Sequence[Lanes], working: list[Line] | None = None) -> Reads:
        """Run the thread at an output position. Its exact coordinates serve only the loads beside the policy."""
        thread = Thread(self.plan, working)
        index_offset, base = thread.locate(position)
        offsets = tuple(
            real_offset(each.addressing, each.dims, position, coordinates, index_offset) for each in self.loads
        )
        index_offset = offsets[0] if self.loaded_index else offset_of(coordinates, self.lookup.index_strides)
        value = self.lookup.values.at(index_offset)
        if working is not None:
            working.append(Line("index value", f"index buffer [{index_offset}]", value, wrapped=False))
        return Reads(index_offset, value, thread.input_offset(base, value), offsets)
