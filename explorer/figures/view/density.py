"""A view's stride mask and physical repeats, above the density tests that it passes and fails."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.core.view.kind import ViewReport
from explorer.core.view.view import View
from explorer.core.words import shortened
from explorer.figures.figure import Figure
from explorer.figures.grid import Cell, Panel, grid_figure
from explorer.figures.mask import MASK_LEGEND, mask_panel
from explorer.figures.theme import BAD, GOOD, NEUTRAL, SHARED


def density_figure(report: ViewReport) -> Figure:
    assert report.decision
    view, result = report.case.view, report.result
    mask = mask_panel("mask", f"Stride mask {view.stride_mask} (dim 0 is the lowest bit)", view)
    repeats = [
        Cell(NEUTRAL if stored == size else SHARED, shortened(str(stored), 24), f"{stored} of {size} are stored")
        for stored, size in zip(report.decision.classification.physical_repeats, view.sizes, strict=True)
    ]
    mask = replace(mask, cells=[*mask.cells, [*repeats, None]], row_labels=[*mask.row_labels, "physical repeats"])

    every_dim = range(view.rank)
    rows = {
        "is_dense": _test_row(view, every_dim, result["is_dense"], "needed for the structured SIMT policies"),
        "valid_output": _test_row(view, view.non_unit_dims, result["valid_output"], "a gather's output must pass"),
        "dense_equivalent": _test_row(
            view, view.moving_dims, result["dense_equivalent"], "lets a load be read at the flat output position"
        ),
        "PyTorch's is_contiguous": _test_row(
            view, view.non_unit_dims, result["torch_contiguous"], "PyTorch's own test"
        ),
    }
    columns = [*mask.column_labels, "outcome"]
    tests = Panel("density", "Density tests: the stride that each needs", list(rows.values()), list(rows), columns)
    across = (0.0, min(1.0, (view.rank + 1) / 5))
    return grid_figure([mask, tests], MASK_LEGEND, domains=[(across, (0.6, 1.0)), (across, (0.0, 0.4))], height=430)


def _test_row(view: View, dims: Sequence[int], passes: bool, purpose: str) -> list[Cell]:
    cells = [Cell(NEUTRAL, "ignored", f"this test skips dim {dim}") for dim in range(view.rank)]
    for dim, needed in view.row_major_strides(dims):
        fits = view.strides[dim] == needed
        label = f"{'✓' if fits else '✗ wants'} {shortened(str(needed), 20)}"
        cells[dim] = Cell(GOOD if fits else BAD, label, f"dim {dim} has stride {view.strides[dim]}, and needs {needed}")
    fails_on_count = not passes and all(cell.colour != BAD for cell in cells)
    outcome = "passes" if passes else "fails: element count" if fails_on_count else "fails"
    return [*cells, Cell(GOOD if passes else BAD, outcome, purpose, outlined=True)]
