"""Twenty browser sessions editing at once: errors, mixed-up cases, and the server's memory."""

import time

import psutil

from scripts.browser import Visitor, running_browser, running_server

SESSIONS = 20
SECONDS = 60
READINGS = 4


def server_mebibytes() -> float:
    server = next(child for child in psutil.Process().children() if "serve" in child.cmdline())
    return server.memory_info().rss / 2**20


def edit_all(visitors: list[Visitor], turn: int) -> int:
    """Give every session a stride of its own before waiting for any, and count those that do not show theirs."""
    strides = [1000 * (number + 1) + turn for number in range(len(visitors))]
    for visitor, stride in zip(visitors, strides, strict=True):
        visitor.page.get_by_role("textbox", name="Strides").fill(f"{stride}, 1")
    faults = 0
    for visitor, stride in zip(visitors, strides, strict=True):
        visitor.verdict.filter(has_text=f"{turn:03} leaves a gap").wait_for()
        faults += f"stride {stride} " not in visitor.verdict.inner_text()
        faults += visitor.page.get_by_test_id("stException").count()
    return faults


def main() -> None:
    with running_server() as url, running_browser() as browser:
        visitors = [Visitor(browser, url) for _ in range(SESSIONS)]
        for visitor in visitors:
            visitor.open("/view")
        print(f"{'seconds':>8}{'edits':>7}{'faults':>8}{'server MiB':>12}")
        start, turn, faults = time.monotonic(), 0, 0
        for reading in range(READINGS + 1):
            while time.monotonic() - start < SECONDS * reading / READINGS:
                turn += 1
                faults += edit_all(visitors, turn)
            print(f"{time.monotonic() - start:>8.0f}{turn * SESSIONS:>7}{faults:>8}{server_mebibytes():>12.0f}")


if __name__ == "__main__":
    main()
