"""The session's store, and the ways from one page to another. Call them from a callback, or before `st.rerun()`."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.kinds import KINDS
from explorer.formats.files.opened import JOINED_STAGE, Entry, Opened
from explorer.ui.state.compared_pair import COMPARE_PATH, ComparedCase
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.draft import Form
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.store import Store

_STORE, _DESTINATION, _READ, _DAMAGE = "store", "destination", "read", "damage"
_served: list[Opened] = []


def session_store() -> Store:
    if _STORE not in st.session_state:
        st.session_state[_STORE] = Store(blank_for, files=OpenFiles(_served[0], is_served=True) if _served else None)
    store: Store = st.session_state[_STORE]
    return store


def blank_for(kind: str) -> tuple[Form, object]:
    from explorer.ui.page_table import page_of  # Pages import this module.

    page = page_of(KINDS[kind])
    return page.form, page.marks()


def serve_with(opened: Opened) -> None:
    """Make every new session start with these files."""
    _served[:] = [opened] if opened.entries else []


def open_case(case: Case, *, is_sample: bool = False) -> None:
    go_to(session_store().open(case, is_sample=is_sample).page)


def open_document(document: AnyDocument) -> None:
    go_to(session_store().show(document).page)


def open_entry(entry: Entry) -> None:
    if entry.is_on_demand:
        with_reading(partial(_open_read, entry))
    else:
        _open_read(entry)


def _open_read(entry: Entry) -> None:
    store = session_store()
    if not store.find(entry) and isinstance(case := store.read(entry), InvalidCase):
        st.session_state[_DAMAGE] = case
    else:
        go_to(store.resume(entry).page)


def open_entries(opened: Opened, before: int, after: int) -> None:
    """Compare the entries at two positions."""
    with_reading(lambda: open_pair(ComparedCase.of_entry(opened, before), ComparedCase.of_entry(opened, after)))


def with_reading(action: Callable[[], object]) -> None:
    """Leave an action that may read a stage to the script, which can show progress and be stopped."""
    st.session_state[_READ] = action


def finish_reading() -> InvalidCase | None:
    """Carry out that action, and return the damage if the stage could not be opened.

    A click interrupts the script, so the action waits until it is done, or until another takes its place.
    """
    while action := st.session_state.get(_READ):
        action()
        if st.session_state[_READ] is action:
            del st.session_state[_READ]
    damage: InvalidCase | None = st.session_state.pop(_DAMAGE, None)
    return damage


def open_pair(before: ComparedCase, after: ComparedCase) -> None:
    session_store().compare(before, after)
    go_to(COMPARE_PATH)


def start_with_files(files: OpenFiles) -> None:
    """Go to the case if there is just one to choose, to Compare with a pair, and otherwise to the list."""
    session_store().set_files(files)
    opened = files.opened
    # A model's calls that got no verdict must not hide behind its only case.
    is_whole = not opened.damaged and not (
        any(each.usage for each in opened.passed_over) and opened.entries[opened.first].case.usage
    )
    joined = [entry for entry in opened.entries if entry.stage == JOINED_STAGE]
    if is_whole and opened.is_pair:
        open_pair(ComparedCase.of_entry(opened, 0), ComparedCase.of_entry(opened, 1))
    elif is_whole and len(joined or opened.leads) == 1:
        open_entry(opened.entries[opened.first])
    else:
        go_to("")


def open_served(page: str) -> None:
    """Take a new visitor, whose address asks for nothing, to the server's files."""
    if files := session_store().files:
        first = files.opened.entries[files.opened.first]
        if not page:
            start_with_files(files)
        elif not first.damage and first.case.kind in KINDS and page == KINDS[first.case.kind].name:
            open_entry(first)


def go_to(path: str) -> None:
    """Ask for another page; "" is the home page."""
    st.session_state[_DESTINATION] = path


def take_destination() -> str | None:
    destination: str | None = st.session_state.pop(_DESTINATION, None)
    return destination
