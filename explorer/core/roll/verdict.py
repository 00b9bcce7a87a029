"""The tiling in an engineer's words."""

from explorer.core.presets import teaching_note
from explorer.core.report import Verdict
from explorer.core.roll.plan import Plan
from explorer.core.roll.platform import PRESETS, Platform
from explorer.core.roll.tiling import SMALL_ROW_BYTES, SMALL_TAIL_KEYS, Key, Tiling
from explorer.core.words import counted

KEY_TITLES = {
    Key.ONE_AXIS: "One axis",
    Key.WHOLE_PLANES: "Whole planes",
    Key.WHOLE_ROWS: "Whole rows",
    Key.UNALIGNED_ROWS: "Unaligned rows",
    Key.CUT_ROWS: "Cut rows",
    Key.SMALL_TAIL: "Small tail",
    Key.SMALL_TAIL_UNSHIFTED: "Small unshifted tail",
    Key.EMPTY: "Empty tensor",
}


def tiling_verdict(tiling: Tiling, plan: Plan | None, platform: Platform) -> Verdict:
    headline = KEY_TITLES[tiling.key]
    if plan:
        cores = f"{tiling.block_dim} of {platform.cores} cores"
        if tiling.block_dim >= platform.cores:
            cores = counted(tiling.block_dim, "core")
        headline += f": {counted(plan.tiles, 'tile')} on {cores}"
    elif tiling.key is not Key.EMPTY:
        headline += ", but no tile fits UB"
    headline += teaching_note(platform, PRESETS)
    return Verdict(headline, _reason(tiling, platform), (f"tiling key {tiling.key.value}",))


def _reason(tiling: Tiling, platform: Platform) -> str:
    axes, key = tiling.axes, tiling.key
    if key is Key.EMPTY:
        return "The tensor has no elements. One core is launched, and moves nothing."
    if key in SMALL_TAIL_KEYS:
        if axes.column_shift and axes.row_bytes < SMALL_ROW_BYTES:
            cause = f"A shifted row is only {axes.row_bytes} B, under {SMALL_ROW_BYTES} B"
        else:
            plane_bytes = axes.plane * axes.element_bytes
            cause = f"A plane is only {plane_bytes} B, under a {platform.cache_line_bytes} B cache line"
        return f"{cause}, so elements are reordered in vector registers instead of by copies."
    if key is Key.ONE_AXIS:
        return f"The roll comes down to one axis of {counted(axes.row, 'element')}, which the cores share evenly."
    if key is Key.WHOLE_PLANES:
        return (
            f"A plane of {axes.sizes[-2]:,} × {axes.row:,} fits a buffer in UB, so a tile is whole planes, and each "
            f"leaves in {counted(len(tiling.moves), 'rectangle')}."
        )
    return _rows_reason(tiling)


def _rows_reason(tiling: Tiling) -> str:
    axes, core_axis = tiling.axes, tiling.core_split.axis
    if tiling.key is Key.CUT_ROWS:
        if core_axis == axes.rank - 1:
            return (
                f"{axes.elements // axes.row} rows are too few for the cores, which get even runs of elements instead."
            )
        return (
            f"A row is charged {tiling.row_cost:,} elements, too many for a buffer in UB, so rows are moved in pieces."
        )
    if core_axis < axes.rank - 2:
        cause = "A plane is too large for a buffer in UB, but a row fits"
    else:
        cause = "The work is shared out by rows, and a row fits a buffer in UB"
    if not axes.column_shift:
        return f"{cause}. The last axis is unshifted, so rows move whole."
    wrap = f"{cause}. It wraps at byte {axes.wrap_column * axes.element_bytes:,}"
    if axes.aligned:
        return f"{wrap}, a multiple of 32, so rows are loaded whole and leave in two parts."
    return f"{wrap}, no multiple of 32, so the two sides of the wrap are separate tiles."
