"""The API page's picture tabs."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from explorer.core.api.broadcast import BroadcastPlan
from explorer.core.api.case import CopyCase, ReduceCase, TileCase, TransposeCase
from explorer.core.api.copy import CopyPlan
from explorer.core.api.reduce import ReducePlan
from explorer.core.api.replay.routes import RepeatRouter, WalkRouter, reduce_router, router_of, transpose_router
from explorer.core.api.replay.run import describe_mismatch
from explorer.core.api.replay.transfer import Burst, Transfer
from explorer.core.api.transpose import TransposePlan
from explorer.figures.api.folded import folded_excerpt, folded_figure
from explorer.figures.api.gallery import calls
from explorer.figures.api.memory import Memories, memory_figure, memory_names, offset_table_figure, table_excerpt
from explorer.figures.api.sheet import Excerpt
from explorer.figures.api.strips import shown_bursts, strips_figure
from explorer.ui.page import Tab
from explorer.ui.pages.api.call import show_arguments, show_call
from explorer.ui.state.document import Document
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.text import show_caption, show_error, show_formula
from explorer.ui.widgets.window_controls import index_field, show_hint

MAX_SLIDER_VALUE = 2**53 - 1  # A browser's largest exact integer.


@dataclass(slots=True)
class ApiMarks:
    """The burst that is followed, and the source address of the value that is."""

    burst: int | None = None
    source: int | None = None


ApiDocument = Document[TileCase, CopyPlan | ReducePlan | TransposePlan | BroadcastPlan | None, ApiMarks]


def _show_bursts(document: ApiDocument) -> None:
    def pick(point: Pick) -> None:
        if point.data:
            document.marks.burst = int(point.data)

    report, clicked = document.pictured, document.marks.burst
    assert isinstance(report.case, CopyCase)
    assert isinstance(report.decision, CopyPlan)
    transfer = Transfer.of(report.case, report.decision)
    last = min(transfer.count - 1, MAX_SLIDER_VALUE)
    current = min(transfer.first_wrong() or 0 if clicked is None else abs(clicked), last)
    bursts = shown_bursts(transfer, current)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if last:
            bound(
                st.slider,
                "Burst",
                document.view.key("burst"),
                current,
                lambda burst: setattr(document.marks, "burst", burst),
                max_value=last,
                width=330,
                format="burst %d",
                label_visibility="collapsed",
            )
        with st.container():
            window = f"Bursts {bursts[0].number:,} to {bursts[-1].number:,} of {transfer.count:,}. "
            show_caption(
                f"{window * (len(bursts) < transfer.count)}Each band is one contiguous run. Numbers count elements; "
                "long gaps are drawn shorter, and tiny ones "
                f"wider.{' Use the slider or click to select a burst.' * bool(last)}"
            )
    show_chart(strips_figure(transfer, bursts, current if last else None), "bursts", pick)
    show_formula(_describe_burst(transfer.burst(current)))
    show_call(report)


def _describe_burst(burst: Burst) -> str:
    def ends(*runs: range) -> str:
        return ", ".join(f"{memory} {run.start}…{run.stop - 1}" for memory, run in zip(("GM", "UB"), runs, strict=True))

    loops = ", ".join(f"{name} = {value}" for name, value in burst.counters.items())
    text = f"#{burst.number}{f' ({loops})' * (len(burst.counters) > 1)}: {ends(burst.gm, burst.ub)}"
    return f"{text}; the strides ask for {ends(burst.wanted_gm, burst.wanted_ub)}" if burst.is_wrong else text


def _show_memories(document: ApiDocument) -> None:
    def pick(point: Pick) -> None:
        document.marks.source = int(point.data) if point.data else None

    report = document.pictured
    router = router_of(report)
    assert isinstance(router, WalkRouter | RepeatRouter)
    memories = Memories.of(router)
    caption = "A value keeps its colour and its source address as it moves. Click one to find it on both sides."
    memories = Memories.of(router, _origin(document, "memories", memories.target, caption, memories.is_whole))
    show_chart(memory_figure(memories, memory_names(report.case), document.marks.source), "memories", pick)
    _show_outcome(document)


def _show_folded(document: ApiDocument) -> None:
    report = document.pictured
    assert isinstance(report.case, ReduceCase)
    assert isinstance(report.decision, ReducePlan)
    router = reduce_router(report.case, report.decision)
    caption = "The API sees UB as one dense block of rows, and ignores the strides. Hover for an element's index."
    shown = folded_excerpt(router)
    origin = _origin(document, "folded", shown, caption, shown.is_whole)
    show_chart(folded_figure(report.case, router, folded_excerpt(router, origin)), "folded")
    _show_outcome(document)


def _show_table(document: ApiDocument) -> None:
    case, plan = document.pictured.case, document.pictured.decision
    assert isinstance(case, TransposeCase)
    assert isinstance(plan, TransposePlan)
    memories = Memories.of(transpose_router(case, plan))
    caption = (
        "The kernel fills its scratch buffer with these offsets, then gathers through them into consecutive addresses. "
        "Hover for an offset's arithmetic."
    )
    shown = table_excerpt(plan, memories)
    origin = _origin(document, "table", shown, caption, shown.is_whole)
    show_chart(offset_table_figure(case, plan, memories, table_excerpt(plan, memories, origin)), "table")


def _show_call(document: ApiDocument) -> None:
    show_call(document.pictured)
    show_arguments(document.pictured)


def _show_outcome(document: ApiDocument) -> None:
    """Show the first element that goes wrong, if one does, and the call."""
    if (outcome := document.replay) and outcome.first_mismatch:
        show_error(describe_mismatch(outcome.first_mismatch))
    show_call(document.pictured)


def _origin(document: ApiDocument, name: str, shown: Excerpt, caption: str, is_whole: bool) -> Sequence[int]:
    """Show the caption, beside a field that moves the picture if that is an excerpt."""
    origin, problem = None, ""
    with st.container(horizontal=True, vertical_alignment="center"):
        if not shown.is_whole:
            origin, problem = index_field(
                document, f"{name}-start", "Start at", "Start at row, column", shown.sheet.shape
            )
        show_hint(caption if is_whole else f"An excerpt: … marks what is left out. {caption}", problem)
    return origin or (0, 0)


TABS: tuple[Tab[ApiDocument], ...] = (
    Tab("Bursts", "api.bursts", _show_bursts),
    Tab("Elements", "api.memories", _show_memories, when=calls(CopyPlan)),
    Tab("Before and after", "api.memories", _show_memories, when=calls(TransposePlan)),
    Tab("Source and result", "api.memories", _show_memories, when=calls(BroadcastPlan)),
    Tab(
        "Merged axes",
        "api.merging",
        caption="From the innermost axis out, an axis joins the group inside it if its stride equals that group's span "
        "in GM and in UB alike. Fewer groups mean longer bursts.",
    ),
    Tab(
        "DataCopyPad limits",
        "api.limits",
        caption=(
            "Each field of the descriptor, compared with the documented range for DataCopyPad. The generator does "
            "not check these ranges."
        ),
    ),
    Tab("Folded tile", "api.folded", _show_folded),
    Tab(
        "Folded axes",
        "api.folding",
        caption=(
            "The axes are read from outermost to innermost. The first axes of one kind (kept or reduced) form the "
            "rows. All later axes form the row length."
        ),
    ),
    Tab(
        "Reduction passes",
        "api.passes",
        caption="The reduced axis is split over several tiles, whose results are combined one by one.",
    ),
    Tab(
        "Axis order",
        "api.axes",
        caption="Up to three last output axes, if contiguous, go in the offset table. "
        "A call takes four axes; none are merged.",
    ),
    Tab("Offset table", "api.offset_table", _show_table),
    Tab(
        "Axis groups",
        "api.groups",
        caption=(
            "An axis is broadcast unless its two sizes are provably equal. Before Ascend 950, adjacent axes of the "
            "same kind form one group."
        ),
    ),
    Tab("Choice of API", "api.branch", caption="The generator's tests, with the path that this case takes."),
    Tab("Generated call", show=_show_call, when=lambda report: report.decision and report.decision.call),
)
