"""Time to analyse, replay and draw a roll, small and huge, and to analyse a 100 × 100 grid of shapes."""

import time
from collections.abc import Callable
from functools import partial
from itertools import product
from timeit import repeat

from explorer.core.analysis import analyze, replay
from explorer.core.report import AnyReport
from explorer.core.roll.case import RollCase
from explorer.figures.kinds import gallery

SHAPES = ((10, 10, 10), (100, 100, 100), (10_000, 10_000, 10_000))
GRIDS = {"rows": ((1,), (0,)), "columns": ((1,), (1,))}


def _milliseconds(work: Callable[[], object], runs: int) -> float:
    return min(repeat(work, timer=time.process_time, repeat=5, number=runs)) / runs * 1000


def _first_figure(report: AnyReport) -> str:
    return str(next(gallery(report))[1].to_json(validate=False))


def main() -> None:
    for shape in SHAPES:
        case = RollCase(shape=shape, shifts=(1, 2, 3), dims=(0, 1, 2), dtype="float32")
        report = analyze(case)
        print(
            f"roll of {list(shape)}: analysis {_milliseconds(partial(analyze, case), 200):.2f} ms, "
            f"replay {_milliseconds(partial(replay, report), 2):.1f} ms, "
            f"main figure {_milliseconds(partial(_first_figure, report), 2):.0f} ms"
        )
    sizes = range(10, 1010, 10)
    for name, (shifts, dims) in GRIDS.items():
        cases = [RollCase(shape=shape, shifts=shifts, dims=dims, dtype="float32") for shape in product(sizes, sizes)]
        start = time.process_time()
        for case in cases:
            analyze(case)
        print(f"roll of the {name} of {len(cases):,} shapes: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
