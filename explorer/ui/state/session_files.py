"""The files that a browser session has open, and the one case of theirs that it is looking at."""

from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING

import streamlit as st

from explorer.core.analysis import analyze
from explorer.core.case import Case, InvalidCase
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.kinds import KINDS
from explorer.formats.files.opened import JOINED_STAGE, Opened
from explorer.ui.state.compared_pair import ComparedCase, open_pair
from explorer.ui.state.session import go_to, open_case

if TYPE_CHECKING:
    from pandas import DataFrame

_KEY = "session_files"
_served: list[Opened] = []


@dataclass
class SessionFiles:
    """`position` is the entry last opened. `other_reading` is a pasted view with its strides in the other unit.

    `verdicts` is the list's table, once it has been made, and `group` the verdict that the list is narrowed to.
    """

    opened: Opened
    position: int | None = None
    other_reading: Case | None = None
    verdicts: "DataFrame | None" = None
    group: str | None = None
    edited: dict[int, Case] = field(default_factory=dict)  # By position, as each was last shown.
    _summaries: dict[int, CaseSummary] = field(default_factory=dict)

    def summary(self, position: int) -> CaseSummary:
        if position not in self._summaries:
            self._summaries[position] = CaseSummary.of(analyze(self.opened.entries[position].case))
        return self._summaries[position]

    def open(self, position: int) -> None:
        if isinstance(case := self.opened.entries[position].case, Case):
            self.position = position
            open_case(case)

    def step_to(self, position: int) -> None:
        """Open a case as it was left, edits and all."""
        if position in self.edited:
            self.position = position
            open_case(self.edited[position])
        else:
            self.open(position)

    def follow(self, case: Case) -> None:
        """Undo and redo also move between opened cases."""
        known = chain(self.edited.items(), enumerate(entry.case for entry in self.opened.entries))
        self.position = next((at for at, each in known if each is case), self.position)

    def arrive(self) -> None:
        """Go to the case if there is just one to choose, to Compare with a pair, and otherwise to the list."""
        opened = self.opened
        is_whole = not any(isinstance(case, InvalidCase) for case in opened.cases)
        joined = [entry for entry in opened.entries if entry.stage == JOINED_STAGE]
        if is_whole and opened.is_pair:
            open_pair(ComparedCase.of_entry(opened, 0), ComparedCase.of_entry(opened, 1))
        elif is_whole and len(joined or opened.leads) == 1:
            self.open(opened.first)
        else:
            go_to("")


def session_files() -> SessionFiles | None:
    files: SessionFiles | None = st.session_state.get(_KEY)
    return files


def start_with_files(files: SessionFiles) -> None:
    st.session_state[_KEY] = files
    files.arrive()


def close_files() -> None:
    st.session_state[_KEY] = None


def serve_with(opened: Opened) -> None:
    """Make every new session start with these files."""
    _served[:] = [opened] if opened.entries else []


def open_served(page: str) -> None:
    """Give a new session the server's files. An address that asks for something else still gets it."""
    if _served and _KEY not in st.session_state:
        st.session_state[_KEY] = files = SessionFiles(_served[0])
        own_page = KINDS.get(files.opened.entries[files.opened.first].case.kind or "")
        if not st.query_params and not page:
            files.arrive()
        elif not st.query_params and own_page and page == own_page.name:
            files.open(files.opened.first)
