"""The Compare page: two cases, their verdicts, where the compiler's rules part, and all that differs."""

import streamlit as st

from explorer.ui.pages.compare import parts
from explorer.ui.pages.compare.choosing import show_choice, show_stage_steps
from explorer.ui.pages.compare.link import open_link, show_share, write_link
from explorer.ui.pages.compare.tables import gist_html
from explorer.ui.state.session import session_store
from explorer.ui.widgets.lazy_containers import show_lazy_tabs
from explorer.ui.widgets.report_parts import show_verdict


def show_compare() -> None:
    open_link()
    store = session_store()
    pair = store.compared()
    comparison = pair.comparison
    with st.container():
        show_stage_steps(pair)
    for number, column in enumerate(st.columns(2)):
        with column:
            show_choice(pair, number)
            show_verdict(pair.sides[number].report, None)
    st.html(gist_html(comparison))
    tabs = {"Nodes": parts.show_nodes} if comparison.nodes else {}
    tabs["Pictures"] = parts.show_pictures
    if not comparison.obstacle:
        tabs |= {"Input": parts.show_inputs, "Rules": parts.show_rules, "Result": parts.show_results}
    tabs |= {"Findings": parts.show_own_findings, "Share": show_share}
    # Each set of tabs remembers its own, so that two graphs open on their nodes.
    show_lazy_tabs(store.controls, f"compare-tab-{len(tabs)}", tabs, pair)
    write_link(pair)
