"""How many of many cases get each verdict."""

from collections import Counter
from collections.abc import Sequence

from explorer.core.compare.case_summary import CaseSummary
from explorer.core.words import counted, shortened
from explorer.figures.figure import Figure, new_trace
from explorer.figures.theme import BAD, GOOD, HIDDEN_AXIS, NEUTRAL, TEXT, new_figure, plain

MAX_BARS = 12
BAR_HEIGHT = 24


def summary_figure(summaries: Sequence[CaseSummary], chosen: str | None = None) -> Figure:
    """Return a bar for each group, which is its customdata: failing ones first, then the commonest."""
    counts = Counter(summary.group for summary in summaries)
    failing = {summary.group for summary in summaries if summary.is_failing}
    ranked = [group for group, _ in counts.most_common()]
    # A rare failure matters more than a common success.
    kept = [group for group in ranked if group in failing][: MAX_BARS // 2]
    ranked.sort(key=lambda group: group not in kept)
    groups = sorted(ranked[:MAX_BARS], key=lambda group: group not in failing)
    bars = [
        (f"{'✖' if group in failing else '✔'} {group}", counts[group], BAD if group in failing else GOOD, group)
        for group in groups
    ]
    if rest := ranked[MAX_BARS:]:
        bars.append((counted(len(rest), "other verdict"), sum(counts[group] for group in rest), NEUTRAL, ""))
    labels, lengths, colours, keys = zip(*bars, strict=True)
    trace = new_trace(
        "bar",
        name="verdicts",
        orientation="h",
        x=lengths,
        y=list(range(len(bars))),
        customdata=keys,
        text=[f"{length:,} ({length / len(summaries):.1%})" for length in lengths],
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
