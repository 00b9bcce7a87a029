"""Two runs over a model, row by row."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.core.errors import CaseError
from explorer.core.overview.changes import Change, Trend, changes_between, trend_tally
from explorer.core.overview.ranking import measure_of
from explorer.core.overview.row import Row
from explorer.core.tone import TONE_MARKS
from explorer.core.words import shortened
from explorer.figures.ranking import changes_figure
from explorer.formats.data_frames import csv_bytes
from explorer.formats.files.opened import Opened
from explorer.formats.files.opening import open_files
from explorer.formats.overview.rows import rows_of
from explorer.formats.overview.saved_rows import earlier_rows
from explorer.formats.overview.table import changes_frame
from explorer.ui.pages.home.grid import show_grid
from explorer.ui.pages.home.row_card import show_row
from explorer.ui.state.compared_pair import ComparedCase
from explorer.ui.state.freeing import forget_uploads
from explorer.ui.state.open_files import EarlierRun, OpenFiles
from explorer.ui.state.session import open_case, open_entry, open_pair, session_store
from explorer.ui.widgets.chart import show_chart
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.progress import shown_reading
from explorer.ui.widgets.text import literal, show_caption, show_error

EARLIER, LATER = "an earlier run", "a later run"
COLUMN_PIXELS = {"Change": 70, "Name": 230, "Line": 170, "Before": 340, "After": 340, "Module": 250}
FIGURE_PIXELS = 135


def show_earlier_run_choice(files: OpenFiles) -> None:
    with st.popover("Compare runs"), st.container(width=440):
        sources = list(dict.fromkeys(entry.source for entry in files.opened.entries))
        if len(sources) == 2 and not files.opened.kernels:
            for source in sources:
                label = f"Use {literal(shortened(source, 40))} as the earlier run"
                st.button(label, key=f"earlier-{sources.index(source)}", on_click=_split, args=(files, source))
        order = st.radio("The other file is", [EARLIER, LATER], horizontal=True)
        if upload := st.file_uploader("Drop its scan, trace, sheet or baseline", key=f"other-run-{id(files)}"):
            upload.seek(0)
            try:
                with shown_reading():
                    if order == EARLIER:
                        compared = replace(files, earlier=EarlierRun(upload.name, earlier_rows((upload.name, upload))))
                    else:
                        compared = _followed_by(files, open_files([(upload.name, upload)]))
            except CaseError as error:
                show_error(shortened(str(error), 600))
                return
            forget_uploads([upload])
            session_store().set_files(compared)
            st.rerun()


def show_changes(files: OpenFiles, earlier: EarlierRun, heading: DeltaGenerator) -> None:
    if files.changes is None:
        files.changes = changes_between(earlier.rows, files.rows())
    changes = files.changes
    table = changes_frame(changes)
    with heading:
        show_download("Export CSV", "changes.csv", lambda: csv_bytes(changes_frame(changes)), "Export these rows.")
        st.button("Stop comparing", on_click=lambda: session_store().set_files(replace(files, earlier=None)))
    st.html(f'<div class="text">Since <b>{escape(shortened(earlier.name))}</b>: {trend_tally(changes)}</div>')
    with st.container():
        if measure_of([change.row for change in changes]):
            show_chart(changes_figure(changes), "row-changes", lambda pick: _open(files, changes[int(pick.data)]))
    for title, rows in (("Before", [each.before for each in changes]), ("After", [each.after for each in changes])):
        table[title] = [f"{TONE_MARKS[row.tone]} {row.summary.verdict.headline}" if row else "" for row in rows]
    table["Line"] = table["Line"].str.replace(r"[^,]*[/\\]", "", regex=True)
    pixels = dict.fromkeys(table, FIGURE_PIXELS) | COLUMN_PIXELS
    labels = [[None, "Open", "Compare"][len(_with_cases(change))] for change in changes]
    chosen = show_grid(f"changes-{id(changes)}", table, pixels, labels, lambda at: _open(files, changes[at]))
    show_caption("Rows are matched by their case, or else by module, file and name. Line numbers may move.")
    for change in [changes[at] for at in chosen[:2] or [0]]:
        with st.container(border=True):
            show_row(files, change.row, is_open=change.trend is not Trend.GONE)
            if len(_with_cases(change)) == 2:
                key = f"both-{id(change.row)}"
                st.button("Compare before and after", key=key, type="primary", on_click=_open, args=(files, change))


def _with_cases(change: Change) -> Sequence[Row]:
    return [row for row in (change.before, change.after) if row and row.case]


def _open(files: OpenFiles, change: Change) -> None:
    before, after = change.before, change.after
    position = after.position if after and after.case else None
    if before and before.case and position is not None:
        open_pair(ComparedCase(before.case, f"{before.name} (before)"), ComparedCase.of_entry(files.opened, position))
    elif position is not None:
        open_entry(files.opened.entries[position])
    elif before and before.case:
        open_case(before.case)


def _split(files: OpenFiles, source: str) -> None:
    """Two runs that were opened together share their rows, so they are taken apart again."""

    def part(is_earlier: bool) -> Opened:
        entries = (each for each in files.opened.entries if (each.source == source) == is_earlier)
        passed = (each for each in files.opened.passed_over if f"{each.source}:".startswith(f"{source}:") == is_earlier)
        return Opened(tuple(entries), tuple(passed))

    session_store().set_files(OpenFiles(part(False), earlier=EarlierRun(source, rows_of(part(True)))))


def _followed_by(files: OpenFiles, later: Opened) -> OpenFiles:
    if later.is_unreadable:
        raise later.damaged[0].errors[0] if later.entries else CaseError("", "The file contains no case.")
    return OpenFiles(later, earlier=EarlierRun(files.opened.entries[0].source, files.rows()))
