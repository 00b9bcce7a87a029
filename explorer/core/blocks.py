"""Sizes in whole blocks. The unified buffer is addressed, and a DMA moves, 32 bytes at a time."""

BLOCK_BYTES = 32


def rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step


def whole_blocks(size_bytes: int) -> int:
    """Return a size rounded up to blocks.

    >>> whole_blocks(64), whole_blocks(65)
    (64, 96)
    """
    return rounded_up(size_bytes, BLOCK_BYTES)
