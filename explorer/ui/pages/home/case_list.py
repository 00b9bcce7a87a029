"""The opened cases as a chart and a table of their rows."""

from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.core.overview.ranking import measure_of, tally, worth_searching
from explorer.core.overview.row import Row
from explorer.core.tone import TONE_MARKS
from explorer.core.words import counted, shortened
from explorer.figures.ranking import ranking_figure
from explorer.figures.summary import summary_figure
from explorer.formats.data_frames import data_frame
from explorer.formats.overview.rows import search_suggestions
from explorer.formats.overview.table import COLUMN_TITLES, rows_csv, rows_frame
from explorer.ui.pages.home.changes import show_changes, show_earlier_run_choice
from explorer.ui.pages.home.grid import show_grid
from explorer.ui.pages.home.row_card import open_row, show_row
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.session import open_entries, session_store
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import choice_control, flag_control
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.progress import shown_reading
from explorer.ui.widgets.text import show_caption

MAX_LISTED_FILES = 200
MIN_RANKED_ROWS, MIN_COUNTED_ROWS = 2, 4
RANKING, VERDICTS = "Ranking", "Verdicts"
# What a window has room for comes first.
COLUMN_PIXELS = {"status": 125, "name": 210, "calls": 60, "time_us": 85, "bytes_moved": 105, "line": 150}
COLUMN_PIXELS |= {"verdict": 260, "suggestion": 190, "reason": 700, "module": 250, "kind": 70, "findings": 250}
COLUMN_PIXELS |= {"input": 400, "file": 300, "scope": 900}


def show_case_list(files: OpenFiles) -> None:
    store = session_store()
    files.follow_edits(store.edited_entries())
    with shown_reading("Checking"):
        rows = files.rows()
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.html(f'<h3 class="list-title">{escape(tally(rows) + _stage_count(files))}</h3>')
    if files.earlier:
        show_changes(files, files.earlier, heading)
    else:
        _show_rows(files, rows, heading)
    with heading:
        st.button("Close", type="tertiary", icon=":material/close:", on_click=store.set_files, args=(None,))
    _show_passed_over(files)


def _show_rows(files: OpenFiles, rows: Sequence[Row], heading: DeltaGenerator) -> None:
    controls = session_store().controls
    failing = [row for row in rows if row.summary.is_failing]
    charts = [RANKING] * (len(rows) >= MIN_RANKED_ROWS and bool(measure_of(rows)))
    charts += [VERDICTS] * (len(rows) >= MIN_COUNTED_ROWS)
    with heading:
        chart = next(iter(charts), None)
        if len(charts) > 1:
            options = {"required": True, "label_visibility": "collapsed"}
            chart = choice_control(controls, "list-chart", "Chart", charts, RANKING, st.segmented_control, **options)
        only_failing = 0 < len(failing) < len(rows) and flag_control(controls, "only-failing", "Only failing")
        charted = failing if only_failing else rows
        listed = [row for row in charted if row.summary.group == files.group] or charted
        if len(listed) < len(charted):
            st.button(f"Show all {len(charted):,}", on_click=setattr, args=(files, "group", None))
        _show_exports(listed)
        show_earlier_run_choice(files)
    with st.container():
        if chart == RANKING:
            show_chart(ranking_figure(listed), "ranking", lambda pick: open_row(files, listed[int(pick.data)]))
        elif chart == VERDICTS:
            verdicts = data_frame([("group", "tone"), *((row.summary.group, row.tone) for row in charted)])
            show_chart(summary_figure(verdicts, files.group), "summary", partial(_narrow, files))
    ticked = _show_table(files, listed)
    bar = {RANKING: "Click a bar to open its row. ", VERDICTS: "Click a bar to see only its rows. ", None: ""}[chart]
    show_caption(f"{bar}Click a row to read more below, or a heading to sort. Tick two rows to compare them.")
    if len(ticked) == 2 and all(row.case for row in ticked):
        positions = (files.opened, *(row.position for row in ticked))
        st.button("Compare these two", type="primary", on_click=open_entries, args=positions)
    for row in ticked[:2] or _first_to_read(files, listed):
        with st.container(border=True):
            show_row(files, row)


def _show_exports(rows: Sequence[Row]) -> None:
    def page() -> str:
        from explorer.documents.offline_page import rows_page

        return rows_page(rows)

    show_download("Export CSV", "verdicts.csv", lambda: rows_csv(rows_frame(rows)), "Export these rows.")
    show_download(
        "Report", "report.html", page, "One HTML file: these rows, and diagrams of those that need attention."
    )


def _show_table(files: OpenFiles, rows: Sequence[Row]) -> list[Row]:
    if files.table is None or files.table[0] != rows:
        with shown_reading("Searching"):
            search_suggestions(worth_searching(rows))
        frame = rows_frame(rows).astype({"calls": float, "bytes_moved": float})
        frame["status"] = [f"{TONE_MARKS[row.tone]} {row.summary.status_word}" for row in rows]
        frame["name"] = list(map(files.title, rows))
        frame["line"] = frame["line"].str.replace(r"[^,]*[/\\]", "", regex=True)
        if frame["time_us"].notna().any():
            frame = frame.drop(columns="bytes_moved")
        if (frame["calls"] == 1).all():
            frame = frame.drop(columns="calls")
        files.table = rows, frame[[name for name in COLUMN_PIXELS if name in frame]].rename(columns=COLUMN_TITLES)
    pixels = {COLUMN_TITLES[name]: width for name, width in COLUMN_PIXELS.items()}
    labels = ["Open" if row.case else None for row in rows]
    key = f"rows-{hash(tuple(rows))}"
    return [rows[at] for at in show_grid(key, files.table[1], pixels, labels, lambda at: open_row(files, rows[at]))]


def _first_to_read(files: OpenFiles, rows: Sequence[Row]) -> list[Row]:
    """Return the row last opened, the first failure or the best stage; and then one that opens, if that does not."""
    first = rows[0]
    if files.chosen and files.chosen in rows:
        first = files.chosen
    elif files.opened.kernels and not first.summary.is_failing:
        best = files.opened.first
        first = next((row for row in rows if row.position == best), first)
    return list(dict.fromkeys([first, first if first.case else next((row for row in rows if row.case), first)]))


def _narrow(files: OpenFiles, pick: Pick) -> None:
    files.group = None if pick.data == files.group else pick.data


def _stage_count(files: OpenFiles) -> str:
    kernels = files.opened.kernels
    stages = sum(map(len, kernels.values()))
    return f" · {counted(len(kernels), 'graph')} in {stages:,} stages" * (stages > len(kernels))


def _show_passed_over(files: OpenFiles) -> None:
    if passed := [each for each in files.opened.passed_over if not each.usage]:
        with st.expander(f"{len(passed):,} skipped"):
            lines = [f"{shortened(file.source, 150)}: {file.reason}" for file in passed[:MAX_LISTED_FILES]]
            more = [f"… and {len(passed) - MAX_LISTED_FILES:,} more"] if len(passed) > MAX_LISTED_FILES else []
            show_caption("\n".join(lines + more))
