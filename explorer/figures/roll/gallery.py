"""All of a roll's figures."""

from collections.abc import Iterator

from explorer.core.roll.kind import RollReport
from explorer.core.roll.tiling import Key
from explorer.figures.figure import Figure
from explorer.figures.roll.buffer import buffer_figure
from explorer.figures.roll.cores import cores_figure, tiles_figure
from explorer.figures.roll.elements import RolledTensor, elements_figure, sampling_note
from explorer.figures.roll.keys import keys_figure
from explorer.figures.roll.moves import moves_figure
from explorer.figures.roll.normalising import normalising_figure
from explorer.figures.roll.words import words_figure


def gallery(report: RollReport) -> Iterator[tuple[str, Figure]]:
    case, normalisation, tiling, plan = (
        report.case,
        report.decision.normalisation,
        report.decision.tiling,
        report.decision.plan,
    )
    if normalisation and tiling:
        tensor = RolledTensor.of(report)
        window = tensor.overview
        yield (
            f"Source and result. {window.caption}. {sampling_note(window)}".strip(),
            elements_figure(tensor, window, tensor.telling_colouring),
        )
    yield "The tiling key" if tiling else "The host's checks", keys_figure(report)
    if normalisation:
        yield "Normalising the shape", normalising_figure(report)
    if plan:
        yield "Each core's share", cores_figure(plan, case.hardware.cores, 0)
        yield "One core's tiles", tiles_figure(plan, plan.place(0, 0))
        yield "One tile in the unified buffer", buffer_figure(plan, case.hardware.ub_bytes, plan.place(0, 0))
        yield "Moves", moves_figure(plan.tiling.axes, in_ub=plan.tiling.key is Key.WHOLE_PLANES)
    if tiling:
        yield "Tiling data", words_figure(tiling, case.observed)
