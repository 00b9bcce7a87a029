"""Whether a gather is a row lookup (`AnalyzeIndirectLoadAccess`), and the score that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from explorer.core.dtypes import dtype_bytes
from explorer.core.graph.graph import Graph
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.operands import Operand, dims_by_axis
from explorer.core.lowering.templates import Template
from explorer.core.report import Trace
from explorer.core.symbolic import Expr, Truth, is_less, product
from explorer.core.view.view import View

SIMD_MIN_SLICE_BYTES = 2048
SIMD_MIN_LOOKUPS = 32

HAS_ROWS = "Does the input have a dimension with a stride after the axis?"
ROWS_CONTIGUOUS = "Is each row of the input contiguous?"
INDEX_INVARIANT = "Is the index the same along a row?"
OUTPUT_ROWS_CONTIGUOUS = "Is each row of the output contiguous?"
ROW_PITCH_POSITIVE = "Is the input's stride on the axis above 0?"
EMBEDDING_TESTS = (HAS_ROWS, ROWS_CONTIGUOUS, INDEX_INVARIANT, OUTPUT_ROWS_CONTIGUOUS, ROW_PITCH_POSITIVE)


class Proof(StrEnum):
    """How the index is known not to change along a row."""

    VIEW = "by its zero strides"
    SOURCES = "by the loads that it is computed from"


@dataclass(frozen=True, slots=True)
class Access:
    """`payload_dims` make a row: the dimensions after the axis on which the input moves.

    `embedding_like` is unknown where only the sign of a symbolic stride stands in the way.
    """

    embedding_like: Truth
    payload_dims: tuple[int, ...]
    invariance: Proof | None
    input_slice_bytes: Expr
    index_varying_extent: Expr
    can_use_simd_embedding: bool

    @property
    def favours_simd(self) -> bool | None:
        """There are many lookups of long rows. None if either figure is symbolic."""
        slice_bytes, lookups = self.input_slice_bytes, self.index_varying_extent
        if isinstance(slice_bytes, int) and isinstance(lookups, int):
            return slice_bytes >= SIMD_MIN_SLICE_BYTES and lookups >= SIMD_MIN_LOOKUPS
        return None

    def has_fast_path(self, template: Template) -> bool:
        if template is Template.SIMD:
            return self.can_use_simd_embedding
        return template is Template.SIMT and bool(self.embedding_like)


def analyze_access(graph: Graph, gather: Gather, source: Operand, index: Operand, trace: Trace) -> Access:
    axis, view, output = gather.axis, source.view, gather.output.view
    payload = _payload_dims(view, axis)
    row, output_row = view.only(payload), output.only(range(axis + 1, output.rank))
    proof = _invariance(graph, gather.name, view, payload, index.view.strides, index.axes)
    pitch = view.strides[axis]
    tests = [
        trace.check(HAS_ROWS, bool(payload), row_dims=payload),
        trace.check(ROWS_CONTIGUOUS, row.is_dense, sizes=row.sizes, strides=row.strides),
        trace.check(INDEX_INVARIANT, proof is not None, index_strides=index.view.strides, proof=proof or "none"),
        trace.check(OUTPUT_ROWS_CONTIGUOUS, output_row.is_dense, sizes=output_row.sizes, strides=output_row.strides),
    ]
    is_positive = trace.decide(ROW_PITCH_POSITIVE, is_less(0, pitch), stride=pitch)
    embedding_like = is_positive if all(tests) else Truth.FALSE
    return Access(
        embedding_like,
        payload,
        proof,
        product(view.sizes[axis + 1 :]) * dtype_bytes(graph.input(gather.name).dtype),
        product(size for size, stride in index.view.dims if stride != 0),
        bool(embedding_like) and _has_whole_rows(view, output, axis, trace),
    )


def sk_source_converged(graph: Graph, gather: Gather) -> bool:
    """`IsIndexSourceConverged`: the invariance test on the producers' own views. It fails on a negative axis."""
    source, index = map(graph.output, graph.producers(gather.name))
    payload = _payload_dims(source.view, gather.axis)
    return gather.written_axis >= 0 and bool(
        _invariance(graph, gather.name, source.view, payload, index.strides, index.axes)
    )


def score(template: Template, access: Access, before_softmax: bool, trace: Trace) -> int:
    """Return the score, of which tiling tries the highest first. Only a fast path or a `Softmax` scores."""
    points = int(access.has_fast_path(template))
    if points and access.favours_simd is not None:
        favours_simd = trace.check(
            f"Are there at least {SIMD_MIN_LOOKUPS} lookups of at least {SIMD_MIN_SLICE_BYTES} bytes, which favours "
            "SIMD?",
            access.favours_simd,
            row_bytes=access.input_slice_bytes,
            lookups=access.index_varying_extent,
        )
        points += favours_simd == template.is_simd
    return trace.decide("What is the score?", points + before_softmax, fast_path=bool(points), softmax=before_softmax)


def _payload_dims(view: View, axis: int) -> tuple[int, ...]:
    return tuple(dim for dim in range(axis + 1, view.rank) if view.strides[dim] != 0)


def _invariance(
    graph: Graph, gather: str, view: View, payload: Sequence[int], strides: Sequence[Expr], axes: Sequence[str]
) -> Proof | None:
    if any(dim >= len(strides) for dim in payload):
        return None
    if payload and all(strides[dim] == 0 for dim in payload) and view.only(payload).is_dense:
        return Proof.VIEW
    met = graph.upstream([graph.producer(gather, 1)], stop_at=graph.is_op("Load", "Data", "Scalar", "ScalarData"))
    sources = [
        name for name in met if graph.op(name) == "Load" or (graph.op(name) == "Data" and graph.output(name).axes)
    ]

    def is_still(source: str) -> bool:
        dims = dims_by_axis(graph.output(source))
        found = [dims.get(axes[dim]) for dim in payload]
        return all(each and (each[1] == 0 or is_less(1, each[0]) is Truth.FALSE) for each in found)

    return Proof.SOURCES if sources and all(map(is_still, sources)) else None


def _has_whole_rows(view: View, output: View, axis: int, trace: Trace) -> bool:
    """Tell whether SIMD can copy rows: the table is packed from the axis on, and matches the output around it."""
    same_batches = all(stride == 0 or size == output.sizes[dim] for dim, (size, stride) in enumerate(view.dims[:axis]))
    return trace.check(
        "Are the input's rows packed, and as long as the output's?",
        view.only(range(axis, view.rank)).is_dense
        and view.sizes[axis + 1 :] == output.sizes[axis + 1 :]
        and same_batches,
        input=view.sizes,
        input_strides=view.strides,
        output=output.sizes,
    )
