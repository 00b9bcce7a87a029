"""The analysis of a `view` case."""

from explorer.core.kinds import Kind
from explorer.core.report import Report, Status, Trace, Verdict
from explorer.core.view.case import ViewCase
from explorer.core.view.findings import ViewFinding, add_layout_findings, layout_verdict
from explorer.core.view.layout import Classification, Layout, classify

ViewReport = Report[ViewCase, Classification | None]


def analyze_view(case: ViewCase) -> ViewReport:
    trace, view, chain = Trace(), case.view, case.worked_chain
    result: dict[str, object] = {
        "sizes": view.sizes,
        "strides": view.strides,
        "offset": chain.steps[-1].offset if chain else 0,
        "torch_contiguous": view.torch_contiguous,
    }
    for step in chain.steps if chain else ():
        if step.copied:
            trace.find(ViewFinding.COPIED, f"{step.text} copies the data into new memory.", step.text)
    if not trace.check("Does the view have a dimension?", view.rank > 0, rank=view.rank):
        reason = "The view has no dimensions. Write a scalar as sizes [1] with strides [1]."
        trace.find(ViewFinding.EMPTY, reason)
        return trace.report(case, Status.REJECTED, Verdict("No layout", reason), None, result)

    classification = classify(view, case.allow_non_overlapping_zero_stride, trace)
    add_layout_findings(view, classification, trace)
    result |= {
        "layout": classification.layout,
        "dim_kinds": view.dim_kinds,
        "physical_repeats": classification.physical_repeats,
        "is_dense": view.is_dense,
        "valid_output": view.valid_output,
        "dense_equivalent": view.dense_equivalent(view.sizes if case.output_sizes is None else case.output_sizes),
        "stride_mask": view.stride_mask,
        "max_offset": view.max_offset,
    }
    status = Status.REJECTED if classification.layout is Layout.UNSUPPORTED else Status.OK
    return trace.report(case, status, layout_verdict(view, classification), classification, result)


VIEW = Kind(ViewCase, analyze_view)
