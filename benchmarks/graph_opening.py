"""From the address to the first picture of a graph, beside Netron on an ONNX graph of the same topology."""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from onnx import helper, save
from playwright.sync_api import Browser

from benchmarks.graph_analysis import NODE_COUNTS, diamond, graph
from benchmarks.redraw import BARE_SERVER
from scripts.browser import LOOPBACK, SERVE, Visitor, running_browser, running_server

REPEATS = 5
OURS_DRAWN = "() => document.querySelector('.chart[aria-busy=false]')"
BARE_DRAWN = "() => document.querySelector('.js-plotly-plot .point')"
# Netron asks for consent, and again before it lays out a large graph.
NETRON_DRAWN = """() => {
    const button = document.getElementById('message-button');
    if (button?.offsetParent) button.click();
    return document.body?.className === 'default' && document.querySelector('.graph-node');
}"""


def write_onnx(case: dict[str, Any], path: Path) -> None:
    nodes = [helper.make_node(node["op"], node["inputs"], [node["name"]], node["name"]) for node in case["nodes"]]
    save(helper.make_model(helper.make_graph(nodes, "graph", [], [])), path)


def opening_seconds(browser: Browser, command: tuple[str, ...], port_flag: str, is_drawn: str, visits: int) -> float:
    """Return the time of the last visit. Earlier ones fill the browser's cache."""
    with running_server(command, port_flag) as url:
        visitor = Visitor(browser, url)
        visitor.page.add_init_script("sessionStorage.clear()")  # A tab that keeps a store stays on the home page.
        for _ in range(visits):
            visitor.page.goto("about:blank")
            start = time.perf_counter()
            visitor.page.goto(url, wait_until="commit")
            visitor.page.wait_for_function(is_drawn, polling=50)
            seconds = time.perf_counter() - start
            visitor.page.wait_for_timeout(1000)
        visitor.context.close()
        return seconds


def main() -> None:
    print(
        f"{'nodes':>7}{'visit':>7}{'Netron s':>10}{'ours s':>9}{'ratio':>7}{'bare page s':>13}   (median of {REPEATS})"
    )
    with tempfile.TemporaryDirectory() as folder, running_browser() as browser:
        ours, theirs = Path(folder, "graph.json"), Path(folder, "graph.onnx")
        netron_command = (str(Path(sys.executable).with_name("netron")), str(theirs), "--host", LOOPBACK)
        for count, visits in zip(NODE_COUNTS, (2, 1), strict=True):
            case = graph(count, diamond, "before")
            ours.write_text(json.dumps(case))
            write_onnx(case, theirs)
            apps: list[tuple[tuple[str, ...], str, str]] = [
                (netron_command, "--port", NETRON_DRAWN),
                ((*SERVE, str(ours)), "--port", OURS_DRAWN),
                (BARE_SERVER, "--server.port", BARE_DRAWN),
            ]
            rounds = [[opening_seconds(browser, *app, visits) for app in apps] for _ in range(REPEATS)]
            netron, explorer, bare = map(median, zip(*rounds, strict=True))
            print(f"{count:>7,}{visits:>7}{netron:>10.2f}{explorer:>9.2f}{explorer / netron:>7.2f}{bare:>13.2f}")


if __name__ == "__main__":
    main()
