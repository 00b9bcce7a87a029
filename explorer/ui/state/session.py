"""What a browser session holds: a workspace for each page visited, and the page to go to next."""

import streamlit as st

from explorer.core.case import Case
from explorer.core.kinds import KINDS
from explorer.ui.state.workspace import Workspace

_DESTINATION = "destination"


def workspaces() -> dict[str, Workspace]:
    by_page: dict[str, Workspace] = st.session_state.setdefault("workspaces", {})
    return by_page


def open_case(case: Case, *, is_sample: bool = False) -> None:
    """Open a case on its own page. Call it from a widget's callback, or follow it with `st.rerun()`."""
    path = KINDS[case.kind].name
    if path in workspaces():
        workspaces()[path].open(case, is_sample=is_sample)
    else:
        workspaces()[path] = Workspace(path, case, is_sample=is_sample)
    go_to(path)


def go_to(path: str) -> None:
    """Ask for another page; "" is the home page."""
    st.session_state[_DESTINATION] = path


def take_destination() -> str | None:
    destination: str | None = st.session_state.pop(_DESTINATION, None)
    return destination
