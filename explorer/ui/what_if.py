"""The What if tab: changes that were analysed and found better, each one click away."""

import streamlit as st

from explorer.core.suggestions import suggest
from explorer.documents.report_html import suggestion_html
from explorer.ui.text import show_caption
from explorer.ui.workspace import Workspace


def show_suggestions(workspace: Workspace) -> None:
    suggestions = workspace.cached("suggestions", lambda: suggest(workspace.report))
    if suggestions:
        show_caption("Each change computes the same values, padding aside, and has been analysed. Undo takes it back.")
    else:
        show_caption("None of the changes that the explorer knows makes this case better.")
    for position, suggestion in enumerate(suggestions):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.html(suggestion_html(suggestion))
            st.button("Apply", key=f"apply-{position}", on_click=workspace.apply, args=(suggestion.case,))
