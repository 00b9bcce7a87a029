"""Freeing what a closed tab leaves behind.

Streamlit keeps a session for a reconnection, and drops it only when some later session disconnects. It also keeps
every upload for as long as the session.
"""

import asyncio
import gc
from collections.abc import Iterable
from contextlib import suppress

import streamlit as st
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

# A tab that only lost its connection for less than this keeps even the files that are too big for the browser.
RECONNECT_SECONDS = 20


def _close_soon(session_id: str) -> None:
    # A disconnection is handled in the server's event loop. Outside it, someone has only cleared the caches.
    with suppress(RuntimeError):
        asyncio.get_running_loop().call_later(RECONNECT_SECONDS, _close, session_id)


def _close(session_id: str) -> None:
    if not (server := runtime.get_instance()).is_active_session(session_id):
        server.close_session(session_id)
        gc.collect()  # A session refers to itself, and an idle server never collects.


@st.cache_resource(scope="session", on_release=_close_soon, show_spinner=False)
def close_session_with_tab() -> str:
    """Streamlit releases what this returns when the tab disconnects."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def forget_uploads(uploads: Iterable[UploadedFile]) -> None:
    """From now on, their bytes last only as long as something refers to them."""
    context = get_script_run_ctx()
    if context and isinstance(kept := context.uploaded_file_mgr, MemoryUploadedFileManager):
        for upload in uploads:
            kept.remove_file(context.session_id, upload.file_id)
