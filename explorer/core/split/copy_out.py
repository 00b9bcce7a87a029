"""The copy-out rule (`split_utils.h`): scalar writes up to a block boundary, one DMA, and scalar writes after it."""

from dataclasses import dataclass

from explorer.core.blocks import BLOCK_BYTES
from explorer.core.split.case import uint32


@dataclass(frozen=True, slots=True)
class CopyOut:
    """How `count` elements from a byte address in UB are written. Head, body, tail and offsets count elements."""

    address: int
    count: int
    element_bytes: int
    block_bytes: int
    head: int
    body: int
    tail: int
    overruns: bool

    @property
    def body_bytes(self) -> int:
        return uint32(self.body * self.element_bytes)

    @property
    def tail_offset(self) -> int | None:
        return uint32(self.head + self.body) if self.tail else None

    @property
    def end_address(self) -> int:
        return self.address + self.count * self.element_bytes


def copy_out(address: int, count: int, element_bytes: int, block_bytes: int = BLOCK_BYTES) -> CopyOut:
    """Return the three parts of a copy. One that lies strictly inside a block overruns: its body's length underflows.

    >>> copy = copy_out(4, 20, 4)
    >>> copy.head, copy.body_bytes, copy.tail, copy_out(4, 1, 4).body_bytes
    (7, 32, 5, 4294967264)
    """
    size_bytes = count * element_bytes
    head_bytes, tail_bytes = (-address % block_bytes, (address + size_bytes) % block_bytes) if count else (0, 0)
    body_bytes = size_bytes - head_bytes - tail_bytes
    head, body, tail = (part // element_bytes for part in (head_bytes, body_bytes % 2**64, tail_bytes))
    return CopyOut(address, count, element_bytes, block_bytes, head, uint32(body), tail, body_bytes < 0)
