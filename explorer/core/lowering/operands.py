"""The logical view of an operand: what a candidate takes the input or the index to be, seen from the gather."""

from dataclasses import dataclass

from explorer.core.graph.case import Tensor
from explorer.core.graph.findings import RejectionError, quoted
from explorer.core.graph.graph import Graph, Port
from explorer.core.lowering.findings import GatherFinding
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.symbolic import Expr
from explorer.core.view.layout import Classification, Layout, classify
from explorer.core.view.view import View
from explorer.core.words import counted


@dataclass(frozen=True, slots=True)
class Operand:
    """A logical view and its class.

    `path` runs upstream from the operand's producer, `broadcast` is the first `Broadcast` on it, and `stored` is the
    node whose tensor gave the strides. A transposed operand is strided without a walk.
    """

    axes: tuple[str, ...]
    view: View
    classification: Classification
    path: tuple[str, ...]
    broadcast: str | None
    stored: str
    transposed: bool

    @property
    def layout(self) -> Layout:
        return self.classification.layout


def logical_operand(graph: Graph, port: Port, template: Template, trace: Trace) -> Operand:
    tensor = graph.tensor(port)
    path = [port.node]
    while not template.is_simd and len(graph.inputs[path[-1]]) == 1:
        path.append(graph.producer(path[-1]))
    broadcast = next(filter(graph.is_op("Broadcast"), path), None)
    stored_port = graph.inputs[broadcast][0] if broadcast else port
    stored = graph.tensor(stored_port)
    if broadcast and len(stored.sizes) != len(tensor.sizes):
        reason = (
            f"{graph.label(broadcast)} broadcasts {quoted(stored_port.name)}, which has "
            f"{counted(len(stored.sizes), 'dimension')}, into an operand that has {len(tensor.sizes)}. The operand's "
            "strides are taken from that tensor, so it needs the same rank, with size 1 where it repeats."
        )
        raise RejectionError(GatherFinding.RANK_MISMATCH, reason, broadcast, stored_port.node)

    transposed = _is_transposed(graph, stored_port.node, broadcast, template)
    strides = _untransposed_strides(graph, stored_port.node, stored) if transposed else stored.strides
    view = View.of_dims(
        (size, 0 if stored_size == 1 and size != 1 else stride)
        for size, stored_size, stride in zip(tensor.sizes, stored.sizes, strides, strict=True)
    )
    if transposed:
        classification = Classification(Layout.STRIDED, stored.sizes, ())
    else:
        classification = classify(view, bool(broadcast) and not template.is_simd, trace)
        if template is Template.SK and broadcast and classification.layout is Layout.STRIDED:
            classification = Classification(Layout.STRIDED, stored.sizes, classification.walk)
    trace.decide(
        "Which layout does the logical view have?",
        classification.layout,
        sizes=view.sizes,
        strides=view.strides,
        **{"transposed_by" if transposed else "strides_from": stored_port.name},
    )
    return Operand(tensor.axes, view, classification, tuple(path), broadcast, stored_port.node, transposed)


def dims_by_axis(tensor: Tensor) -> dict[str, tuple[Expr, Expr]]:
    """Return the size and stride on each axis that the tensor names. Of a repeated name, the first counts."""
    return dict(reversed(list(zip(tensor.axes, tensor.view.dims, strict=False))))


def _is_transposed(graph: Graph, stored: str, broadcast: str | None, template: Template) -> bool:
    if graph.op(stored) != "Transpose" or template is Template.SK:
        return False
    is_shared = any(len(graph.consumers[name]) > 1 for name in (stored, graph.producer(stored)))
    return not (template.is_simd and broadcast and is_shared)


def _untransposed_strides(graph: Graph, transpose: str, stored: Tensor) -> tuple[Expr, ...]:
    load = graph.producer(transpose)
    dims = dims_by_axis(graph.output(load))
    if (lacking := next((axis for axis in stored.axes if axis not in dims), None)) is not None:
        reason = (
            f"{graph.label(transpose)} names the axis {quoted(lacking)}, which {graph.label(load)} does not have. A "
            "Transpose may only reorder the axes of its Load."
        )
        raise RejectionError(GatherFinding.RANK_MISMATCH, reason, transpose, load)
    return tuple(dims[axis][1] for axis in stored.axes)
