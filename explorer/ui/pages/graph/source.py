"""The graph as JSON, for those who prefer to type."""

import streamlit as st

from explorer.core.case import InvalidCase
from explorer.core.errors import CaseError
from explorer.core.graph.case import GraphCase
from explorer.figures.theme import PICTURE_HEIGHT
from explorer.formats.cases.json_text import case_text
from explorer.formats.reading import read_text
from explorer.ui.pages.graph.viewing import GraphDocument
from explorer.ui.widgets.editor import Editor
from explorer.ui.widgets.text import show_caption

MAX_NODES_AS_TEXT = 2000


def show_source(document: GraphDocument) -> None:
    if len(document.case.nodes) > MAX_NODES_AS_TEXT:
        show_caption(f"Past {MAX_NODES_AS_TEXT:,} nodes, download the case file under Share, and edit that.")
        return
    show_caption(
        "Each line is one node. Press Ctrl+Enter, or click outside the box, to apply. Undo reverts the change."
    )

    def text_of(case: GraphCase) -> str:
        return document.memo("case text", lambda: case_text(case), case)

    with st.container(key="graph-source"):
        Editor(document).text(
            "source",
            "Case as JSON",
            text_of,
            _read,
            widget=st.text_area,
            height=PICTURE_HEIGHT - 40,
            label_visibility="collapsed",
        )


def _read(_: GraphCase, text: str) -> GraphCase:
    cases = read_text(text)
    if invalid := next((case for case in cases if isinstance(case, InvalidCase)), None):
        raise invalid.errors[0]
    if len(cases) > 1 or not isinstance(cases[0], GraphCase):
        raise CaseError("", "this box holds one case of the kind 'graph'; open anything else with Paste or upload")
    return cases[0]
