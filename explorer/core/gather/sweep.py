"""What can be swept in a gather, and a short path to its SIMT policy.

A whole analysis builds a graph and tries four candidates. In a gather's graph only the views differ from cell to cell,
so the short path puts them into a graph that was built once, and calls just the rules of SIMT that look at a view.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from explorer.core.gather.case import GatherCase, operand_tensors
from explorer.core.gather.kind import analyze_gather
from explorer.core.graph.case import Node
from explorer.core.graph.findings import RefusalError, RejectionError
from explorer.core.graph.graph import Graph
from explorer.core.lowering.access import analyze_access
from explorer.core.lowering.checks import check_gather
from explorer.core.lowering.decision import GraphReport
from explorer.core.lowering.operands import Operand
from explorer.core.lowering.scheduler.refusals import refuse_layout, refuse_rank
from explorer.core.lowering.scheduler.rewrites import Rewrite, fold, write_back
from explorer.core.lowering.simt.loads import index_strides
from explorer.core.lowering.simt.plan import row_copy_obstacle
from explorer.core.lowering.simt.policy import choose_policy
from explorer.core.lowering.simt.regions import Regions
from explorer.core.lowering.sweep import READINGS, THREADS, GraphProbe, Threads
from explorer.core.lowering.templates import Template
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Draft, Knob, TightStrides, draft_of, list_knobs, symbol_knobs, turned
from explorer.core.sweep.readings import UNRECORDED, caused
from explorer.core.symbolic import constants
from explorer.core.view.layout import Classification, Layout, classify
from explorer.core.view.sweep import unchained
from explorer.core.view.view import View

_INPUT_SIZES, _INDEX_SIZES, _OUTPUT_SIZES = ((name, "sizes") for name in ("input", "index", "output"))


@dataclass(frozen=True, slots=True, eq=False)
class _Skeleton:
    """What all gathers with the same nodes share."""

    graph: Graph
    operands: tuple[Operand, Operand]
    regions: Regions


@lru_cache(maxsize=256)
def _skeleton(axis: int, input_broadcast: bool, index_broadcast: bool) -> _Skeleton:
    broadcasts = {"input": input_broadcast, "index": index_broadcast}
    fields = {name: {"sizes": [2], "broadcast": broadcast} for name, broadcast in broadcasts.items()}
    smallest = GatherCase.model_validate({"axis": 0, **fields})
    decision = analyze_gather(smallest).decision
    operands, simt = decision.candidates[Template.SIMT].operands, decision.simt
    assert operands
    assert simt
    return _Skeleton(Graph.of(smallest.changed(axis=axis).as_graph().nodes), operands, simt.regions)


@lru_cache(maxsize=1024)
def _operand(
    skeleton: _Skeleton, number: int, dtype: str, view: View, broadcast: bool
) -> tuple[dict[str, Node], Operand]:
    """Return an operand's nodes and logical view. A number often leaves one operand alone, which then comes again."""
    tensors, like = operand_tensors(("x", "index")[number], dtype, view, broadcast), skeleton.operands[number]
    nodes = {name: skeleton.graph.nodes[name].model_copy(update={"outputs": (each,)}) for name, each in tensors.items()}
    # A gather case is written in logical views, so there is no need to work them out again from the nodes.
    classification = _classified(view, broadcast)
    return nodes, Operand(
        tensors[like.stored].axes, view, classification, like.path, like.broadcast, like.stored, False
    )


def _classified(view: View, broadcast: bool) -> Classification:
    """No cell shows the walk, and that of a row-major view of positive constants would find every stride tight."""
    sizes = constants(view.sizes)
    if sizes and min(sizes) > 0 and view.is_dense:
        return Classification(Layout.DENSE, sizes, ())
    return classify(view, broadcast, UNRECORDED)


class _Gather(GraphProbe):
    case: GatherCase

    def _threads(self) -> Threads:
        case, trace = self.case, UNRECORDED
        skeleton = _skeleton(case.axis, case.input.broadcast, case.index.broadcast)
        (input_nodes, source), (index_nodes, index) = [
            _operand(skeleton, number, each.element_dtype, each.view, each.broadcast)
            for number, each in enumerate((case.input, case.index))
        ]
        operands, graph = (source, index), skeleton.graph.with_nodes(input_nodes | index_nodes)
        try:
            gather = check_gather(graph, "gather", case.result, None, trace)
        except RejectionError as error:
            return Threads(None, caused("Rejected", [error.objection.what.code]))
        try:
            refuse_layout(operands, trace)
            refuse_rank(gather, trace)
        except RefusalError as error:
            return Threads(operands, caused("No SIMT", [error.objection.what.code]))
        if source.broadcast or index.broadcast:
            folded = fold(Rewrite(graph), gather, Template.SIMT, operands, trace)
            graph = write_back(folded, gather, operands, trace).graph
        access = analyze_access(graph, gather, *operands, trace)
        strides = index_strides(graph, skeleton.regions, index.view, trace)
        policy = choose_policy(*operands, strides, gather.output.view, gather.axis, access, trace)
        return Threads(operands, policy, row_copy_obstacle(graph, gather, policy, skeleton.regions) is None)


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
    return symbolic * (150 + 30 * case.index.view.rank if depth == THREADS else 2500)


SWEEPER = Sweeper(_controls, READINGS, _effort, _Gather)
