"""The layout classifier (`ClassifyIndirectLoadLayout`)."""

from dataclasses import dataclass
from enum import StrEnum

from explorer.core.report import Trace
from explorer.core.symbolic import Expr, Truth, is_less
from explorer.core.view.view import DimKind, View


class Layout(StrEnum):
    DENSE = "dense"
    ZERO_STRIDE_COMPACT = "zero_stride_compact"
    STRIDED = "strided"
    UNSUPPORTED = "unsupported"


class Fit(StrEnum):
    """How a dimension's stride stands to the span of the dimensions inside it."""

    TIGHT = "tight"
    GAP = "gap"
    BROADCAST = "broadcast"
    OVERLAP = "overlap"
    UNPROVEN = "unproven"
    ILLEGAL = "illegal"
    DIFFERS = "differs"  # A dynamic view's stride is only tested for equality.


STOPPING_FITS = (Fit.OVERLAP, Fit.UNPROVEN, Fit.ILLEGAL)


@dataclass(frozen=True, slots=True)
class WalkedDim:
    """The walk at one dimension. `span` is the address range of the dimensions already passed."""

    dim: int
    span: Expr
    fit: Fit


@dataclass(frozen=True, slots=True)
class Classification:
    """The class, the elements that the compiler thinks are stored per dimension, and the walk, innermost first."""

    layout: Layout
    physical_repeats: tuple[Expr, ...]
    walk: tuple[WalkedDim, ...]

    def first(self, *fits: Fit) -> WalkedDim | None:
        return next((walked for walked in self.walk if walked.fit in fits), None)

    @property
    def deciding(self) -> WalkedDim | None:
        """The dimension that settled the class: the one that ended the walk, or else the first gap or broadcast."""
        return self.first(*STOPPING_FITS, Fit.DIFFERS) or self.first(Fit.GAP) or self.first(Fit.BROADCAST)


def classify(view: View, allow_gapped_broadcast: bool = False, trace: Trace | None = None) -> Classification:
    """Return the view's layout class.

    The compiler sets `allow_gapped_broadcast` for SIMT and SK operands that come through a `Broadcast`.

    >>> classify(View((2, 3, 4), (20, 4, 1))).layout.value
    'strided'
    """
    trace = trace or Trace()
    kinds = view.dim_kinds
    repeats = list(view.sizes)
    if trace.check("Is some size symbolic?", view.is_dynamic, sizes=view.sizes):
        for dim, kind in enumerate(kinds):
            if kind is DimKind.ILLEGAL:
                break
            if kind is DimKind.ZERO_STRIDE:
                repeats[dim] = 1
        if trace.check("Is every dimension legal?", DimKind.ILLEGAL not in kinds, strides=view.strides):
            return _classify_dynamic(view, tuple(repeats), trace)

    walk = walk_outwards(view, trace)
    fits = {walked.fit for walked in walk}
    for walked in walk:
        if walked.fit is Fit.BROADCAST:
            repeats[walked.dim] = 1
    if fits.intersection(STOPPING_FITS):
        return Classification(Layout.UNSUPPORTED, tuple(repeats), walk)
    has_broadcast = trace.check("Was a zero stride found?", Fit.BROADCAST in fits)
    if not trace.check("Was a gap found?", Fit.GAP in fits):
        return Classification(Layout.ZERO_STRIDE_COMPACT if has_broadcast else Layout.DENSE, tuple(repeats), walk)
    if has_broadcast and not trace.check("Is a broadcast with a gap allowed here?", allow_gapped_broadcast):
        return Classification(Layout.UNSUPPORTED, tuple(repeats), walk)
    return Classification(Layout.STRIDED, view.sizes, walk)


def walk_outwards(view: View, trace: Trace, *, equality_only: bool = False) -> tuple[WalkedDim, ...]:
    """Compare each stride with the span so far, from the innermost dimension out, until one stops the walk."""
    walk = []
    span: Expr = 1
    for dim, kind in reversed(list(enumerate(view.dim_kinds))):
        size, stride = view.sizes[dim], view.strides[dim]
        fit = trace.about(f"dim {dim}").decide(
            "How does the stride compare with the span of the inner dimensions?",
            _fit(kind, stride, span, equality_only),
            size=size,
            stride=stride,
            span=span,
        )
        walk.append(WalkedDim(dim, span, fit))
        if fit in STOPPING_FITS or fit is Fit.DIFFERS:
            break
        span = span + (size - 1) * stride
    return tuple(walk)


def _fit(kind: DimKind, stride: Expr, span: Expr, equality_only: bool) -> Fit:
    if kind is not DimKind.REGULAR:
        return Fit.ILLEGAL if kind is DimKind.ILLEGAL else Fit.BROADCAST
    if stride == span:
        return Fit.TIGHT
    if equality_only:
        return Fit.DIFFERS
    return {Truth.TRUE: Fit.OVERLAP, Truth.UNKNOWN: Fit.UNPROVEN, Truth.FALSE: Fit.GAP}[is_less(stride, span)]


def _classify_dynamic(view: View, repeats: tuple[Expr, ...], trace: Trace) -> Classification:
    if not trace.check("Is some stride 0?", DimKind.ZERO_STRIDE in view.dim_kinds, strides=view.strides):
        return Classification(Layout.STRIDED, repeats, ())
    walk = walk_outwards(view, trace, equality_only=True)
    is_compact = trace.check("Does every other stride equal the span inside it?", walk[-1].fit is not Fit.DIFFERS)
    return Classification(Layout.ZERO_STRIDE_COMPACT if is_compact else Layout.STRIDED, repeats, walk)
