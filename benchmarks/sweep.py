"""How long sweeps of 100 × 100 cells take, from the case to the last cell."""

from collections.abc import Sequence
from time import process_time
from typing import Any

from explorer.core.analysis import analyze
from explorer.core.sweep.engine import Landscape
from explorer.core.sweep.readings import INVALID

SIDE = 100
REPEATS = 3
TARGET_SECONDS = 2

SWIN = {"kind": "roll", "shape": [8, 56, 56, 96], "shifts": [-3, -3], "dims": [1, 2], "dtype": "float16"}
SPECTRUM = {"kind": "roll", "shape": [8, 500, 1000], "shifts": [250, 501], "dims": [1, 2], "dtype": "float32"}
TOP_K = {"kind": "gather", "axis": 1, "input": {"sizes": [8, 1024, 64]}, "index": {"sizes": [8, 100, 64]}}
EMBEDDING = {
    "kind": "gather",
    "axis": 0,
    "input": {"sizes": [32_000, 4096], "dtype": "float16"},
    "index": {"sizes": [2048, 4096], "strides": [1, 0]},
}
SWEEPS = (
    ("roll, Swin", SWIN, "Tiling key", ("size of dim 3", "size of dim 2")),
    ("roll, Swin", SWIN, "Tiles", ("size of dim 3", "size of dim 2")),
    ("roll, spectrum", SPECTRUM, "Tiling key", ("size of dim 2", "shift of dim 2")),
    ("roll, spectrum", SPECTRUM, "Tiles", ("size of dim 2", "shift of dim 2")),
    ("gather, top-k", TOP_K, "SIMT policy", ("size of dim 2", "index size of dim 1")),
    ("gather, all sizes", TOP_K, "SIMT policy", ("size of dim 2", "size of dim 0")),
    ("gather, embedding", EMBEDDING, "SIMT policy", ("size of dim 1", "index size of dim 0")),
)


def seconds(case: dict[str, Any], reading: str, knobs: Sequence[str]) -> float:
    start = process_time()
    landscape = Landscape.around(analyze({"version": 1, **case}))
    firsts = {name: max(landscape.knobs[name].value - SIDE // 2, 1) for name in knobs}
    axes = [landscape.axis(name, range(first, first + SIDE)) for name, first in firsts.items()]
    sweep = landscape.sweep(axes, landscape.readings[reading].depth)
    elapsed = process_time() - start
    assert not {None, INVALID} & set(sweep.values(reading))
    return elapsed


def main() -> None:
    print(f"{'case':<20}{'map of':<14}{'CPU s':>6}   ({SIDE} × {SIDE}, best of {REPEATS}, target {TARGET_SECONDS} s)")
    for title, case, reading, knobs in SWEEPS:
        print(f"{title:<20}{reading:<14}{min(seconds(case, reading, knobs) for _ in range(REPEATS)):>6.2f}")


if __name__ == "__main__":
    main()
