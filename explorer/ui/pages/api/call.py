"""A call as Ascend C text, on the API page and in a graph node's inspector."""

from html import escape

import streamlit as st

from explorer.core.analysis import analyze
from explorer.core.api.call_text import call_text
from explorer.core.report import AnyReport, Severity
from explorer.core.words import shortened
from explorer.documents.text_html import with_terms
from explorer.ui.state.session import open_case
from explorer.ui.widgets.text import show_caption, show_error, show_formula, show_text


def show_call(report: AnyReport) -> None:
    if text := call_text(report):
        show_formula(text.code)


def show_arguments(report: AnyReport) -> None:
    if text := call_text(report):
        rows = (
            f'<tr><th>{escape(each.name)}</th><td class="values">{escape(shortened(each.text, 400))}</td>'
            f"<td>{with_terms(each.meaning)}</td></tr>"
            for each in text.arguments
        )
        st.html(f'<table class="rows">{"".join(rows)}</table>')


def show_node_call(graph_report: AnyReport, node: str) -> None:
    """Show the call that a scheduled node emits, with a button that opens it on the API page. Others show nothing."""
    if not (entry := graph_report.result.get("api_params", {}).get(node)):
        return
    report = analyze(entry["case"])
    if report.case is None:
        show_error(f"The node's tensors make no valid {entry['kind']} call. {report.verdict.reason}")
        return
    show_text(report.verdict.headline)
    show_call(report)
    for finding in report.findings:
        (show_error if finding.severity is Severity.ERROR else show_caption)(finding.message)
    st.button("Open the call on the API page", key="open-node-call", on_click=open_case, args=(report.case,))
