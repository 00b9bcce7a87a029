"""One row of the list, in full: its reason, its best suggestion and its stages."""

from html import escape

import streamlit as st

from explorer.core.case import InvalidCase
from explorer.core.overview.ranking import worth_searching
from explorer.core.overview.row import Row
from explorer.core.words import clipped, first_and_more, shortened
from explorer.documents.report_html import badge_html, scope_html, suggestion_html, usage_html
from explorer.documents.text_html import with_terms
from explorer.formats.files.opened import JOINED_STAGE, Opened
from explorer.ui.state.compared_pair import stage_pair
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.session import open_entries, open_entry
from explorer.ui.widgets.text import show_caption, show_error


def open_row(files: OpenFiles, row: Row) -> None:
    """A row without a case has no page, and says why under the table."""
    files.chosen = row
    if row.case and row.position is not None:
        open_entry(files.opened.entries[row.position])


def show_row(files: OpenFiles, row: Row, *, is_open: bool = True) -> None:
    """A row of an earlier run is not among the open files."""
    lead = row.position if is_open else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_row_html(row, files.title(row) if is_open else row.title))
        if lead is None:
            return
        entry = files.opened.entries[lead]
        if stages := stage_pair(files.opened, lead):
            st.button("Compare stages", key=f"compare-{lead}", on_click=open_entries, args=(files.opened, *stages))
        if row.case:
            st.button("Show this case", key=f"show-{lead}", on_click=open_row, args=(files, row))
    if entry.stage != JOINED_STAGE and getattr(row.case, "unmatched", None):
        show_caption("This log was not joined with a dump: no open dump has its failing node. Is it the same model?")
    if len(positions := files.opened.stages_beside(lead)) > 1:
        _show_stages(files, positions, lead)


def _row_html(row: Row, title: str) -> str:
    summary = row.summary
    origin = " · ".join(filter(None, [row.kind, shortened(first_and_more(row.sheet_lines, 3) or row.source, 120)]))
    others = f"Also named {first_and_more(row.other_names, 10)}" if row.other_names else ""
    best = suggestion_html(row.suggestion) if worth_searching([row]) and row.suggestion else ""
    return (
        f'<div class="case-row"><header>{badge_html(summary.status_word, row.tone)}'
        f'<strong>{escape(shortened(title, 80))}</strong><span class="caption">{escape(origin)}</span></header>'
        f'<div class="text"><b>{with_terms(summary.verdict.headline)}.</b> '
        f"{with_terms(clipped(summary.verdict.reason, 1000))}</div>"
        f'{usage_html(row.usage if row.is_counted else None)}<div class="caption">{escape(others)}</div>'
        f"{scope_html(summary.scope)}{best}</div>"
    )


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
