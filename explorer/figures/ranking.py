"""The rows of a table of many cases, ranked by their measured time or the bytes that they move."""

from collections.abc import Sequence

from explorer.core.overview.ranking import Measure, measure_of
from explorer.core.overview.row import Row
from explorer.core.tone import TONE_MARKS, VerdictTone
from explorer.core.words import counted, first_and_more, shortened
from explorer.figures.figure import Figure, labelled_axis, new_trace
from explorer.figures.summary import BAR_HEIGHT, TONE_COLOURS
from explorer.figures.theme import HIDDEN_AXIS, legend_traces, new_figure, note_figure, panel_title, plain, plain_lines

MAX_BARS = 10
TONE_MEANINGS = {
    VerdictTone.FAILING: "fails",
    VerdictTone.CAUTION: "has a warning",
    VerdictTone.GOOD: "ok",
    VerdictTone.UNJUDGED: "not modelled",
}


def ranking_figure(rows: Sequence[Row]) -> Figure:
    """Return a bar for each of the largest rows. Its customdata is its index among `rows`, as text."""
    if not (measure := measure_of(rows)):
        return note_figure("No row has a measured time or moves data, so there is nothing to rank.")
    figures = {index: figure for index, row in enumerate(rows) if (figure := measure.of(row)) is not None}
    order, total = sorted(figures, key=figures.__getitem__, reverse=True), sum(figures.values())
    shown = [rows[index] for index in order[:MAX_BARS]]
    shares = [figures[index] / total for index in order[:MAX_BARS]]
    colours = [TONE_COLOURS[row.tone] for row in shown]
    bars = new_trace(
        "bar",
        name="ranking",
        orientation="h",
        x=shares,
        y=list(range(len(shown))),
        customdata=list(map(str, order[:MAX_BARS])),
        text=[f"{measure.text(row)} ({share:.1%})" for row, share in zip(shown, shares, strict=True)],
        textposition="outside",
        hovertext=list(map(_hover, shown)),
        hoverinfo="text",
        marker={"color": colours},
        showlegend=False,
    )
    meanings = {f"{TONE_MARKS[tone]} {words}": TONE_COLOURS[tone] for tone, words in TONE_MEANINGS.items()}
    title = panel_title(_title(measure, len(shown), len(figures), len(rows), sum(shares)))
    return new_figure(
        [bars, *legend_traces(meanings, colours)],
        BAR_HEIGHT * len(shown) + 56,
        xaxis=HIDDEN_AXIS | {"range": [0, shares[0] * 1.25]},
        yaxis=labelled_axis(bars["y"], map(_label, shown), range=[len(shown) - 0.5, -0.5]),
        annotations=[title],
        margin={"t": 26, "b": 30},
        hovermode="y",
    )


def _title(measure: Measure, shown: int, measured: int, rows: int, share: float) -> str:
    part = f": the top {shown} of {measured:,} rows, {share:.0%} of the total" if shown < measured else ""
    return f"Ranked by {measure.title}{part}" + f" · no figure for {counted(rows - measured, 'row')}" * (
        rows > measured
    )


def _label(row: Row) -> str:
    line = first_and_more([each.rpartition("/")[2] for each in row.lines], 1)
    parts = [shortened(row.name, 44), "" if line in row.name else shortened(line, 40)]
    calls = f" ×{row.usage.calls:,}" * (row.usage.calls > 1)
    return plain(f"{TONE_MARKS[row.tone]} {' · '.join(filter(None, parts))}{calls} ")


def _hover(row: Row) -> str:
    lines = [row.title, row.summary.verdict.headline, row.usage.phrase, row.summary.inputs]
    return plain_lines("\n".join(shortened(line, 110) for line in lines if line))
