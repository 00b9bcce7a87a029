"""The page's address. `?sample=` and `?case=` open a case, and it follows the edits, so a reload loses none."""

from collections import deque
from urllib.parse import urlencode

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.formats.cases.json_text import case_text
from explorer.formats.cases.link import OVERSIZED, pack_case
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample
from explorer.ui.component import mount
from explorer.ui.state.oversized_case import case_from_tab, keep_in_tab, packed_for_tab
from explorer.ui.state.session import open_case
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.text import show_caption

REMEMBERED_QUERIES = 20
# `st.query_params` would add a history entry for every edit.
_REPLACE_QUERY = """function run(query) {
  if (query !== location.search) history.replaceState(history.state, "", location.pathname + query);
}"""


def open_address(page: str) -> InvalidCase | None:
    """Open the case that a newly visited address names, or return why it cannot be opened."""
    if not (asked := newly_asked(page, ("sample", "case"))):
        return None
    case = case_of_token(asked["case"], page, "case") if "case" in asked else load_sample(asked["sample"])
    if isinstance(case, InvalidCase):
        return case
    open_case(case, is_sample="case" not in asked)
    return None


def case_of_token(token: str, page: str, parameter: str) -> Case | InvalidCase:
    return case_from_tab(page, parameter) if token == OVERSIZED else read_text(f"?case={token}")[0]


def newly_asked(page: str, names: tuple[str, ...]) -> dict[str, str]:
    """Return the address's parameters of these names, unless they were seen in the last run or written by the page."""
    asked = {name: st.query_params[name] for name in names if name in st.query_params}
    query, key = f"?{urlencode(asked)}", f"seen address {names}"
    seen, st.session_state[key] = st.session_state.get(key), (page, query)
    return {} if seen == (page, query) or (page, hash(query)) in _written_queries() else asked


def case_query(workspace: Workspace) -> str | None:
    """Return the query string that opens the workspace's case, or None if it is too big for a link."""
    case: Case = workspace.case
    token = workspace.cached("link token", lambda: pack_case(case))
    return None if token is None else f"?case={token}"


def write_address(workspace: Workspace) -> None:
    query = f"?{urlencode({'sample': workspace.sample})}" if workspace.sample else case_query(workspace)
    write_query(workspace.page, query or f"?case={OVERSIZED}")
    if query is None:
        case = workspace.case
        packed = workspace.cached("packed for the tab", lambda: packed_for_tab(case))
        keep_in_tab(workspace.page, "case", packed)
        with st.sidebar:
            show_caption(
                f"This case is too big for a link, so {'closing the tab' if packed else 'a reload'} would lose it."
            )
            show_download("Save the case", "case.json", lambda: case_text(case))


def write_query(page: str, query: str) -> None:
    if (written := (page, hash(query))) not in _written_queries():
        _written_queries().append(written)
    mount("address", _REPLACE_QUERY, "address", query)


def _written_queries() -> deque[tuple[str, int]]:
    """The browser sends these back with later edits, and they must not reopen an older case."""
    written: deque[tuple[str, int]] = st.session_state.setdefault("written_queries", deque(maxlen=REMEMBERED_QUERIES))
    return written
