"""A gather's pictures."""

from typing import Any

from explorer.core.analysis import replay
from explorer.core.lowering.decision import GraphReport, Tried, TriedReport
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.lowering.templates import Template
from explorer.core.report import AnyReport
from explorer.figures.figure import Figure
from explorer.figures.gather import cache_lines, elements
from explorer.figures.gather.animation import threads_animation
from explorer.figures.gather.candidates import candidates_figure
from explorer.figures.gather.dynamic import constant_report, dynamic_figure
from explorer.figures.gather.excerpt import first_window
from explorer.figures.gather.masks import masks_figure
from explorer.figures.gather.policy import policy_figure
from explorer.figures.gather.shapes import failed_shape_check, shapes_figure
from explorer.figures.gather.width import width_figure
from explorer.figures.gather.windows import simd_windows, windows_figure
from explorer.figures.picture import Gallery, Picture, Titled

_ELEMENTS, _DYNAMIC = "Index, input and output", "The price of a dynamic shape"


def _is_tried(report: GraphReport) -> bool:
    return isinstance(report.decision, Tried)


def _has_threads(report: AnyReport) -> bool:
    return _is_tried(report) and report.decision.simt is not None


def _numbers(report: TriedReport) -> tuple[Lookup, Any]:
    lookup = Lookup.of(report.decision)
    return lookup, Launch.of(report.decision, lookup)


def _elements(report: TriedReport) -> Titled:
    lookup, launch = _numbers(report)
    picked = elements.telling_element(lookup, replay(report))
    window = first_window(lookup).showing(picked)
    return f"{_ELEMENTS}. {window.caption}", elements.elements_figure(lookup, launch, window, picked)


def _cache_lines(report: TriedReport) -> Titled:
    _, launch = _numbers(report)
    threads, line_bytes = cache_lines.thread_group(launch, 0), cache_lines.DEFAULT_LINE_BYTES
    figure = cache_lines.cache_lines_figure(report.decision, launch, threads, line_bytes)
    count = f"{len(threads)} " if len(threads) > 1 else ""
    return f"The first {count}threads, on cache lines of {line_bytes} bytes", figure


def _roles(report: TriedReport) -> Figure:
    from explorer.figures.graph.drawing import roles_figure  # No other picture of a gather waits for networkx.

    return roles_figure(report)


SHAPES = Picture("gather.shapes", "The shapes", failed_shape_check, shapes_figure)
LOWERING = (
    Picture("gather.elements", _ELEMENTS, _is_tried, _elements, note_title=_ELEMENTS),
    Picture("gather.policy", "The SIMT address policy", _has_threads, policy_figure),
    Picture("gather.candidates", "The candidates", _is_tried, candidates_figure),
    Picture("gather.masks", "Stride masks", _is_tried, masks_figure),
    Picture(
        "gather.width",
        "The largest offsets",
        _has_threads,
        lambda report: width_figure(_numbers(report)[1]),
        note_title=_ELEMENTS,
    ),
    Picture(
        "gather.cache_lines", "The first threads, on cache lines", _has_threads, _cache_lines, note_title=_ELEMENTS
    ),
    Picture(
        "gather.dynamic",
        _DYNAMIC,
        lambda report: _is_tried(report) and report.decision.is_dynamic,
        lambda report: dynamic_figure(report, constant_report(report)),
        note_title=_DYNAMIC,
    ),
    Picture(
        "gather.windows",
        "SIMD's windows",
        lambda report: _is_tried(report) and simd_windows(report.decision),
        windows_figure,
        note_title=_ELEMENTS,
    ),
    Picture(
        "gather.reads_animation",
        "Reads animation",
        _is_tried,
        lambda report: threads_animation(*_numbers(report), with_working=False),
        is_exported=False,
    ),
    Picture(
        "gather.threads_animation",
        "Threads animation",
        _is_tried,
        lambda report: threads_animation(*_numbers(report)),
        is_exported=False,
    ),
    Picture(
        "gather.roles",
        "SIMT roles",
        lambda report: _is_tried(report) and Template.SIMT in report.decision.candidates,
        _roles,
        is_exported=False,
    ),
)
GALLERY = Gallery(SHAPES, *LOWERING)
