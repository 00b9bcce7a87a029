"""The shapes of a gather that failed a shape check, with the sizes or strides at fault marked."""

from typing import Any

from explorer.core.lowering.decision import FailedCheck, GraphReport
from explorer.core.lowering.findings import GatherFinding
from explorer.core.report import FindingType, Report
from explorer.core.words import shortened
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, every_tick, grid_figure
from explorer.figures.theme import BAD, DATA, NEUTRAL

HEIGHT = 270
DIMS_ACROSS = 6

_ROWS = ("input sizes", "index sizes", "output sizes", "output strides")
_ROWS_AT_FAULT: dict[FindingType, tuple[str, ...]] = {
    GatherFinding.BAD_AXIS: (),
    GatherFinding.RANK_MISMATCH: _ROWS[:3],
    GatherFinding.INDEX_SHAPE: ("index sizes", "output sizes"),
    GatherFinding.INPUT_TOO_SMALL: ("input sizes", "output sizes"),
    GatherFinding.OUTPUT_NOT_DENSE: ("output strides",),
}


def failed_shape_check(report: GraphReport) -> bool:
    return isinstance(report.decision, FailedCheck) and report.decision.objection.what in _ROWS_AT_FAULT


def shapes_figure(report: Report[Any, FailedCheck]) -> Figure:
    graph, failure, gather = report.decision.graph, report.decision.objection, report.decision.objection.nodes[0]
    output = graph.output(gather)
    lists = (graph.input(gather, 0).sizes, graph.input(gather, 1).sizes, output.sizes, output.strides)
    dims = range(max(1, *map(len, lists)))
    axis = graph.nodes[gather].attrs.get("axis")
    on_axis = [failure.what is not GatherFinding.BAD_AXIS and axis in (dim, dim - len(output.sizes)) for dim in dims]

    def cell(row: str, label: str, dim: int, blamed: tuple[str, ...]) -> Cell:
        if row in blamed and dim in failure.dims:
            return Cell(BAD, f"✗ {label}", f"{row}, dim {dim}: causes the error")
        return Cell(DATA if on_axis[dim] else NEUTRAL, label, f"{row}, dim {dim}")

    cells = [
        [
            cell(
                row, shortened(str(values[dim]), 24) if dim < len(values) else "none", dim, _ROWS_AT_FAULT[failure.what]
            )
            for dim in dims
        ]
        for row, values in zip(_ROWS, lists, strict=True)
    ]
    labels = [f"dim {dim} (the axis)" if on_axis[dim] else f"dim {dim}" for dim in dims]
    across = (0.0, min(1.0, max(len(dims), 2) / DIMS_ACROSS))
    panel = Panel("shapes", "The gather's three tensors", cells, _ROWS, labels)
    figure = grid_figure([panel], domains=[(across, (0.0, 1.0))], height=HEIGHT)
    return figure.with_layout(xaxis=every_tick(labels)) if len(dims) <= DIMS_ACROSS else figure
