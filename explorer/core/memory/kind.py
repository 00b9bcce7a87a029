"""The analysis of a `memory` case."""

from dataclasses import replace

from explorer.core.advice import Adviser
from explorer.core.memory.case import MemoryCase
from explorer.core.memory.checks.effective import effective_sizes
from explorer.core.memory.decision import MemoryDecision, MemoryReport, decide
from explorer.core.memory.diagnosis import add_findings
from explorer.core.memory.findings import ERROR_CODE, MemoryFinding
from explorer.core.memory.values import Extent, Failure, Layout
from explorer.core.memory.verdict import memory_verdict
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Severity, Status, Trace
from explorer.core.rules import Kind, Rules, Sweeper
from explorer.core.scope import Evidence, Scope


def analyze_memory(case: MemoryCase) -> MemoryReport:
    trace = Trace()
    decision = decide(case, trace)
    add_findings(case, decision, trace)
    status = Status.REJECTED if decision.failures else Status.OK
    report = trace.report(case, status, memory_verdict(case, decision), decision, {})
    # The result is JSON data already, and as large as the graph: it is not worth a second pass.
    return replace(report, result=_result(decision))


def _result(decision: MemoryDecision) -> dict[str, object]:
    wiring = decision.wiring
    failures = [_failure_data(wiring, failure) for failure in decision.failures]
    return {
        "failures": failures,
        "first_failure": failures[0] if failures else None,
        "moves": [
            {"tensor": move.name, "offset": move.offset, "new_offset": move.new_offset}
            for move in decision.moves.values()
        ],
        "layouts": [_layout_data(wiring, layout) for layout in decision.layouts.values()],
        "effective_sizes": effective_sizes(wiring),
        "log": list(decision.log),
    }


def _failure_data(wiring: Wiring, failure: Failure) -> dict[str, object]:
    return {
        "code": failure.finding.code,
        "check": failure.check.value,
        "node": wiring.nodes[failure.node].name,
        "index": failure.index,
        "actual": failure.actual,
        "expected": failure.expected,
    }


def _layout_data(wiring: Wiring, layout: Layout) -> dict[str, object]:
    return {
        "node": wiring.nodes[layout.node].name,
        "type": layout.constraint.check.value,
        "skipped": layout.skipped and layout.skipped.value,
        "mode": layout.mode.value,
        "base": layout.base,
        "rows": [
            {
                "tensor": row.tensor and wiring.name(row.tensor),
                "offset": row.offset,
                "expected": row.expected,
                "stride": row.stride,
                "size": row.size,
                "aligned_size": row.aligned_size,
                "no_align_size": row.no_align_size,
            }
            for row in layout.rows
        ],
        "extent": layout.extent and _extent_data(wiring, layout.extent),
    }


def _extent_data(wiring: Wiring, extent: Extent) -> dict[str, object]:
    return {
        "tail": wiring.name(extent.tail),
        "tail_start": extent.tail_start,
        "tail_end": extent.tail_end,
        "block": wiring.name(extent.block),
        "block_start": extent.block_start,
        "block_end": extent.block_end,
    }


def _adviser() -> Adviser:
    from explorer.core.memory.advice import ADVISER

    return ADVISER


def _sweeper(_kind: str) -> Sweeper:
    from explorer.core.memory.sweep import SWEEPER

    return SWEEPER


_SCOPE = Scope(
    ("any Ascend chip",),
    "in GE graph mode",
    "eager mode",
    "GE's node_checker_utils.cc",
    None,
    Evidence.CHECKED,
    "when the checks run",
)
RULES = Rules(
    {"memory": Kind(MemoryCase, analyze_memory)},
    MemoryFinding,
    _adviser,
    _sweeper,
    scope=lambda _: _SCOPE,
    other_chips="GE makes the same checks on every chip",
    log_words=lambda finding: (ERROR_CODE,) if finding.severity is Severity.ERROR else (),
)
