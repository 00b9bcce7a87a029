"""The list of opened cases with their verdicts. A kernel is one row, with its stages in order."""

from html import escape

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.report import Status
from explorer.core.words import counted, shortened
from explorer.documents.report_html import badge_html
from explorer.documents.text_html import with_terms
from explorer.formats.opened import Opened
from explorer.formats.reading import FORMATS_FOLLOW
from explorer.ui.text import show_caption, show_error
from explorer.ui.visit import Visit, end_visit

ROWS_A_PAGE = 20
MAX_LISTED_FILES = 200


def show_case_list(visit: Visit) -> None:
    opened = visit.opened
    kernels = {position: name for name, stages in opened.kernels.items() for position in stages}
    with st.spinner("Checking each case…"):
        failing = [lead for lead in opened.leads if visit.outcome(lead).is_failing or _damaged_stages(opened, lead)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<h3 class="list-title">{_summary(opened, len(failing))}</h3>')
        is_mixed = 0 < len(failing) < len(opened.leads)
        rows = (
            failing
            if is_mixed and st.toggle("Only failing", persist_state="session", key="only-failing")
            else opened.leads
        )
        pages = range(0, len(rows), ROWS_A_PAGE)
        start = _chosen_page(pages, len(rows), id(visit)) if len(pages) > 1 else 0
        st.button("Close", type="tertiary", icon=":material/close:", on_click=end_visit)
    for lead in rows[start : start + ROWS_A_PAGE]:
        with st.container(border=True):
            _show_row(visit, lead, kernels.get(lead, ""))
    if opened.passed_over:
        _show_passed_over(opened)


def _summary(opened: Opened, failing: int) -> str:
    staged = sum(map(len, opened.kernels.values()))
    loose = len(opened.entries) - staged
    parts = [f"{counted(len(opened.kernels), 'graph')} in {counted(staged, 'stage')}"] if staged else []
    parts += [counted(loose, "other case" if staged else "case")] if loose else []
    return f"{' and '.join(parts)}: {f'{failing:,}' if failing else 'none'} failing"


def _chosen_page(starts: range, count: int, visit_id: int) -> int:
    return st.selectbox(
        "Rows",
        starts,
        format_func=lambda start: f"{start + 1:,}–{min(start + ROWS_A_PAGE, count):,} of {count:,}",
        key=f"list-page-{visit_id}-{count}",
        label_visibility="collapsed",
        width=200,
        persist_state="session",
    )


def _show_row(visit: Visit, lead: int, kernel: str) -> None:
    entry, outcome = visit.opened.entries[lead], visit.outcome(lead)
    badge = "error" if outcome.is_failing and outcome.status is Status.OK else outcome.status
    title = entry.title if entry.case.kind == "memory" else kernel or entry.title
    origin = " · ".join(filter(None, [entry.case.kind, shortened(entry.source, 90)]))
    reason = shortened(outcome.verdict.reason.partition(FORMATS_FOLLOW)[0], 400)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            f'<div class="case-row"><header>{badge_html(badge, badge)}'
            f'<strong>{escape(shortened(title, 80))}</strong><span class="caption">{escape(origin)}</span></header>'
            f'<div class="text"><b>{with_terms(outcome.verdict.headline)}.</b> {with_terms(reason)}</div></div>'
        )
        if isinstance(entry.case, Case):
            st.button("Show", key=f"show-{lead}", on_click=visit.open, args=(lead,))
    if len(stages := visit.opened.stages_beside(lead)) > 1:
        _show_stages(visit, stages, lead)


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
