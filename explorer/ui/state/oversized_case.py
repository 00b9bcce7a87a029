"""A case that is too big for the address. The browser's tab keeps it, so a reload or Back still finds it."""

import base64
import gzip
from functools import partial
from io import BytesIO

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.cases.json_text import case_line
from explorer.formats.cases.link import OVERSIZED
from explorer.formats.files.opening import open_files
from explorer.ui.state.browser_store import MAX_KEPT_LENGTH, sync_with_browser

PARAMETERS = ("case", "a", "b")
_LOST = "The case was too big for the address, or unreadable, and this tab does not have it. Paste or upload it again."


def packed_for_tab(case: Case | InvalidCase) -> str:
    """Return the text that a tab keeps of a case, which is empty if it cannot keep it."""
    if not isinstance(case, Case):
        return ""
    text = base64.b64encode(gzip.compress(case_line(case).encode(), compresslevel=3, mtime=0)).decode()
    return text if len(text) <= MAX_KEPT_LENGTH else ""


def keep_in_tab(page: str, parameter: str, packed: str) -> None:
    _kept()[page, parameter] = packed
    _sync(page, parameter)


def awaits_tab(page: str) -> bool:
    """Ask the tab for the cases that the address leaves out. Return whether an answer is still to come."""
    awaited = [name for name in PARAMETERS if st.query_params.get(name) == OVERSIZED and (page, name) not in _kept()]
    for name in awaited:
        _sync(page, name)
    return bool(awaited)


def case_from_tab(page: str, parameter: str) -> Case | InvalidCase:
    data = base64.b64decode(_kept().get((page, parameter), ""))
    cases = open_files([("the tab's case", BytesIO(data))]).cases if data else []
    return cases[0] if cases else InvalidCase((CaseError("", _LOST),))


def _kept() -> dict[tuple[str, str], str]:
    kept: dict[tuple[str, str], str] = st.session_state.setdefault("kept_in_tab", {})
    return kept


def _sync(page: str, parameter: str) -> None:
    kept, place = _kept(), (page, parameter)
    sync_with_browser("sessionStorage", f"{page}-{parameter}", kept.get(place), partial(kept.__setitem__, place))
