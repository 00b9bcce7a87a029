"""Both passes carried out by the kernel's own arithmetic, against `numpy.split`."""

from collections.abc import Iterator

from explorer.core.replay import Replay, replay_positions
from explorer.core.split.cutting import Cutting, Mode
from explorer.core.split.decision import SplitReport
from explorer.core.split.element_origin import origin_of
from explorer.core.split.index_map import Exit, map_index, map_past_guards
from explorer.core.split.plan import ranges_from
from explorer.core.split.tiling import Tiling

SAMPLED_BOUNDARIES = 64


def replay_split(report: SplitReport) -> Replay | None:
    """Return None where the operator refuses the case, or where the cuts make no slices that NumPy would."""
    cutting, tiling = report.decision.cutting, report.decision.ordered_tiling
    if tiling is None:
        return None
    slice_ends = [cutting.positions(number).stop for number in range(min(cutting.slice_count, SAMPLED_BOUNDARIES))]
    core_ends = [tiling.core_positions(core).stop for core in range(min(tiling.cores, SAMPLED_BOUNDARIES))]
    positions = replay_positions(cutting.elements, [*slice_ends, *core_ends, tiling.tile_elements, tiling.covered])
    if len(positions) == cutting.elements:
        received, expected = list(_all_received(cutting, tiling)), _numpy_split(cutting)
    else:
        received = [origin_of(cutting, tiling, position).received for position in positions]
        expected = [numpy_source(cutting, position) for position in positions]
    wrong = [each for each in zip(positions, received, expected, strict=True) if each[1] != each[2]]
    first = None
    if wrong:
        position, got, wanted = wrong[0]
        number, local = cutting.locate(position)
        first = {"slice": number, "local": local, "expected": wanted, "got": got}
    return Replay(len(positions), cutting.elements, len(wrong), first)


def numpy_source(cutting: Cutting, position: int) -> int:
    """Return the input element that `numpy.split` has at a position of the output order, without making the arrays."""
    import numpy as np

    number, local = cutting.locate(position)
    index = list(np.unravel_index(local, cutting.slice_shape(number)))
    index[cutting.cut_dim] += cutting.coordinates(number).start
    return int(np.ravel_multi_index(tuple(index), cutting.cut_shape))


def _numpy_split(cutting: Cutting) -> list[int]:
    import numpy as np

    numbered = np.arange(cutting.elements).reshape(cutting.cut_shape)
    slices = np.split(numbered, cutting.sections if cutting.mode is Mode.EVEN else cutting.cuts, cutting.cut_dim)
    sources: list[int] = np.concatenate(slices, axis=None).tolist()
    return sources


def _all_received(cutting: Cutting, tiling: Tiling) -> Iterator[int | None]:
    """Yield what each position receives, a range at a time. One that overruns leaves nothing defined."""
    workspace = _first_pass(cutting, len(tiling.core_positions(0)))
    for each in ranges_from(cutting, tiling):
        start = each.tile * tiling.tile_elements + each.tile_offset
        yield from [None] * each.copy.count if each.copy.overruns else workspace[start : start + each.copy.count]


def _first_pass(cutting: Cutting, length: int) -> list[int | None]:
    """Return the start of the workspace. The second pass reads no further than core 0's share."""
    import numpy as np

    workspace: list[int | None] = []
    while len(workspace) < length:
        number = cutting.locate(len(workspace))[0]
        count = min(len(cutting.positions(number)), length - len(workspace))
        # An index that passes the guards takes all lower ones with it.
        if map_index(cutting, number, count - 1).exit is Exit.MAPPED:
            workspace += map_past_guards(cutting, number, np.arange(count))[1].tolist()
        else:
            workspace += [map_index(cutting, number, local).source for local in range(count)]
    return workspace
