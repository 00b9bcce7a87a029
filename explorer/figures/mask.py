"""Stride masks, as bits under their dimensions."""

from explorer.core.view.view import MASK_BITS, View
from explorer.core.words import shortened
from explorer.figures.grid import Cell, Panel
from explorer.figures.theme import DATA, NEUTRAL, PADDING, SHARED

MASK_LEGEND = {
    "1: the stride changes the address": DATA,
    "0: the stride is 0": SHARED,
    "1, but the size is 1, so the stride has no effect": PADDING,
}


def mask_panel(name: str, title: str, view: View) -> Panel:
    """Return a grid of sizes, strides and mask bits."""
    columns, mask = [], view.stride_mask
    for dim, (size, stride) in enumerate(view.dims):
        if dim >= MASK_BITS:
            colour, label, meaning = NEUTRAL, "–", f"the mask has only {MASK_BITS} bits"
        elif not mask >> dim & 1:
            colour, label, meaning = SHARED, "0", "stride 0"
        elif size == 1:
            colour, label, meaning = PADDING, "1 (idle)", "set, but with size 1 the stride has no effect"
        else:
            colour, label, meaning = DATA, "1", f"adds {1 << dim} to the mask"
        hover = f"dim {dim}: size {size}, stride {stride}\n{meaning}"
        facts = [Cell(NEUTRAL, shortened(str(value), 24), hover) for value in (size, stride)]
        columns.append([*facts, Cell(colour, label, hover)])
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Panel(name, title, rows, ("size", "stride", "mask bit"), [f"dim {dim}" for dim in range(view.rank)])
