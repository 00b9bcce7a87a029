"""Widgets that show a value from the store. Streamlit's own state of a widget is only a copy of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from explorer.ui.state.document import Controls
from explorer.ui.state.keeper import session_keeper

OptionT = TypeVar("OptionT")


def bound(
    widget: Callable[..., Any], label: Any, key: str, value: object, commit: Callable[[Any], object], **options: Any
) -> Any:
    """Show a widget with a value, and give `commit` each new one, also one that was typed while no server listened."""
    if (unsent := session_keeper().unsent.pop(key, value)) != value:
        commit(unsent)
        st.rerun()
    # An equal value is left alone, or what is being typed would be overwritten.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return widget(label, key=key, on_change=lambda: commit(st.session_state[key]), **options)


def text_control(controls: Controls, name: str, label: str, widget: Any = st.text_input, **options: Any) -> str:
    text = controls.values.get(name, "")
    bound(widget, label, controls.key(name), text, partial(_set, controls, name), **options)
    return text


def choice_control(
    controls: Controls,
    name: str,
    label: str,
    choices: Sequence[OptionT],
    default: OptionT,
    widget: Any = st.selectbox,
    **options: Any,
) -> OptionT:
    """Show a choice, which is `default` until it is made, and while what was chosen is not on offer."""
    chosen = next((each for each in choices if str(each) == controls.values.get(name)), default)
    bound(widget, label, controls.key(name), chosen, partial(_set, controls, name), options=choices, **options)
    return chosen


def flag_control(
    controls: Controls, name: str, label: str, default: bool = False, widget: Any = st.toggle, **options: Any
) -> bool:
    is_set = controls.values.get(name, str(default)) == "True"
    bound(widget, label, controls.key(name), is_set, partial(_set, controls, name), **options)
    return is_set


def _set(controls: Controls, name: str, value: object) -> None:
    controls.values[name] = str(value)
    if value in ("", None):
        del controls.values[name]
