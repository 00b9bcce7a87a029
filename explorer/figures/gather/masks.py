"""The stride masks of the input and the index."""

from explorer.core.lowering.decision import Tried, TriedReport
from explorer.core.view.view import View
from explorer.figures.figure import Figure
from explorer.figures.grid import grid_figure, used_legend
from explorer.figures.mask import MASK_LEGEND, mask_panel

HEIGHT = 380
DIMS_ACROSS = 6


def addressed_views(decision: Tried) -> dict[str, View]:
    """Return the input and the index as SIMT addresses them, or else their logical views."""
    if simt := decision.simt:
        return {"input": simt.policy.input, "index": simt.policy.index.view}
    return dict(zip(("input", "index"), decision.operand_views, strict=True))


def masks_caption(decision: Tried) -> str:
    meaning = "A bit is set where a dimension has a stride; dim 0 is the lowest bit."
    if not (simt := decision.simt):
        return f"{meaning} Only SIMT uses the masks, and it is not accepted here."
    if simt.policy.uses_masks:
        return f"{meaning} The masks are compiled in, so a dimension whose bit is 0 costs a thread no multiplication."
    form = "A plain table lookup" if simt.policy.compact else f"The {simt.policy.policy.label.lower()} policy"
    return (
        f"{meaning} {form} needs no masks, so the compiler leaves both fields at 0. The masks shown are computed from "
        "the views."
    )


def masks_figure(report: TriedReport) -> Figure:
    views = addressed_views(report.decision)
    panels = [mask_panel(name, f"{name.capitalize()}: mask {view.stride_mask}", view) for name, view in views.items()]
    across = (0.0, min(1.0, max(views["input"].rank, 2) / DIMS_ACROSS))
    legend = used_legend(MASK_LEGEND, panels)
    return grid_figure(panels, legend, domains=[(across, (0.6, 1.0)), (across, (0.0, 0.4))], height=HEIGHT)
