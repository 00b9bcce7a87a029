"""One HTML file that needs no network: reports, or anything else made of text and figures."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from plotly.io import to_html
from plotly.offline import get_plotlyjs

from explorer.core.analysis import analyze, replay
from explorer.core.overview.ranking import measure_of, tally
from explorer.core.overview.row import Row
from explorer.core.report import AnyReport
from explorer.core.suggestions import suggest
from explorer.core.titles import report_title
from explorer.core.tone import judge
from explorer.core.words import counted
from explorer.documents.report_html import (
    REPORT_STYLE,
    findings_html,
    result_html,
    steps_html,
    suggestion_html,
    verdict_html,
)
from explorer.documents.rows_html import rows_html
from explorer.documents.text_html import text_html
from explorer.figures.figure import Figure
from explorer.figures.kinds import gallery
from explorer.figures.ranking import ranking_figure
from explorer.figures.theme import FONT, TEXT, chart_config
from explorer.formats import progress
from explorer.formats.cases.json_text import case_text

MAX_DETAILED_ROWS = 20
_TITLE = "CANN Explorer report"
_POINTING = files("explorer.documents").joinpath("pointing.js").read_text(encoding="utf-8")
_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
_PAGE_STYLE = f"""
body {{ font: 15px/1.5 {FONT}; color: {TEXT}; background: white; }}
body {{ max-width: 1040px; margin: 2rem auto; padding: 0 1rem; }}
h1 {{ font-size: 1.5rem; overflow-wrap: anywhere; }}
h2 {{ font-size: 1.1rem; margin: 1.5rem 0 0.3rem; }}
article ~ article {{ border-top: 1px solid var(--line); margin-top: 3rem; }}
body > article > details {{ margin-top: 0.8rem; }}
body > article > details > summary {{ font-weight: 600; cursor: pointer; }}
figure {{ margin: 0; break-inside: avoid; }}
@media screen {{ figure {{ overflow-x: auto; }} figure > div {{ min-width: 900px; }} }}
.suggestion {{ margin: 0.6rem 0; }}
footer {{ margin-top: 3rem; }}
"""
_FOOTER = "Made with CANN Explorer, an independent model of the compiler. Nothing here was run on an Ascend device."


def reports_page(reports: Iterable[AnyReport]) -> str:
    """Return each report's verdict, diagrams, findings, trace and case as one HTML document."""
    return offline_page(_TITLE, "".join(map(_report_html, reports)))


def rows_page(rows: Sequence[Row]) -> str:
    """Return the table of many cases, and after it the whole report of each row that needs attention."""
    cases = [row for row in rows if row.case]
    wanted = [row for row in cases if row.needs_attention or len(cases) == 1]
    anchors = {row: f"row-{number}" for number, row in enumerate(wanted[:MAX_DETAILED_ROWS], start=1)}
    parts = [] if len(rows) == len(cases) == 1 else [_summary_html(rows, anchors, len(wanted))]
    for done, (row, anchor) in enumerate(anchors.items()):
        with progress.step(f"diagrams of case {done + 1} of {len(anchors)}", done, len(anchors)):
            parts.append(_report_html(analyze(row.case_with_usage()), anchor, row.title))
    return offline_page(_TITLE, "".join(parts))


def offline_page(title: str, body_html: str, language: str = "en") -> str:
    """Return a whole document, with plotly's script inside it."""
    return (
        f'<!doctype html><html lang="{language}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{REPORT_STYLE}{_PAGE_STYLE}</style><script>{get_plotlyjs()}</script>"
        f"<script>{_POINTING}</script></head>"
        f"<body>{body_html}<footer>{text_html(_FOOTER, 'caption')}</footer></body></html>"
    )


def figure_html(figure: Figure) -> str:
    """Return an interactive figure, for the body of an `offline_page`."""
    drawing = to_html(
        figure.to_dict(),
        full_html=False,
        include_plotlyjs=False,
        auto_play=False,
        validate=False,
        post_script="followPointer(document.getElementById('{plot_id}'))",
        config=chart_config(figure, "diagram"),
    )
    return f"<figure>{drawing}</figure>"


def _summary_html(rows: Sequence[Row], anchors: dict[Row, str], wanted: int) -> str:
    chart = figure_html(ranking_figure(rows)) if measure_of(rows) else ""
    if wanted > len(anchors):
        note = f"Diagrams follow for the first {len(anchors)} of the {wanted:,} cases that need attention."
    else:
        note = f"Diagrams follow for {counted(wanted, 'case')}." if wanted else "No case needs a diagram."
    note += " To see those of any other row, open the same files in the app."
    return f"<article><h1>{tally(rows)}</h1>{text_html(note, 'caption')}{chart}{rows_html(rows, anchors)}</article>"


def _report_html(report: AnyReport, anchor: str = "", title: str = "") -> str:
    outcome = replay(report)
    parts = [f"<h1>{escape(title or report_title(report))}</h1>"]
    if report.case is not None and report.case.description:
        parts.append(f"<p>{text_html(report.case.description, 'caption')}</p>")
    parts.append(verdict_html(report, outcome))
    if any(finding.message != report.verdict.reason for finding in report.findings) or report.case is not None:
        parts += ["<h2>Findings</h2>", findings_html(report.findings, reason=judge(report, outcome).reason)]
    parts += [f"<h2>{escape(title)}</h2>{figure_html(figure)}" for title, figure in gallery(report)]
    if suggestions := suggest(report):
        parts += ["<h2>What would change it</h2>", *map(suggestion_html, suggestions)]
    if report.case is not None:
        folded = {
            "Why: the decision trace": steps_html(report.steps),
            "Result": result_html(report, outcome),
            "The case, to paste into the explorer": f'<div class="text formula">{escape(case_text(report.case))}</div>',
        }
        parts += [f"<details><summary>{title}</summary>{content}</details>" for title, content in folded.items()]
    return f"<article{f' id={anchor}' * bool(anchor)}>{''.join(parts)}</article>"
