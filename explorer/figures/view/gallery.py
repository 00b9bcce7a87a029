"""All of a view's figures."""

from collections.abc import Iterator

from explorer.core.errors import CaseError
from explorer.core.view.addresses import AddressMap
from explorer.core.view.kind import ViewReport
from explorer.figures.figure import Figure
from explorer.figures.theme import note_figure
from explorer.figures.view.chain import chain_figure
from explorer.figures.view.density import density_figure
from explorer.figures.view.elements import elements_figure, telling_dims
from explorer.figures.view.walk import walk_figure
from explorer.figures.window import Window


def gallery(report: ViewReport) -> Iterator[tuple[str, Figure]]:
    case, decision = report.case, report.decision
    if decision is None:
        return
    try:
        addresses = AddressMap.of(case)
        window = Window.of(addresses.sizes, max_rows=6, prefer=telling_dims(report))
        yield f"Elements and memory. {window.caption}", elements_figure(addresses, window)
        yield "The classifier's walk", walk_figure(case, decision.classification)
    except CaseError as error:
        yield "Elements and memory", note_figure(str(error))
    yield "Mask and density", density_figure(report)
    if chain := case.worked_chain:
        yield "Chain", chain_figure(chain, decision)
