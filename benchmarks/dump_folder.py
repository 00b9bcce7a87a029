"""A folder of 100 stages beside its lead file alone, and the server's memory while a visitor uses it and leaves.

`python -m benchmarks.dump_folder [NODES]`. The stages are hard links to one file, so they take no room on disk.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser

from benchmarks.dump_reading import model_dump
from benchmarks.sessions import server_mebibytes
from explorer.ui.state.freeing import RECONNECT_SECONDS
from scripts.browser import SERVE, Visitor, running_browser, running_server

STAGES, NODES, REPEATS, STEPS = 100, 5000, 3, 9
# A real node has many attributes, which the reader skips. With these, 5,000 nodes take 16 MB, and the folder 3 GiB.
_ATTRIBUTES = f'    attr {{\n      key: "_note"\n      value {{\n        s: "{"x" * 520}"\n      }}\n    }}\n' * 4


def write_folder(folder: Path, node_count: int) -> Path:
    """Return the lead. Each stage has a second file, named as its ONNX-style twin."""
    lead = folder / f"ge_proto_{STAGES:08}_graph_1_Build.txt"
    lead.write_text(model_dump(node_count).replace("    id: ", f"{_ATTRIBUTES}    id: "))
    (folder / f"ge_onnx_{STAGES:08}_graph_1_Build.pbtxt").hardlink_to(lead)
    for number in range(1, STAGES):
        for name in ("ge_proto_{0:08}_graph_1_Pass{0}.txt", "ge_onnx_{0:08}_graph_1_Pass{0}.pbtxt"):
            (folder / name.format(number)).hardlink_to(lead)
    return lead


def summary_seconds(path: Path) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "explorer", "analyze", "--summary", path], check=True, capture_output=True)
    return time.perf_counter() - start


def page_seconds(browser: Browser, path: Path) -> float:
    """From the start of `serve`."""
    start = time.perf_counter()
    with running_server((*SERVE, str(path))) as url:
        visitor = Visitor(browser, url)
        visitor.page.goto(url)
        visitor.verdict.wait_for()
        seconds = time.perf_counter() - start
        visitor.context.close()
    return seconds


def compare(title: str, seconds: Callable[[Path], float], lead: Path) -> None:
    rounds = [(seconds(lead), seconds(lead.parent)) for _ in range(REPEATS)]
    alone, whole = map(median, zip(*rounds, strict=True))
    print(f"{title:<12}{alone:>12.2f}{whole:>10.2f}{whole / alone:>7.2f}", flush=True)


def step_through(browser: Browser, folder: Path) -> None:
    with running_server((*SERVE, str(folder))) as url:
        visitor, sizes = Visitor(browser, url), []
        visitor.open("/")
        for number in range(1, STEPS + 1):
            visitor.choose("Stage", f"{2 * number - 1}/{2 * STAGES} Pass{number}")
            sizes.append(f"{server_mebibytes():.0f}")
        print(f"Server MiB after each of {STEPS} stages: {' '.join(sizes)}", flush=True)
        visitor.context.close()


def close_while_reading(browser: Browser, lead: Path) -> None:
    with running_server() as url:
        server = next(child for child in psutil.Process().children() if "serve" in child.cmdline())
        visitor = Visitor(browser, url)
        visitor.open("/memory")  # So that its imports do not count.
        visitor.open("/")
        before = server_mebibytes()
        visitor.page.locator("input[type=file]").set_input_files(sorted(lead.parent.glob("ge_proto*"))[-STEPS:])
        visitor.page.locator(".reading").wait_for()
        during, start = server_mebibytes(), server.cpu_times().user
        visitor.context.close()
        time.sleep(RECONNECT_SECONDS + 3)
        print(
            f"A tab is closed while {STEPS} uploaded stages open: {server.cpu_times().user - start:.2f} CPU s follow. "
            f"Server MiB before, during and after: {before:.0f} {during:.0f} {server_mebibytes():.0f}"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as name, running_browser() as browser:
        lead = write_folder(Path(name), int(sys.argv[1]) if sys.argv[1:] else NODES)
        size = lead.stat().st_size
        print(f"The lead has {size / 1e6:.1f} MB, and the folder {2 * STAGES * size / 2**30:.1f} GiB")
        print(f"{'':<12}{'lead alone':>12}{'folder':>10}{'ratio':>7}   (seconds to the verdict, median of {REPEATS})")
        compare("--summary", summary_seconds, lead)
        compare("the page", lambda path: page_seconds(browser, path), lead)
        step_through(browser, lead.parent)
        close_while_reading(browser, lead)


if __name__ == "__main__":
    main()
