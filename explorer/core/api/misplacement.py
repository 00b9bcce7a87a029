"""Whether a call moves each element as the strides say, decided in closed form at the example values.

A call counts through nested loops, so its address is linear in an element's index until a loop carries over. It is
right if one step along each axis is right and no loop carries. This tells what replay would find, without NumPy.
"""

from collections.abc import Iterator, Sequence

from explorer.core.api.case import ReduceCase, TileCase
from explorer.core.api.findings import ApiFinding
from explorer.core.api.reduce import Pattern
from explorer.core.api.replay.addresses import Placement
from explorer.core.api.replay.routes import FoldRouter, RepeatRouter, Router, WalkRouter, router_for
from explorer.core.errors import CaseError
from explorer.core.report import Trace
from explorer.core.row_major import coordinates_of
from explorer.core.words import counted, listed


def find_misplacement(case: TileCase, plan: object, trace: Trace) -> None:
    try:
        router = router_for(case, plan)
    except CaseError:
        return  # The example values do not fit, so there is no replay either.
    if router and (fault := next(_faults(case, router), None)):
        where = f" This is at {case.example_phrase(symbols)}." if (symbols := case.symbols()) else ""
        trace.find(ApiFinding.MISPLACED, f"{fault}. {_assumption(router)}.{where}")


def _assumption(router: Router) -> str:
    if isinstance(router, FoldRouter):
        tile = f"{router.rows:,} × {router.columns:,}"
        return f"The call gets no strides: it reads a dense {tile} tile and writes its results next to each other"
    if isinstance(router, RepeatRouter):
        return f"The call gets no strides: it writes one dense {listed(router.reads.sizes)} block"
    return "The call's parameters cannot express these strides"


def _faults(case: TileCase, router: Router) -> Iterator[str]:
    # A transpose counts its elements in the output's order.
    names = [case.axis_names[axis] for axis in getattr(case, "perm", range(len(case.axis_names)))]
    if isinstance(router, WalkRouter):
        steps = Placement.dense(router.source.sizes)
        yield from _walk_faults(router.reads, steps, router.source, names, "source")
        yield from _walk_faults(router.writes, steps, router.target, names, "destination")
    elif isinstance(router, RepeatRouter):
        if not router.numpy_accepts:
            yield f"A source of {listed(router.source_sizes)} cannot be repeated to the result's sizes"
        yield from _walk_faults(router.reads, router.target, router.source, names, "source")
    elif isinstance(router, FoldRouter) and isinstance(case, ReduceCase):
        results = Placement((router.rows, router.columns), (1, 0) if router.pattern is Pattern.AR else (0, 1))
        yield from _walk_faults(results, router.source, router.target, names, "destination")
        yield from _fold_faults(case, router)


def _walk_faults(
    walk: Placement, steps: Placement, wanted: Placement, names: Sequence[str], side: str
) -> Iterator[str]:
    """`steps` says at which step of the call's `walk` each element is handled, and `wanted` where it should then be."""
    if min(walk.sizes) < 1 or steps.span > walk.count:
        covered = counted(walk.count if min(walk.sizes) > 0 else 0, "element")
        yield f"The call covers {covered}, but the tile needs {steps.span:,}, so some are skipped"
        return
    loops = _merged(walk)
    counters = [0] * len(loops.sizes)
    for name, size, step, stride in reversed(list(zip(names, steps.sizes, steps.strides, wanted.strides, strict=True))):
        if size == 1:
            continue
        digits = coordinates_of(step, loops.sizes)
        if (moved := sum(digit * each for digit, each in zip(digits, loops.strides, strict=True))) != stride:
            yield f"One step along {name} should move by {stride:,} in the {side}, but the call moves by {moved:,}"
        counters = [counter + (size - 1) * digit for counter, digit in zip(counters, digits, strict=True)]
        if any(counter >= trips for counter, trips in zip(counters, loops.sizes, strict=True)):
            yield f"Axis {name} runs past the end of one of the call's rows, so its later elements are wrong"


def _merged(walk: Placement) -> Placement:
    """Return the same walk in the fewest loops, so that a carry always breaks the line."""
    loops: list[tuple[int, int]] = []
    for size, stride in zip(walk.sizes, walk.strides, strict=True):
        if loops and loops[-1][1] == size * stride:
            loops[-1] = loops[-1][0] * size, stride
        elif size > 1:
            loops.append((size, stride))
    return Placement(tuple(size for size, _ in loops), tuple(stride for _, stride in loops))


def _fold_faults(case: ReduceCase, router: FoldRouter) -> Iterator[str]:
    """Each element may reach its own result, and that result still be made of other elements."""
    sizes = router.source.sizes
    kept = Placement(
        tuple(1 if stride == 0 else size for size, stride in zip(sizes, case.dst_strides, strict=True)),
        router.target.strides,
    )
    if (router.source.span - 1) % router.columns >= router.used_columns:
        yield f"Some elements lie past column {router.used_columns:,}, where the padding is filled in"
    for side, placement in (("source", router.source), ("destination", kept)):
        if not _is_nested(placement):
            yield f"The {side}'s strides {listed(placement.strides)} overlap or interleave"
    if router.pattern is Pattern.RA and (reduced := router.source.count // kept.count) != router.rows:
        yield f"Each result should be made of {counted(reduced, 'element')}, not {router.rows:,}"


def _is_nested(placement: Placement) -> bool:
    span = 1
    for stride, size in sorted(zip(placement.strides, placement.sizes, strict=True)):
        if size > 1 and stride < span:
            return False
        span += (size - 1) * stride
    return True
