"""The gather's picture tabs, which the Gather page and the Graph page both show."""

from dataclasses import dataclass
from math import prod
from typing import cast

import streamlit as st

from explorer.core.case import Case
from explorer.core.expressions import split_list
from explorer.core.lowering.access import EMBEDDING_TESTS
from explorer.core.lowering.choice_words import LOG_WORDS, ONLY_READ, fallback_note
from explorer.core.lowering.decision import GraphDecision, Tried
from explorer.core.lowering.simt.element import follow
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.report import Report
from explorer.core.row_major import position_of
from explorer.core.view.view import Index
from explorer.documents.report_html import steps_html
from explorer.figures.gather import cache_lines, elements
from explorer.figures.gather.animation import threads_animation
from explorer.figures.gather.dynamic import constant_report, dynamic_figure
from explorer.figures.gather.excerpt import first_window, has_overviews, telling_dims
from explorer.figures.gather.masks import masks_caption
from explorer.figures.gather.policy import policy_facts, simt_steps
from explorer.figures.window import Window
from explorer.ui.page import Tab, show_picture
from explorer.ui.state.document import Document
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import choice_control
from explorer.ui.widgets.fields import text_field
from explorer.ui.widgets.parsers import integer, list_of
from explorer.ui.widgets.text import show_caption, show_error, show_facts, show_formula
from explorer.ui.widgets.window_controls import index_field, move_window, window_controls


@dataclass(slots=True)
class GatherMarks:
    """`seed` gives the index values that were not typed."""

    element: Index | None = None
    seed: int = 0


# The Gather page's or the Graph page's.
LoweredDocument = Document[Case, GraphDecision, GatherMarks]


def _tried(document: LoweredDocument) -> Report[Case, Tried]:
    assert isinstance(document.pictured.decision, Tried)
    return cast(Report[Case, Tried], document.pictured)


def _simt(document: LoweredDocument) -> SimtPlan:
    simt = _tried(document).decision.simt
    assert simt
    return simt


def _show_if_fallback(document: LoweredDocument) -> None:
    if note := fallback_note(_tried(document).decision):
        show_caption(note)


def _show_elements(document: LoweredDocument) -> None:
    def pick(point: Pick) -> None:
        if point.data:
            document.marks.element = point.coordinates
        if point.is_on_overview:
            move_window(document, window.around(point.coordinates).origin)

    lookup, launch = _numbers(document)
    start = elements.telling_element(lookup, document.replay if document.pictured is document.report else None)
    first, dims = first_window(lookup), telling_dims(lookup)
    window = window_controls(
        document, lookup.sizes, first.max_rows, first.max_columns, has_overviews(lookup), dims, start
    )
    shown = [index for row in window.indices for index in row]
    wanted = document.marks.element, start, elements.element_within(window)
    picked = next(each for each in wanted if each is not None and each in shown)
    show_chart(elements.elements_figure(lookup, launch, window, picked), "gather-elements", pick)
    with st.container(horizontal=True, wrap=False, key="working"):
        with st.container():
            _show_if_fallback(document)
            show_formula(elements.working_text(follow(lookup, launch, picked)))
        with st.container(width=200):
            _index_value_controls(document, lookup)


def _index_value_controls(document: LoweredDocument, lookup: Lookup) -> None:
    def reseed() -> None:
        document.marks.seed += 1

    tip = "They fill the index's stored elements in row-major order, for the pictures and the replay."
    values = list_of(integer, split_list)
    text_field(document, "index_values", "Index values", values, placeholder="random; try 2, 0, -1", tip=tip)
    with st.container():
        if len(document.value("index_values") or ()) > (stored := prod(lookup.stored_index_sizes)):
            show_caption(f"The index stores only the first {stored:,}.")
    st.button("Randomize indices", on_click=reseed, width="stretch")


def _numbers(document: LoweredDocument) -> tuple[Lookup, Launch | None]:
    decision = _tried(document).decision
    lookup = Lookup.of(decision, document.marks.seed)
    return lookup, Launch.of(decision, lookup)


def _show_threads(document: LoweredDocument) -> None:
    _show_if_fallback(document)
    show_chart(threads_animation(*_numbers(document)), "gather-threads")


def _show_policy(document: LoweredDocument) -> None:
    _show_if_fallback(document)
    report = _tried(document)
    show_facts(policy_facts(_simt(document)))
    show_picture(document, "gather.policy")
    show_caption(
        "The highlighted path is the one taken. The inner span counts the output's elements after the axis, and the "
        "axis span those from the axis on. A span counts as a power of two only if all spans are static: constants "
        "below 2^64. The first test consists of the five conditions below."
    )
    st.html(steps_html([step for step in simt_steps(report) if step.question in EMBEDDING_TESTS]))


def _show_masks(document: LoweredDocument) -> None:
    _show_if_fallback(document)
    show_caption(masks_caption(_tried(document).decision))
    show_picture(document, "gather.masks")


def _show_width(document: LoweredDocument) -> None:
    _show_if_fallback(document)
    policy = _simt(document).policy
    examples = " The bars are at the example values." if _tried(document).decision.is_dynamic else ""
    show_caption(f"Threads compute in {policy.offset_bits} bits, because {policy.width_reason}.{examples}")
    show_picture(document, "gather.width")


def _show_cache_lines(document: LoweredDocument) -> None:
    _show_if_fallback(document)
    decision, (lookup, launch) = _tried(document).decision, _numbers(document)
    assert launch
    with st.container(horizontal=True, vertical_alignment="center"):
        line_bytes = choice_control(
            document.view,
            "line-bytes",
            "Line size",
            cache_lines.LINE_SIZES,
            cache_lines.DEFAULT_LINE_BYTES,
            format_func=lambda size: f"{size} B lines",
            label_visibility="collapsed",
            width=140,
        )
        followed = Window.of(lookup.sizes).checked(document.marks.element) or elements.telling_element(lookup, None)
        placeholder = f"Around {', '.join(map(str, followed))}"
        typed, problem = index_field(document, "around", "Around the element", placeholder, lookup.sizes)
        note = st.container()
    if problem:
        show_error(problem)
    threads = cache_lines.thread_group(launch, position_of(typed or followed, lookup.sizes))
    copy = " The row copy moves the same addresses in blocks." if _simt(document).row_copy else ""
    with note:
        show_caption(
            f"Threads {threads.start:,} to {threads[-1]:,} of {lookup.elements:,}. The fewer lines they touch, the "
            f"less is fetched. Each buffer is assumed to start on a line.{copy}"
        )
    show_chart(cache_lines.cache_lines_figure(decision, launch, threads, line_bytes), "gather-cache-lines")


def _show_dynamic(document: LoweredDocument) -> None:
    report = _tried(document)
    constant = document.cached("constant gather", lambda: constant_report(report))
    show_facts({"with symbols": report.verdict.headline, "as constants": constant.verdict.headline})
    show_chart(dynamic_figure(report, constant), "gather-dynamic")
    show_caption(f"As constants: {constant.verdict.reason}")


TABS: tuple[Tab[LoweredDocument], ...] = (
    Tab(
        "Shapes",
        "gather.shapes",
        caption=(
            "All three need the same rank, and the index the output's sizes. On all dimensions except the axis, the "
            "input must be at least as large as the output, and the output must be row-major."
        ),
    ),
    Tab("Elements", "gather.elements", _show_elements),
    Tab(
        "Candidates",
        "gather.candidates",
        caption=(
            "Candidates that exceed UB are dropped. Of the rest, the one with the highest score is tried first. With "
            f"equal scores, the first in the list is chosen. The order of the fallbacks is not modelled. {ONLY_READ} "
            f"To confirm it, search an info-level log for '{LOG_WORDS}'."
        ),
    ),
    Tab(
        "UB windows",
        "gather.windows",
        caption=(
            "SIMD holds these two windows in UB. The index may have any value, so the input's window has the whole "
            "axis. The real buffers are larger."
        ),
    ),
    Tab(
        "SIMT threads",
        "gather.threads_animation",
        _show_threads,
        "The first output elements, thread by thread. On the device the threads run in parallel.",
        lambda report: report.decision.simt,
    ),
    Tab("SIMT policy", "gather.policy", _show_policy),
    Tab("Stride masks", "gather.masks", _show_masks),
    Tab("Offset width", "gather.width", _show_width),
    Tab("Cache lines", "gather.cache_lines", _show_cache_lines),
    Tab("Dynamic shape", "gather.dynamic", _show_dynamic),
)
