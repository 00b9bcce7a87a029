"""The What if tab: changes that were analysed and found better, each one click away."""

import streamlit as st

from explorer.core.suggestions import suggest
from explorer.documents.report_html import suggestion_html
from explorer.ui.state.document import AnyDocument
from explorer.ui.widgets.text import show_caption


def show_suggestions(document: AnyDocument) -> None:
    suggestions = document.cached("suggestions", lambda: suggest(document.report))
    if suggestions:
        show_caption("Each change has been analysed, and computes the same values unless it says otherwise.")
    else:
        show_caption("None of the changes that the explorer knows makes this case better.")
    for position, suggestion in enumerate(suggestions):
        with st.container(border=True, horizontal=True, wrap=False, vertical_alignment="center"):
            st.html(suggestion_html(suggestion))
            st.button("Apply", key=f"apply-{position}", on_click=document.apply, args=(suggestion.case,))
