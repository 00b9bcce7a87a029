"""The browser's tab keeps the store and the address, since the server stores nothing. See assets/keeper.js."""

from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from explorer.ui.component import mount, read_assets
from explorer.ui.state.packing import LOSSES, PARTS, UNREADABLE, Packer, unpack
from explorer.ui.state.session import session_store

_SCRIPT = read_assets("keeper.js")
_LARGE_PART = 100_000  # In characters. A smaller one is cheaper to send again than a receipt, which costs a run.
_REFUSED = "The browser's storage is full or turned off, so a reload keeps only the case that is in the address."


@dataclass
class Keeper:
    """`asked` is the address at which the visitor has arrived, until the page has opened it.

    `unsent` has texts that were typed but never reached a server, by widget key.
    """

    packer: Packer
    is_restored: bool = False
    is_first_visit: bool = False
    is_refused: bool = False
    unsent: dict[str, str] = field(default_factory=dict)
    asked: dict[str, str] = field(default_factory=dict)
    _page: str | None = None
    _turn: str = field(default_factory=lambda: token_hex(4))  # A new one tells the tab that it was heard.
    _address: tuple[str, str] | None = None
    _large_parts: dict[str, str] = field(default_factory=dict)
    _awaited_receipt: str | None = None

    def ask(self) -> None:
        """Ask the tab for what it keeps. The page runs again with the answer."""
        self._mount({"asks": PARTS})

    def arrive(self, page: str) -> None:
        """On later runs Streamlit sends an address that is out of date, so it is read only on arrival."""
        if page != self._page:
            self.asked = self.asked if self._page is None else st.query_params.to_dict()
            self._page, self._turn = page, token_hex(4)
        self._address = None

    def take_asked(self) -> dict[str, str]:
        asked, self.asked = self.asked, {}
        return asked

    def set_address(self, query: str, shown: str) -> None:
        """`shown` comes back, as the parameter `document`, when the visitor returns to this address."""
        self._address = query, shown

    def keep(self) -> list[str]:
        """Hand the store to the tab, and return what the visitor must be told that it cannot keep."""
        parts, self.unsent, self.is_first_visit = self.packer.pack(), {}, False
        # What is large and seldom changes is sent only until the tab confirms it. The document changes at each edit.
        large = {name: text for name, text in parts.items() if name != "document" and len(text) > _LARGE_PART}
        if large != self._large_parts:
            self._large_parts, self._awaited_receipt = large, token_hex(4) if large else None
        due = {name: text for name, text in parts.items() if self._awaited_receipt or name not in large}
        self._mount({"parts": due, "receipt": self._awaited_receipt, "address": self._address})
        return [LOSSES[name] for name in PARTS if name in self.packer.losses] + [_REFUSED] * self.is_refused

    def _mount(self, data: dict[str, object]) -> None:
        listeners = {"found": self._restore, "finished": self._finish, "got": self._confirm, "refused": self._refuse}
        mount("keeper", _SCRIPT, "keeper", data | {"turn": self._turn}, listeners)

    def _restore(self, found: dict[str, Any]) -> None:
        if self.is_restored:
            return
        with suppress(*UNREADABLE):
            unpack(self.packer.store, found["parts"])
        self.is_restored, self.unsent = True, found["unsent"]
        self.asked = dict(parse_qsl(found["query"].removeprefix("?")))
        self.is_first_visit = not self.asked and not any(found["parts"].values())

    def _finish(self, _: object) -> None:
        self._turn = token_hex(4)
        for document in self.packer.store.documents.values():
            document.finish_typing()

    def _confirm(self, got: dict[str, Any]) -> None:
        if got["receipt"] == self._awaited_receipt:
            self._awaited_receipt = None

    def _refuse(self, _: object) -> None:
        self.is_refused = True


def session_keeper() -> Keeper:
    if "keeper" not in st.session_state:
        st.session_state["keeper"] = Keeper(Packer(session_store()))
    keeper: Keeper = st.session_state["keeper"]
    return keeper
