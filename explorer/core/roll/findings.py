"""What a user should know about a roll's tiling, in words."""

from explorer.core.report import FindingType, Severity, Trace
from explorer.core.roll.axes import Normalisation
from explorer.core.roll.case import Observed, RollCase
from explorer.core.roll.comparison import compare
from explorer.core.roll.plan import REGISTER_BYTES, Plan, store_axis
from explorer.core.roll.platform import Platform
from explorer.core.roll.tiling import FLAT_KEYS, SMALL_TAIL_KEYS, Key, Tiling
from explorer.core.words import counted

DTYPES_WITHOUT_KERNEL = frozenset({"int16", "uint16", "uint64", "float64"})
# Below this a tile can cut a small-tail pattern, and above it a tile can have 65,536 rows, which a copy cannot count.
SAFE_UB_BYTES = range(2304, 2**22)
MAX_RUN = 2**31
MAX_NAMED_FIELDS = 8


class RollFinding(FindingType):
    NO_CACHE_LINE = "roll.no_cache_line", Severity.ERROR, "The platform reports no cache line size."
    NO_VECTOR_SIZE = "roll.no_vector_size", Severity.ERROR, "The platform reports no vector register size."
    SHAPE_MISMATCH = "roll.shape_mismatch", Severity.ERROR, "The output's shape is not the input's."
    RANK = "roll.rank", Severity.ERROR, "The tensor has more than 8 axes."
    TOO_MANY_SHIFTS = "roll.too_many_shifts", Severity.ERROR, "There are several shifts but no dims."
    NO_SHIFT = "roll.no_shift", Severity.ERROR, "There is neither a shift nor a dim."
    LENGTH_MISMATCH = "roll.length_mismatch", Severity.ERROR, "Shifts and dims differ in number."
    DIM_RANGE = "roll.dim_range", Severity.ERROR, "A dim is out of range."
    DIVIDE_BY_ZERO = "roll.divide_by_zero", Severity.ERROR, "The host divides by 0 cores or by a tile of 0 elements."
    SHIFT_OVERFLOW = "roll.shift_overflow", Severity.ERROR, "The sum of an axis's shifts overflows int64."
    RUN_OVERFLOW = "roll.run_overflow", Severity.ERROR, "A small-tail kernel's distance to the wrap overflows int32."
    NO_CAPACITY = "roll.no_capacity", Severity.ERROR, "A buffer holds no element, so the kernel cannot advance."
    UB_OVERFLOW = "roll.ub_overflow", Severity.ERROR, "The kernel reserves more UB than there is."
    UNCHECKED_ATTRS = (
        "roll.unchecked_attrs",
        Severity.WARNING,
        "Invalid shifts or dims are accepted because the tensor is empty.",
    )
    DTYPE_UNSUPPORTED = "roll.dtype_unsupported", Severity.WARNING, "No kernel is registered for the dtype."
    FOREIGN_PLATFORM = (
        "roll.foreign_platform",
        Severity.WARNING,
        "The kernels were not written for these hardware sizes.",
    )
    PADDED_ROWS = "roll.padded_rows", Severity.WARNING, "The tiling reserves at least twice a row's size in UB."
    LOW_UB_FILL = "roll.low_ub_fill", Severity.WARNING, "There are many tiles, on average under a quarter full."
    OBSERVED_DIFFERS = "roll.observed_differs", Severity.WARNING, "The observed tiling is not the computed one."
    OBSERVED_MATCHES = "roll.observed_matches", Severity.INFO, "The observed tiling is the computed one."
    EMPTY = "roll.empty", Severity.INFO, "The tensor has no elements."
    NO_OP = "roll.no_op", Severity.INFO, "Every effective shift is 0, so the roll is a copy."
    IDLE_CORES = "roll.idle_cores", Severity.INFO, "Some cores get no work."
    IMBALANCE = "roll.imbalance", Severity.INFO, "The last core has less than half the work of the others."
    SMALL_SHARES = "roll.small_shares", Severity.INFO, "Each core moves less than a cache line."
    FEW_ROWS = "roll.few_rows", Severity.INFO, "Rows are cut because there are fewer rows than cores."
    UNALIGNED_SHIFT = "roll.unaligned_shift", Severity.INFO, "The wrap point of a row is not 32-byte aligned."
    BYTE_HALF_UB = "roll.byte_half_ub", Severity.INFO, "The tiling counts each one-byte element as two bytes."
    COUNT_DIFFERS = "roll.count_differs", Severity.INFO, "UbCount is not the number of tiles that a core moves."


def add_dtype_finding(case: RollCase, trace: Trace) -> None:
    if case.dtype in DTYPES_WITHOUT_KERNEL:
        trace.find(
            RollFinding.DTYPE_UNSUPPORTED,
            f"The tiling accepts {case.dtype}, but no kernel is registered for it. A roll only moves bytes, so view "
            "the tensor as another dtype of the same size.",
        )


def add_observed_finding(observed: Observed, tiling: Tiling, trace: Trace) -> None:
    fields = compare(observed, tiling)
    differing = [field for field in fields if field.differs]
    if not differing:
        parts = {"tiling key": observed.tiling_key, "64 words of tiling data": observed.tiling_data}
        given = " and the ".join(name for name, value in parts.items() if value is not None)
        trace.find(RollFinding.OBSERVED_MATCHES, f"The computed tiling equals the observed one: the {given}.")
        return
    named = [f"{field.name} is {field.observed}, computed {field.ours}" for field in differing[:MAX_NAMED_FIELDS]]
    if rest := differing[MAX_NAMED_FIELDS:]:
        named.append(f"also {', '.join(field.name for field in rest)}")
    trace.find(
        RollFinding.OBSERVED_DIFFERS,
        f"The observed tiling differs in {counted(len(differing), 'field')}: {'; '.join(named)}. "
        "Check the dtype, the platform and the CANN release.",
    )


def add_overflow_findings(case: RollCase, normalisation: Normalisation, tiling: Tiling, trace: Trace) -> None:
    for axis in normalisation.overflowed_axes:
        got, due = normalisation.written_shifts[axis], case.exact_shifts[axis]
        effect = f"{got}, which happens to be right" if got == due else f"{got} instead of {due}"
        message = f"The shifts of axis {axis} overflow int64 when they are added, so the axis is shifted by {effect}."
        trace.find(RollFinding.SHIFT_OVERFLOW, message, f"axis {axis}")
    if tiling.key in SMALL_TAIL_KEYS:
        axes, axis = tiling.axes, store_axis(tiling)
        run = max(axes.shifts[axis], axes.sizes[axis] - axes.shifts[axis]) * axes.strides[axis]
        if run >= MAX_RUN:
            trace.find(
                RollFinding.RUN_OVERFLOW,
                f"The kernel keeps the distance to the next wrap in 32 signed bits, and here it reaches {run:,} "
                "elements. The real kernel does not follow this plan: it loses data, writes out of bounds or divides "
                "by zero. Roll the tensor in parts of under 2^31 elements.",
            )


def add_platform_findings(platform: Platform, tiling: Tiling, plan: Plan | None, trace: Trace) -> None:
    ub_bytes, line, vector = platform.ub_bytes, platform.cache_line_bytes, platform.vector_bytes
    if plan is None:
        message = (
            f"With {ub_bytes:,} B of UB a buffer holds {counted(tiling.max_elements, 'element')}: the kernel cannot "
            "advance."
        )
        trace.find(RollFinding.NO_CAPACITY, message)
    elif (reserved := plan.buffers.total_bytes) > ub_bytes:
        message = f"The kernel reserves {reserved:,} B of UB, {reserved - ub_bytes:,} B more than there is."
        trace.find(RollFinding.UB_OVERFLOW, message)
    if line != REGISTER_BYTES or vector != REGISTER_BYTES or ub_bytes not in SAFE_UB_BYTES:
        trace.find(
            RollFinding.FOREIGN_PLATFORM,
            "The kernels assume a 256 B cache line, 256 B registers and from 2,304 B to under 4 MiB of UB; this "
            f"platform has {line} B, {vector} B and {ub_bytes:,} B. The plan shows what the tiling intends, and the "
            "real kernel may crash or misplace data.",
        )


def add_core_findings(platform: Platform, tiling: Tiling, trace: Trace) -> None:
    axes, used, share, cores = tiling.axes, tiling.block_dim, tiling.share, platform.cores
    if not any(axes.shifts):
        trace.find(
            RollFinding.NO_OP, "Every effective shift is 0. The kernel is still launched, and makes a plain copy."
        )
    if used < cores:
        message = (
            f"The work is divided into parts of {counted(share, 'element')}, which leaves {cores - used} of the "
            f"{cores} cores idle."
        )
        trace.find(RollFinding.IDLE_CORES, message)
    if 2 * (last := axes.elements - (used - 1) * share) < share:
        trace.find(
            RollFinding.IMBALANCE,
            f"The last core moves {counted(last, 'element')}, and each other core moves {share:,}.",
        )
    if tiling.key in FLAT_KEYS and used > 1 and share * axes.element_bytes < platform.cache_line_bytes:
        trace.find(
            RollFinding.SMALL_SHARES,
            f"Each of {used} cores moves only {share * axes.element_bytes} B, so several of them work on the same "
            f"{platform.cache_line_bytes} B cache line.",
        )
    if tiling.key is Key.CUT_ROWS and tiling.core_split.axis == axes.rank - 1:
        message = (
            f"The tensor has only {counted(axes.elements // axes.row, 'row')} for {counted(cores, 'core')}, so rows "
            "are cut to give more cores work."
        )
        trace.find(RollFinding.FEW_ROWS, message)


def add_row_findings(tiling: Tiling, trace: Trace) -> None:
    axes, key = tiling.axes, tiling.key
    if key in (Key.WHOLE_PLANES, Key.UNALIGNED_ROWS) and axes.needs_realignment:
        cost = "each row is realigned in UB" if key is Key.WHOLE_PLANES else "its two sides are loaded separately"
        message = (
            f"A row wraps at byte {axes.wrap_column * axes.element_bytes:,}, which is not a multiple of 32, so {cost}."
        )
        trace.find(RollFinding.UNALIGNED_SHIFT, message)
    if key in (Key.WHOLE_PLANES, Key.WHOLE_ROWS) and tiling.row_cost >= 2 * axes.row:
        charged = tiling.row_cost * axes.element_bytes
        needless = (
            ""
            if axes.aligned or axes.column_shift
            else " This includes space to realign the row, which is never needed."
        )
        trace.find(
            RollFinding.PADDED_ROWS,
            f"For a row of {axes.row_bytes} B, the tiling reserves {charged} B of UB.{needless}",
        )
    if axes.element_bytes == 1 and key not in FLAT_KEYS:
        message = "The tiling counts each one-byte element as two bytes, so a tile fills half its buffer at most."
        trace.find(RollFinding.BYTE_HALF_UB, message)


def add_tile_findings(plan: Plan, trace: Trace) -> None:
    tiling, tiles, elements = plan.tiling, plan.tiles, plan.tiling.axes.elements
    if tiles > 4 * tiling.block_dim and 4 * elements < tiles * tiling.max_elements:
        trace.find(
            RollFinding.LOW_UB_FILL,
            f"The {tiles:,} tiles average {counted(elements // tiles, 'element')}, but a buffer can hold "
            f"{tiling.max_elements:,}.",
        )
    if tiling.key not in FLAT_KEYS and plan.core_tiles[0] != tiling.main_ub.count:
        trace.find(
            RollFinding.COUNT_DIFFERS,
            f"The tiling data says UbCount = {tiling.main_ub.count}, but core 0 moves "
            f"{counted(plan.core_tiles[0], 'tile')}: the kernel computes its own count.",
        )
