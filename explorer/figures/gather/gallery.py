"""All of a gather's figures."""

from collections.abc import Iterator

from explorer.core.analysis import replay
from explorer.core.errors import CaseError
from explorer.core.lowering.decision import GraphReport, Tried
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.figures.figure import Figure
from explorer.figures.gather import cache_lines, elements
from explorer.figures.gather.candidates import candidates_figure
from explorer.figures.gather.dynamic import constant_report, dynamic_figure
from explorer.figures.gather.masks import masks_figure
from explorer.figures.gather.policy import policy_figure
from explorer.figures.gather.shapes import failed_shape_check, shapes_figure
from explorer.figures.gather.width import width_figure
from explorer.figures.theme import note_figure
from explorer.figures.window import Window


def gallery(report: GraphReport) -> Iterator[tuple[str, Figure]]:
    decision = report.decision
    if failure := failed_shape_check(decision):
        yield "The shapes", shapes_figure(failure)
    if not isinstance(decision, Tried):
        return
    launch = None
    try:
        lookup = Lookup.of(decision)
        launch = Launch.of(decision, lookup)
        picked = elements.telling_element(lookup, replay(report))
        window = Window.of(lookup.sizes, elements.MAX_ROWS, elements.MAX_COLUMNS, elements.telling_dims(lookup))
        window = window.showing(picked)
        yield f"Index, input and output. {window.caption}", elements.elements_figure(lookup, launch, window, picked)
    except CaseError as error:
        yield "Index, input and output", note_figure(str(error))
    if decision.simt:
        yield "The SIMT address policy", policy_figure(report)
    yield "The candidates", candidates_figure(decision)
    yield "Stride masks", masks_figure(decision)
    if launch:
        yield "The largest offsets", width_figure(launch)
        threads, line_bytes = cache_lines.thread_group(launch, 0), cache_lines.DEFAULT_LINE_BYTES
        figure = cache_lines.cache_lines_figure(
            launch, threads, cache_lines.touches(decision, launch, threads, line_bytes)
        )
        yield f"The first {len(threads)} threads, on cache lines of {line_bytes} bytes", figure
    if decision.is_dynamic:
        try:
            yield "The price of a dynamic shape", dynamic_figure(report, constant_report(report))
        except CaseError as error:
            yield "The price of a dynamic shape", note_figure(str(error))
