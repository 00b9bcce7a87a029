"""A roll's pictures."""

from collections.abc import Callable

from explorer.core.roll.case import RollCase
from explorer.core.roll.kind import RollReport
from explorer.core.roll.plan import Plan
from explorer.figures.figure import Figure
from explorer.figures.picture import Gallery, Picture, Titled
from explorer.figures.roll.animation import tiles_animation
from explorer.figures.roll.buffer import buffer_figure
from explorer.figures.roll.cores import cores_figure, tiles_figure
from explorer.figures.roll.elements import RolledTensor, elements_figure, sampling_note
from explorer.figures.roll.keys import keys_figure
from explorer.figures.roll.moves import moves_figure
from explorer.figures.roll.normalising import normalising_figure
from explorer.figures.roll.words import words_figure


def _has_elements(report: RollReport) -> bool:
    return bool(report.decision.normalisation and report.decision.tiling)


def _has_plan(report: RollReport) -> bool:
    return report.decision.plan is not None


def _elements(report: RollReport) -> Titled:
    tensor = RolledTensor.of(report)
    window = tensor.overview
    title = f"Source and result. {window.caption}. {sampling_note(window)}".strip()
    return title, elements_figure(tensor, window, tensor.telling_colouring)


def _of_plan(picture_id: str, title: str, draw: Callable[[Plan, RollCase], Figure]) -> Picture:
    return Picture(picture_id, title, _has_plan, lambda report: draw(report.decision.plan, report.case))


GALLERY = Gallery(
    Picture("roll.elements", "Source and result", _has_elements, _elements),
    Picture("roll.key", "The tiling key", lambda report: report.decision.tiling, keys_figure),
    Picture("roll.checks", "The host's checks", lambda report: not report.decision.tiling, keys_figure),
    Picture(
        "roll.normalising", "Normalising the shape", lambda report: report.decision.normalisation, normalising_figure
    ),
    _of_plan("roll.cores", "Each core's share", lambda plan, case: cores_figure(plan, case.hardware.cores, 0)),
    _of_plan("roll.tiles", "One core's tiles", lambda plan, _: tiles_figure(plan, plan.place(0, 0))),
    _of_plan(
        "roll.buffer",
        "One tile in the unified buffer",
        lambda plan, case: buffer_figure(plan, case.hardware.ub_bytes, plan.place(0, 0)),
    ),
    _of_plan("roll.moves", "Moves", lambda plan, _: moves_figure(plan.tiling)),
    Picture(
        "roll.tiling_data",
        "Tiling data",
        lambda report: report.decision.tiling,
        lambda report: words_figure(report.decision.tiling, report.case.observed),
    ),
    Picture(
        "roll.tiles_animation",
        "Tiles animation",
        _has_plan,
        lambda report: tiles_animation(RolledTensor.of(report)),
        is_exported=False,
    ),
)
