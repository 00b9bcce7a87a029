"""What a user should know about a view's class, in words."""

from itertools import pairwise

from explorer.core.report import FindingType, Severity, Trace, Verdict
from explorer.core.symbolic import Expr, constants, is_less
from explorer.core.view.layout import STOPPING_FITS, Classification, Fit, Layout, WalkedDim, walk_outwards
from explorer.core.view.view import DimKind, View
from explorer.core.words import listed


class ViewFinding(FindingType):
    EMPTY = "view.empty", Severity.ERROR, "The view has no dimensions."
    ILLEGAL_DIM = "view.illegal_dim", Severity.ERROR, "A size is not positive, or a stride is negative."
    OVERLAP = "view.overlap", Severity.ERROR, "A stride is less than the span of the dimensions inside it."
    UNPROVABLE_STRIDE = "view.unprovable_stride", Severity.ERROR, "A symbolic stride may be less than the span."
    BROADCAST_WITH_GAP = "view.broadcast_with_gap", Severity.ERROR, "The view has both a zero stride and a gap."
    PERMUTED = "view.permuted", Severity.WARNING, "Nothing really overlaps: the dimensions are transposed."
    UNIT_DIM_DEMOTES = "view.unit_dim_demotes", Severity.WARNING, "Only size-1 dimensions prevent a dense layout."
    DYNAMIC_NOT_DENSE = "view.dynamic_not_dense", Severity.INFO, "A view with a symbolic size is never dense."
    DYNAMIC_UNCHECKED = "view.dynamic_unchecked", Severity.WARNING, "A dynamic view was accepted with no overlap test."
    COPIED = "view.copied", Severity.INFO, "A step of the chain copies the data."
    PAST_32_BITS = "view.past_32_bits", Severity.INFO, "An offset of a view or a gather reaches 2^31 or 2^32."


LAYOUT_TITLES = {
    Layout.DENSE: "Dense",
    Layout.ZERO_STRIDE_COMPACT: "Compact broadcast",
    Layout.STRIDED: "Strided",
    Layout.UNSUPPORTED: "Unsupported",
}
_CONSEQUENCE = "so a gather cannot read this view directly. Other operators are not affected."
_STOP_FINDINGS = {Fit.OVERLAP: ViewFinding.OVERLAP, Fit.UNPROVEN: ViewFinding.UNPROVABLE_STRIDE}


def in_newest(change: str) -> str:
    """Return a sentence, after a space, on what a later version than the modelled one does."""
    return f" In the newest upstream source (only read, and perhaps not released), {change}."


def is_packed_permutation(view: View) -> bool:
    """Tell whether some order of the dimensions makes a view with constant strides row-major.

    >>> is_packed_permutation(View((3, 4), (1, 3))), is_packed_permutation(View((3, 4), (1, 5)))
    (True, False)
    """
    strides = constants(view.strides)
    return strides is not None and view.only(sorted(view.non_unit_dims, key=lambda dim: -strides[dim])).is_dense


def describe_walked_dim(view: View, walked: WalkedDim) -> str:
    """Say what the walk saw at one dimension."""
    size, stride, span = view.sizes[walked.dim], view.strides[walked.dim], walked.span
    subject, inside = f"dim {walked.dim}'s stride {stride}", f"the span {span} of the dimensions inside it"
    if walked.dim == view.rank - 1:
        inside = "one element"
    return {
        Fit.TIGHT: f"{subject} equals {inside}",
        Fit.GAP: f"{subject} leaves a gap of {stride - span} after {inside}",
        Fit.BROADCAST: f"{subject} repeats the same addresses" if size != 1 else f"{subject} is treated as a broadcast",
        Fit.OVERLAP: f"{subject} is less than {inside}, which the compiler treats as an overlap",
        Fit.UNPROVEN: f"{subject} cannot be proved to be at least {inside}",
        Fit.DIFFERS: f"{subject} is not provably equal to {inside}",
        Fit.ILLEGAL: f"dim {walked.dim} has size {size} and stride {stride}",
    }[walked.fit]


def layout_reason(view: View, classification: Classification) -> str:
    """Say in one sentence what decided the class."""
    reason = _reason(view, classification)
    return f"{reason[0].upper()}{reason[1:]}."


def layout_verdict(view: View, classification: Classification) -> Verdict:
    layout = classification.layout
    headline, reason = f"{LAYOUT_TITLES[layout]} layout", layout_reason(view, classification)
    if layout is Layout.UNSUPPORTED:
        headline += " for a gather"
        reason = f"{layout_obstacle(view, classification)}, {_CONSEQUENCE} {reason}"
    else:
        but = "" if layout is Layout.DENSE else ", but does not treat it as dense"
        reason = f"A gather accepts this layout{but}. {reason}"
    return Verdict(headline, reason, (layout.value,))


def layout_obstacle(view: View, classification: Classification) -> str:
    """Name what makes a view unsupported, as its user would."""
    if DimKind.ILLEGAL in view.dim_kinds:
        return "The view is reversed" if any(is_less(stride, 0) for stride in view.strides) else "The view is empty"
    if not (stop := classification.first(*STOPPING_FITS)):
        return "The view has both a broadcast and a gap"
    if stop.fit is Fit.UNPROVEN:
        return "The view may be transposed or overlapping"
    if not is_free_of_overlap(view):
        return "The view is overlapping" if constants(view.strides) else "The view is transposed or overlapping"
    strides = constants(view.strides) or ()
    for outer, inner in pairwise(dim for dim in view.non_unit_dims if strides[dim]):
        if strides[outer] < strides[inner]:
            return f"Dims {outer} and {inner} are transposed"
    return "The stride of a size-1 dimension is treated as an overlap"


def add_layout_findings(view: View, classification: Classification, trace: Trace) -> None:
    layout, reason = classification.layout, layout_reason(view, classification)
    if DimKind.ILLEGAL in view.dim_kinds:
        trace.find(ViewFinding.ILLEGAL_DIM, reason, f"dim {view.dim_kinds.index(DimKind.ILLEGAL)}")
        return
    if stop := classification.first(*STOPPING_FITS):
        trace.find(_STOP_FINDINGS[stop.fit], reason, f"dim {stop.dim}")
        if stop.fit is Fit.OVERLAP and is_free_of_overlap(view):
            note = in_newest("a transposed view with no gaps counts as strided") if is_packed_permutation(view) else ""
            trace.find(
                ViewFinding.PERMUTED,
                "The dimensions do not really overlap. The compiler checks them in the given order and never sorts "
                f"them, so it treats strides that are not in decreasing order as an overlap.{note}",
            )
    elif layout is Layout.UNSUPPORTED:
        trace.find(
            ViewFinding.BROADCAST_WITH_GAP,
            f"{reason} Only SIMT and SK accept both together, on an operand that comes through a Broadcast.",
        )
    if not view.is_dynamic and view.valid_output and layout is not Layout.DENSE:
        trace.find(
            ViewFinding.UNIT_DIM_DEMOTES,
            "The elements are contiguous. Only the strides of size-1 dimensions prevent a dense layout, although "
            f"they do not affect any address. With strides {listed(View.row_major(view.sizes).strides)} the same "
            "memory is dense.",
        )
    if view.is_dynamic and view.is_dense:
        trace.find(
            ViewFinding.DYNAMIC_NOT_DENSE,
            "The strides are row-major, but a view with a symbolic size is never dense. A gather on it gets neither a "
            "structured SIMT policy nor the register gather."
            + in_newest("a symbol no longer makes a contiguous view strided"),
        )
    elif view.is_dynamic and layout is Layout.STRIDED:
        trace.find(
            ViewFinding.DYNAMIC_UNCHECKED,
            "A symbolic size turns the overlap test off. With constant sizes, these strides might be refused.",
        )


def _reason(view: View, classification: Classification) -> str:
    if DimKind.ILLEGAL in view.dim_kinds:
        illegal = WalkedDim(view.dim_kinds.index(DimKind.ILLEGAL), 1, Fit.ILLEGAL)
        return f"{describe_walked_dim(view, illegal)}, but a size must be positive and a stride not negative"
    if stop := classification.first(*STOPPING_FITS, Fit.DIFFERS):
        return describe_walked_dim(view, stop)
    if view.is_dynamic and not classification.walk:
        size = next(size for size in view.sizes if not isinstance(size, int))
        return f"the size {size} is symbolic and no stride is 0, so the view is strided even if it is contiguous"
    gap, broadcast = classification.first(Fit.GAP), classification.first(Fit.BROADCAST)
    if gap and broadcast:
        return f"{describe_walked_dim(view, broadcast)}, and {describe_walked_dim(view, gap)}"
    if broadcast:
        return f"{describe_walked_dim(view, broadcast)}, and the other dimensions leave no gap"
    return (
        describe_walked_dim(view, gap)
        if gap
        else "every stride equals the span of the dimensions inside it, so there are no gaps, overlaps or repeats"
    )


def _moving_dims(view: View) -> list[tuple[Expr, int]]:
    """Return the size and stride of each dimension that moves an address. The strides must be constants."""
    dims = zip(view.sizes, constants(view.strides) or (), strict=True)
    return [(size, stride) for size, stride in dims if size != 1 and stride != 0]


def is_free_of_overlap(view: View) -> bool:
    """Tell whether each stride clears the dimensions with smaller ones, in whatever order they are written."""
    if constants(view.strides) is None:
        return False
    in_order = View.of_dims(sorted(_moving_dims(view), key=lambda dim: -dim[1]))
    return all(walked.fit not in STOPPING_FITS for walked in walk_outwards(in_order, Trace()))
