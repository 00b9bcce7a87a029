"""How the analysis of a graph grows with its nodes: from JSON data to the report."""

from collections.abc import Callable
from time import process_time
from typing import Any

from explorer.core.analysis import analyze

NODE_COUNTS = (1000, 10_000)
REPEATS = 5

NodeData = dict[str, Any]


def node(name: str, op: str, *inputs: str, dtype: str = "float16", **attrs: object) -> NodeData:
    view = {} if op in ("Data", "Output") else {"axes": ["row", "column"], "sizes": [64, 128], "strides": [128, 1]}
    return {"name": name, "op": op, "inputs": list(inputs), "outputs": [{"dtype": dtype, **view}], "attrs": attrs}


def link(name: str, source: str) -> list[NodeData]:
    return [node(name, "Abs", source)]


def diamond(name: str, source: str) -> list[NodeData]:
    left, right = f"{name}_left", f"{name}_right"
    return [node(left, "Abs", source), node(right, "Exp", source), node(name, "Add", left, right)]


def graph(count: int, block: Callable[[str, str], list[NodeData]], gather: str) -> dict[str, Any]:
    """Return about `count` nodes in blocks, with the gather `before` them, `after` them, or `none`."""
    nodes = [node("x", "Data"), node("x_load", "Load", "x")]
    index = [node("index", "Data", dtype="int32"), node("index_load", "Load", "index", dtype="int32")]
    if gather == "before":
        nodes += [*index, node("gather", "IndirectLoad", "x_load", "index_load", axis=1)]
    while len(nodes) < count:
        nodes += block(f"node{len(nodes)}", nodes[-1]["name"])
    if gather == "after":
        nodes += [*index, node("gather", "IndirectLoad", nodes[-1]["name"], "index_load", axis=1)]
    nodes += [node("store", "Store", nodes[-1]["name"]), node("y", "Output", "store")]
    axes = [{"name": "row", "size": 64}, {"name": "column", "size": 128}]
    return {"version": 1, "kind": "graph", "axes": axes, "nodes": nodes}


def seconds(case: dict[str, Any]) -> float:
    start = process_time()
    report = analyze(case)
    elapsed = process_time() - start
    assert report.status == "ok", report.verdict
    return elapsed


def main() -> None:
    print(
        f"{'shape':<10}{'gather':<8}{NODE_COUNTS[0]:>8,} nodes{NODE_COUNTS[1]:>8,} nodes   ratio   (CPU s, best "
        f"of {REPEATS})"
    )
    for shape, block in (("chain", link), ("diamonds", diamond)):
        for gather in ("none", "before", "after"):
            cases = [graph(count, block, gather) for count in NODE_COUNTS]
            small, large = map(min, zip(*([seconds(case) for case in cases] for _ in range(REPEATS)), strict=True))
            print(f"{shape:<10}{gather:<8}{small:>14.3f}{large:>14.3f}{large / small:>8.1f}")


if __name__ == "__main__":
    main()
