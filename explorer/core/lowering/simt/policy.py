"""How SIMT threads turn their position into addresses (`BuildSimtPolicyMetadata`)."""

from dataclasses import dataclass, fields
from enum import StrEnum

from explorer.core.lowering.access import Access
from explorer.core.lowering.operands import Operand
from explorer.core.report import Trace
from explorer.core.symbolic import Expr, Truth, constants, product
from explorer.core.view.layout import Layout
from explorer.core.view.view import View

DIVISOR_LIMIT = 2**31
OFFSET_LIMIT = 2**32
MAGIC_SPAN_LIMIT = 2**63
SPAN_LIMIT = 2**64

IS_EMBEDDING = "Does each index pick a whole row?"
IS_IRREGULAR = "Is the input or the index anything but dense?"
SHAPES_DIFFER = "Do the input and the output differ off the axis?"
INNER_IS_POWER = "Is the inner span a power of two?"
AXIS_SPAN_IS_POWER = "Is the axis span a power of two?"
SPANS_FIT_MAGIC = "Are the spans below 2^63, or not static?"
OFFSETS_FIT = "Is every offset a constant below 2^32?"
DIVISORS_FIT = "Is every divisor a constant below 2^31?"


class Policy(StrEnum):
    EMBEDDING = "embedding"
    STRIDED = "strided"
    STATIC_POWER_OF_TWO = "static_power_of_two"
    STATIC_INNER = "static_inner"
    STRUCTURED_MAGIC = "structured_magic"
    RECURSIVE = "recursive"

    @property
    def identifier(self) -> str:
        """The compiler's own name, such as `kStaticInner`."""
        return "k" + self.value.title().replace("_", "")

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Spans:
    """Elements after the axis and from the axis on, in the output; and the same two distances in the input."""

    inner_span: Expr
    output_axis_span: Expr
    input_axis_stride: Expr
    input_axis_span: Expr


@dataclass(frozen=True, slots=True)
class IndexStrides:
    """The index as threads address it. `borrowed_from` names the node that lent its strides, if one did.

    `mixed` says that the index region's loads disagree on their strides.
    """

    view: View
    borrowed_from: str | None = None
    mixed: bool = False


@dataclass(frozen=True, slots=True)
class SimtPolicy:
    """`spans` are exact. `stored_spans` are the compiler's 64-bit fields, mostly 0 unless the spans are `static`.

    The `compact` form of the embedding policy is a plain table lookup: rank 2, axis 0.
    """

    policy: Policy
    offset_bits: int
    axis: int
    input: View
    index: IndexStrides
    output: View
    spans: Spans
    stored_spans: Spans
    static: bool

    @property
    def compact(self) -> bool:
        return self.policy is Policy.EMBEDDING and (self.output.rank, self.axis) == (2, 0)

    @property
    def uses_masks(self) -> bool:
        return self.policy in (Policy.EMBEDDING, Policy.STRIDED) and not self.compact

    @property
    def divisors(self) -> tuple[Expr, ...]:
        """What must be below 2^31 for 32-bit offsets."""
        return _divisors(self.policy, self.spans, self.index.view)

    @property
    def division_count(self) -> int:
        """The most divisions that a thread makes."""
        return 1 if self.compact else len(self.divisors)

    @property
    def runtime_params(self) -> dict[str, tuple[Expr, ...]]:
        """The arguments of the SIMT call, by name, in their order."""
        spans = {each.name: (getattr(self.spans, each.name),) for each in fields(Spans)}
        decoded = {"sizes": self.index.view.sizes, "input_strides": self.input.strides}
        by_policy: dict[Policy, dict[str, tuple[Expr, ...]]] = {
            Policy.STATIC_POWER_OF_TWO: {},
            Policy.STATIC_INNER: {"output_axis_span": spans["output_axis_span"]},
            Policy.STRUCTURED_MAGIC: spans,
            Policy.RECURSIVE: decoded,
        }
        return by_policy.get(self.policy, decoded | {"index_strides": self.index.view.strides})


def choose_policy(
    source: Operand, index: Operand, strides: IndexStrides, output: View, axis: int, access: Access, trace: Trace
) -> SimtPolicy:
    view = source.view
    inner_span = product(output.sizes[axis + 1 :])
    step = view.strides[axis]
    spans = Spans(inner_span, output.sizes[axis] * inner_span, step, view.sizes[axis] * step)
    stored_spans, static = _stored_spans(view, output, axis, spans)

    forced = {"index_strides_forced": "yes"} if strides.mixed or strides.borrowed_from else {}
    both_dense = source.layout is index.layout is Layout.DENSE and not forced
    row = {"row_dims": access.payload_dims, "index_strides": index.view.strides, "row_pitch": step}
    if trace.check(IS_EMBEDDING, access.embedding_like, **row):
        policy = Policy.EMBEDDING
    elif trace.check(IS_IRREGULAR, not both_dense, input=source.layout, index=index.layout, **forced):
        policy = Policy.STRIDED
    elif _shapes_differ(view, strides.view, output, axis, trace):
        policy = Policy.RECURSIVE
    else:
        policy = _structured_policy(spans, static, trace)

    divisors = _divisors(policy, spans, strides.view)
    offsets = {"input": view.max_offset, "index": strides.view.max_offset, "output": output.max_offset}
    offsets_fit = all(offset is not None and offset < OFFSET_LIMIT for offset in offsets.values())
    divisors_fit = all(isinstance(each, int) and each < DIVISOR_LIMIT for each in divisors)
    shown = {name: "unknown" if offset is None else offset for name, offset in offsets.items()}
    narrow = trace.check(OFFSETS_FIT, offsets_fit, **shown) and trace.check(
        DIVISORS_FIT, divisors_fit and (static or policy is not Policy.STRUCTURED_MAGIC), divisors=divisors
    )
    return SimtPolicy(policy, 32 if narrow else 64, axis, view, strides, output, spans, stored_spans, static)


def is_power_of_two(value: Expr) -> bool:
    return isinstance(value, int) and value > 0 and value.bit_count() == 1


def _divisors(policy: Policy, spans: Spans, index: View) -> tuple[Expr, ...]:
    return {
        Policy.STATIC_POWER_OF_TWO: (),
        Policy.STATIC_INNER: (spans.output_axis_span,),
        Policy.STRUCTURED_MAGIC: (spans.inner_span, spans.output_axis_span),
    }.get(policy, index.sizes)


def _shapes_differ(source: View, index: View, output: View, axis: int, trace: Trace) -> bool:
    """Tell whether the gather is not structured. An odd stride on a size-1 dimension counts as a difference too."""
    same_sizes = all(size == output.sizes[dim] for dim, size in enumerate(source.sizes) if dim != axis)
    views = {"input_strides": source, "index_strides": index, "output_strides": output}
    odd = {name: view.strides for name, view in views.items() if not view.is_dense}
    return trace.check(
        SHAPES_DIFFER, bool(odd) or not same_sizes, input=source.sizes, output=output.sizes, axis=axis, **odd
    )


def _structured_policy(spans: Spans, static: bool, trace: Trace) -> Policy:
    inner_span, axis_span = spans.inner_span, spans.output_axis_span
    if trace.check(
        INNER_IS_POWER, static and is_power_of_two(inner_span), inner_span=inner_span, spans_static=Truth.of(static)
    ):
        is_power = trace.check(AXIS_SPAN_IS_POWER, is_power_of_two(axis_span), axis_span=axis_span)
        return Policy.STATIC_POWER_OF_TWO if is_power else Policy.STATIC_INNER
    fit = not static or _below(MAGIC_SPAN_LIMIT, inner_span, axis_span)
    if trace.check(SPANS_FIT_MAGIC, fit, inner_span=inner_span, axis_span=axis_span):
        return Policy.STRUCTURED_MAGIC
    return Policy.RECURSIVE


def _stored_spans(source: View, output: View, axis: int, spans: Spans) -> tuple[Spans, bool]:
    """Fill the fields as the compiler does: a failed product stops it, and leaves what was already written."""
    axis_span: Expr = 0
    input_span: Expr = 0
    known = _below(SPAN_LIMIT, *output.sizes[axis + 1 :], spans.inner_span, spans.input_axis_stride)
    if known and isinstance(output.sizes[axis], int) and isinstance(spans.output_axis_span, int):
        axis_span = spans.output_axis_span % SPAN_LIMIT
        known = _below(SPAN_LIMIT, output.sizes[axis], spans.output_axis_span)
        if known and isinstance(source.sizes[axis], int) and isinstance(spans.input_axis_span, int):
            input_span = spans.input_axis_span % SPAN_LIMIT
            if _below(SPAN_LIMIT, source.sizes[axis], spans.input_axis_span):
                return spans, True
    return Spans(0, axis_span, 0, input_span), False


def _below(limit: int, *values: Expr) -> bool:
    numbers = constants(values)
    return numbers is not None and min(numbers) >= 0 and max(numbers) < limit
