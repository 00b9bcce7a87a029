"""Opening pasted text and dropped files."""

import streamlit as st

from explorer.core.case import Case
from explorer.formats.reading import read_stream, read_text
from explorer.ui.session import open_case
from explorer.ui.text import show_error


def show_opener(place: str) -> None:
    """Show the paste box and the file drop. `place` keeps the home page's apart from the sidebar's."""
    upload = st.file_uploader("Drop a file", key=f"{place}-upload")
    text = st.text_area("Or paste text", key=f"{place}-paste")
    if st.button("Open", key=f"{place}-open"):
        first = (read_stream(upload) if upload else read_text(text))[0]
        if isinstance(first, Case):
            open_case(first)
            st.rerun()
        show_error(str(first.errors[0]))
