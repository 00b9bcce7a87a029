"""What hints at the cause of a mismatch, beyond the offsets that GE compares."""

from explorer.core.blocks import rounded_up
from explorer.core.memory.case import Port
from explorer.core.memory.checks.sizes import ALIGNMENT
from explorer.core.memory.values import Layout, Mode
from explorer.core.memory.wiring import Wiring


def mistaken_stride(layout: Layout, index: int) -> str | None:
    """Name the size that seems to have been used in place of the stride, between a row and the one before it."""
    previous, row = layout.rows[index - 1], layout.rows[index]
    if layout.mode is Mode.OFFSET_LIST or previous.offset is None or row.offset is None:
        return None
    room, data = row.offset - previous.offset, previous.no_align_size or 0
    lookalikes = {
        rounded_up(data, ALIGNMENT): f"its data rounded up to {ALIGNMENT}",
        previous.aligned_size: "its aligned size",
        previous.size: "its recorded size",
        data: "its data size without padding",
    }
    return f"{room:,} B, which is {lookalikes[room]}" if room > 0 and room in lookalikes else None


def other_readers(wiring: Wiring, tensor: Port, node: int | None) -> list[int]:
    """Return the nodes that read a constrained node's input beside it. They are the usual cause of a mismatch."""
    readers = dict.fromkeys(port.node for port in wiring.consumers(tensor) if port.node != node)
    return [] if node == tensor.node else list(readers)
