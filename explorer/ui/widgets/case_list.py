"""The opened cases as a sortable table of verdicts, under a chart of them. A kernel is one row, with its stages."""

from functools import partial
from html import escape
from time import monotonic
from typing import TYPE_CHECKING

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.tone import TONE_MARKS, VerdictTone
from explorer.core.words import counted, shortened
from explorer.documents.report_html import badge_html, scope_html
from explorer.documents.text_html import with_terms
from explorer.figures.summary import summary_figure
from explorer.formats.data_frames import csv_bytes, data_frame
from explorer.formats.files.opened import JOINED_STAGE, Opened
from explorer.formats.sheets.shapes import TEMPLATE_ROWS
from explorer.ui.state.compared_pair import ComparedCase, stage_pair
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.session import open_entries, open_entry, open_pair, session_store
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import flag_control
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.text import show_caption, show_error

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_LISTED_FILES = 200
MIN_CHARTED_ROWS = 4
PROGRESS_SECONDS = 0.3
ROW_HEIGHT, VISIBLE_ROWS = 30, 11
MAX_COLUMN_PIXELS = {"Status": 90, "Name": 220, "Kind": 70, "Verdict": 340, "Warnings": 80, "Input": 330}
MAX_COLUMN_PIXELS |= {"Reason": 900, "File": 300, "Scope": 900}
SHOWN_COLUMNS = list(MAX_COLUMN_PIXELS)
LETTER_PIXELS, CELL_MARGIN_PIXELS = 6, 40


def show_case_list(files: OpenFiles) -> None:
    opened, store = files.opened, session_store()
    files.follow_edits(store.edited_entries())
    verdicts = _verdicts(files)
    failing = verdicts[verdicts["Status"] != "ok"]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h3 class="list-title">{_summary(opened, len(failing))}</h3>')
        is_mixed = 0 < len(failing) < len(verdicts)
        only_failing = is_mixed and flag_control(store.controls, "only-failing", "Only failing")
        charted = failing if only_failing else verdicts
        in_group = charted["group"] == files.group
        listed = charted[in_group] if in_group.any() else charted
        if len(listed) < len(charted):
            st.button(f"Show all {len(charted):,}", on_click=setattr, args=(files, "group", None))
        show_download("Export CSV", "verdicts.csv", lambda: csv_bytes(listed[SHOWN_COLUMNS]))
        st.button("Close", type="tertiary", icon=":material/close:", on_click=store.set_files, args=(None,))
    with st.container():
        if len(verdicts) >= MIN_CHARTED_ROWS:
            show_chart(summary_figure(charted, files.group), "summary", partial(_narrow, files))
    table = listed.sort_values("Status", key=lambda status: status == "ok", kind="stable")
    table = table.assign(Status=table["tone"].map(TONE_MARKS) + " " + table["Status"])[SHOWN_COLUMNS]
    rows = table.index.tolist()
    ticked = _show_table(files, rows, table)
    if len(ticked) == 2:
        sides = [ComparedCase.of_entry(opened, lead) for lead in ticked]
        st.button("Compare these two", type="primary", on_click=open_pair, args=sides)
    # The first failure, and the best case to open if that failure cannot be opened.
    best = opened.first if opened.first in rows else rows[0]
    worst = rows[0] if rows[0] in failing.index else best
    for lead in ticked[:2] or dict.fromkeys([worst, worst if isinstance(opened.entries[worst].case, Case) else best]):
        with st.container(border=True):
            _show_row(files, lead)
    if opened.passed_over:
        _show_passed_over(opened)


def show_template() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_download("Template CSV", "shapes.csv", lambda: csv_bytes(data_frame(TEMPLATE_ROWS)))
        show_caption("To check all of a model's shapes at once, fill this in and drop it above.")


def _verdicts(files: OpenFiles) -> "DataFrame":
    """Return the whole table, indexed by the position of each row's entry. If that takes long, show progress."""
    leads, progress = files.opened.leads, st.empty()
    if files.verdicts is None:
        rows, shown_at = [], monotonic()
        for done, lead in enumerate(leads):
            if monotonic() - shown_at > PROGRESS_SECONDS:
                progress.progress(done / len(leads), f"Checking case {done + 1:,} of {len(leads):,}…")
                shown_at = monotonic()
            rows.append(_cells(files, lead))
        files.verdicts = data_frame([[*SHOWN_COLUMNS, "group", "tone"], *rows]).set_axis(list(leads))
        progress.empty()
    return files.verdicts


def _cells(files: OpenFiles, lead: int) -> tuple[object, ...]:
    entry, summary = files.opened.entries[lead], files.summary(lead)
    is_damaged = not summary.is_failing and _damaged_stages(files.opened, lead)
    named = "damaged" if is_damaged else summary.status_word, _title(files, lead), entry.case.kind or ""
    judged = summary.verdict.headline, summary.warnings, summary.inputs, _reason(summary)
    tone = VerdictTone.FAILING if is_damaged else summary.tone
    return *named, *judged, entry.source, summary.scope.line if summary.scope else "", summary.group, tone


def _narrow(files: OpenFiles, pick: Pick) -> None:
    files.group = None if pick.data == files.group else pick.data


def _show_table(files: OpenFiles, rows: list[int], table: "DataFrame") -> list[int]:
    """Show the rows, and return those that are ticked. A click on a row opens it, or else says why it cannot."""
    key = f"case-table-{id(files)}-{hash(tuple(rows))}"

    def open_clicked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            open_entry(files.opened.entries[rows[row]])

    letters = {title: max(len(str(cell)) for cell in (title, *cells.tolist())) for title, cells in table.items()}
    widths = {
        title: min(letters[title] * LETTER_PIXELS + CELL_MARGIN_PIXELS, MAX_COLUMN_PIXELS[title]) for title in table
    }
    selection = st.dataframe(
        table,
        key=key,
        height=min(len(rows), VISIBLE_ROWS) * ROW_HEIGHT + 38,
        row_height=ROW_HEIGHT,
        hide_index=True,
        column_config={title: st.column_config.Column(width=width) for title, width in widths.items()},
        on_select=open_clicked,
        selection_mode=["multi-row", "single-cell"],
    )["selection"]
    bar = "a bar to see only its rows, " * (len(files.opened.leads) >= MIN_CHARTED_ROWS)
    show_caption(
        f"Click a row to open it, {bar}or a heading to sort. Tick a row to read more below, or two to compare."
    )
    return [rows[row] for row in selection["rows"] or [row for row, _ in selection["cells"]]]


def _title(files: OpenFiles, lead: int) -> str:
    entry = files.opened.entries[lead]
    title = entry.title if entry.case.kind == "memory" else entry.kernel or entry.title
    return title + " (edited)" * files.is_edited(lead)


def _reason(summary: CaseSummary) -> str:
    return shortened(summary.verdict.reason, 400)


def _summary(opened: Opened, failing: int) -> str:
    staged = sum(map(len, opened.kernels.values()))
    staged = staged if staged > len(opened.kernels) else 0
    loose = len(opened.entries) - staged
    parts = [f"{counted(len(opened.kernels), 'graph')} in {counted(staged, 'stage')}"] if staged else []
    parts += [counted(loose, "other case" if staged else "case")] if loose else []
    return f"{' and '.join(parts)}: {f'{failing:,}' if failing else 'none'} failing"


def _show_row(files: OpenFiles, lead: int) -> None:
    entry, summary = files.opened.entries[lead], files.summary(lead)
    badge, title, reason = summary.status_word, _title(files, lead), _reason(summary)
    origin = " · ".join(filter(None, [entry.case.kind, shortened(entry.source, 90)]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            f'<div class="case-row"><header>{badge_html(badge, summary.tone)}'
            f'<strong>{escape(shortened(title, 80))}</strong><span class="caption">{escape(origin)}</span></header>'
            f'<div class="text"><b>{with_terms(summary.verdict.headline)}.</b> {with_terms(reason)}</div>'
            f"{scope_html(summary.scope)}</div>"
        )
        if stages := stage_pair(files.opened, lead):
            st.button("Compare stages", key=f"compare-{lead}", on_click=open_entries, args=(files.opened, *stages))
        if isinstance(entry.case, Case):
            st.button("Show this case", key=f"show-{lead}", on_click=open_entry, args=(entry,))
    if entry.stage != JOINED_STAGE and getattr(entry.case, "unmatched", None):
        show_caption("This log was not joined with a dump: no open dump has its failing node. Is it the same model?")
    if len(positions := files.opened.stages_beside(lead)) > 1:
        _show_stages(files, positions, lead)


def _show_stages(files: OpenFiles, stages: tuple[int, ...], lead: int) -> None:
    """Show a button for each stage. The one that the row's verdict is from stands out."""
    with st.container(horizontal=True, gap="xsmall", key=f"stages-{lead}"):
        for step, position in enumerate(stages, start=1):
            entry = files.opened.entries[position]
            # In a code span, a name is not read as Markdown.
            name = " ".join(shortened(entry.stage_title, 50).replace("`", "'").split())
            st.button(
                f"`{step} {name}{' ✖' * files.is_known_to_fail(position)}`",
                key=f"stage-{position}",
                type="primary" if position == lead else "secondary",
                disabled=bool(entry.damage),
                on_click=open_entry,
                args=(entry,),
            )
    for case in _damaged_stages(files.opened, lead):
        show_error(shortened(str(case.errors[0]), 400))


def _damaged_stages(opened: Opened, lead: int) -> list[InvalidCase]:
    others = (opened.entries[position].damage for position in opened.stages_beside(lead) if position != lead)
    return list(filter(None, others))


def _show_passed_over(opened: Opened) -> None:
    files = opened.passed_over
    with st.expander(f"{len(files):,} passed over"):
        lines = [f"{shortened(file.source, 150)}: {file.reason}" for file in files[:MAX_LISTED_FILES]]
        more = [f"… and {len(files) - MAX_LISTED_FILES:,} more"] if len(files) > MAX_LISTED_FILES else []
        show_caption("\n".join(lines + more))
