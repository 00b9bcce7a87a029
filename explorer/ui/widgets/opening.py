"""Opening dropped files and pasted text."""

from collections.abc import Sequence
from html import escape
from io import BytesIO

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.core.words import counted, shortened
from explorer.formats.code.unknowns import IncompleteCode
from explorer.formats.files.opened import Entry, Opened
from explorer.formats.files.opening import Source, open_files, opened_cases, together
from explorer.formats.pasted.reader import other_reading
from explorer.formats.table import FORMATS
from explorer.ui.state.freeing import forget_uploads
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.session import session_store, start_with_files, with_reading
from explorer.ui.widgets.controls import text_control
from explorer.ui.widgets.progress import shown_reading
from explorer.ui.widgets.text import show_caption, show_error
from explorer.ui.widgets.unknown_fields import Questions, show_questions

PASTED = "pasted text"
EXAMPLE = """\
scores = torch.randn(4096, 64)
experts = torch.randint(0, 64, (4096, 6))
weights = torch.gather(scores, 1, experts)"""
MAX_SHOWN_ERRORS = 5
_OPENINGS = "openings"


def show_opener_popover() -> None:
    """Show the opener in a sidebar. A new key closes it once something has opened."""
    place = f"sidebar-{_openings()}"
    if (popover := st.popover("Paste or upload", width="stretch", key=f"{place}-popover", on_change="rerun")).open:
        with popover, st.container(width=520):
            show_opener(place, side_by_side=False)


def show_opener(place: str, *, side_by_side: bool) -> None:
    """Show the file drop and the paste box. Files open as soon as they are dropped, and pasted text stays."""
    left, right = st.columns(2) if side_by_side else (st.container(), st.container())
    uploads = left.file_uploader(
        "Drop a scan, trace, dump, log, CSV of shapes or zipped dump folder",
        accept_multiple_files=True,
        key=f"{place}-upload-{_openings()}-{st.session_state.get(f'{place}-drops', 0)}",
    )
    box = f"{place.partition('-')[0]}-paste"
    text = text_control(
        session_store().controls,
        box,
        "Or paste PyTorch code, a traceback, log, dump or view",
        right.text_area,
        height=108,
        placeholder=EXAMPLE,
    )
    with right.container(horizontal=True, vertical_alignment="center"):
        is_pasted = st.button("Open", key=f"{place}-open", type="primary")
        if not text:
            st.button(
                "Paste this example", key=f"{place}-example", type="tertiary", on_click=_fill_example, args=(box,)
            )
    files = session_store().files
    adds = files and left.checkbox(
        "Add to the open files",
        key=f"{place}-add-{_openings()}",
        help="A memory log and the dump of its graph are joined when both are open.",
    )
    if uploads or is_pasted:
        _take(place, read_given(uploads, text), files.opened if files and adds else None, "" if uploads else text)
        st.rerun()
    errors, other = st.session_state.get(f"{place}-errors-{_openings()}", ([], None))
    show_errors(errors)
    if questions := st.session_state.get(f"{place}-questions"):
        with right:
            show_questions(place, questions, lambda cases: _show(place, opened_cases(PASTED, cases), None, None))
    if other:
        st.button("Read strides as elements", key=f"{place}-other", on_click=_take, args=(place, other, None, ""))


def read_given(uploads: Sequence[UploadedFile], text: str) -> Opened:
    """Read the files or, if there are none, the pasted text."""
    sources: list[Source] = [(upload.name, upload) for upload in uploads]
    for upload in uploads:
        upload.seek(0)  # A click may have interrupted an earlier read.
    with st.spinner("Reading…", show_time=True), shown_reading():
        # The byte order mark leaves no doubt about the encoding.
        opened = open_files(sources or [(PASTED, BytesIO(text.encode("utf-8-sig", errors="replace")))])
    forget_uploads(uploads)
    return opened


def show_formats() -> None:
    read = {each.name: each for each in FORMATS if each.is_read}.values()
    rows = "".join(f"<tr><th>{escape(each.title)}</th><td>{_with_code(each.how_to_get)}</td></tr>" for each in read)
    st.html(f'<table class="rows formats"><tr><th>What is read</th><th>How to get it</th></tr>{rows}</table>')


def _fill_example(box: str) -> None:
    """Text that was typed just before the click stays."""
    session_store().controls.values.setdefault(box, EXAMPLE)


def _openings() -> int:
    return int(st.session_state.get(_OPENINGS, 0))


def _take(place: str, opened: Opened, earlier: Opened | None, text: str) -> None:
    is_one_view = text and [case.kind for case in opened.cases] == ["view"]
    # With some cases read, the list on the home page opens, and the rest is asked for there.
    asked_at = "home" if not opened.is_unreadable else place
    st.session_state[f"{asked_at}-questions"] = Questions.about([*opened.damaged], {})
    _show(place, opened, earlier, other_reading(text) if is_one_view and not earlier else None)


def _show(place: str, opened: Opened, earlier: Opened | None, other: Case | None) -> None:
    """Go to what was read. If nothing could be, keep the errors, and leave what is open as it is."""
    if opened.is_unreadable:
        errors = [error for case in opened.damaged if not isinstance(case, IncompleteCode) for error in case.errors]
        st.session_state[f"{place}-errors-{_openings()}"] = errors, other and Opened((Entry(other, PASTED),))
        st.session_state[f"{place}-drops"] = st.session_state.get(f"{place}-drops", 0) + 1
        return
    st.session_state[_OPENINGS] = _openings() + 1
    if earlier:
        with_reading(lambda: start_with_files(OpenFiles(together(earlier, opened))))
    else:
        start_with_files(OpenFiles(opened, other_reading=other))


def show_errors(errors: list[CaseError]) -> None:
    for error in errors[:MAX_SHOWN_ERRORS]:
        show_error(shortened(str(error), 1000))
    if len(errors) > MAX_SHOWN_ERRORS:
        show_caption(f"… and {counted(len(errors) - MAX_SHOWN_ERRORS, 'more error')}.")


def _with_code(text: str) -> str:
    parts = escape(text).split("`")
    return "".join(
        f'<span class="identifier">{part}</span>' if position % 2 else part for position, part in enumerate(parts)
    )
