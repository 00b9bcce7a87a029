"""The way to each page: a card with a small drawing of what the page shows."""

import streamlit as st

from explorer.core.kinds import TOPICS
from explorer.figures.thumbnails import thumbnail_address
from explorer.ui.state.compared_pair import COMPARE_PATH
from explorer.ui.state.session import go_to
from explorer.ui.widgets.text import show_text

CARDS_A_ROW = 5
CARDS = (
    *((topic.name, topic.title, topic.question) for topic in TOPICS),
    (COMPARE_PATH, "Compare", "Why do two shapes, or two dumps, get different verdicts?"),
    ("learn", "Learn", "New to this? Ten short lessons, from strides to a failing dump."),
    ("reference", "Reference", "What does a finding or a term mean, and which quirks are known?"),
)


def show_cards() -> None:
    st.html('<h3 class="list-title">Or start from a worked example</h3>')
    for start in range(0, len(CARDS), CARDS_A_ROW):
        for column, (path, title, question) in zip(
            st.columns(CARDS_A_ROW), CARDS[start : start + CARDS_A_ROW], strict=False
        ):
            with column.container(border=True, height="stretch", key=f"card-{path}"):
                with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
                    st.button(f"**{title}** →", type="tertiary", on_click=go_to, args=(path,))
                    st.html(f'<img class="thumbnail" alt="" src="{thumbnail_address(path)}">', width="content")
                show_text(question)
