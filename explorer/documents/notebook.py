"""A report as the output of a notebook cell."""

from itertools import islice

from IPython.display import HTML, display

from explorer.core.report import AnyReport
from explorer.documents.report_html import REPORT_STYLE, findings_html, verdict_html
from explorer.figures.kinds import gallery
from explorer.figures.theme import PAPER


def display_report(report: AnyReport) -> None:
    findings = findings_html(report.findings) if report.findings else ""
    # Nested, so that the rules leave the rest of the notebook alone.
    style = f".cann-explorer {{ {REPORT_STYLE.replace(':root', '&')} }}"
    display(HTML(f'<style>{style}</style><div class="cann-explorer">{verdict_html(report, None)}{findings}</div>'))
    for _, figure in islice(gallery(report), 1):
        display(figure.with_layout(paper_bgcolor=PAPER).to_plotly())
