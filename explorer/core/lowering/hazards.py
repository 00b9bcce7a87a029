"""Where an accepted candidate computes a wrong address, or is slower than it need be."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

from explorer.core.dtypes import UNDEFINED
from explorer.core.errors import CaseError
from explorer.core.graph.case import GraphCase
from explorer.core.graph.findings import GraphFinding, quoted
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import INDEX_DTYPES
from explorer.core.lowering.access import Proof
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.choice_words import fallback_note
from explorer.core.lowering.decision import Lowering, Tried
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.newest import PADDING_NOTE, embedding_note
from explorer.core.lowering.operands import dims_by_axis
from explorer.core.lowering.scheduler.scalar_forms import formless_nodes, formless_reason
from explorer.core.lowering.simt.addresses import AddressPlan, Thread
from explorer.core.lowering.simt.loads import Addressing, LoadPlan, real_offset
from explorer.core.lowering.simt.plan import SimtPlan
from explorer.core.lowering.simt.policy import SimtPolicy
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.row_major import row_major_strides
from explorer.core.symbolic import Expr, Truth, is_less, symbols_in
from explorer.core.words import listed


def add_hazards(decision: Tried, trace: Trace) -> None:
    graph, gather = decision.graph, decision.gather
    _check_index_dtype(graph, gather, trace)
    for template, lowering in decision.accepted.items():
        if lowering.simt:
            _check_threads(decision, lowering, lowering.simt, trace)
            _check_embedding(gather, lowering, lowering.simt, trace)
        if template is Template.SIMD and lowering.simd and lowering.simd.padded is Truth.UNKNOWN:
            message = (
                f"The compiler cannot prove whether the UB strides {listed(gather.output.vectorized_strides)} leave "
                f"padding between the output's rows, so SIMD assumes that there is none.{PADDING_NOTE}"
            )
            trace.find(GatherFinding.PADDING_UNPROVEN, message, gather.name)
        if template is Template.SK and gather.written_axis < 0:
            message = (
                f"With the axis written as {gather.written_axis}, SK's own test never finds the index invariant, which "
                f"can change how it stages large operands. Axis {gather.axis} is the same gather."
            )
            trace.find(GatherFinding.NEGATIVE_AXIS, message, gather.name)


def input_load(written: Graph, gather: Gather, lowering: Lowering) -> tuple[str, list[Expr]] | None:
    """Return the load whose buffer SIMT threads read, and that buffer's own stride on each dimension of the input."""
    graph = lowering.rewrite.graph
    load = graph.producer(gather.name)
    load = graph.producer(load) if graph.op(load) == "Transpose" else load
    if graph.op(load) != "Load":
        return None
    source = lowering.operands[0]
    dims = dims_by_axis(written.output(load))
    moving = {axis: stride for axis, (size, stride) in dims.items() if is_less(1, size) is not Truth.FALSE}
    return load, [moving.get(axis, stride) for axis, stride in zip(source.axes, source.view.strides, strict=True)]


def _check_threads(decision: Tried, lowering: Lowering, simt: SimtPlan, trace: Trace) -> None:
    """Add what holds only if SIMT runs, and say so where it is not the choice."""
    found, graph = Trace(), lowering.rewrite.graph
    _check_width(decision.gather, simt, found)
    # Example values that give no whole sizes leave nothing to test. The pictures say so.
    with suppress(CaseError):
        _check_loads(decision.case, graph, simt, found)
    with suppress(CaseError):
        _check_input_view(decision, lowering, found)
    if "template" not in graph.nodes[decision.gather.name].attrs:
        _check_scalar_forms(graph, simt, found)
    note = fallback_note(decision)
    trace.findings.extend(replace(each, message=f"{each.message} {note}".rstrip()) for each in found.findings)


def _at_examples(case: GraphCase, expressions: Sequence[Expr]) -> str:
    symbols = sorted(symbols_in(expressions))
    return f" at {case.example_phrase(symbols)}" if symbols else ""


def _check_scalar_forms(graph: Graph, simt: SimtPlan, trace: Trace) -> None:
    if lacking := formless_nodes(graph, [*simt.regions.index_nodes, *simt.regions.output_nodes]):
        message = (
            f"{formless_reason(graph, lacking)} The scheduler does not test a side branch or what comes before a "
            "Softmax, so code generation is likely to fail, with 'SIMT scalar codegen is not supported'. This was read "
            "in the compiler's source, not run."
        )
        trace.find(GraphFinding.SCALAR_FORM_UNTESTED, message, lacking[0], tuple(lacking[1:]))


def _number_or_zero(value: Expr) -> int:
    return value if isinstance(value, int) else 0


def _check_index_dtype(graph: Graph, gather: Gather, trace: Trace) -> None:
    if (dtype := graph.input(gather.name, 1).dtype) not in (*INDEX_DTYPES, UNDEFINED):
        message = (
            f"The index, from {graph.label(graph.producer(gather.name, 1))}, is {dtype}, but a gather takes int32 or "
            "int64. Change its dtype, or add a Cast."
        )
        trace.find(GraphFinding.INDEX_DTYPE, message, graph.producer(gather.name, 1))


def _check_width(gather: Gather, simt: SimtPlan, trace: Trace) -> None:
    if simt.policy.offset_bits == 64:
        message = f"SIMT threads compute their offsets in 64 bits, because {simt.policy.width_reason}."
        trace.find(GatherFinding.WIDE_OFFSETS, message, gather.name)
        return
    plan = AddressPlan.of(simt.policy, _number_or_zero, simt.row_copy)
    if wrap := plan.first_wrap():
        position, divider = wrap
        wrapping, exact = Thread(plan), Thread(replace(plan, exact_division=True))
        cancels = all(wrapping.locate(each) == exact.locate(each) for each in (position, plan.elements - 1))
        outcome = "With these strides the errors cancel in the addresses." if cancels else "The addresses are wrong."
        message = (
            f"From output element {position:,} on, in row {position // prod(plan.sizes[1:]):,}, the 32-bit magic "
            f"division by {divider.divisor:,} overflows. {outcome} Up to 2^31 output elements are safe, and this "
            f"gather has {plan.elements:,}."
        )
        trace.find(GatherFinding.DIVISION_WRAPS, message, gather.name)


def _check_loads(case: GraphCase, graph: Graph, simt: SimtPlan, trace: Trace) -> None:
    """Step once along each output dimension, and compare where each load is read with where it should be.

    Symbols take their example values, as in the replay.
    """
    index = simt.policy.index.view
    sizes = case.examples(index.sizes)
    if min(sizes) < 1:
        return
    plan = AddressPlan.of(simt.policy, case.example, exact_division=True)
    # Wide enough for any sum of products of the case's numbers, so that nothing wraps.
    thread = Thread(replace(plan, bits=64 * (len(sizes) + 1)))
    positions = {dim: step for dim, step in enumerate(row_major_strides(sizes)) if sizes[dim] > 1}
    probes = {dim: (position, thread.locate(position)[0]) for dim, position in positions.items()}
    reported = set()
    for load in simt.loads:
        if not load.right_strides or load.node in reported:
            continue
        load_sizes, strides, right = map(case.examples, (load.view.sizes, load.view.strides, load.right_strides))
        for dim, (position, index_offset) in probes.items():
            coordinates = [int(each == dim) for each in range(len(sizes))]
            dims = list(zip(load_sizes, strides, strict=True))
            real = real_offset(load.addressing, dims, position, coordinates, index_offset)
            if (real - right[dim]) % (1 << thread.plan.bits):
                reported.add(load.node)
                where = _at_examples(case, [*index.sizes, *index.strides, *load.view.strides])
                message = (
                    f"For output element {listed(coordinates)}{where}, SIMT reads {graph.label(load.node)} at offset "
                    f"{real} instead of {right[dim]}. {_why_misread(load, simt.policy)}"
                )
                trace.find(GraphFinding.LOAD_ADDRESS_MISMATCH, message, load.node)
                break


def _why_misread(load: LoadPlan, policy: SimtPolicy) -> str:
    strides, right = listed(load.view.strides), listed(load.right_strides or ())
    if load.addressing is Addressing.INDEX_OFFSET and policy.index.borrowed_from:
        return (
            f"Because one of the load's strides is 0, the index uses all of them by position, {strides}, but it needs "
            f"{right}."
        )
    if load.addressing is Addressing.POSITION:
        return (
            "The load is contiguous and as large as the output, so it is read in memory order, and its axis order is "
            "ignored."
        )
    return f"It is read {load.addressing}, but its axes need the strides {right}."


def _check_input_view(decision: Tried, lowering: Lowering, trace: Trace) -> None:
    written, example = decision.graph, decision.case.example
    if not (found := input_load(written, decision.gather, lowering)):
        return
    (load, strides), source = found, lowering.operands[0]
    if any(
        own != used and example(own) != example(used) for own, used in zip(strides, source.view.strides, strict=True)
    ):
        message = (
            f"SIMT reads the buffer of {written.label(load)} with the strides {listed(source.view.strides)} of "
            f"{written.label(source.stored)}, but in the gather's axis order that buffer has {listed(strides)}. "
            f"Give {quoted(source.stored)} the load's strides."
        )
        trace.find(GraphFinding.INPUT_VIEW_MISMATCH, message, load, (source.stored,))


def _check_embedding(gather: Gather, lowering: Lowering, simt: SimtPlan, trace: Trace) -> None:
    graph, (source, index), access = lowering.rewrite.graph, lowering.operands, lowering.access
    if access.embedding_like is Truth.UNKNOWN:
        message = (
            f"This is a row lookup, but the input's stride on the axis, {source.view.strides[gather.axis]}, cannot be "
            "proved to be above 0. With a constant row width it would get the embedding "
            f"policy.{embedding_note(source.view, gather.axis, access.payload_dims)}"
        )
        trace.find(GatherFinding.EMBEDDING_UNPROVEN, message, gather.name)
    if not access.embedding_like or access.invariance is Proof.VIEW:
        return
    for arange in filter(graph.is_op("Arange"), simt.regions.index_nodes):
        dims = dims_by_axis(graph.output(arange))
        row_axes = (index.axes[dim] for dim in access.payload_dims)
        if varying := next(
            (axis for axis in row_axes if axis in dims and dims[axis][0] != 1 and dims[axis][1] != 0), None
        ):
            message = (
                f"{graph.label(arange)} makes the index vary along {quoted(varying)}, but the compiler looks only at "
                "the index's loads and assumes one value per row. SIMT still computes it for each element, but "
                "SIMD's row copy would not."
            )
            trace.find(GraphFinding.ARANGE_HIDES_VARIATION, message, arange, (gather.name,))
            return
