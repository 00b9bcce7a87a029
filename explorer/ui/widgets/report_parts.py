"""The verdict and the findings on a page."""

from collections.abc import Sequence

import streamlit as st

from explorer.core.replay import Replay
from explorer.core.report import AnyReport, Finding
from explorer.documents.report_html import findings_html, verdict_html


def show_verdict(report: AnyReport, replay: Replay | None) -> None:
    st.html(verdict_html(report, replay))


def show_findings(findings: Sequence[Finding]) -> None:
    st.html(findings_html(findings, with_links=True))
