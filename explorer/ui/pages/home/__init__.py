"""The home page: what the app answers, a place to drop or paste anything, and the way to each page."""

import streamlit as st

from explorer.formats.data_frames import csv_bytes, data_frame
from explorer.formats.sheets.shapes import TEMPLATE_ROWS
from explorer.ui.pages.home.cards import show_cards
from explorer.ui.pages.home.case_list import show_case_list
from explorer.ui.state.session import session_store
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.opening import show_formats, show_opener
from explorer.ui.widgets.text import show_caption, show_text

INTRODUCTION = (
    "See what Huawei's CANN compiler decides about a tensor view, a kernel or a model graph, why, and what would "
    "change it. No NPU is needed.\nDrop or paste the compiler's output, and it opens on the page that explains it."
)


def show_home() -> None:
    files = session_store().files
    with st.container():
        if not files:
            st.html('<h1 class="home-title">CANN Explorer</h1>')
            show_text(INTRODUCTION)
    show_opener("home", side_by_side=True)
    if files:
        show_case_list(files)
    else:
        _show_template()
    show_cards()
    with st.expander("What can be opened, and how to get it from CANN"):
        show_formats()


def _show_template() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_download("Template CSV", "shapes.csv", lambda: csv_bytes(data_frame(TEMPLATE_ROWS)))
        show_caption("To check all of a model's shapes at once, fill this in and drop it above.")
