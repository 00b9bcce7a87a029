"""Carrying a call out against NumPy: every element's route, and for a reduce the values too."""

from collections.abc import Callable, Mapping

import numpy as np

from explorer.core.api.case import ReduceCase
from explorer.core.api.reduce import Pattern, ReducePlan, neutral_value
from explorer.core.api.replay.addresses import Mask, Numbers, exact
from explorer.core.api.replay.routes import FoldRouter, Routes, router_of
from explorer.core.replay import WHOLE_REPLAY_ELEMENTS, Replay, axis_steps, replay_positions
from explorer.core.report import AnyReport

MAX_BUFFER_ELEMENTS = 4 * WHOLE_REPLAY_ELEMENTS

# A mean is compared before its division.
_REFERENCES: dict[str, Callable[..., Numbers]] = {
    "Max": np.max,
    "Min": np.min,
    "Sum": np.sum,
    "Mean": np.sum,
    "Prod": np.prod,
    "Any": np.any,
    "All": np.all,
}
_INSTRUCTIONS: dict[str, np.ufunc] = {
    **dict.fromkeys(("ReduceMax", "ReduceAny", "Max"), np.maximum),
    **dict.fromkeys(("ReduceMin", "ReduceAll", "Min"), np.minimum),
    **dict.fromkeys(("ReduceSum", "Add"), np.add),
    **dict.fromkeys(("ReduceProd", "Mul"), np.multiply),
}
_DATA = {"Prod": (-1, 1), "Any": (0,) * 15 + (1,), "All": (1,) * 15 + (0,)}


def replay_call(report: AnyReport) -> Replay | None:
    """Return how the call's tile compares with NumPy's, at the example values and actual sizes of the case."""
    if not (router := router_of(report)):
        return None
    total = router.source.count
    positions = exact(replay_positions(total, axis_steps(router.source.sizes)), total)
    followed = router.routes(positions)
    wrong = followed.wrong
    if isinstance(router, FoldRouter) and len(positions) == total and not wrong.any():
        wrong = _wrong_values(report.case, report.decision, router, followed)
    first = _mismatch(followed, int(wrong.argmax())) if wrong.any() else None
    return Replay(len(positions), total, int(wrong.sum()), first)


def describe_mismatch(mismatch: Mapping[str, object]) -> str:
    """Say in a sentence what goes wrong with an element."""
    wanted, done = ((mismatch[f"{prefix}source"], mismatch[f"{prefix}target"]) for prefix in ("expected_", ""))
    text = f"Element {mismatch['index']} should be read at address {wanted[0]} and written to {wanted[1]}"
    if None in done:
        return f"{text}, but the call does not write it."
    if done == wanted:
        return f"{text}. The call does this, but the result there differs from NumPy's."
    faults = [
        f"{verb} {got}" for verb, got, want in zip(("reads", "puts it at"), done, wanted, strict=True) if got != want
    ]
    return f"{text}, but the call {' and '.join(faults)}."


def _mismatch(followed: Routes, at: int) -> dict[str, object]:
    handled = bool(followed.handled[at])
    return {
        "index": followed.index[:, at].tolist(),
        "expected_source": int(followed.wanted_source[at]),
        "expected_target": int(followed.wanted_target[at]),
        "source": int(followed.source[at]) if handled else None,
        "target": int(followed.target[at]) if handled else None,
    }


def _wrong_values(case: ReduceCase, plan: ReducePlan, router: FoldRouter, followed: Routes) -> Mask:
    """Reduce real data as the call does, padding and a second pass included, and mark the inputs of wrong results.

    Memory that holds no element is NaN unless the call fills it, so a result that it leaks into cannot match.
    """
    slots, sizes = router.rows * router.columns, router.source.sizes
    if slots > MAX_BUFFER_ELEMENTS or not plan.call:
        return followed.wrong
    passes = 2 if plan.combine else 1
    data = np.random.default_rng(0).choice(_DATA.get(case.op, range(100)), (passes, slots)).astype(float)
    addresses, targets = (np.asarray(each, dtype=np.int64) for each in (followed.source, followed.target))
    neutral = float(neutral_value(case.op, case.dtype).replace("−", "-").replace("∞", "inf"))
    data = data % 2 if case.dtype == "bool" and case.op in ("Max", "Min") else data
    buffers = np.full(data.shape, neutral if plan.pad_fill else np.nan)
    buffers[:, addresses] = data[:, addresses]
    tiles = buffers.reshape(-1, router.rows, router.columns)
    results: Numbers = _INSTRUCTIONS[plan.call.api_name].reduce(tiles, axis=2 if plan.pattern is Pattern.AR else 1)
    output = _INSTRUCTIONS[plan.combine].reduce(results) if plan.combine else results[0]

    reduced = (0, *(axis + 1 for axis, stride in enumerate(case.dst_strides) if stride == 0))
    expected = _REFERENCES[case.op](data[:, addresses].reshape(-1, *sizes), axis=reduced, keepdims=True)
    differs: Mask = output[targets] != np.broadcast_to(expected[0], sizes).ravel()
    return differs
