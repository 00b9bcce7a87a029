"""How the shape as written becomes the axes that the tiling sees."""

from math import prod

from explorer.core.roll.case import RollCase
from explorer.core.roll.kind import RollReport
from explorer.core.roll.tiling import FLAT_KEYS, Tiling
from explorer.core.words import shortened
from explorer.figures.bars import Bar
from explorer.figures.figure import Figure, labelled_axis
from explorer.figures.roll.boxes import box, boxes_trace
from explorer.figures.theme import DATA, FAINT, HIDDEN_AXIS, NEUTRAL, legend_traces, new_figure

_LEGEND = {"shifted": DATA, "unshifted": NEUTRAL, "dropped": FAINT}


def normalising_figure(report: RollReport) -> Figure:
    """Return the axes at each stage, one stage under another, and what the tiling uses the final ones for."""
    case, normalisation, tiling = report.case, report.decision.normalisation, report.decision.tiling
    assert normalisation
    sizes, axes = normalisation.written_sizes, normalisation.axes
    boxes = [
        _axis_box(range(dim, dim + 1), 0, f"dim {dim}", size, shift, _written_shift(case, dim, shift))
        for dim, (size, shift) in enumerate(zip(sizes, normalisation.written_shifts, strict=True))
    ]
    kept = [run for run in normalisation.runs if run not in normalisation.dropped]
    for run in normalisation.runs:
        fused = sizes[run.start : run.stop]
        title = " × ".join(map(str, fused)) if len(run) > 1 else f"dim {run.start}"
        if run not in kept:
            boxes += [_axis_box(run, 1, title, 1, 0), box(_across(run), _down(2), FAINT, "size 1,\ndropped")]
            continue
        axis = kept.index(run)
        name = f"axis {axis}{_plane_role(axis, axes.rank)}"
        boxes.append(_axis_box(run, 1, title, prod(fused), axes.shifts[axis]))
        boxes.append(_axis_box(run, 2, name, axes.sizes[axis], axes.shifts[axis], f"\nstride {axes.strides[axis]:,}"))
    stages = ["As written, shifts<br>summed mod size", "Unshifted<br>axes merged", "Size-1 axes<br>dropped"]
    if not case.dims:
        stages[:2] = "As written", "No dims: flattened,<br>shift mod size"
    notes = [
        {"text": "<br>".join(uses), "x": sum(_across(run)) / 2, "y": 2.45, "yanchor": "top"}
        for axis, run in enumerate(kept)
        if (uses := _uses(axis, tiling))
    ]
    return new_figure(
        [boxes_trace("axes", boxes), *legend_traces(_LEGEND)],
        420,
        annotations=notes,
        showlegend=True,
        margin={"t": 5},
        xaxis=HIDDEN_AXIS | {"range": [0, max(len(sizes), 3)]},
        yaxis=labelled_axis(range(3), stages, range=[2.9, -0.5]),
    )


def _written_shift(case: RollCase, axis: int, summed: int) -> str:
    """Return a line with the shifts that the call gives an axis, unless that is just the summed one."""
    given = [shift for shift, dim in zip(case.shifts, case.dims, strict=False) if dim % len(case.sizes) == axis]
    return "" if given in ([], [summed]) else f"\n(given: {shortened(', '.join(map(str, given)), 24)})"


def _axis_box(run: range, stage: int, title: str, size: int, shift: int, more: str = "") -> Bar:
    label = f"{title}\nsize {size:,}\n{f'shift {shift:,}' if shift else 'no shift'}{more}"
    return box(_across(run), _down(stage), DATA if shift else NEUTRAL, label)


def _across(run: range) -> tuple[float, float]:
    return run.start + 0.03, run.stop - 0.03


def _down(stage: int) -> tuple[float, float]:
    return stage - 0.42, stage + 0.42


def _plane_role(axis: int, rank: int) -> str:
    return {rank - 2: " (rows)", rank - 1: " (columns)"}.get(axis, "") if rank > 1 else ""


def _uses(axis: int, tiling: Tiling | None) -> list[str]:
    if tiling is None or tiling.key in FLAT_KEYS:
        return []
    splits = {"↑ cores split here": tiling.core_split, "↑ tiles cut here": tiling.main_ub}
    return [use for use, split in splits.items() if split.axis == axis]
