"""Ways to take a case out of the page."""

import json

import streamlit as st

from explorer.documents.markdown import report_markdown
from explorer.documents.offline_page import reports_page
from explorer.formats.cases.json_text import case_text
from explorer.formats.cases.link import MAX_TOKEN_LENGTH
from explorer.ui.state.address import link_query
from explorer.ui.state.document import AnyDocument
from explorer.ui.widgets.copyable import show_copyable
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.text import show_caption, show_error


def show_share(document: AnyDocument) -> None:
    case, report = document.case, document.report
    if document.draft.unreadable or document.draft.errors:
        show_error("A field is not finished. The link and the files hold the last valid case, which the pictures show.")
    if query := link_query(document):
        show_caption("This link holds the whole case, the open tabs and what you clicked. The server stores nothing.")
        show_copyable("link", f"{st.context.url or ''}{query}", wraps=False)
    else:
        show_caption(
            f"This case is too big for a link, which holds {MAX_TOKEN_LENGTH:,} characters. Download the case file to "
            "share it, and before you close this tab."
        )
    stem = document.file_stem
    with st.container(horizontal=True):
        show_download("Report with diagrams", f"{stem}.html", lambda: reports_page([report]))
        show_download("Case file", f"{stem}.json", lambda: case_text(case))
        show_download("Report as JSON", f"{stem}.report.json", lambda: json.dumps(report.document()))
    with st.expander("Copy as Markdown"):
        show_copyable("markdown", report_markdown(report, document.replay), "markdown")
    show_caption("To save a diagram as SVG, point at it and press the camera in its corner.")
