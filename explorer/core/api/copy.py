"""The DMA descriptor of a copy between global memory and the unified buffer (`CalculateDmaParams`)."""

from dataclasses import dataclass, replace
from enum import StrEnum

from explorer.core.api.call import Call, Operand, loop_offset
from explorer.core.api.case import CopyCase
from explorer.core.api.tile import C_TYPES, Tile
from explorer.core.dtypes import dtype_bytes
from explorer.core.report import Trace
from explorer.core.symbolic import Expr, is_equal

PAD_AXES = 4  # A burst, the burst count and two hardware loops.
NDDMA_AXES = 5


class Merge(StrEnum):
    """What became of an axis, and so why."""

    DROPPED = "dropped"
    INNERMOST = "innermost"
    AFTER_TILE_INNER = "after_tile_inner"
    JOINED = "joined"
    APART = "apart"


class PaddingMode(StrEnum):
    NORMAL = "normal"
    COMPACT = "compact"


@dataclass(frozen=True, slots=True)
class Group:
    """Axes that the DMA walks as one. The unit group, which the compiler adds, has none."""

    size: Expr = 1
    gm_stride: Expr = 1
    ub_stride: Expr = 1
    axes: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Loop:
    """One of the two hardware loops. Its strides run from start to start."""

    size: Expr = 1
    gm_stride_bytes: Expr = 0
    ub_stride_bytes: Expr = 0


@dataclass(frozen=True, slots=True)
class Descriptor:
    """The arguments of `DataCopyPad`. A gap runs from the end of one burst to the start of the next."""

    block_count: Expr
    block_len: Expr
    gm_gap: Expr = 0
    ub_gap: Expr = 0
    padding_mode: PaddingMode = PaddingMode.NORMAL
    loops: tuple[Loop, ...] = ()  # Loop 1, the inner one, then loop 2.


@dataclass(frozen=True, slots=True)
class CopyPlan:
    """`Load` and `Store` have a descriptor; `Nddma` has its five axes instead."""

    merges: tuple[Merge, ...]
    groups: tuple[Group, ...]
    descriptor: Descriptor | None
    nddma_axes: tuple[Group, ...]
    call: Call


def plan_copy(case: CopyCase, trace: Trace) -> CopyPlan:
    tile = case.tile
    merges, groups = _merge_axes(case, tile, trace)
    if trace.check("Is the copy an Nddma, which takes any strides?", case.op == "Nddma", op=case.op):
        inner = [replace(group, size=tile.actual(group.size)) for group in groups[-NDDMA_AXES:]]
        axes = (*[Group()] * (NDDMA_AXES - len(inner)), *inner)
        return CopyPlan(merges, groups, None, axes, _call(case, tile, groups[:-NDDMA_AXES], "DataCopyNddma"))

    last_strides = (groups[-1].gm_stride, groups[-1].ub_stride) if groups else ()
    is_burst = bool(groups) and all(stride in (0, 1) for stride in last_strides)
    if not trace.check("Are both strides of the innermost group 0 or 1?", is_burst, strides=last_strides):
        groups = (*groups, Group())
    descriptor = _descriptor(case, tile, groups, trace)
    templates = C_TYPES[case.dtype], f"AscendC::PaddingMode::{descriptor.padding_mode.title()}"
    return CopyPlan(
        merges, groups, descriptor, (), _call(case, tile, groups[:-PAD_AXES], "DataCopyPadExtend", *templates)
    )


def copy_result(case: CopyCase, plan: CopyPlan) -> dict[str, object]:
    result: dict[str, object] = {"merged": _columns(plan.groups)}
    if not (descriptor := plan.descriptor):
        return result | {"nddma": _columns(plan.nddma_axes), "call": plan.call}
    gm_side, ub_side = ("dst", "src") if case.op == "Store" else ("src", "dst")
    loop_mode = {
        "sizes": [loop.size for loop in descriptor.loops],
        f"{gm_side}_strides_bytes": [loop.gm_stride_bytes for loop in descriptor.loops],
        f"{ub_side}_strides_bytes": [loop.ub_stride_bytes for loop in descriptor.loops],
    }
    return result | {
        "padding_mode": descriptor.padding_mode,
        "block_count": descriptor.block_count,
        "block_len": descriptor.block_len,
        f"{gm_side}_stride": descriptor.gm_gap,
        f"{ub_side}_stride": descriptor.ub_gap,
        "loop_mode": loop_mode if descriptor.loops else None,
        "call": plan.call,
    }


def _merge_axes(case: CopyCase, tile: Tile, trace: Trace) -> tuple[tuple[Merge, ...], tuple[Group, ...]]:
    """Walk from the innermost axis out (`MergeAxesInfo`), and return both lists outermost first."""
    merges: list[Merge] = []
    groups: list[Group] = []
    for axis in reversed(range(tile.rank)):
        merge = _merge_of(case, tile, axis, groups[-1] if groups else None, trace.about(f"axis {tile.names[axis]}"))
        merges.append(merge)
        if merge is Merge.JOINED:
            groups[-1] = replace(groups[-1], size=groups[-1].size * case.sizes[axis], axes=(axis, *groups[-1].axes))
        elif merge is not Merge.DROPPED:
            groups.append(Group(case.sizes[axis], case.gm_strides[axis], case.ub_strides[axis], (axis,)))
    return tuple(reversed(merges)), tuple(reversed(groups))


def _merge_of(case: CopyCase, tile: Tile, axis: int, inside: Group | None, trace: Trace) -> Merge:
    gm_stride, ub_stride = case.gm_strides[axis], case.ub_strides[axis]
    if trace.check("Are both strides 0?", gm_stride == 0 and ub_stride == 0, gm_stride=gm_stride, ub_stride=ub_stride):
        # A last axis of size 1 stays when it is what spaces the elements out in UB, one to a block.
        spaces_out = inside is None and axis > 0 and case.ub_strides[axis - 1] not in (0, 1)
        if not trace.check("Is it the end of a row that is padded in UB?", spaces_out):
            return Merge.DROPPED
    trace.check("Is it the innermost remaining axis?", inside is None)
    if inside is None:
        return Merge.INNERMOST
    if trace.check("Is the next axis tile-inner?", tile.is_tile_inner[axis + 1], next_axis=tile.names[axis + 1]):
        return Merge.AFTER_TILE_INNER
    for memory, stride, inner_stride in (("GM", gm_stride, inside.gm_stride), ("UB", ub_stride, inside.ub_stride)):
        span = inner_stride * inside.size
        question = f"Does it continue the group inside it in {memory}?"
        if not trace.check(question, is_equal(stride, span), stride=stride, span_inside=span):
            return Merge.APART
    return Merge.JOINED


def _descriptor(case: CopyCase, tile: Tile, groups: tuple[Group, ...], trace: Trace) -> Descriptor:
    row = groups[-1].size
    if trace.check("Is there only one group, so that one burst is enough?", len(groups) == 1, groups=len(groups)):
        return Descriptor(1, tile.actual(row))
    rows = groups[-2]
    is_compact = trace.check(
        "Are all axes after the first not tile-inner?", not any(tile.is_tile_inner[1:]), tile_inner=case.tile_inner
    ) and trace.check(
        "Are the bursts contiguous in UB?", is_equal(row, rows.ub_stride), length=row, ub_stride=rows.ub_stride
    )
    loops: tuple[Loop, ...] = ()
    if trace.check(
        "Are there more than two groups, so that hardware loops are needed?", len(groups) > 2, groups=len(groups)
    ):
        element_bytes = dtype_bytes(case.dtype)
        used = [
            Loop(tile.actual(group.size), group.gm_stride * element_bytes, group.ub_stride * element_bytes)
            for group in reversed(groups[-PAD_AXES:-2])
        ]
        loops = (*used, Loop())[:2]
    return Descriptor(
        block_count=tile.actual(rows.size),
        block_len=tile.actual(row),
        gm_gap=tile.actual(rows.gm_stride - row),
        ub_gap=rows.ub_stride - tile.actual(row),
        padding_mode=PaddingMode.COMPACT if is_compact else PaddingMode.NORMAL,
        loops=loops,
    )


def _call(case: CopyCase, tile: Tile, outer: tuple[Group, ...], api_name: str, *templates: str) -> Call:
    gm_offset = case.offset + loop_offset([group.gm_stride for group in outer])
    ub_offset = loop_offset([group.ub_stride for group in outer])
    source, target = (ub_offset, gm_offset) if case.op == "Store" else (gm_offset, ub_offset)
    trips = tuple(tile.actual(group.size) for group in outer)
    return Call(api_name, templates, trips, (Operand("src", offset=source),), (Operand("dst", offset=target),))


def _columns(groups: tuple[Group, ...]) -> dict[str, list[Expr]]:
    return {
        "sizes": [group.size for group in groups],
        "gm_strides": [group.gm_stride for group in groups],
        "ub_strides": [group.ub_stride for group in groups],
    }
