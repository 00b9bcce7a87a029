"""The analysis of a `view` case."""

from dataclasses import dataclass, replace

from explorer.core.advice import Adviser
from explorer.core.report import Report, Status, Trace, Verdict
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.scope import FUSED_GATHER, ONLY_950_FUSES_GATHERS, Evidence
from explorer.core.view.case import ViewCase
from explorer.core.view.findings import ViewFinding, add_layout_findings, layout_verdict
from explorer.core.view.layout import Classification, Layout, classify
from explorer.core.view.reach import note_reach


@dataclass(frozen=True, slots=True)
class ViewDecision:
    """The view's class, and for a chain the class after each step (None for a scalar)."""

    classification: Classification
    chain_layouts: tuple[Layout | None, ...]

    @property
    def lost_dense_at(self) -> int | None:
        """The step of the chain since which the view has not been dense."""
        dense_steps = [step for step, layout in enumerate(self.chain_layouts) if layout is Layout.DENSE]
        return dense_steps[-1] + 1 if dense_steps and self.chain_layouts[-1] is not Layout.DENSE else None


ViewReport = Report[ViewCase, ViewDecision | None]


def analyze_view(case: ViewCase) -> ViewReport:
    trace, view, chain = Trace(), case.view, case.worked_chain
    result: dict[str, object] = {
        "sizes": view.sizes,
        "strides": view.strides,
        "offset": case.storage_offset,
        "torch_contiguous": view.torch_contiguous,
    }
    steps = chain.steps if chain else ()
    for step in steps:
        if step.copied:
            trace.find(ViewFinding.COPIED, f"{step.text} copies the data into new memory.", step.text)
    if not trace.check("Does the view have a dimension?", view.rank > 0, rank=view.rank):
        reason = "The view has no dimensions. Write a scalar as sizes [1] with strides [1]."
        trace.find(ViewFinding.EMPTY, reason)
        return trace.report(case, Status.REJECTED, Verdict("No layout", reason), None, result)

    allow_gapped_broadcast = case.allow_non_overlapping_zero_stride
    classification = classify(view, allow_gapped_broadcast, trace)
    add_layout_findings(view, classification, trace)
    note_reach(view, trace, offset=steps[-1].offset if steps else 0)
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
    layouts = tuple(classify(step.view, allow_gapped_broadcast).layout if step.view.rank else None for step in steps)
    decision, verdict = ViewDecision(classification, layouts), layout_verdict(view, classification)
    if (lost := decision.lost_dense_at) is not None:
        verdict = replace(verdict, reason=f"{verdict.reason} It was dense before the step {steps[lost].text}.")
    if chain and chain.skipped:
        verdict = replace(verdict, reason=f"{verdict.reason} {chain.skipped}")
    return trace.report(case, status, verdict, decision, result)


def _adviser() -> Adviser:
    from explorer.core.view.advice import ADVISER

    return ADVISER


def _sweeper(_kind: str) -> Sweeper:
    from explorer.core.view.sweep import SWEEPER

    return SWEEPER


_SCOPE = replace(
    FUSED_GATHER,
    route="as an operand of a gather fused by torch.compile with the ascendc back end",
    excludes=f"other operators, {FUSED_GATHER.excludes}",
    evidence=Evidence.CHECKED,
    only_read="how a PyTorch program reaches these rules",
)
RULES = Rules(
    {"view": Kind(ViewCase, analyze_view)},
    ViewFinding,
    _adviser,
    _sweeper,
    scope=lambda _: _SCOPE,
    other_chips=ONLY_950_FUSES_GATHERS,
    headline_names_path=True,
)
