"""The home page."""

import streamlit as st

from explorer.ui.opening import show_opener
from explorer.ui.page_table import CASE_PAGES
from explorer.ui.session import go_to


def show_home() -> None:
    st.title("CANN Explorer")
    show_opener("home")
    for entry in CASE_PAGES:
        st.button(entry.title, help=entry.question, on_click=go_to, args=(entry.path,))
