"""The candidates in their order of trial, each with its score and its least need of UB, or its refusal."""

from textwrap import wrap

from explorer.core.lowering.access import SIMD_MIN_LOOKUPS, SIMD_MIN_SLICE_BYTES
from explorer.core.lowering.choice_words import exceeds_at_examples, misses_at_launch
from explorer.core.lowering.decision import Candidate, Lowering, Refusal, Tried, TriedReport
from explorer.core.lowering.simd import Fallback
from explorer.core.lowering.templates import TEMPLATE_MEANINGS, TEMPLATE_TITLES, Template
from explorer.core.lowering.windows import UB_BYTES
from explorer.core.view.layout import Layout
from explorer.core.words import byte_size, counted
from explorer.figures import theme
from explorer.figures.figure import Figure, scatter
from explorer.figures.gather.ub_gauge import WINDOW_COLOURS, Drawn, box, label, ub_gauge
from explorer.figures.theme import BAD, FAINT, GOOD, HIDDEN_AXIS, INK, NEUTRAL, PADDING, TEXT, plain

MAX_SCORE = 3
ROW_PIXELS, LEGEND_PIXELS = 84, 30
LINE_CHARACTERS = 105
NAME_END, SCORE_START, SCORE_PITCH = 0.17, 0.2, 0.026
GAUGE_X = (0.285, 0.66)
HEADER_ROW = -0.64


def candidates_figure(report: TriedReport) -> Figure:
    decision = report.decision
    boxes: list[Drawn] = []
    labels = [
        label("<b>Order of attempts</b>", NAME_END / 2, HEADER_ROW, "center"),
        label("<b>Score</b>", SCORE_START + SCORE_PITCH, HEADER_ROW, "center"),
        label(f"<b>Minimum UB needed</b> (the frame is {byte_size(UB_BYTES)})", GAUGE_X[0], HEADER_ROW),
    ]
    pips: list[tuple[float, float, bool]] = []
    for row, template in enumerate(dict.fromkeys([*decision.order, *decision.accepted, *Template])):
        lowering, band = decision.accepted.get(template), (row - 0.46, row + 0.46)
        state, fill = _state(decision, template)
        boxes += [box((0, 1), band, FAINT) | {"opacity": 0.5}, box((0, NAME_END), band, fill)]
        name, meaning = f"<b>{TEMPLATE_TITLES[template]}</b><br>{state}", TEMPLATE_MEANINGS[template]
        labels.append(label(name, NAME_END / 2, row, "center", font={"color": INK, "size": 14}, hovertext=meaning))
        if lowering:
            pips += [(SCORE_START + pip * SCORE_PITCH, row - 0.15, pip < lowering.score) for pip in range(MAX_SCORE)]
            labels.append(label(f"score {lowering.score}", SCORE_START + SCORE_PITCH, row + 0.15, "center"))
            gauge, need = ub_gauge(decision, lowering.windows, GAUGE_X, (row - 0.36, row - 0.13))
            boxes += gauge
            labels.append(need)
        account = _account(decision.candidates.get(template))
        lines = wrap(account, LINE_CHARACTERS, max_lines=2 if lowering else 4, placeholder=" …")
        if lines:
            labels.append(label("<br>".join(map(plain, lines)), GAUGE_X[0], row + (0.17 if lowering else 0)))
    marker = {"size": 16, "color": [TEXT if won else FAINT for _, _, won in pips], "line": {"color": TEXT, "width": 1}}
    scores = scatter("markers", [(x, y) for x, y, _ in pips], name="scores", marker=marker, showlegend=False)
    used = {each["fillcolor"] for each in boxes if each["x0"] >= GAUGE_X[0]}
    return theme.new_figure(
        [scores, *theme.legend_traces(WINDOW_COLOURS, used)],
        round((len(Template) + 0.3) * ROW_PIXELS) + LEGEND_PIXELS,
        shapes=[each | {"layer": "below"} for each in boxes],
        annotations=labels,
        xaxis=HIDDEN_AXIS | {"range": [0, 1]},
        yaxis=HIDDEN_AXIS | {"range": [len(Template) - 0.5, -0.8]},
        margin={"t": 0, "b": LEGEND_PIXELS, "l": 0, "r": 0},
    )


def _state(decision: Tried, template: Template) -> tuple[str, str]:
    if template is decision.choice:
        if misses_at_launch(decision):
            return "▲ first, but too large", PADDING
        return "✓ runs" if decision.choice_certain else "✓ first: runs if it fits", GOOD
    if template in decision.order:
        windows = decision.accepted[template].windows
        return ("▲ fallback, too large", PADDING) if exceeds_at_examples(decision, windows) else ("fallback", NEUTRAL)
    if template in decision.too_large:
        return "✗ dropped: exceeds UB", PADDING
    if template in decision.accepted:
        return "accepted", NEUTRAL
    return ("✗ refused", BAD) if template in decision.candidates else ("not tried", NEUTRAL)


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
        return "Only its Softmax adds to the score." if lowering.score else "No fast path, so no score."
    lookups, row = counted(access.index_varying_extent, "lookup"), counted(access.input_slice_bytes, "byte")
    work = f"A fast path for {lookups} of {row}."
    if access.favours_simd is None:
        return f"{work} With a symbol, neither SIMD nor SIMT is favoured."
    favoured = "SIMD is favoured" if access.favours_simd else "SIMT is favoured: SIMD would be"
    return f"{work} {favoured} with at least {SIMD_MIN_LOOKUPS} lookups of {SIMD_MIN_SLICE_BYTES:,} bytes."
