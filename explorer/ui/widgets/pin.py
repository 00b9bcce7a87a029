"""Pinning a page's case, to compare it with later ones."""

from dataclasses import replace

import streamlit as st

from explorer.ui.state.compared_pair import ComparedCase
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.session import open_pair, session_store


def show_pin(document: AnyDocument) -> None:
    store = session_store()
    is_pinned = store.pin is not None and store.pin.case == document.case

    def pin() -> None:
        # It follows no document, since it is what the edits are compared with.
        earlier, side = store.pin, replace(ComparedCase.of_document(document), document_id="")
        store.pin = None if is_pinned else side
        if not is_pinned:
            store.compare(earlier or side, side, follows_pin=True)

    icon, tip = ("keep_off", "Unpin") if is_pinned else ("keep", "Pin this case, to compare it with another")
    st.button(f":material/{icon}:", key="pin", help=tip, type="tertiary", width=22, on_click=pin)


def show_compare_with_pinned(document: AnyDocument) -> None:
    store = session_store()
    if pinned := store.pin:
        is_same, pair = pinned.case == document.case, store.pair
        if pair and pair.follows_pin and not is_same and pair.sides[1].document_id != document.id:
            store.compare(pinned, ComparedCase.of_document(document), follows_pin=True)
        st.button(
            "Pinned: now edit, or open another" if is_same else "Compare with the pinned case",
            icon=":material/compare_arrows:",
            width="stretch",
            disabled=is_same,
            on_click=lambda: open_pair(pinned, ComparedCase.of_document(document)),
        )
