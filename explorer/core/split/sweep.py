"""What can be swept in a split, and what is read off it."""

from collections.abc import Callable

from explorer.core.rules import Sweeper
from explorer.core.split.case import SplitCase
from explorer.core.split.decision import SplitReport
from explorer.core.split.plan import MAX_PLANNED_SLICES, CopyPlan
from explorer.core.sweep.knobs import Controls, Knob, draft_of, list_knobs, platform_controls
from explorer.core.sweep.readings import Reading, measure, status_reading

LARGEST_UB_BYTES = 262_144
MOST_SECTIONS = 128


def _controls(report: SplitReport) -> Controls:
    case = report.case
    # These are questions about this one shape, and change no reading.
    draft = {name: value for name, value in draft_of(case).items() if name not in ("probes", "copies", "tensor_list")}
    knobs = [
        *list_knobs(draft, ("shape",), "size of dim {}"),
        *list_knobs(draft, ("indices",), "cut point {}", lowest=0),
    ]
    if case.sections is not None:
        knobs.insert(1, Knob("number of sections", case.sections, (("sections",),), highest=MOST_SECTIONS))
    return platform_controls(draft, knobs, case.hardware.model_dump(), LARGEST_UB_BYTES)


def _of_plan(name: str, read: Callable[[CopyPlan], float | None]) -> Reading:
    return measure(name, lambda probe: (plan := getattr(probe.report.decision, "plan", None)) and read(plan))


def _scalar_share(plan: CopyPlan) -> float | None:
    written = plan.scalar_elements + plan.dma_elements
    return round(100 * plan.scalar_elements / written, 1) if written else None


def _effort(case: SplitCase, _: int) -> int:
    return 300 + 4 * case.hardware.cores + 2 * min(abs(case.sections or 0), MAX_PLANNED_SLICES)


SWEEPER = Sweeper(
    _controls,
    (
        status_reading(),
        measure("Cores used", lambda probe: probe.report.result.get("block_dim")),
        _of_plan("Scalar writes", lambda plan: plan.scalar_elements),
        _of_plan("Scalar writes, %", _scalar_share),
        _of_plan("Copies out", lambda plan: plan.range_count),
        _of_plan("Copies that overrun", lambda plan: plan.overrun_count),
        _of_plan("Wrong elements", lambda plan: plan.wrong_elements),
    ),
    _effort,
)
