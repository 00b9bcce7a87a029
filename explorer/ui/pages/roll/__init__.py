"""The Roll page."""

from explorer.core.roll.kind import RollReport
from explorer.ui.page import Page, Part
from explorer.ui.pages.roll import pictures
from explorer.ui.pages.roll.form import show_form
from explorer.ui.pages.roll.tiling_data import show_tiling_data


def _pictures(report: RollReport) -> dict[str, Part]:
    decision = report.decision
    tabs: dict[str, tuple[object, Part]] = {
        "Observed against ours": (decision.tiling and report.case.observed, show_tiling_data),
        "Source and result": (decision.tiling and decision.normalisation, pictures.show_elements),
        "Checks": (not decision.tiling, pictures.show_keys),
        "Normalising": (decision.normalisation, pictures.show_normalising),
        "Tiling key": (decision.tiling, pictures.show_keys),
        "Cores and tiles": (decision.plan, pictures.show_cores),
        "Play": (decision.plan and decision.normalisation, pictures.show_animation),
        "Unified buffer": (decision.plan, pictures.show_buffer),
        "Moves": (decision.plan, pictures.show_moves),
        "Tiling data": (decision.tiling and not report.case.observed, show_tiling_data),
    }
    return {name: part for name, (applies, part) in tabs.items() if applies}


PAGE = Page("small_image_roll", show_form, _pictures)
