"""What can be swept in a memory case, and what is read off it."""

from collections.abc import Iterator
from math import gcd

from explorer.core.memory.case import Port
from explorer.core.memory.checks.sizes import ALIGNMENT
from explorer.core.memory.decision import MemoryDecision, MemoryReport
from explorer.core.memory.edits import with_tensor
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Draft, Knob, Settings
from explorer.core.sweep.readings import Category, Probe, Reading, Tone, code_in_words, measure, status_reading

MAX_TENSORS = 100
STEPS_TO_THE_MOVE = 4


def _controls(report: MemoryReport) -> Controls:
    decision, case = report.decision, report.case.model_copy(update={"name": "", "description": ""})
    fields: dict[Knob, tuple[Port, str]] = {}
    for port in list(dict.fromkeys(_constrained_tensors(decision)))[:MAX_TENSORS]:
        tensor, name = decision.wiring.tensor(port), decision.wiring.name(port)
        if tensor.offset is not None:
            fields[Knob(f"offset of {name}", tensor.offset, lowest=0, step=_offset_step(decision, port))] = (
                port,
                "offset",
            )
        fields[Knob(f"recorded size of {name}", tensor.size, step=ALIGNMENT // 4)] = port, "size"

    def turn(settings: Settings) -> Draft:
        edited = case
        for knob, value in settings.items():
            port, field = fields[knob]
            edited = with_tensor(edited, port, **{field: value})
        return edited.fields()

    return Controls(list(fields), turn)


def _constrained_tensors(decision: MemoryDecision) -> Iterator[Port]:
    """Yield the misplaced tensors, then the others of the layouts that fail, then those of the rest."""
    yield from decision.moves
    for layout in sorted(decision.layouts.values(), key=lambda layout: not layout.failures):
        yield from (row.tensor for row in layout.rows if row.tensor)
        if layout.extent:
            yield layout.extent.block


def _offset_step(decision: MemoryDecision, port: Port) -> int:
    """Return a step that lands on the offset where a misplaced tensor belongs."""
    if move := decision.moves.get(port):
        return abs(move.error) // gcd(move.error, STEPS_TO_THE_MOVE)
    return ALIGNMENT // 4


def _first_failure(probe: Probe) -> Category:
    if not (failures := probe.report.decision.failures):
        return Category("Passes", Tone.GOOD)
    first, node = failures[0], probe.case.nodes[failures[0].node].name
    place = node if first.index is None else f"{node}, port {first.index}"
    return Category(f"{code_in_words(first.finding.code).capitalize()} at {place}", Tone.BAD)


def _overrun_bytes(probe: Probe) -> int:
    return max((layout.extent.overrun for layout in probe.report.decision.layouts.values() if layout.extent), default=0)


SWEEPER = Sweeper(
    _controls,
    (
        Reading("First failure", _first_failure),
        status_reading(),
        measure("Failed checks", lambda probe: len(probe.report.decision.failures)),
        measure("Tensors to move", lambda probe: len(probe.report.decision.moves)),
        measure("Largest overrun, bytes", _overrun_bytes),
    ),
    lambda case, _: 400 + 60 * sum(1 + len(node.inputs) for node in case.nodes),
)
