"""A descriptor's fields against the documented limits of DataCopyPad."""

from functools import partial
from math import log2

from explorer.core.api.bursts import limits
from explorer.core.api.case import CopyCase
from explorer.core.api.copy import Descriptor
from explorer.figures.figure import Figure, new_trace
from explorer.figures.theme import BAD, FAINT, GOOD, new_figure

ROW_PIXELS = 40
MOST_BITS = 48
TICK_BITS = range(0, MOST_BITS + 1, 8)


def limits_figure(case: CopyCase, descriptor: Descriptor) -> Figure:
    """Return a bar for each field at the example values, over the range that the field allows."""
    fields = list(limits(descriptor, case.dtype))
    values = [case.example(field.value) for field in fields]
    names, labels, colours = [field.name for field in fields], [], []
    for row, (field, value) in enumerate(zip(fields, values, strict=True)):
        fault = "✗ negative: " if value < 0 else "✗ too large: " if value > field.largest else ""
        text = f"{fault}<b>{value:,}{field.unit}</b> of at most {field.largest:,}{field.unit}"
        labels.append({"text": text, "x": 1.01, "xref": "paper", "y": row, "xanchor": "left"})
        colours.append(BAD if fault else GOOD)
    bars = partial(new_trace, "bar", y=names, orientation="h", hoverinfo="skip")
    allowed = bars(name="allowed", x=[_bits(field.largest) for field in fields], marker={"color": FAINT}, width=0.75)
    used = bars(name="used", x=list(map(_bits, values)), marker={"color": colours}, width=0.4, showlegend=False)
    ticks = {"tickvals": list(TICK_BITS), "ticktext": [f"2<sup>{bits}</sup>" for bits in TICK_BITS]}
    return new_figure(
        [allowed, used],
        len(fields) * ROW_PIXELS + 96,
        annotations=labels,
        margin={"t": 8, "r": 370, "b": 76},
        xaxis=ticks | {"range": [0, MOST_BITS], "title": {"text": "value, on a log scale"}, "fixedrange": True},
        yaxis={"autorange": "reversed", "fixedrange": True, "ticklabelstandoff": 8},
    )


def _bits(value: int) -> float:
    return min(log2(max(value, 0) + 1), MOST_BITS)
