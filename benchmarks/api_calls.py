"""The cost of API calls: those of a scheduled graph's nodes, and one tile's analysis, replay and main picture."""

from collections.abc import Callable
from functools import partial
from time import process_time
from timeit import repeat
from typing import Any

from explorer.core.analysis import analyze, replay
from explorer.core.api.graph_nodes import api_params
from explorer.core.graph.case import GraphCase
from explorer.core.report import AnyReport
from explorer.figures.kinds import gallery

NODE_COUNTS = (1000, 10_000)
TILE_SIDES = (32, 256, 10**6)
AXES = [{"name": "z0T", "size": "s0"}, {"name": "z0t", "size": "t", "type": "tile_inner"}, {"name": "z1", "size": "s1"}]


def scheduled_loads(count: int, layouts: int) -> GraphCase:
    """Return symbolic loads, of which `layouts` differ in their offset."""
    tensor = {
        "dtype": "float32",
        "axes": ["z0T", "z0t", "z1"],
        "sizes": ["s0", "t", "s1"],
        "strides": ["s1*t", "s1", 1],
        "vectorized_axes": ["z0t", "z1"],
        "vectorized_strides": ["8*ceiling(s1/8)", 1],
    }
    nodes = [
        {"name": f"load{number}", "op": "Load", "outputs": [tensor], "attrs": {"offset": number % layouts}}
        for number in range(count)
    ]
    return GraphCase.model_validate({"axes": AXES, "nodes": nodes})


def milliseconds(work: Callable[[], Any], repeats: int = 5) -> str:
    return f"{1000 * min(repeat(work, timer=process_time, number=1, repeat=repeats)):8.1f} ms"


def main_picture(report: AnyReport) -> str:
    picture: str = next(gallery(report))[1].to_json()
    return picture


def main() -> None:
    for count in NODE_COUNTS:
        for layouts in (10, count):
            cost = milliseconds(partial(api_params, scheduled_loads(count, layouts)), repeats=1)
            print(f"{count:>6,} scheduled loads, {layouts:>6,} distinct {cost}")
    for side in TILE_SIDES:
        tile = {"sizes": [side, side], "gm_strides": [2 * side, 1], "ub_strides": [side, 1]}
        case = {"version": 1, "kind": "copy", "op": "Load", "dtype": "float32", **tile}
        report = analyze(case)
        steps: dict[str, Callable[[], Any]] = {
            "analysis": partial(analyze, case),
            "replay": partial(replay, report),
            "picture": partial(main_picture, report),
        }
        print(f"load of {side**2:>17,} elements", *(f"{name} {milliseconds(work)}" for name, work in steps.items()))


if __name__ == "__main__":
    main()
