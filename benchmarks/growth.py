"""Time and peak memory for ten times the nodes, log lines or cases, and for 10^9 times the elements."""

import json
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from benchmarks.graph_analysis import diamond, graph
from explorer.core.analysis import analyze, replay
from explorer.figures.kinds import gallery
from explorer.formats.reading import read_text

REPEATS = 5


def read_and_analyze(text: str) -> None:
    for case in read_text(text):
        analyze(case)


def draw(fields: dict[str, object]) -> None:
    report = analyze({"version": 1, **fields})
    replay(report)
    next(gallery(report))


def graph_text(nodes: int) -> str:
    return json.dumps(graph(nodes, diamond, "before"))


def cases_text(count: int) -> str:
    views = ({"version": 1, "kind": "view", "sizes": [8, size], "strides": [size + 4, 1]} for size in range(count))
    return "\n".join(map(json.dumps, views))


def log_text(rows: int) -> str:
    """Return GE's log of an all-reduce whose last input is misplaced."""
    tensor = {"dtype": "float32", "shape": [64], "size": 288}
    offsets = [512 * row for row in range(rows - 1)] + [512 * rows]
    nodes = [{"name": f"g{row}", "op": "Add", "outputs": [tensor | {"offset": at}]} for row, at in enumerate(offsets)]
    fusion = {"name": "sum", "op": "HcomAllReduce", "inputs": [node["name"] for node in nodes]}
    case = {"version": 1, "kind": "memory", "nodes": [*nodes, fusion | {"attrs": {"continuous_input": True}}]}
    return "\n".join(analyze(case).result["log"])


def measure(work: Callable[[], None]) -> tuple[float, float]:
    """Return the best CPU milliseconds, and the peak of Python's and NumPy's allocations in MiB."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1000 * min(times), peak / 2**20


def main() -> None:
    texts = {"graph nodes": graph_text, "log lines": log_text, "cases": cases_text}
    pairs = {name: [partial(read_and_analyze, make(count)) for count in (1000, 10_000)] for name, make in texts.items()}
    kinds: dict[str, Callable[[int, int], dict[str, object]]] = {
        "view": lambda rows, columns: {"sizes": [rows, columns], "strides": [columns + 8, 1]},
        "gather": lambda rows, columns: {
            "axis": 1,
            "input": {"sizes": [rows, 64]},
            "index": {"sizes": [rows, columns]},
        },
        "roll": lambda rows, columns: {"shape": [rows, columns], "shifts": [3, 5], "dims": [0, 1], "dtype": "int32"},
    }
    for kind, fields in kinds.items():
        shapes = ((25, 40), (10**6, 10**6))
        pairs[f"{kind} elements"] = [partial(draw, {"kind": kind, **fields(*shape)}) for shape in shapes]
    print(f"{'more':<16}{'ms':>8}{'ms':>8}{'ratio':>7}{'MiB':>8}{'MiB':>8}{'ratio':>7}")
    for name, works in pairs.items():
        (small_ms, small_peak), (large_ms, large_peak) = map(measure, works)
        print(
            f"{name:<16}{small_ms:>8.0f}{large_ms:>8.0f}{large_ms / small_ms:>7.1f}"
            f"{small_peak:>8.1f}{large_peak:>8.1f}{large_peak / small_peak:>7.1f}"
        )


if __name__ == "__main__":
    main()
