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
        return f"The kernel reorders elements in vector registers instead of by copies. {cause}."
    if key is Key.ONE_AXIS:
        return (
            "The roll is done as a 1D roll, which is divided evenly among the cores. The axis has "
            f"{counted(axes.row, 'element')}."
        )
    if key is Key.WHOLE_PLANES:
        return (
            "The kernel moves whole planes (the last two axes), because a plane fits a buffer in UB. Each plane of "
            f"{axes.sizes[-2]:,} × {axes.row:,} is stored as {counted(len(tiling.moves), 'rectangle')}."
        )
    return _rows_reason(tiling)


def _rows_reason(tiling: Tiling) -> str:
    axes, core_axis = tiling.axes, tiling.core_split.axis
    if tiling.key is Key.CUT_ROWS:
        if core_axis == axes.rank - 1:
            return (
                "There are too few rows for the cores, so the work is divided by elements instead. The tensor has "
                f"{counted(axes.elements // axes.row, 'row')}."
            )
        return (
            "The kernel moves each row in pieces, because a row does not fit a buffer in UB. A row needs space for "
            f"{counted(tiling.row_cost, 'element')}."
        )
    if core_axis < axes.rank - 2:
        cause = "A plane is too large for a buffer in UB, but a row fits"
    else:
        cause = "The work is divided among the cores by rows, and a row fits a buffer in UB"
    if not axes.column_shift:
        return f"{cause}. The last axis is not shifted, so each row is moved in one piece."
    wrap = f"{cause}. A row wraps at byte {axes.wrap_column * axes.element_bytes:,}"
    if axes.aligned:
        return f"{wrap}, which is a multiple of 32, so rows are loaded whole and stored in two parts."
    return f"{wrap}, which is not a multiple of 32, so the two sides of the wrap are separate tiles."
