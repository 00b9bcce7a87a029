"""The Memory page's picture tabs."""

import streamlit as st

from explorer.core.memory.decision import MemoryReport
from explorer.core.memory.explain import displacement, extent_sum, row_sum, short_name, stride_origin
from explorer.core.memory.values import Mode
from explorer.core.words import counted
from explorer.figures.memory.address_map import address_map_figure
from explorer.figures.memory.interleaving import interleaving_figure, interleaving_of
from explorer.figures.memory.lanes import Lane
from explorer.figures.memory.neighbours import neighbourhood, whole_network
from explorer.ui.page import Tab
from explorer.ui.pages.memory.focus import Focus, MemoryDocument
from explorer.ui.pages.memory.tables import show_layout_list, show_sums
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import flag_control
from explorer.ui.widgets.copyable import show_copyable
from explorer.ui.widgets.network_chart import neighbourhood_note, show_network
from explorer.ui.widgets.text import show_caption, show_formula

MAX_LOG_LINES = 1000
NEIGHBOURHOOD_PIXELS = 330


def _show_map_and_neighbours(document: MemoryDocument) -> None:
    focus = Focus(document)
    _show_map(document, focus)
    marks = focus.marks
    lanes = focus.unfolded.lanes[marks.shown.start : marks.shown.stop]
    network = neighbourhood(focus.decision, focus.statuses, marks.node or 0, lanes)
    show_network(network, marks.cursor, "neighbours", (marks.node, marks.shown), height=NEIGHBOURHOOD_PIXELS)


def _show_map(document: MemoryDocument, focus: Focus) -> None:
    if focus.layout is None:
        show_caption("This node has no constraint. Set one of its flags, or choose a constrained node.")
        return

    def pick(point: Pick) -> None:
        if point.data is not None:
            focus.choose_lane(int(point.data))

    shown, count = focus.marks.shown, len(focus.unfolded.lanes)
    with st.container(horizontal=True, vertical_alignment="center"):
        window = f" These are {len(shown)} of {count:,}: click the strip to move." if len(shown) < count else ""
        runs = " Only the first run of each part is drawn." if interleaving_of(focus.wiring, focus.layout) else ""
        show_caption(
            f"A lane for each tensor.{window}{runs} Click a lane or a node to see how its offset is computed, and to "
            "edit it."
        )
        is_true_scale = flag_control(document.view, "true-scale", "True scale")
    figure = address_map_figure(focus.wiring, focus.unfolded, shown, focus.lit_lanes(), is_true_scale=is_true_scale)
    show_chart(figure, "addresses", pick)
    if focus.lane:
        show_formula(_lane_sum(focus, focus.lane))


def _lane_sum(focus: Focus, lane: Lane) -> str:
    row, wiring, extent = lane.row, focus.wiring, focus.layout and focus.layout.extent
    if row.tensor is None:
        return f"{lane.role}: {lane.note}"
    if extent and (lane.index is None or lane.overrun_end is not None):
        return extent_sum(wiring, extent)
    name = f"{short_name(wiring, row.tensor)} ({lane.role})"
    lines = [f"{name} has no offset" if row.offset is None else f"{name} is at {row.offset:,}"]
    if lane.move:
        lines[0] += f"; to match the other tensors it should be at {lane.move.new_offset:,}"
    if lane.index is not None and row.offset is not None:
        outcome = f", so it is {displacement(row.error)}" if row.error else ""
        lines.append(f"{'' if row.expected is None else 'GE expects '}{row_sum(lane.layout, lane.index)}{outcome}")
    label, step = ("entry", row.entry) if lane.layout.mode is Mode.OFFSET_LIST else ("stride", row.stride)
    if step is not None:
        lines.append(f"its own {label} {step:,} is {stride_origin(wiring, lane.layout, row)}")
    return "\n".join(lines)


def _show_interleaving(document: MemoryDocument) -> None:
    focus = Focus(document)
    interleaving = focus.layout and interleaving_of(focus.wiring, focus.layout)
    if not interleaving:
        show_caption("Each tensor of this node is one run of bytes. Choose a concat or split on an inner dimension.")
        return
    show_caption(interleaving.caption)
    show_chart(interleaving_figure(interleaving), "interleaving")


def _show_list(document: MemoryDocument) -> None:
    focus = Focus(document)
    show_layout_list(document, focus)
    _show_map(document, focus)


def _show_whole_graph(document: MemoryDocument) -> None:
    focus = Focus(document)
    start = "Constrained nodes are coloured." if focus.statuses else "No node here has a constraint to check."
    if document.pictured.case.logged and not focus.statuses:
        start = "The log names this node, and has no table for it."
    network = document.cached("network", lambda: whole_network(focus.decision, focus.statuses))
    show_caption(f"{start} {neighbourhood_note(network) or 'Click a node to edit it. Drag to pan, scroll to zoom.'}")
    show_network(network, focus.marks.whole, "graph", len(network.nodes))


def _show_log(document: MemoryDocument) -> None:
    decision = document.pictured.decision
    if decision.log:
        rest = len(decision.log) - MAX_LOG_LINES
        show_caption(
            "This is what GE prints for the first failure, where it stops. The prefix of each line is omitted."
            + (f" The report under Share has {counted(rest, 'more line')}." if rest > 0 else "")
        )
        show_copyable("log", "\n".join(decision.log[:MAX_LOG_LINES]))
    elif not decision.is_reproduced:
        show_caption("The log has too little data after its first error line to reproduce the messages.")
    elif decision.failures:
        show_caption("For this failure GE prints no error line and no table, only assertion lines that name the node.")
    else:
        show_caption("No check fails, so GE prints no error.")


def _has_interleaving(report: MemoryReport) -> bool:
    return any(interleaving_of(report.decision.wiring, layout) for layout in report.decision.layouts.values())


TABS: tuple[Tab[MemoryDocument], ...] = (
    Tab(
        "Logged error",
        "memory.headline",
        caption=(
            "This is all that the log's first error line says. The next lines of the log give every tensor's offset."
        ),
    ),
    Tab("Address map", "memory.address_map", _show_map_and_neighbours),
    Tab("Expected offsets", show=show_sums, when=lambda report: report.decision.layouts),
    Tab("Interleaving", show=_show_interleaving, when=_has_interleaving),
    Tab("Constrained nodes", "memory.address_map_2", _show_list),
    Tab("Whole graph", show=_show_whole_graph),
    Tab("GE's log", show=_show_log, when=lambda report: report.decision.layouts),
)
