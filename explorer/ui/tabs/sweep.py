"""The Sweep tab: a map of the cases around this one, any of which a click opens."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.core.report import Status
from explorer.core.sweep.cliffs import cliffs, settings_text, value_text
from explorer.core.sweep.default_choice import telling_knobs, telling_reading
from explorer.core.sweep.engine import MAX_CELLS, Axis, Landscape, Place, Sweep, cell_count
from explorer.core.sweep.knobs import Knob, Settings
from explorer.core.sweep.ranges import Span, default_lengths, fitted_span
from explorer.core.sweep.readings import Reading
from explorer.figures.sweep import sweep_figure
from explorer.formats.data_frames import csv_bytes, data_frame
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.fields import integer, set_widget
from explorer.ui.widgets.text import show_caption, show_error, show_text

NO_KNOB = "nothing"
MAX_UNASKED_SECONDS = 4
_AXIS_LABELS = ("Across", "Up")


@dataclass(slots=True)
class _Bench:
    """A sweep and the case that it is centred on, which stays while the user opens its cells.

    `choices` holds what the controls say, and outlasts the bench. `visited` pairs each case that was opened from the
    map with its settings.
    """

    landscape: Landscape
    in_powers: dict[Knob, bool]
    choices: dict[str, Any]
    visited: list[tuple[Case, Settings]]
    spans: dict[Knob, Span] = field(default_factory=dict)
    axes: tuple[Axis, ...] = ()
    sweep: Sweep | None = None
    refusal: str = ""

    def settings_of(self, case: Case) -> Settings | None:
        return next((settings for each, settings in reversed(self.visited) if each is case), None)


def show_sweep(workspace: Workspace) -> None:
    if workspace.report.status is Status.INVALID:
        show_caption("Mend the case first. A sweep needs a valid one to start from.")
        return
    bench = _bench(workspace)
    if not bench.in_powers:
        show_caption("This case has no number to sweep.")
        return
    settings = bench.settings_of(workspace.case) or {}
    rows = [st.container(horizontal=True, vertical_alignment="bottom") for _ in _AXIS_LABELS]
    knobs = _choose_knobs(workspace, bench, rows)
    lengths = default_lengths(bench.landscape, len(knobs))
    typed = [
        _range_fields(workspace, bench, knob, length, row)
        for knob, length, row in zip(knobs, lengths, rows, strict=False)
    ]
    with rows[0]:
        names = list(bench.landscape.readings)
        reading = bench.landscape.readings[
            _choice(workspace, bench, st.selectbox, "Map of", names[0], options=names, width=230)
        ]
    if problem := next((each for each in typed if isinstance(each, CaseError)), None):
        raise problem
    spans = {knob: span for knob, span in zip(knobs, typed, strict=True) if isinstance(span, Span)}
    if list(spans.items()) != list(bench.spans.items()):
        bench.axes = tuple(span.axis(knob, settings.get(knob, knob.value)) for knob, span in spans.items())
        bench.spans, bench.sweep = spans, None
    if not (sweep := _swept(bench, reading)):
        return
    with rows[1]:
        show_download("CSV", f"{workspace.case.kind}_sweep.csv", lambda: csv_bytes(data_frame(sweep.table())))
    _show_map(workspace, bench, sweep, reading, sweep.place_of(settings))


def _bench(workspace: Workspace) -> _Bench:
    """Return the bench that the present case belongs to, or else a new one around it."""
    bench: _Bench | None = workspace.marks.get("sweep")
    settings = bench.settings_of(workspace.case) if bench else None
    chosen = {bench.choices.get(label) for label in _AXIS_LABELS} if bench else set()
    if not bench or settings is None or any(knob.name not in chosen for knob in settings):
        landscape = Landscape.around(workspace.report)
        bench = _Bench(landscape, telling_knobs(landscape), bench.choices if bench else {}, [(workspace.case, {})])
        if "Map of" not in bench.choices:
            bench.choices["Map of"] = telling_reading(landscape, bench.in_powers).name
        workspace.marks["sweep"] = bench
    return bench


def _choice(
    workspace: Workspace, bench: _Bench, widget: Any, label: str, default: object, name: str = "", **arguments: Any
) -> Any:
    """Show a control whose value is kept in the bench, since Streamlit forgets those of a closed tab."""
    name = name or label
    key = f"{workspace.page}-sweep-{name}"
    value = bench.choices.get(name, default)
    value = bench.choices[name] = value if value in arguments.get("options", [value]) else default
    set_widget(key, value)
    widget(label, key=key, on_change=lambda: bench.choices.update({name: st.session_state[key]}), **arguments)
    return value


def _choose_knobs(workspace: Workspace, bench: _Bench, rows: list[Any]) -> list[Knob]:
    by_name, ranked = bench.landscape.knobs, [knob.name for knob in bench.in_powers]
    select = partial(_choice, workspace, bench, width=230)
    across = select(rows[0].selectbox, _AXIS_LABELS[0], ranked[0], options=list(by_name))
    second = next((name for name in ranked if name != across), NO_KNOB)
    up = select(
        rows[1].selectbox, _AXIS_LABELS[1], second, options=[NO_KNOB, *(name for name in by_name if name != across)]
    )
    return [by_name[name] for name in (across, up) if name in by_name]


def _range_fields(workspace: Workspace, bench: _Bench, knob: Knob, length: int, row: Any) -> Span | CaseError:
    """Show a knob's range. An empty field shows the value that was chosen for it."""
    texts = {label: bench.choices.get(f"{knob.name} {label}", "").strip() for label in ("From", "To", "Step")}
    powers = bench.choices.get(f"{knob.name} powers", bench.in_powers[knob])
    span = fitted_span(knob, length, None, None, None, powers=powers)
    problem = None
    try:
        first, last, step = (integer(text) if text else None for text in texts.values())
        span = fitted_span(knob, length, first, last, step, powers=powers)
        span.values()
    except CaseError as error:
        problem = CaseError(knob.name, error.message)
    for label, shown in zip(texts, (span.first, span.last, span.step or "×2"), strict=True):
        options = {
            "placeholder": str(shown),
            "width": 70 if label == "Step" else 125,
            "disabled": powers and label == "Step",
        }
        _choice(workspace, bench, row.text_input, label, "", f"{knob.name} {label}", **options)
    _choice(workspace, bench, row.checkbox, "Powers of two", powers, f"{knob.name} powers", width=130)
    return problem or span


def _swept(bench: _Bench, reading: Reading) -> Sweep | None:
    if bench.sweep and reading in bench.sweep.readings:
        return bench.sweep
    cells, place = cell_count(bench.axes), st.empty()
    seconds = cells * bench.landscape.effort(reading.depth) / 1e6
    if seconds > MAX_UNASKED_SECONDS and not place.button(
        f"Sweep {cells:,} cells, in roughly {seconds:,.0f} s", type="primary"
    ):
        return None

    def show_progress(done: int, total: int) -> None:
        place.progress(done / total, f"{done:,} of {total:,} cells. Any other change to the page stops the sweep.")

    bench.sweep = bench.landscape.sweep(bench.axes, reading.depth, show_progress)
    place.empty()
    return bench.sweep


def _show_map(workspace: Workspace, bench: _Bench, sweep: Sweep, reading: Reading, here: Place | None) -> None:
    def open_cell(pick: Pick) -> None:
        place = (round(pick.x), round(pick.y))[: len(sweep.axes)]
        settings = sweep.settings(place)
        if isinstance(case := bench.landscape.case_at(settings), Case):
            workspace.apply(case)
            bench.visited.append((workspace.case, settings))
        else:
            bench.refusal = f"There is no case at {settings_text(sweep, place)}. {case.errors[0]}"

    # A symbol is a constant in every cell, so the symbolic case itself is not on the map.
    is_example = any(axis.knob.symbol for axis in sweep.axes) and not bench.settings_of(workspace.case)
    here_name = "example values" if is_example else "this case"
    show_chart(sweep_figure(sweep, reading, here, here_name), "sweep", open_cell)
    if bench.refusal:
        show_error(bench.refusal)
        bench.refusal = ""
    lines = cliffs(sweep, reading, here)
    if here is not None:
        subject = "With the example values as constants" if is_example else "This case"
        value = value_text(sweep.by_place(reading.name)[here])
        lines.insert(0, f"{subject}, at {settings_text(sweep, here)}. {reading.name}: {value}.")
    show_text("\n".join(lines))
    show_caption(
        "Each cell is this case with the swept numbers changed; contiguous strides and matching sizes follow. "
        f"Click one to open it, and Undo to come back. A sweep has at most {MAX_CELLS:,} cells."
    )
