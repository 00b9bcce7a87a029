"""The API page's picture tabs."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from explorer.core.api.replay.routes import RepeatRouter, WalkRouter, reduce_router, router_of, transpose_router
from explorer.core.api.replay.run import describe_mismatch
from explorer.core.api.replay.transfer import Burst, Run, Transfer
from explorer.core.report import AnyReport
from explorer.figures.api import axes
from explorer.figures.api.folded import folded_excerpt, folded_figure
from explorer.figures.api.limits import limits_figure
from explorer.figures.api.memory import Memories, memory_figure, memory_names, offset_table_figure, table_excerpt
from explorer.figures.api.sheet import Excerpt
from explorer.figures.api.strips import shown_bursts, strips_figure
from explorer.figures.figure import Figure
from explorer.ui.page import Part
from explorer.ui.pages.api.call import show_arguments, show_call
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.fields import set_widget
from explorer.ui.widgets.text import show_caption, show_error, show_formula
from explorer.ui.widgets.window_controls import index_field, show_hint

MAX_SLIDER_VALUE = 2**53 - 1  # A browser's largest exact integer.


def pictures(report: AnyReport) -> dict[str, Part]:
    tabs = {name: part for name, part, applies in _TABS[report.case.kind] if applies(report)}
    return tabs | ({"Call": _show_call} if _has_call(report) else {})


def _show_bursts(workspace: Workspace) -> None:
    def pick(point: Pick) -> None:
        if point.data:
            workspace.marks["burst"] = int(point.data)

    report, key = workspace.pictured, "api-burst"
    transfer = Transfer.of(report.case, report.decision)
    last = min(transfer.count - 1, MAX_SLIDER_VALUE)
    current = min(workspace.marks.get("burst", transfer.first_wrong() or 0), last)
    bursts = shown_bursts(transfer, current)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if last:
            set_widget(key, current)
            st.slider(
                "Burst",
                max_value=last,
                key=key,
                width=330,
                format="burst %d",
                label_visibility="collapsed",
                on_change=lambda: workspace.marks.update(burst=st.session_state[key]),
            )
        with st.container():
            window = f"Bursts {bursts[0].number:,} to {bursts[-1].number:,} of {transfer.count:,}. "
            show_caption(
                f"{window * (len(bursts) < transfer.count)}Each band is one contiguous run. Numbers count elements; "
                f"long gaps are drawn shorter, and tiny ones wider.{' Slide or click to follow a burst.' * bool(last)}"
            )
    show_chart(strips_figure(transfer, bursts, current if last else None), "bursts", pick)
    show_formula(_describe_burst(transfer.burst(current)))
    show_call(report)


def _describe_burst(burst: Burst) -> str:
    def ends(*runs: Run) -> str:
        return ", ".join(f"{memory} {run.start}…{run.stop - 1}" for memory, run in zip(("GM", "UB"), runs, strict=True))

    loops = ", ".join(f"{name} = {value}" for name, value in burst.counters.items())
    text = f"#{burst.number}{f' ({loops})' * (len(burst.counters) > 1)}: {ends(burst.gm, burst.ub)}"
    return f"{text}; the strides ask for {ends(burst.wanted_gm, burst.wanted_ub)}" if burst.is_wrong else text


def _show_memories(workspace: Workspace) -> None:
    def pick(point: Pick) -> None:
        workspace.marks["source"] = int(point.data) if point.data else None

    report = workspace.pictured
    router = router_of(report)
    assert isinstance(router, WalkRouter | RepeatRouter)
    memories = Memories.of(router)
    caption = "A value keeps its colour and its source address as it moves. Click one to find it on both sides."
    memories = Memories.of(router, _origin(workspace, "memories", memories.target, caption, memories.is_whole))
    show_chart(memory_figure(memories, memory_names(report.case), workspace.marks.get("source")), "memories", pick)
    _show_outcome(workspace)


def _show_folded(workspace: Workspace) -> None:
    report = workspace.pictured
    router = reduce_router(report.case, report.decision)
    caption = "The API sees UB as one dense block of rows, whatever the strides were. Hover for an element's index."
    shown = folded_excerpt(router)
    origin = _origin(workspace, "folded", shown, caption, shown.is_whole)
    show_chart(folded_figure(report.case, router, folded_excerpt(router, origin)), "folded")
    _show_outcome(workspace)


def _show_table(workspace: Workspace) -> None:
    case, plan = workspace.pictured.case, workspace.pictured.decision
    memories = Memories.of(transpose_router(case, plan))
    caption = (
        "The kernel fills its scratch buffer with these offsets, then gathers through them into consecutive addresses. "
        "Hover for an offset's arithmetic."
    )
    shown = table_excerpt(plan, memories)
    origin = _origin(workspace, "table", shown, caption, shown.is_whole)
    show_chart(offset_table_figure(case, plan, memories, table_excerpt(plan, memories, origin)), "table")


def _show_call(workspace: Workspace) -> None:
    show_call(workspace.pictured)
    show_arguments(workspace.pictured)


def _show_outcome(workspace: Workspace) -> None:
    """Show the first element that goes wrong, if one does, and the call."""
    if (outcome := workspace.replay) and outcome.first_mismatch:
        show_error(describe_mismatch(outcome.first_mismatch))
    show_call(workspace.pictured)


def _origin(workspace: Workspace, name: str, shown: Excerpt, caption: str, is_whole: bool) -> Sequence[int]:
    """Show the caption, beside a field that moves the picture if that is an excerpt."""
    origin, problem = None, ""
    with st.container(horizontal=True, vertical_alignment="center"):
        if not shown.is_whole:
            key = workspace.key(f"{name}-origin")
            origin, problem = index_field("Start at", key, "Start at row, column", shown.sheet.shape)
        show_hint(caption if is_whole else f"An excerpt: … marks what is left out. {caption}", problem)
    return origin or (0, 0)


def _captioned(name: str, caption: str, draw: Callable[[Any, Any], Figure]) -> Part:
    """Return a tab with one figure of the case and its plan."""

    def show(workspace: Workspace) -> None:
        show_caption(caption)
        show_chart(draw(workspace.pictured.case, workspace.pictured.decision), name)

    return show


def _show_branch(workspace: Workspace) -> None:
    show_caption("The generator's tests, with the path that this case takes.")
    show_chart(axes.branch_figure(workspace.pictured), "branch")


def _has_call(report: AnyReport) -> bool:
    return bool(report.decision and report.decision.call)


_show_merging = _captioned(
    "merging",
    "From the innermost axis out, an axis joins the group inside it if its stride equals that group's span in GM and "
    "in UB alike. Fewer groups mean longer bursts.",
    axes.merging_figure,
)
_show_limits = _captioned(
    "limits",
    "Each field of the descriptor, against the range that the manual gives DataCopyPad. The generator checks none.",
    lambda case, plan: limits_figure(case, plan.descriptor),
)
_show_folding = _captioned(
    "folding",
    "The axes are walked from the outermost in. Those on the first one's side make the rows, and all after the first "
    "change of side make the row length.",
    axes.folding_figure,
)
_show_passes = _captioned(
    "passes", "The reduced axis is split over several tiles, whose results are combined one by one.", axes.passes_figure
)
_show_reordering = _captioned(
    "reordering",
    "Up to three last output axes, if contiguous, go in the offset table. A call takes four axes; none are merged.",
    axes.reordering_figure,
)
_show_stretching = _captioned(
    "stretching",
    "An axis is stretched unless its two sizes are provably equal. Before Ascend 950, like neighbours form one group.",
    axes.stretching_figure,
)

_TABS: dict[str, tuple[tuple[str, Part, Callable[[AnyReport], bool]], ...]] = {
    "copy": (
        ("Bursts", _show_bursts, _has_call),
        ("Elements", _show_memories, _has_call),
        ("Merging", _show_merging, _has_call),
        ("Limits", _show_limits, lambda report: _has_call(report) and report.decision.descriptor is not None),
    ),
    "reduce": (
        ("Folded tile", _show_folded, _has_call),
        ("Folding", _show_folding, _has_call),
        ("Passes", _show_passes, lambda report: _has_call(report) and report.decision.combine is not None),
    ),
    "transpose": (
        ("Before and after", _show_memories, _has_call),
        ("Axes", _show_reordering, _has_call),
        ("Offset table", _show_table, _has_call),
    ),
    "broadcast": (
        ("Source and result", _show_memories, _has_call),
        ("Groups", _show_stretching, axes.has_groups),
        ("Branch", _show_branch, axes.has_branch),
    ),
}
