"""The Sweep tab: a map of the cases around this one, any of which a click opens."""

from dataclasses import dataclass, field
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
from explorer.ui.state.document import AnyDocument
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import choice_control, flag_control, text_control
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.parsers import integer
from explorer.ui.widgets.text import show_caption, show_error, show_text

NO_KNOB = "nothing"
MAX_UNASKED_SECONDS = 4
_AXIS_LABELS = ("X axis", "Y axis")


@dataclass(slots=True)
class _Bench:
    """A sweep and the case that it is centred on, which stays while the user opens its cells.

    `visited` pairs each case that was opened from the map with its settings. `axis_names` are the knobs last chosen.
    """

    landscape: Landscape
    in_powers: dict[Knob, bool]
    reading: str
    visited: list[tuple[Case, Settings]]
    spans: dict[Knob, Span] = field(default_factory=dict)
    axes: tuple[Axis, ...] = ()
    sweep: Sweep | None = None
    refusal: str = ""
    axis_names: tuple[str, ...] = ()

    def settings_of(self, case: Case) -> Settings | None:
        return next((settings for each, settings in reversed(self.visited) if each is case), None)


def show_sweep(document: AnyDocument) -> None:
    if document.report.status is Status.INVALID:
        show_caption("Fix the errors in the case first. A sweep must start from a valid case.")
        return
    bench = _bench(document)
    if not bench.in_powers:
        show_caption("This case has no number to sweep.")
        return
    settings = bench.settings_of(document.case) or {}
    rows = [st.container(horizontal=True, vertical_alignment="bottom") for _ in _AXIS_LABELS]
    knobs = _choose_knobs(document, bench, rows)
    lengths = default_lengths(bench.landscape, len(knobs))
    typed = [
        _range_fields(document, bench, knob, length, row)
        for knob, length, row in zip(knobs, lengths, rows, strict=False)
    ]
    with rows[0]:
        names = list(bench.landscape.readings)
        reading = bench.landscape.readings[
            choice_control(document.aside, "Value to show", "Value to show", names, bench.reading, width=230)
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
        show_download("CSV", f"{document.case.kind}_sweep.csv", lambda: csv_bytes(data_frame(sweep.table())))
    _show_map(document, bench, sweep, reading, sweep.place_of(settings))


def _bench(document: AnyDocument) -> _Bench:
    """Return the bench that the present case belongs to, or else a new one around it."""
    benches: list[_Bench] = document.memo("sweep", list)
    bench = benches[0] if benches else None
    settings = bench.settings_of(document.case) if bench else None
    chosen = [
        document.aside.values.get(*each) for each in zip(_AXIS_LABELS, bench.axis_names if bench else (), strict=False)
    ]
    if not bench or settings is None or any(knob.name not in chosen for knob in settings):
        landscape = Landscape.around(document.report)
        knobs = telling_knobs(landscape)
        reading = (
            bench.reading if bench and bench.reading in landscape.readings else telling_reading(landscape, knobs).name
        )
        benches[:] = [_Bench(landscape, knobs, reading, [(document.case, {})], axis_names=tuple(filter(None, chosen)))]
    return benches[0]


def _choose_knobs(document: AnyDocument, bench: _Bench, rows: list[Any]) -> list[Knob]:
    by_name = bench.landscape.knobs
    earlier = [name for name in bench.axis_names if name in by_name or name == NO_KNOB]
    ranked = [*earlier, *(knob.name for knob in bench.in_powers), NO_KNOB]

    def select(number: int, names: list[str]) -> str:
        label, default = _AXIS_LABELS[number], next(name for name in ranked if name in names)
        return choice_control(document.aside, label, label, names, default, rows[number].selectbox, width=230)

    across = select(0, list(by_name))
    bench.axis_names = across, select(1, [NO_KNOB, *(name for name in by_name if name != across)])
    return [by_name[name] for name in bench.axis_names if name in by_name]


def _range_fields(document: AnyDocument, bench: _Bench, knob: Knob, length: int, row: Any) -> Span | CaseError:
    """Show a knob's range. An empty field shows the value that was chosen for it."""
    controls = document.aside
    texts = {label: controls.values.get(f"{knob.name} {label}", "").strip() for label in ("From", "To", "Step")}
    powers = controls.values.get(f"{knob.name} powers", str(bench.in_powers[knob])) == "True"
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
        text_control(controls, f"{knob.name} {label}", label, row.text_input, **options)
    flag_control(controls, f"{knob.name} powers", "Powers of two", powers, row.checkbox, width=130)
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


def _show_map(document: AnyDocument, bench: _Bench, sweep: Sweep, reading: Reading, here: Place | None) -> None:
    def open_cell(pick: Pick) -> None:
        place = (round(pick.x), round(pick.y))[: len(sweep.axes)]
        settings = sweep.settings(place)
        if isinstance(case := bench.landscape.case_at(settings), Case):
            document.apply(case)
            bench.visited.append((document.case, settings))
        else:
            bench.refusal = f"There is no case at {settings_text(sweep, place)}. {case.errors[0]}"

    # A symbol is a constant in every cell, so the symbolic case itself is not on the map.
    is_example = any(axis.knob.symbol for axis in sweep.axes) and not bench.settings_of(document.case)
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
        "Each cell is this case with the swept numbers changed; contiguous strides and matching sizes change with "
        f"them. Click one to open it, and Undo to come back. A sweep has at most {MAX_CELLS:,} cells."
    )
