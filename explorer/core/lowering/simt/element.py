"""One output element followed through the gather: what it should read, what its thread reads, and the working."""

from dataclasses import dataclass, replace

from explorer.core.lowering.simt.addresses import Line
from explorer.core.lowering.simt.lookup import Launch, Lookup, Numbers, Reads
from explorer.core.row_major import offset_of, position_of


@dataclass(frozen=True, slots=True)
class Element:
    """`source` and `offset` say what NumPy takes. Both are None where the index value is out of range, and it raises.

    `reads` and `working` are the SIMT thread's, if there is one. `misread` has each load that is read at a wrong
    offset, with that offset and the right one.
    """

    coordinates: Numbers
    position: int
    index_offset: int
    index_value: int
    source: Numbers | None
    offset: int | None
    reads: Reads | None = None
    working: tuple[Line, ...] = ()
    misread: tuple[tuple[str, int, int], ...] = ()

    @property
    def reads_wrong_input(self) -> bool:
        if self.reads is None or self.offset is None:
            return self.offset is None
        return bool((self.reads.input_offset - self.offset) % 2**64)

    @property
    def is_wrong(self) -> bool:
        return self.reads_wrong_input or bool(self.misread)


def follow(lookup: Lookup, launch: Launch | None, coordinates: Numbers) -> Element:
    position = position_of(coordinates, lookup.sizes)
    source = lookup.source(coordinates)
    value, limit = source[lookup.axis], lookup.values.limit
    source[lookup.axis] %= limit
    taken = tuple(source) if -limit <= value < limit else None
    offset = None if taken is None else offset_of(taken, lookup.input_strides)
    index_offset = offset_of(coordinates, lookup.index_strides)
    element = Element(coordinates, position, index_offset, value, taken, offset)
    if not launch:
        return element

    working: list[Line] = []
    reads = launch.run(position, coordinates, working)
    misread = {
        load.node: (load.node, real, right)
        for load, real in zip(launch.loads, reads.load_offsets, strict=True)
        if (real - (right := offset_of(coordinates, load.right_strides))) % 2**64
    }
    return replace(element, reads=reads, working=tuple(working), misread=tuple(misread.values()))
