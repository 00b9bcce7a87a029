"""What can be swept in a view, and what is read off it."""

from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Draft, TightStrides, draft_of, list_knobs, symbol_knobs, turned
from explorer.core.sweep.readings import Category, Probe, Reading, Tone, measure, status_of, status_reading
from explorer.core.symbolic import constants
from explorer.core.view.case import ViewFields
from explorer.core.view.findings import LAYOUT_TITLES
from explorer.core.view.kind import ViewReport
from explorer.core.view.layout import Layout

LAYOUT_OUTCOMES = {
    layout: Category(title, Tone.BAD if layout is Layout.UNSUPPORTED else layout)
    for layout, title in LAYOUT_TITLES.items()
}


def unchained(fields: ViewFields, draft: Draft) -> Draft:
    """Return a view's draft with its chain, which has no numbers to turn, replaced by what it comes to."""
    if not (chain := fields.worked_chain):
        return draft
    written = {name: value for name, value in draft.items() if name != "chain" and value is not None}
    worked = {"sizes": list(fields.view.sizes), "strides": list(fields.view.strides)}
    return ({"dtype": chain.dtype} if chain.dtype else {}) | written | worked


def _controls(report: ViewReport) -> Controls:
    draft = {**unchained(report.case, draft_of(report.case))}
    if report.case.storage_offset != 0:
        draft["offset"] = report.case.storage_offset
    knobs = [
        *list_knobs(draft, ("sizes",), "size of dim {}", twins=[("output_sizes",)]),
        *reversed(list(list_knobs(draft, ("strides",), "stride of dim {}", lowest=0))),
    ]
    following = [TightStrides.of(draft, ("sizes",), ("strides",))]
    return Controls([*symbol_knobs(report.case), *knobs], lambda settings: turned(draft, settings, following))


def _layout(probe: Probe) -> Category:
    layout = probe.report.result.get("layout")
    return LAYOUT_OUTCOMES[Layout(layout)] if layout else status_of(probe.report)


def _density(probe: Probe) -> float | None:
    view, last = probe.case.view, probe.report.result.get("max_offset")
    stored = constants([view.moving_elements])
    return round(100 * stored[0] / (last + 1), 1) if stored and last is not None else None


SWEEPER = Sweeper(
    _controls,
    (
        Reading("Layout class", _layout),
        status_reading(),
        measure("Largest offset", lambda probe: probe.report.result.get("max_offset")),
        measure("Elements per 100 addresses", _density),
    ),
    lambda case, _: 120 + 40 * case.view.rank,
)
