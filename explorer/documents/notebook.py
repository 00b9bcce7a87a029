"""A report, or a table of many cases, as the output of a notebook cell."""

from collections.abc import Sequence
from html import escape
from itertools import islice

from IPython.display import HTML, display

from explorer.core.overview.ranking import measure_of, tally
from explorer.core.overview.row import Row
from explorer.core.report import AnyReport
from explorer.core.tone import judge
from explorer.documents.report_html import REPORT_STYLE, findings_html, verdict_html
from explorer.documents.rows_html import rows_html
from explorer.figures.figure import Figure
from explorer.figures.kinds import gallery
from explorer.figures.ranking import ranking_figure
from explorer.figures.theme import PAPER


def display_report(report: AnyReport) -> None:
    judgement = judge(report)
    findings = findings_html(report.findings, reason=judgement.reason) if report.findings else ""
    _display_html(verdict_html(report, judgement.replay) + findings)
    for _, figure in islice(gallery(report), 1):
        _display_figure(figure)


def display_rows(rows: Sequence[Row]) -> None:
    _display_html(f"<h3>{escape(tally(rows))}</h3>{rows_html(rows) if rows else ''}")
    if measure_of(rows):
        _display_figure(ranking_figure(rows))


def _display_html(html: str) -> None:
    # Nested, so that the rules leave the rest of the notebook alone.
    style = f".cann-explorer {{ {REPORT_STYLE.replace(':root', '&')} }}"
    display(HTML(f'<style>{style}</style><div class="cann-explorer">{html}</div>'))


def _display_figure(figure: Figure) -> None:
    display(figure.with_layout(paper_bgcolor=PAPER).to_plotly())
