"""Time and peak memory for ten times the nodes, lines or cases, and for 10^9 times the elements."""

import json
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import cycle

from benchmarks.graph_analysis import diamond, graph
from explorer.core.analysis import analyze, replay
from explorer.core.collector import collector_paused
from explorer.figures.kinds import gallery
from explorer.formats.reading import read_text

REPEATS = 5
_ENDINGS = cycle(("", "\n"))  # The code reader remembers its last text.


def read_and_analyze(text: str) -> None:
    for case in read_text(text + next(_ENDINGS)):
        analyze(case)


@collector_paused()
def parse_only(text: str) -> None:
    json.loads(text)


def draw(fields: dict[str, object]) -> None:
    report = analyze({"version": 1, **fields})
    replay(report)
    next(gallery(report))


def graph_text(nodes: int) -> str:
    return json.dumps(graph(nodes, diamond, "before"))


def cases_text(count: int) -> str:
    views = ({"version": 1, "kind": "view", "sizes": [8, size], "strides": [size + 4, 1]} for size in range(count))
    return "\n".join(map(json.dumps, views))


def code_text(lines: int) -> str:
    steps = ["x = x.transpose(0, 1) + 1"] * 9 + ["y = x.roll(1, 0)"]
    return "\n".join(["x = torch.randn(8, 16)", *steps * (lines // len(steps))])


def log_text(rows: int) -> str:
    """Return GE's log of an all-reduce whose last input is misplaced."""
    tensor = {"dtype": "float32", "shape": [64], "size": 288}
    offsets = [512 * row for row in range(rows - 1)] + [512 * rows]
    nodes = [{"name": f"g{row}", "op": "Add", "outputs": [tensor | {"offset": at}]} for row, at in enumerate(offsets)]
    fusion = {"name": "sum", "op": "HcomAllReduce", "inputs": [node["name"] for node in nodes]}
    case = {"version": 1, "kind": "memory", "nodes": [*nodes, fusion | {"attrs": {"continuous_input": True}}]}
    return "\n".join(analyze(case).result["log"])


def milliseconds(work: Callable[[], None], runs: int) -> float:
    start = time.process_time()
    for _ in range(runs):
        work()
    return 1000 * (time.process_time() - start) / runs


def peak_mib(work: Callable[[], None]) -> float:
    """Return the peak of Python's and NumPy's allocations."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    texts = {"graph nodes": graph_text, "log lines": log_text, "cases": cases_text, "code lines": code_text}
    pairs = {name: [partial(read_and_analyze, make(count)) for count in (1000, 10_000)] for name, make in texts.items()}
    # What the machine adds by itself, once the data outgrows its caches and needs fresh pages.
    pairs["json.loads alone"] = [partial(parse_only, graph_text(count)) for count in (1000, 10_000)]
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
    for name, (small, large) in pairs.items():
        # The two take turns and last equally long, since the best of some short runs is luckier than that of long ones.
        rounds = [
            (milliseconds(small, 1 if name.endswith("elements") else 10), milliseconds(large, 1))
            for _ in range(REPEATS)
        ]
        small_ms, large_ms = map(min, zip(*rounds, strict=True))
        small_peak, large_peak = peak_mib(small), peak_mib(large)
        print(
            f"{name:<16}{small_ms:>8.0f}{large_ms:>8.0f}{large_ms / small_ms:>7.1f}"
            f"{small_peak:>8.2f}{large_peak:>8.2f}{large_peak / small_peak:>7.2f}"
        )


if __name__ == "__main__":
    main()
