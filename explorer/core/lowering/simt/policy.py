"""How SIMT threads turn their position into addresses (`BuildSimtPolicyMetadata`)."""

from dataclasses import dataclass, fields
from enum import StrEnum
from itertools import starmap

from explorer.core.graph.findings import quoted
from explorer.core.lowering.access import Access
from explorer.core.lowering.operands import Operand
from explorer.core.report import Trace
from explorer.core.symbolic import Expr, Truth, constants, product
from explorer.core.view.findings import layout_reason
from explorer.core.view.layout import Layout
from explorer.core.view.view import View
from explorer.core.words import counted, listed

DIVISOR_LIMIT = 2**31
OFFSET_LIMIT = 2**32
MAGIC_SPAN_LIMIT = 2**63
SPAN_LIMIT = 2**64

IS_EMBEDDING = "Does each index pick a whole row?"
IS_IRREGULAR = "Is the input or the index not dense?"
SHAPES_DIFFER = "Do the input and the output differ on a dimension other than the axis?"
INNER_IS_POWER = "Is the inner span a power of two?"
AXIS_SPAN_IS_POWER = "Is the axis span a power of two?"
SPANS_FIT_MAGIC = "Are the spans below 2^63, or not static?"
OFFSETS_FIT = "Is every offset a constant below 2^32?"
DIVISORS_FIT = "Is every divisor a constant below 2^31?"

_DECODES = "so each thread decodes every coordinate."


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
    """`spans` are exact. `stored_spans` are the compiler's 64-bit fields, mostly 0 unless all are constants.

    `reason` says why this policy was chosen, and `width_reason` is a clause that says why this width. The `compact`
    form of the embedding policy is a plain table lookup: rank 2, axis 0.
    """

    policy: Policy
    reason: str
    offset_bits: int
    width_reason: str
    axis: int
    input: View
    index: IndexStrides
    output: View
    spans: Spans
    stored_spans: Spans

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
    irregularity = _irregularity(source, index, strides)
    row = {"row_dims": access.payload_dims, "index_strides": index.view.strides, "row_pitch": step}
    if trace.check(IS_EMBEDDING, access.embedding_like, **row):
        policy, reason = Policy.EMBEDDING, f"Each index selects a contiguous row of {counted(inner_span, 'element')}."
    elif trace.check(IS_IRREGULAR, bool(irregularity), input=source.layout, index=index.layout, **forced):
        policy, reason = Policy.STRIDED, irregularity
    elif difference := _shape_difference(view, output, axis, trace):
        policy, reason = Policy.RECURSIVE, f"{difference}, {_DECODES}"
    else:
        policy, reason = _structured_policy(spans, static, trace)

    views = {"input": view, "index": strides.view, "output": output}
    divisors = _divisors(policy, spans, strides.view)
    width = _offset_width(views, divisors, static or policy is not Policy.STRUCTURED_MAGIC, trace)
    return SimtPolicy(policy, reason, *width, axis, view, strides, output, spans, stored_spans)


def is_power_of_two(value: Expr) -> bool:
    return isinstance(value, int) and value > 0 and value.bit_count() == 1


def _divisors(policy: Policy, spans: Spans, index: View) -> tuple[Expr, ...]:
    return {
        Policy.STATIC_POWER_OF_TWO: (),
        Policy.STATIC_INNER: (spans.output_axis_span,),
        Policy.STRUCTURED_MAGIC: (spans.inner_span, spans.output_axis_span),
    }.get(policy, index.sizes)


def _irregularity(source: Operand, index: Operand, strides: IndexStrides) -> str:
    """Say what keeps the operands from counting as dense, if anything does."""
    for name, operand in (("input", source), ("index", index)):
        if operand.transposed:
            return f"The {name} is transposed by {quoted(operand.stored)}, {_DECODES}"
        if operand.layout is not Layout.DENSE:
            return f"The {name} is not dense, {_DECODES} {layout_reason(operand.view, operand.classification)}"
    if strides.borrowed_from:
        return f"The index is dense, but {quoted(strides.borrowed_from)} has a stride of 0, {_DECODES}"
    return f"The index is dense, but its loads differ in their strides, {_DECODES}" if strides.mixed else ""


def _shape_difference(source: View, output: View, axis: int, trace: Trace) -> str | None:
    """Say why a gather of dense operands is not structured, if it is not."""
    differences = [
        f"On dim {dim} the input has size {size} and the output {wanted}"
        for dim, (size, wanted) in enumerate(zip(source.sizes, output.sizes, strict=True))
        if dim != axis and size != wanted
    ]
    if odd := {} if output.is_dense else {"output_strides": output.strides}:
        differences.append(f"The output's strides {listed(output.strides)} are not row-major on a dimension of size 1")
    differ = trace.check(SHAPES_DIFFER, bool(differences), input=source.sizes, output=output.sizes, axis=axis, **odd)
    return differences[0] if differ else None


def _structured_policy(spans: Spans, static: bool, trace: Trace) -> tuple[Policy, str]:
    inner_span, axis_span = spans.inner_span, spans.output_axis_span
    inner, axis = f"The inner span {inner_span}", f"axis span {axis_span}"
    is_power = static and is_power_of_two(inner_span)
    if trace.check(INNER_IS_POWER, is_power, inner_span=inner_span, spans_static=Truth.of(static)):
        if trace.check(AXIS_SPAN_IS_POWER, is_power_of_two(axis_span), axis_span=axis_span):
            reason = f"{inner} and the {axis} are powers of two: a shift and a mask, no division."
            return Policy.STATIC_POWER_OF_TWO, reason
        return Policy.STATIC_INNER, f"{inner} is a power of two; the {axis} is not, so each thread divides once."
    fit = not static or _below(MAGIC_SPAN_LIMIT, inner_span, axis_span)
    if not trace.check(SPANS_FIT_MAGIC, fit, inner_span=inner_span, axis_span=axis_span):
        return Policy.RECURSIVE, f"The {axis} is too large for a magic division."
    if not static:
        reason = "A span is not a constant below 2^64, so the threads get all four at run time and divide twice."
        return Policy.STRUCTURED_MAGIC, reason
    return Policy.STRUCTURED_MAGIC, f"{inner} is not a power of two, so each thread divides by it and by the {axis}."


def _offset_width(views: dict[str, View], divisors: tuple[Expr, ...], known: bool, trace: Trace) -> tuple[int, str]:
    """`known` says that the compiler has the divisors as constants."""
    fault = next(filter(None, starmap(_offset_fault, views.items())), "")
    offsets = {name: "unknown" if view.max_offset is None else view.max_offset for name, view in views.items()}
    if not trace.check(OFFSETS_FIT, not fault, **offsets):
        return 64, fault
    fit = known and all(isinstance(each, int) and each < DIVISOR_LIMIT for each in divisors)
    if not trace.check(DIVISORS_FIT, fit, divisors=divisors):
        return 64, "a size or span that they divide by is 2^31 or more"
    return 32, "every offset is below 2^32 and every divisor below 2^31"


def _offset_fault(name: str, view: View) -> str | None:
    if (offset := view.max_offset) is not None:
        return f"the {name}'s largest offset, {offset:,}, is 2^32 or more" if offset >= OFFSET_LIMIT else None
    if constants(view.sizes + view.strides) is None:
        return f"the {name}'s largest offset, {view.span - 1}, is symbolic"
    return f"the {name} {view} has no largest offset below 2^64"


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
