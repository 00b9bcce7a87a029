"""The Memory page's two tables: a layout's sums, and the list of all layouts."""

from html import escape
from itertools import islice

import streamlit as st

from explorer.core.memory.explain import displacement, extent_sum, failure_message, row_sum, stride_origin
from explorer.core.memory.values import Layout, Mode
from explorer.core.memory.wiring import Wiring
from explorer.core.words import shortened
from explorer.documents.report_html import badge_html
from explorer.ui.pages.memory.focus import Focus, MemoryDocument
from explorer.ui.widgets.controls import text_control
from explorer.ui.widgets.text import show_caption, show_formula

SHOWN_SUMS, ROWS_BEFORE_CHOSEN = 100, 4
MAX_LISTED = 1000
LIST_ROW_PIXELS, LIST_ROWS = 30, 5


def show_sums(document: MemoryDocument) -> None:
    focus = Focus(document)
    if (lane := focus.lane) is None:
        show_caption("This node has no constraint, so it has no expected offsets.")
        return
    layout, wiring, side = lane.layout, focus.wiring, lane.layout.constraint.side
    start = max((lane.index or 0) - ROWS_BEFORE_CHOSEN, 0) if len(layout.rows) > SHOWN_SUMS else 0
    shown = range(start, min(start + SHOWN_SUMS, len(layout.rows)))
    by_list = layout.mode is Mode.OFFSET_LIST
    rule = (
        "is expected at the base plus its entry. The base is the first offset minus the first entry"
        if by_list
        else "is expected one stride after the previous one's actual offset, even if that offset is wrong"
    )
    window = (
        f" These are {side}s {start} to {shown[-1]}: choose a tensor to move." if len(shown) < len(layout.rows) else ""
    )
    show_caption(f"Each {side} of {shortened(wiring.nodes[layout.node].name)} {rule}.{window}")
    titles = (side.capitalize(), "Tensor", "Expected", "Offset", "", "Its entry" if by_list else "Its stride")
    head = "".join(f"<td><b>{title}</b></td>" for title in titles)
    rows = "".join(_sum_row(wiring, layout, index) for index in shown)
    st.html(f'<table class="rows sums"><tr>{head}</tr>{rows}</table>')
    if focus.layout and focus.layout.extent:
        show_formula(extent_sum(wiring, focus.layout.extent))


def _sum_row(wiring: Wiring, layout: Layout, index: int) -> str:
    row = layout.rows[index]
    step = row.entry if layout.mode is Mode.OFFSET_LIST else row.stride
    outcome = badge_html(displacement(row.error), "error") if row.error else badge_html("equal", "ok")
    cells = [
        f"<td>{index}</td>",
        f"<td>{escape(shortened(wiring.name(row.tensor), 40)) if row.tensor else 'none'}</td>",
        f'<td class="values">{escape(row_sum(layout, index))}</td>',
        f'<td class="values">{"none" if row.offset is None else f"{row.offset:,}"}</td>',
        f"<td>{'' if row.expected is None else outcome}</td>",
        f"<td>{'none' if step is None else f'<b>{step:,}</b>: {escape(stride_origin(wiring, layout, row))}'}</td>",
    ]
    return f"<tr>{''.join(cells)}</tr>"


def show_layout_list(document: MemoryDocument, focus: Focus) -> None:
    """Show the layouts that match a search, failures first. A click on one chooses it."""
    nodes = focus.wiring.nodes
    search = text_control(
        document.aside,
        "search",
        "Search",
        placeholder=f"Search {len(focus.statuses):,} layouts by node, op or kind. Click a row to draw it.",
        label_visibility="collapsed",
        live=True,
    )
    matching = (
        status
        for (node, _), status in focus.statuses.items()
        if search.strip().lower() in f"{nodes[node].name} {nodes[node].op} {status.summary}".lower()
    )
    listed = list(islice(matching, MAX_LISTED))
    key = document.aside.key(f"list-{search}-{document.revision}")

    def choose() -> None:
        for row, _ in st.session_state[key].selection.cells:
            focus.choose_node(*listed[row].layout.key)

    if not listed:
        show_caption("No constrained node matches.")
        return
    st.dataframe(
        {
            "Outcome": [f"{each.state.symbol} {each.state.words}" for each in listed],
            "Node": [nodes[each.layout.node].name for each in listed],
            "Op": [nodes[each.layout.node].op for each in listed],
            "Constraint": [each.summary for each in listed],
            "First failure": [
                failure_message(focus.decision, each.failures[0]) if each.failures else "" for each in listed
            ],
        },
        key=key,
        hide_index=True,
        row_height=LIST_ROW_PIXELS,
        height=38 + LIST_ROW_PIXELS * min(len(listed), LIST_ROWS),
        selection_mode="single-cell",
        on_select=choose,
    )
    if len(listed) == MAX_LISTED:
        show_caption(f"These are the first {MAX_LISTED:,}. Search to reach the others.")
