"""A script that runs in the page."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st

_ENTRY = "\nexport default (component) => run(JSON.parse(new TextDecoder().decode(component.data)), component);"


def read_assets(*names: str) -> str:
    return "".join(files("explorer.ui").joinpath("assets", name).read_text(encoding="utf-8") for name in names)


def mount(
    name: str,
    script: str,
    key: str,
    data: object,
    listeners: Mapping[str, Callable[[dict[str, Any]], None]] | None = None,
    html: str | None = None,
) -> None:
    """Call the script's `function run(data, component)` whenever the data or the theme changes.

    Its `component.setTriggerValue(event, value)` gives the value to that event's listener, before the page runs again.
    Without `html`, it takes no room.
    """
    key = key if html else f"unseen-{key}"

    def pass_on(event: str, listener: Callable[[dict[str, Any]], None]) -> None:
        if value := st.session_state[key].get(event):
            listener(value)

    callbacks = {f"on_{event}_change": partial(pass_on, event, each) for event, each in (listeners or {}).items()}
    # Registered on each use, since the registry belongs to the running server and not to this module.
    component: Any = st.components.v2.component(name, html=html, js=script + _ENTRY, isolate_styles=False)
    # As bytes, since Streamlit would import pandas to search a dict for tables.
    component(key=key, data=json.dumps(data).encode(), **callbacks)
