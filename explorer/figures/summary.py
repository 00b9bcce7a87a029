"""How many of many cases get each verdict."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from explorer.core.tone import TONE_MARKS, VerdictTone
from explorer.core.words import counted, shortened
from explorer.figures.figure import Figure, new_trace
from explorer.figures.theme import BAD, GOOD, HIDDEN_AXIS, NEUTRAL, PADDING, TEXT, new_figure, plain

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_BARS = 12
BAR_HEIGHT = 24
TONE_COLOURS = {VerdictTone.GOOD: GOOD, VerdictTone.CAUTION: PADDING, VerdictTone.FAILING: BAD}
TONE_COLOURS |= {VerdictTone.UNJUDGED: NEUTRAL}


def summary_figure(verdicts: "DataFrame", chosen: str | None = None) -> Figure:
    """Return a bar for each `group`, which is its customdata: the failing ones, then the commonest.

    A bar has the worst `tone` of its rows.
    """
    groups = verdicts.groupby("group", sort=False)["tone"].agg(cases="size", tone=_worst)
    groups["fails"] = groups["tone"] == VerdictTone.FAILING
    groups = groups.sort_values("cases", ascending=False, kind="stable")
    # A rare failure matters more than a common success.
    groups["is_kept"] = groups["fails"] & (groups["fails"].cumsum() <= MAX_BARS // 2)
    groups = groups.sort_values("is_kept", ascending=False, kind="stable")
    shown, rest = groups[:MAX_BARS].sort_values("fails", ascending=False, kind="stable"), groups[MAX_BARS:]
    bars = [
        (f"{TONE_MARKS[tone]} {group}", cases, TONE_COLOURS[tone], group)
        for group, cases, tone, *_ in shown.itertuples()
    ]
    if len(rest):
        bars.append((counted(len(rest), "other verdict"), int(rest["cases"].sum()), NEUTRAL, ""))
    labels, lengths, colours, keys = zip(*bars, strict=True)
    trace = new_trace(
        "bar",
        name="verdicts",
        orientation="h",
        x=lengths,
        y=list(range(len(bars))),
        customdata=keys,
        text=[f"{length:,} ({length / len(verdicts):.1%})" for length in lengths],
        textposition="outside",
        hovertext=list(map(plain, labels)),
        hoverinfo="text",
        marker={"color": colours, "line": {"color": TEXT, "width": [2 * (key == chosen) for key in keys]}},
    )
    ticks = {"tickvals": trace["y"], "ticktext": [f"{plain(shortened(label, 60))} " for label in labels]}
    return new_figure(
        [trace],
        BAR_HEIGHT * len(bars) + 10,
        xaxis=HIDDEN_AXIS | {"range": [0, max(lengths) * 1.2]},
        yaxis=ticks | {"range": [len(bars) - 0.5, -0.5], "fixedrange": True, "showgrid": False},
        margin={"t": 5, "b": 5},
        hovermode="y",
    )


def _worst(tones: Iterable[VerdictTone]) -> VerdictTone:
    return max(set(tones), key=list(VerdictTone).index)
