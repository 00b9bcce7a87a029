"""The verdict and the findings on a page."""

from collections.abc import Sequence
from html import escape
from urllib.parse import urlencode

import streamlit as st

from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding
from explorer.core.tone import judge
from explorer.course.catalogue import lesson_for_finding
from explorer.documents.report_html import findings_html, verdict_html


def show_verdict(report: AnyReport, replay: Replay | None) -> None:
    st.html(verdict_html(report, replay))


def show_findings(findings: Sequence[Finding], under: AnyReport | None = None, replay: Replay | None = None) -> None:
    """Show findings. If a report's verdict stands above them, they do not repeat it."""
    st.html(findings_html(findings, linked_code_html, reason=judge(under, replay).reason if under else ""))


def linked_code_html(code: str) -> str:
    # A new tab, since following a link in this one would end the session, and its edits with it.
    link = '<a class="{}" href="{}" title="{}" target="_blank">{}</a>'.format
    html = link("identifier", f"reference?{urlencode({'code': code})}", "Look it up in a new tab", escape(code))
    if lesson := lesson_for_finding(code):
        address = f"learn?{urlencode({'lesson': lesson.slug})}"
        html += " " + link("caption", address, "Opens in a new tab", f"Lesson: {escape(lesson.title)}")
    return html
