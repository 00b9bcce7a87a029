"""The gather's picture tabs, which the Gather page and the Graph page both show."""

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.lowering.access import EMBEDDING_TESTS
from explorer.core.lowering.choice_words import LOG_WORDS, ONLY_READ, fallback_note
from explorer.core.lowering.simt.element import follow
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.row_major import position_of
from explorer.documents.report_html import steps_html
from explorer.figures.gather import cache_lines, elements
from explorer.figures.gather.animation import threads_animation
from explorer.figures.gather.dynamic import constant_report, dynamic_figure
from explorer.figures.gather.masks import masks_caption
from explorer.figures.gather.policy import policy_facts, simt_steps
from explorer.figures.window import Window
from explorer.ui.page import Tab, show_picture
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.fields import integer
from explorer.ui.widgets.text import show_caption, show_error, show_facts, show_formula
from explorer.ui.widgets.window_controls import index_field, window_controls

MAX_TYPED_VALUES = 4096


def _show_if_fallback(workspace: Workspace) -> None:
    if note := fallback_note(workspace.pictured.decision):
        show_caption(note)


def _show_elements(workspace: Workspace) -> None:
    def pick(point: Pick) -> None:
        if point.data:
            workspace.marks["element"] = point.coordinates

    lookup, launch = _numbers(workspace)
    start = elements.telling_element(lookup, workspace.replay if workspace.pictured is workspace.report else None)
    window = window_controls(
        workspace,
        "gather-elements",
        lookup.sizes,
        elements.MAX_ROWS,
        elements.MAX_COLUMNS,
        "Click one to follow it.",
        elements.telling_dims(lookup),
        start,
    )
    shown = [index for row in window.indices for index in row]
    picked = next(
        each for each in (workspace.marks.get("element"), start, elements.element_within(window)) if each in shown
    )
    workspace.marks["followed"] = picked
    show_chart(elements.elements_figure(lookup, launch, window, picked), "gather-elements", pick)
    with st.container(horizontal=True, wrap=False):
        with st.container():
            _show_if_fallback(workspace)
            show_formula(elements.working_text(follow(lookup, launch, picked)))
        with st.container(width=200):
            _index_value_controls(workspace)


def _index_value_controls(workspace: Workspace) -> None:
    def reseed() -> None:
        workspace.marks["seed"] = workspace.marks.get("seed", 0) + 1

    def commit() -> None:
        workspace.marks["index values"] = st.session_state[key]

    key = workspace.key("index-values")
    st.text_input(
        "Index values",
        workspace.marks.get("index values", ""),
        key=key,
        on_change=commit,
        placeholder="seeded; try 2, 0, -1",
        help="They fill the index's stored elements in row-major order, and change the pictures, never the verdict.",
        live=True,
    )
    if isinstance(problem := _typed_values(workspace), CaseError):
        show_error(problem.message)
    st.button("Draw other values", on_click=reseed, width="stretch")


def _typed_values(workspace: Workspace) -> list[int] | CaseError:
    items = split_list(workspace.marks.get("index values", ""))
    if len(items) > MAX_TYPED_VALUES:
        return CaseError("", f"{len(items):,} values are past the limit of {MAX_TYPED_VALUES:,}")
    try:
        return [integer(item) for item in items]
    except CaseError as error:
        return error


def _numbers(workspace: Workspace) -> tuple[Lookup, Launch | None]:
    """Return the pictured gather in numbers. While the typed index values cannot be read, the last good ones stay."""
    decision = workspace.pictured.decision
    if isinstance(typed := _typed_values(workspace), list):
        workspace.marks["good index values"] = typed
    lookup = Lookup.of(decision).with_values(
        workspace.marks.get("seed", 0), workspace.marks.get("good index values", ())
    )
    return lookup, Launch.of(decision, lookup)


def _show_threads(workspace: Workspace) -> None:
    _show_if_fallback(workspace)
    show_chart(threads_animation(*_numbers(workspace)), "gather-threads")


def _show_policy(workspace: Workspace) -> None:
    _show_if_fallback(workspace)
    report = workspace.pictured
    show_facts(policy_facts(report.decision.simt))
    show_picture(workspace, "gather.policy")
    show_caption(
        "The lit path is the one taken. The inner span counts the output's elements after the axis, and the axis span "
        "those from the axis on. A span counts as a power of two only if all spans are static: constants below 2^64. "
        "The first test is made of the five below."
    )
    st.html(steps_html([step for step in simt_steps(report) if step.question in EMBEDDING_TESTS]))


def _show_masks(workspace: Workspace) -> None:
    _show_if_fallback(workspace)
    show_caption(masks_caption(workspace.pictured.decision))
    show_picture(workspace, "gather.masks")


def _show_width(workspace: Workspace) -> None:
    _show_if_fallback(workspace)
    policy = workspace.pictured.decision.simt.policy
    examples = " The bars are at the example values." if workspace.pictured.decision.is_dynamic else ""
    show_caption(f"Threads compute in {policy.offset_bits} bits, because {policy.width_reason}.{examples}")
    show_picture(workspace, "gather.width")


def _show_cache_lines(workspace: Workspace) -> None:
    _show_if_fallback(workspace)
    decision, (lookup, launch) = workspace.pictured.decision, _numbers(workspace)
    assert launch
    with st.container(horizontal=True, vertical_alignment="center"):
        line_bytes = st.selectbox(
            "Line size",
            cache_lines.LINE_SIZES,
            cache_lines.LINE_SIZES.index(cache_lines.DEFAULT_LINE_BYTES),
            format_func=lambda size: f"{size} B lines",
            key="gather-line-bytes",
            label_visibility="collapsed",
            width=140,
            persist_state="session",
        )
        followed = Window.of(lookup.sizes).checked(workspace.marks.get("followed")) or (0,) * len(lookup.sizes)
        placeholder = f"Around {', '.join(map(str, followed))}"
        typed, problem = index_field("Around the element", workspace.key("gather-threads"), placeholder, lookup.sizes)
        note = st.container()
    if problem:
        show_error(problem)
    threads = cache_lines.thread_group(launch, position_of(typed or followed, lookup.sizes))
    copy = " The row copy moves the same addresses in blocks." if decision.simt.row_copy else ""
    with note:
        show_caption(
            f"Threads {threads.start:,} to {threads[-1]:,} of {lookup.elements:,}. The fewer lines they touch, "
            f"the less is fetched. Each buffer is taken to start on a line.{copy}"
        )
    show_chart(cache_lines.cache_lines_figure(decision, launch, threads, line_bytes), "gather-cache-lines")


def _show_dynamic(workspace: Workspace) -> None:
    report = workspace.pictured
    constant = workspace.cached("constant gather", lambda: constant_report(report))
    show_facts({"with symbols": report.verdict.headline, "as constants": constant.verdict.headline})
    show_chart(dynamic_figure(report, constant), "gather-dynamic")
    show_caption(f"As constants: {constant.verdict.reason}")


TABS = (
    Tab(
        "Shapes",
        "gather.shapes",
        caption="All three need the same rank, and the index the output's sizes. Off the axis, the input must be at "
        "least as large as the output, and the output must be row-major.",
    ),
    Tab("Elements", "gather.elements", _show_elements),
    Tab(
        "Candidates",
        "gather.candidates",
        caption="Candidates that exceed UB are dropped. Of the rest, the highest score is tried first, and the "
        f"earliest on a tie. The order of the fallbacks is not modelled. {ONLY_READ} "
        f"To confirm it, search an info-level log for '{LOG_WORDS}'.",
    ),
    Tab(
        "Windows",
        "gather.windows",
        caption="SIMD holds these two windows in UB. Any index value may come, so the input's window has the whole "
        "axis. The real buffers are larger.",
    ),
    Tab(
        "Threads",
        "gather.threads_animation",
        _show_threads,
        "The first output elements, thread by thread. On the device the threads run side by side.",
        lambda report: report.decision.simt,
    ),
    Tab("Policy", "gather.policy", _show_policy),
    Tab("Masks", "gather.masks", _show_masks),
    Tab("Offset width", "gather.width", _show_width),
    Tab("Cache lines", "gather.cache_lines", _show_cache_lines),
    Tab("Dynamic shape", "gather.dynamic", _show_dynamic),
)
