"""Freeing what Streamlit would keep, with a whole model in it: closed tabs' sessions, uploads, and old callbacks.

It has no public way to do so. tests/browser/test_dump_folder.py shows whether these still work.
"""

import asyncio
import gc
from collections.abc import Iterable
from contextlib import suppress

import streamlit as st
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

# A tab that only lost its connection for less than this keeps even the files that are too big for the browser.
RECONNECT_SECONDS = 20


def free_what_is_gone() -> None:
    """Call at the start of a run."""
    if context := get_script_run_ctx():
        _forget_old_widgets(context.session_state._state)
        _until_disconnected(context.session_id, context.session_state._state)


def forget_uploads(uploads: Iterable[UploadedFile]) -> None:
    """From now on, their bytes last only as long as something refers to them."""
    context = get_script_run_ctx()
    if context and isinstance(kept := context.uploaded_file_mgr, MemoryUploadedFileManager):
        for upload in uploads:
            kept.remove_file(context.session_id, upload.file_id)


def _forget_old_widgets(state: SessionState) -> None:
    """Streamlit drops the value of a widget that has left the page, but never its callback, which holds a document."""
    widgets = state._new_widget_state
    for gone in widgets.widget_metadata.keys() - widgets.states.keys() - state._old_state.keys():
        del widgets.widget_metadata[gone]


def _close_soon(session: tuple[str, SessionState]) -> None:
    """Streamlit itself drops a disconnected session only when a later one disconnects."""
    # A disconnection is handled in the server's event loop. Outside it, someone has only cleared the caches.
    with suppress(RuntimeError):
        asyncio.get_running_loop().call_later(RECONNECT_SECONDS, _close, *session)


def _close(session_id: str, state: SessionState) -> None:
    if not (server := runtime.get_instance()).is_active_session(session_id):
        server.close_session(session_id)
        # The server's loop still refers to the last session that it served.
        state.clear()
        _forget_old_widgets(state)
        gc.collect()  # An idle server never collects.


@st.cache_resource(scope="session", on_release=_close_soon, show_spinner=False)
def _until_disconnected(session_id: str, _state: SessionState) -> tuple[str, SessionState]:
    return session_id, _state
