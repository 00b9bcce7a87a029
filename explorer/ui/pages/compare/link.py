"""The Compare page's address: `?a=` and `?b=` each hold a sample's name or a whole case."""

from urllib.parse import urlencode

import streamlit as st

from explorer.core.case import Case
from explorer.formats.cases.json_text import case_line
from explorer.formats.cases.link import MAX_TOKEN_LENGTH, OVERSIZED, PACKED_START
from explorer.formats.reading import read_text
from explorer.ui.state.address import LOST, RETURNING
from explorer.ui.state.compared_pair import COMPARE_PATH, ComparedCase, ComparedPair
from explorer.ui.state.keeper import session_keeper
from explorer.ui.state.session import session_store
from explorer.ui.widgets.copyable import show_copyable
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.text import show_caption

PARAMETERS = ("a", "b")


def open_link() -> None:
    store, asked = session_store(), session_keeper().take_asked()
    if asked.keys() & PARAMETERS and not (RETURNING in asked and store.pair):
        present = zip(PARAMETERS, store.compared().sides, strict=True)
        store.compare(*(_side_named(asked[name], side) if name in asked else side for name, side in present))


def write_link(pair: ComparedPair) -> None:
    session_keeper().set_address(_query(pair), COMPARE_PATH)


def show_share(pair: ComparedPair) -> None:
    if all(side.token for side in pair.sides):
        show_caption("This link holds both cases. The server stores nothing.")
        show_copyable("link", f"{st.context.url or ''}{_query(pair)}")
    if len(cases := [side.case for side in pair.sides if isinstance(side.case, Case)]) < len(pair.sides):
        show_caption("A case that could not be read cannot be shared.")
        return
    if not all(side.token for side in pair.sides):
        show_caption(
            f"A link holds {MAX_TOKEN_LENGTH:,} characters of each case, and these need more. Download them to share "
            "them, and before you close this tab."
        )
    tip = "Upload this file on either side to get the same comparison."
    show_download("Both cases", "compared.jsonl", lambda: "".join(f"{case_line(case)}\n" for case in cases), tip)


def _query(pair: ComparedPair) -> str:
    return f"?{urlencode({name: side.token or OVERSIZED for name, side in zip(PARAMETERS, pair.sides, strict=True)})}"


def _side_named(token: str, present: ComparedCase) -> ComparedCase:
    if token == OVERSIZED:
        return ComparedCase.of_case(LOST) if present.token else present
    is_case = token.startswith(PACKED_START)
    return ComparedCase.of_case(read_text(f"?case={token}")[0]) if is_case else ComparedCase.of_sample(token)
