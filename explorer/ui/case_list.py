"""The opened cases as a sortable table of verdicts, under a chart of them. A kernel is one row, with its stages."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from time import monotonic

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.compare.outcome import Outcome
from explorer.core.words import counted, shortened
from explorer.documents.report_html import badge_html
from explorer.documents.text_html import with_terms
from explorer.figures.summary import summary_figure
from explorer.formats.csv_export import csv_bytes
from explorer.formats.opened import Entry, Opened
from explorer.formats.reading import FORMATS_FOLLOW
from explorer.formats.shape_sheet import TEMPLATE_ROWS
from explorer.ui.chart import Pick, show_chart
from explorer.ui.sides import Side, open_pair, stage_pair
from explorer.ui.text import show_caption, show_error
from explorer.ui.visit import Visit, end_visit

MAX_LISTED_FILES = 200
MIN_CHARTED_ROWS = 4
PROGRESS_SECONDS = 0.3
ROW_HEIGHT, VISIBLE_ROWS = 30, 11
COLUMN_WIDTHS = {"Status": 90, "Name": 190, "Kind": 70, "Verdict": 270, "Warnings": 80, "Input": 330}
COLUMN_WIDTHS |= {"Reason": 600, "File": 300}


def show_case_list(visit: Visit) -> None:
    opened = visit.opened
    _check_all(visit)
    failing = [lead for lead in opened.leads if visit.outcome(lead).is_failing or _damaged_stages(opened, lead)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h3 class="list-title">{_summary(opened, len(failing))}</h3>')
        is_mixed = 0 < len(failing) < len(opened.leads)
        only_failing = is_mixed and st.toggle("Only failing", persist_state="session", key="only-failing")
        leads = list(failing if only_failing else opened.leads)
        rows = [lead for lead in leads if visit.outcome(lead).group == visit.group] or leads
        if len(rows) < len(leads):
            st.button(f"Show all {len(leads):,}", on_click=setattr, args=(visit, "group", None))
        table = _table(visit, rows)
        _download("Export CSV", "verdicts.csv", [list(table), *zip(*table.values(), strict=True)])
        st.button("Close", type="tertiary", icon=":material/close:", on_click=end_visit)
    with st.container():
        if len(opened.leads) >= MIN_CHARTED_ROWS:
            figure = summary_figure([visit.outcome(lead) for lead in leads], visit.group)
            show_chart(figure, "summary", partial(_narrow, visit))
    ticked = _show_table(visit, rows, table)
    if len(ticked) == 2:
        sides = [Side.of_entry(opened, lead) for lead in ticked]
        st.button("Compare these two", type="primary", on_click=open_pair, args=sides)
    for lead in ticked[:2] or [opened.first if opened.first in rows else rows[0]]:
        with st.container(border=True):
            _show_row(visit, lead)
    if opened.passed_over:
        _show_passed_over(opened)


def show_template() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        _download("Template CSV", "shapes.csv", TEMPLATE_ROWS)
        show_caption("To check all of a model's shapes at once, fill this in and drop it above.")


def _check_all(visit: Visit) -> None:
    """Analyse every row, with a progress bar if that is long."""
    leads, progress = visit.opened.leads, st.empty()
    shown_at = monotonic()
    for done, lead in enumerate(leads):
        if monotonic() - shown_at > PROGRESS_SECONDS:
            progress.progress(done / len(leads), f"Checking case {done + 1:,} of {len(leads):,}…")
            shown_at = monotonic()
        visit.outcome(lead)
    progress.empty()


def _download(label: str, file_name: str, rows: Iterable[Iterable[object]]) -> None:
    st.download_button(
        label, lambda: csv_bytes(rows), file_name, "text/csv", on_click="ignore", icon=":material/download:"
    )


def _narrow(visit: Visit, pick: Pick) -> None:
    visit.group = None if pick.data == visit.group else pick.data


def _table(visit: Visit, rows: list[int]) -> dict[str, Sequence[object]]:
    """Return the columns, by title."""

    def cells(lead: int) -> tuple[object, ...]:
        entry, outcome = visit.opened.entries[lead], visit.outcome(lead)
        is_damaged = not outcome.is_failing and _damaged_stages(visit.opened, lead)
        named = "damaged" if is_damaged else outcome.standing, _title(entry), entry.case.kind or ""
        return *named, outcome.verdict.headline, outcome.warnings, outcome.inputs, _reason(outcome), entry.source

    return dict(zip(COLUMN_WIDTHS, zip(*map(cells, rows), strict=True), strict=True))


def _show_table(visit: Visit, rows: list[int], table: dict[str, Sequence[object]]) -> list[int]:
    """Show the rows, and return those that are ticked. A click on a row opens it, or else says why it cannot."""
    key = f"case-table-{id(visit)}-{hash(tuple(rows))}"

    def open_clicked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            visit.open(rows[row])

    selection = st.dataframe(
        table | {"Status": [f"{'✔' if status == 'ok' else '✖'} {status}" for status in table["Status"]]},
        key=key,
        height=min(len(rows), VISIBLE_ROWS) * ROW_HEIGHT + 38,
        row_height=ROW_HEIGHT,
        hide_index=True,
        column_config={title: st.column_config.Column(width=width) for title, width in COLUMN_WIDTHS.items()},
        on_select=open_clicked,
        selection_mode=["multi-row", "single-cell"],
    )["selection"]
    bar = "a bar to see only its rows, " * (len(visit.opened.leads) >= MIN_CHARTED_ROWS)
    show_caption(
        f"Click a row to open it, {bar}or a heading to sort. Tick a row to read more below, or two to compare."
    )
    return [rows[row] for row in selection["rows"] or [row for row, _ in selection["cells"]]]


def _title(entry: Entry) -> str:
    return entry.title if entry.case.kind == "memory" else entry.kernel or entry.title


def _reason(outcome: Outcome) -> str:
    return shortened(outcome.verdict.reason.partition(FORMATS_FOLLOW)[0], 400)


def _summary(opened: Opened, failing: int) -> str:
    staged = sum(map(len, opened.kernels.values()))
    loose = len(opened.entries) - staged
    parts = [f"{counted(len(opened.kernels), 'graph')} in {counted(staged, 'stage')}"] if staged else []
    parts += [counted(loose, "other case" if staged else "case")] if loose else []
    return f"{' and '.join(parts)}: {f'{failing:,}' if failing else 'none'} failing"


def _show_row(visit: Visit, lead: int) -> None:
    entry, outcome = visit.opened.entries[lead], visit.outcome(lead)
    badge, title, reason = outcome.standing, _title(entry), _reason(outcome)
    origin = " · ".join(filter(None, [entry.case.kind, shortened(entry.source, 90)]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            f'<div class="case-row"><header>{badge_html(badge, badge)}'
            f'<strong>{escape(shortened(title, 80))}</strong><span class="caption">{escape(origin)}</span></header>'
            f'<div class="text"><b>{with_terms(outcome.verdict.headline)}.</b> {with_terms(reason)}</div></div>'
        )
        if stages := stage_pair(visit.opened, lead):
            st.button("Compare stages", key=f"compare-{lead}", on_click=open_pair, args=stages)
        if isinstance(entry.case, Case):
            st.button("Show this case", key=f"show-{lead}", on_click=visit.open, args=(lead,))
    if len(positions := visit.opened.stages_beside(lead)) > 1:
        _show_stages(visit, positions, lead)


def _show_stages(visit: Visit, stages: tuple[int, ...], lead: int) -> None:
    """Show a button for each stage. The one that the row's verdict is from stands out."""
    with st.container(horizontal=True, gap="xsmall", key=f"stages-{lead}"):
        for step, position in enumerate(stages, start=1):
            entry = visit.opened.entries[position]
            # In a code span, a name is not read as Markdown.
            name = " ".join(shortened(entry.stage_title, 50).replace("`", "'").split())
            st.button(
                f"`{step} {name}{' ✖' * visit.outcome(position).is_failing}`",
                key=f"stage-{position}",
                type="primary" if position == lead else "secondary",
                disabled=not isinstance(entry.case, Case),
                on_click=visit.open,
                args=(position,),
            )
    for case in _damaged_stages(visit.opened, lead):
        show_error(shortened(str(case.errors[0]).partition(FORMATS_FOLLOW)[0], 400))


def _damaged_stages(opened: Opened, lead: int) -> list[InvalidCase]:
    others = (opened.entries[position].case for position in opened.stages_beside(lead) if position != lead)
    return [case for case in others if isinstance(case, InvalidCase)]


def _show_passed_over(opened: Opened) -> None:
    files = opened.passed_over
    with st.expander(f"{counted(len(files), 'file')} passed over"):
        lines = [f"{shortened(file.source, 150)}: {file.reason}" for file in files[:MAX_LISTED_FILES]]
        more = [f"… and {len(files) - MAX_LISTED_FILES:,} more"] if len(files) > MAX_LISTED_FILES else []
        show_caption("\n".join(lines + more))
