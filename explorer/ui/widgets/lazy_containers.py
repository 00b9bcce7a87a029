"""Tabs and expanders that build only what is open. Every element on a page slows each of its redraws."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import streamlit as st

from explorer.core.errors import CaseError
from explorer.ui.widgets.text import show_error

SubjectT = TypeVar("SubjectT")


def show_lazy_tabs(key: str, parts: Mapping[str, Callable[[SubjectT], None]], subject: SubjectT) -> None:
    """Show tabs. The open one stays open for as long as it is among them."""
    if not parts:
        return
    if st.session_state.get(key) not in parts:
        st.session_state[key] = next(iter(parts))
    for tab, part in zip(st.tabs(list(parts), key=key, on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    part(subject)
                except CaseError as error:
                    show_error(str(error))


def show_lazy_expander(page: str, label: str, show_content: Callable[[], None], *, is_in_use: bool = False) -> None:
    """Show an expander. It opens by itself when it comes into use, and only the user closes it."""
    key = f"{page}-fold-{label}"
    if is_in_use and not (key in st.session_state and st.session_state.get(f"{key}-in-use")):
        st.session_state[key] = True
    st.session_state[f"{key}-in-use"] = is_in_use
    if (expander := st.expander(label, key=key, on_change="rerun")).open:
        with expander:
            show_content()
