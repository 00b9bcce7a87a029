"""The one download button."""

from collections.abc import Callable
from mimetypes import guess_type

import streamlit as st


def show_download(label: str, file_name: str, content: Callable[[], str | bytes], tip: str | None = None) -> None:
    """The content is made only at a click, which does not run the page again."""
    mime, _ = guess_type(file_name)
    st.download_button(label, content, file_name, mime, help=tip, on_click="ignore", icon=":material/download:")
