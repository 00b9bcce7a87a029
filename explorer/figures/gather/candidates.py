"""The four candidates, each with its plan and score, or its refusal."""

from textwrap import wrap
from typing import Any

from explorer.core.lowering.access import SIMD_MIN_LOOKUPS, SIMD_MIN_SLICE_BYTES
from explorer.core.lowering.decision import Candidate, Lowering, Refusal, TriedReport
from explorer.core.lowering.simd import Fallback
from explorer.core.lowering.templates import TEMPLATE_MEANINGS, TEMPLATE_TITLES, Template
from explorer.core.view.layout import Layout
from explorer.core.words import counted
from explorer.figures.figure import Figure, scatter
from explorer.figures.theme import BAD, DATA, FAINT, GOOD, HIDDEN_AXIS, INK, NEUTRAL, TEXT, new_figure, plain

MAX_SCORE = 3
ROW_PIXELS = 100
LINE_CHARACTERS = 105
NAME_END, SCORE_START, SCORE_PITCH = 0.16, 0.195, 0.028
TEXT_START = 0.285


def candidates_figure(report: TriedReport) -> Figure:
    boxes: list[dict[str, Any]] = []
    labels: list[dict[str, Any]] = []
    pips: list[tuple[float, float, bool]] = []
    for row, template in enumerate(Template):
        candidate, lowering = report.decision.candidates.get(template), report.decision.accepted.get(template)
        state, fill = ("✓ accepted", GOOD) if lowering else ("✗ refused", BAD) if candidate else ("not tried", NEUTRAL)
        band = {"type": "rect", "y0": row - 0.45, "y1": row + 0.45, "line": {"width": 0}, "layer": "below"}
        boxes += [
            band | {"x0": 0, "x1": 1, "fillcolor": FAINT, "opacity": 0.5},
            band | {"x0": 0, "x1": NAME_END, "fillcolor": fill},
        ]
        name = f"<b>{TEMPLATE_TITLES[template]}</b><br>{state}"
        labels.append({"text": name, "x": NAME_END / 2, "y": row, "font": {"color": INK, "size": 15}})
        if lowering:
            pips += [(SCORE_START + pip * SCORE_PITCH, row - 0.1, pip < lowering.score) for pip in range(MAX_SCORE)]
            labels.append({"text": f"score {lowering.score}", "x": SCORE_START + SCORE_PITCH, "y": row + 0.15})
        lines = [f"<i>{TEMPLATE_MEANINGS[template]}</i>"]
        lines += map(plain, wrap(_account(candidate), LINE_CHARACTERS, max_lines=4, placeholder=" …"))
        labels.append({"text": "<br>".join(lines), "x": TEXT_START, "y": row, "xanchor": "left", "align": "left"})
    marker = {"size": 18, "color": [DATA if won else FAINT for _, _, won in pips], "line": {"color": TEXT, "width": 1}}
    scores = scatter("markers", [(x, y) for x, y, _ in pips], name="scores", marker=marker)
    return new_figure(
        [scores],
        len(Template) * ROW_PIXELS,
        shapes=boxes,
        annotations=labels,
        xaxis=HIDDEN_AXIS | {"range": [0, 1]},
        yaxis=HIDDEN_AXIS | {"range": [len(Template) - 0.5, -0.5]},
        margin={"t": 0, "b": 0, "l": 0, "r": 0},
        showlegend=False,
    )


def _account(candidate: Candidate | None) -> str:
    if not candidate:
        return ""
    if isinstance(candidate, Refusal):
        return f"{candidate.objection.reason}{' This fails the whole compile.' if candidate.fatal else ''}"
    plan = f"Plan: {candidate.title}"
    if candidate.simt:
        plan += f", with {candidate.simt.policy.offset_bits}-bit offsets"
    if candidate.simd and candidate.simd.fallback is Fallback.STRIDED:
        operands = zip(("input", "index"), candidate.operands, strict=True)
        causes = [f"the {name} is not dense" for name, operand in operands if operand.layout is not Layout.DENSE]
        plan += f", since {causes[0] if causes else 'the output is padded in UB'}"
    return f"{plan}. {_score_reason(candidate)}"


def _score_reason(lowering: Lowering) -> str:
    access = lowering.access
    if not access.has_fast_path(lowering.template):
        return "Only its Softmax scores." if lowering.score else "No fast path, so no score."
    lookups, row = counted(access.index_varying_extent, "lookup"), counted(access.input_slice_bytes, "byte")
    work = f"A fast path for {lookups} of {row}."
    if access.favours_simd is None:
        return f"{work} With a symbol, neither SIMD nor SIMT is favoured."
    favoured = "SIMD is favoured" if access.favours_simd else "SIMT is favoured: SIMD would be"
    return f"{work} {favoured} with at least {SIMD_MIN_LOOKUPS} lookups of {SIMD_MIN_SLICE_BYTES:,} bytes."
