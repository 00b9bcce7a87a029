"""How the memory checks, the log reader and the join grow with the graph, on the shapes that are hardest for them."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import Any

from explorer.core.analysis import analyze
from explorer.core.case import Case
from explorer.core.memory.join import join_logs
from explorer.formats.reading import read_text

NODE_COUNTS = (1000, 10_000)
REPEATS = 3
CONCAT: dict[str, Any] = {"_no_padding_continuous_input": True}

NodeData = dict[str, Any]


def node(name: str, offset: int, *inputs: str, op: str = "Op", **attrs: object) -> NodeData:
    output = {"dtype": "int8", "shape": [512], "size": 512, "offset": offset}
    return {"name": name, "op": op, "inputs": inputs, "outputs": [output], "attrs": attrs}


def one_wide_node(count: int) -> list[NodeData]:
    """Every third gradient is misplaced."""
    gradients = [node(f"g{number}", 512 * number + 32 * (number % 3 == 1)) for number in range(count)]
    return [*gradients, node("allreduce", 0, *(each["name"] for each in gradients), continuous_input=True)]


def nested_concats(count: int) -> list[NodeData]:
    """One chain of nested concats, with an outermost concat on each level that has to find the chain's end."""
    nodes = [node("x", 0), node("c0", 512)]
    for level in range(1, count // 2):
        nodes += [node(name, 512, "x", f"c{level - 1}", **CONCAT) for name in (f"c{level}", f"top{level}")]
    return nodes


def alias_chain(count: int) -> list[NodeData]:
    chain = [node(f"r{step}", 0, f"r{step - 1}", op="Reshape") for step in range(1, count)]
    return [node("r0", 0), *chain, node("x", 512), node("concat", 512, f"r{count - 1}", "x", **CONCAT)]


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def timings(count: int) -> dict[str, float]:
    shapes = {"one wide node": one_wide_node, "nested concats": nested_concats, "alias chain": alias_chain}
    cases = {name: {"version": 1, "kind": "memory", "nodes": shape(count)} for name, shape in shapes.items()}
    times = {f"check {name}": best_seconds(partial(analyze, case)) for name, case in cases.items()}
    wide = analyze(cases["one wide node"])
    log = "\n".join(wide.result["log"])
    [logged] = read_text(log)
    assert isinstance(logged, Case)
    times["read the wide node's log"] = best_seconds(lambda: read_text(log))
    times["join it with its graph"] = best_seconds(lambda: join_logs([logged, wide.case]))
    return times


def main() -> None:
    small, large = map(timings, NODE_COUNTS)
    print(f"{'':<28}{NODE_COUNTS[0]:>8,} nodes{NODE_COUNTS[1]:>8,} nodes   ratio   (CPU s, best of {REPEATS})")
    for name in small:
        print(f"{name:<28}{small[name]:>14.3f}{large[name]:>14.3f}{large[name] / small[name]:>8.1f}")


if __name__ == "__main__":
    main()
