"""The rows of a table of many cases, ranked by their measured time or the bytes that they move."""

from collections.abc import Sequence

from explorer.core.overview.changes import Change, Trend
from explorer.core.overview.ranking import Measure, measure_of
from explorer.core.overview.row import Row
from explorer.core.tone import TONE_MARKS, VerdictTone
from explorer.core.words import counted, first_and_more, shortened
from explorer.figures.figure import Figure, labelled_axis, new_trace
from explorer.figures.summary import BAR_HEIGHT, TONE_COLOURS
from explorer.figures.theme import HIDDEN_AXIS, legend_traces, new_figure, note_figure, panel_title, plain, plain_lines

MAX_BARS, MAX_PAIRS = 10, 8
PAIR_HEIGHT = 34
_NOTHING_TO_RANK = "No row has a measured time or moves data, so there is nothing to rank."
TONE_MEANINGS = {
    VerdictTone.FAILING: "fails",
    VerdictTone.CAUTION: "has a warning",
    VerdictTone.GOOD: "ok",
    VerdictTone.UNJUDGED: "not modelled",
}
_LEGEND = {f"{TONE_MARKS[tone]} {words}": TONE_COLOURS[tone] for tone, words in TONE_MEANINGS.items()}


def ranking_figure(rows: Sequence[Row]) -> Figure:
    """Return a bar for each of the largest rows. Its customdata is its index among `rows`, as text."""
    if not (measure := measure_of(rows)):
        return note_figure(_NOTHING_TO_RANK)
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
    title = panel_title(_title(measure, rows, shown, sum(shares)))
    return new_figure(
        [bars, *legend_traces(_LEGEND, colours)],
        BAR_HEIGHT * len(shown) + 56,
        xaxis=HIDDEN_AXIS | {"range": [0, shares[0] * 1.25]},
        yaxis=labelled_axis(bars["y"], map(_label, shown), range=[len(shown) - 0.5, -0.5]),
        annotations=[title],
        margin={"t": 26, "b": 30},
        hovermode="y",
    )


def changes_figure(changes: Sequence[Change]) -> Figure:
    """Return a bar before and a bar after for the rows that changed, then for the largest of the others.

    A bar's customdata is the index of its change, as text.
    """
    if not (measure := measure_of([change.row for change in changes])):
        return note_figure(_NOTHING_TO_RANK)
    order = sorted(
        range(len(changes)), key=lambda at: (changes[at].trend is Trend.SAME, -(measure.of(changes[at].row) or 0))
    )[:MAX_PAIRS]
    traces = []
    for side, shift in (("before", -0.2), ("after", 0.2)):
        rows = {place: row for place, at in enumerate(order) if (row := getattr(changes[at], side))}
        traces.append(
            new_trace(
                "bar",
                name=side,
                orientation="h",
                x=[float(measure.of(row) or 0) for row in rows.values()],
                y=[place + shift for place in rows],
                width=0.38,
                customdata=[str(order[place]) for place in rows],
                text=[f"{TONE_MARKS[row.tone]} {side} {measure.text(row)}" for row in rows.values()],
                textposition="outside",
                textfont={"size": 12},
                constraintext="none",
                hovertext=list(map(_hover, rows.values())),
                hoverinfo="text",
                marker={"color": [TONE_COLOURS[row.tone] for row in rows.values()]},
                showlegend=False,
            )
        )
    labels = [f"{_label(changes[at].row)}· <b>{changes[at].trend}</b> " for at in order]
    part = f": {len(order)} of {len(changes):,} rows, changed ones first" * (len(changes) > len(order))
    return new_figure(
        [*traces, *legend_traces(_LEGEND, {colour for each in traces for colour in each["marker"]["color"]})],
        PAIR_HEIGHT * len(order) + 56,
        xaxis=HIDDEN_AXIS | {"range": [0, (max(length for each in traces for length in each["x"]) or 1) * 1.25]},
        yaxis=labelled_axis(range(len(order)), labels, range=[len(order) - 0.5, -0.5]),
        annotations=[panel_title(f"{measure.title.capitalize()}, before and after{part}")],
        margin={"t": 26, "b": 30},
        hovermode="y",
    )


def _title(measure: Measure, rows: Sequence[Row], shown: Sequence[Row], share: float) -> str:
    """It says what the bars leave out, so that green ones do not pass for the whole."""
    measured = sum(measure.of(row) is not None for row in rows)
    top = f": the top {len(shown)} of {measured:,} rows, {share:.0%} of the total" * (len(shown) < measured)
    parts = [f"Ranked by {measure.title}{top}"]
    if measured < len(rows):
        parts.append(f"no value for {counted(len(rows) - measured, 'row')}")
    if unseen := sum(row.summary.is_failing for row in set(rows).difference(shown)):
        parts.append(f"{TONE_MARKS[VerdictTone.FAILING]} {counted(unseen, 'failing row')} only in the table")
    return " · ".join(parts)


def _label(row: Row) -> str:
    line = first_and_more([each.rpartition("/")[2] for each in row.lines], 1)
    parts = [shortened(row.name, 44), "" if line in row.name else shortened(line, 40)]
    calls = f" ×{row.usage.calls:,}" * (row.usage.calls > 1)
    return plain(f"{TONE_MARKS[row.tone]} {' · '.join(filter(None, parts))}{calls} ")


def _hover(row: Row) -> str:
    lines = [row.title, row.summary.verdict.headline, row.usage.phrase, row.summary.inputs]
    return plain_lines("\n".join(shortened(line, 110) for line in lines if line))
