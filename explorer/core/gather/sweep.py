"""What can be swept in a gather."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from explorer.core.gather.case import GatherCase
from explorer.core.graph.checks.nodes import check_nodes
from explorer.core.graph.checks.target import Target
from explorer.core.graph.operators import GATHER
from explorer.core.lowering.candidates import lower_graph
from explorer.core.lowering.decision import FailedCheck, GraphReport, NoGather, Tried
from explorer.core.lowering.sweep import READINGS, SHORT_PATH, GraphProbe
from explorer.core.lowering.templates import Template
from explorer.core.report import Severity
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Draft, Knob, TightStrides, draft_of, list_knobs, symbol_knobs, turned
from explorer.core.sweep.readings import UNRECORDED
from explorer.core.view.sweep import unchained

_INPUT_SIZES, _INDEX_SIZES, _OUTPUT_SIZES = ((name, "sizes") for name in ("input", "index", "output"))


class _Gather(GraphProbe):
    @cached_property
    def decision(self) -> FailedCheck | NoGather | Tried:
        """Skip the steps, the report, and the two candidates that never come before these."""
        return lower_graph(self.case.as_graph(), UNRECORDED, [Template.SIMD, Template.SIMT])

    @property
    def is_rejected(self) -> bool:
        graph = self.decision.graph
        faults = check_nodes(graph, Target.of(self.decision.case), [*graph.names_of(GATHER)]).faults
        return any(fault.severity is Severity.ERROR for fault in faults)


def _controls(report: GraphReport) -> Controls:
    case: GatherCase = report.case
    draft = draft_of(case)
    draft |= {name: unchained(getattr(case, name), draft[name]) for name in ("input", "index")}
    output_sizes = _INDEX_SIZES if case.output.sizes is None else _OUTPUT_SIZES
    following = [
        TightStrides.of(draft, _INPUT_SIZES, ("input", "strides")),
        TightStrides.of(draft, _INDEX_SIZES, ("index", "strides")),
        TightStrides.of(draft, output_sizes, ("output", "strides")),
        TightStrides.of(draft, output_sizes, ("output", "vectorized_strides")),
    ]
    following = [each for each in following if each.links]
    knobs = [*symbol_knobs(case), *_size_knobs(case, draft)]
    for name in ("input", "index"):
        knobs += list_knobs(draft, (name, "strides"), f"{name} stride of dim {{}}", lowest=0)
    return Controls(knobs, lambda settings: turned(draft, settings, following))


def _size_knobs(case: GatherCase, draft: Draft) -> Iterator[Knob]:
    """Off the axis, equal sizes of the input and the index are one knob. On the axis the two are unrelated."""
    axis = case.axis % max(case.index.view.rank, 1)
    inputs = {knob.paths[0][-1]: knob for knob in list_knobs(draft, _INPUT_SIZES, "input size of dim {}")}
    for knob in list_knobs(draft, _INDEX_SIZES, "index size of dim {}", twins=[_OUTPUT_SIZES]):
        dim = knob.paths[0][-1]
        if dim == axis or dim not in inputs or inputs[dim].value < knob.value:
            yield knob
        elif inputs[dim].value == knob.value:
            yield replace(knob, name=f"size of dim {dim}", paths=knob.paths + inputs.pop(dim).paths)
        else:
            # The default ranges stay where the input is not too small.
            yield replace(knob, highest=inputs[dim].value)
            inputs[dim] = replace(inputs[dim], lowest=knob.value)
    yield from inputs.values()


def _effort(case: GatherCase, depth: int) -> int:
    symbolic = 3 if case.symbols() else 1
    return symbolic * (550 + 60 * case.index.view.rank if depth == SHORT_PATH else 2500)


SWEEPER = Sweeper(_controls, READINGS, _effort, _Gather)
