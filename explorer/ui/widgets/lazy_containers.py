"""Tabs and expanders that build only what is open. Every element on a page slows each of its redraws."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import streamlit as st

from explorer.core.errors import CaseError
from explorer.ui.state.document import AnyDocument, Controls
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.text import show_error

SubjectT = TypeVar("SubjectT")


def show_lazy_tabs(
    controls: Controls, name: str, parts: Mapping[str, Callable[[SubjectT], None]], subject: SubjectT
) -> None:
    """Show tabs. The chosen one is open whenever it is among them."""
    if not parts:
        return
    labels = list(parts)
    chosen = controls.values[name] if controls.values.get(name) in parts else labels[0]
    tabs = bound(st.tabs, labels, controls.key(name), chosen, lambda label: controls.values.update({name: label}))
    with tabs[labels.index(chosen)]:
        try:
            parts[chosen](subject)
        except CaseError as error:
            show_error(str(error))


def show_lazy_expander(
    document: AnyDocument, label: str, show_content: Callable[[], None], *, is_in_use: bool = False
) -> None:
    """Show an expander. It opens by itself when it comes into use, and only the user closes it."""
    values = document.aside.values
    if is_in_use and values.get(label) != "closed in use":
        values[label] = "open"

    def toggle(is_open: bool) -> None:
        values[label] = "open" if is_open else "closed in use" if is_in_use else "closed"

    is_open = values.get(label) == "open"
    with bound(st.expander, label, document.aside.key(label), is_open, toggle):
        if is_open:
            show_content()
