"""From the Enter key to the painted main picture in Chromium, beside a bare Streamlit page."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from scripts.browser import LOOPBACK, Visitor, running_browser, running_server

EDITS = 15
WARM_UP_EDITS = 2
BARE_SERVER = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("_bare_page.py"))),
    *("--server.address", LOOPBACK, "--server.headless", "true", "--runner.postScriptGC", "false"),
    *("--browser.gatherUsageStats", "false", "--server.fileWatcherType", "none"),
)

# Types and presses Enter in one task, then waits for the frame after the one in which the drawn figure changed.
_TIMED_EDIT = """async (field, text) => {
    const frame = () => new Promise(requestAnimationFrame);
    const drawn = () => {
        const plot = document.querySelector('.js-plotly-plot');
        return plot?._fullData && plot.ariaBusy !== 'true' ? plot.drawnText ?? String(plot._fullData[0].y[0]) : null;
    };
    const before = drawn();
    field.focus();
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, text);
    field.dispatchEvent(new Event('input', { bubbles: true }));
    await frame();
    const start = performance.now();
    for (const type of ['keydown', 'keypress']) {
        field.dispatchEvent(new KeyboardEvent(type, { key: 'Enter', keyCode: 13, charCode: 13, bubbles: true }));
    }
    while ([before, null].includes(drawn())) {
        if (performance.now() - start > 20000) throw new Error('the picture did not change');
        await frame();
    }
    await frame();
    return performance.now() - start;
}"""


@dataclass(frozen=True)
class Edit:
    """A field of a page, and two texts to alternate between. `tab` is the sidebar's tab that holds the field."""

    address: str
    field: str
    texts: tuple[str, str]
    tab: str = ""


PAGES = {
    "View": Edit("/view", "Strides", ("10, 1", "11, 1")),
    "Gather": Edit("/gather", "Index sizes", ("4, 4", "4, 3")),
    "Graph": Edit("/graph", "Size of axis 0", ("30000", "32000"), tab="Axes"),
    "Roll": Edit("/roll", "Shifts", ("4, 6", "4, 5")),
    "Split": Edit("/split", "Shape", ("4, 6", "4, 5")),
    "API": Edit("/api", "GM offset", ("128", "64")),
    "Memory": Edit("/memory", "Offset", ("1051136", "1051648")),
}
# 10^3 elements, then 10^12.
SCALES = {
    "View": [
        Edit("/view?sample=trillion_elements", "Sizes", (f"{n}, {m}, 20", f"{n}, {m}, 21"))
        for n, m in ((5, 10), (5 * 10**7, 1000))
    ],
    "Gather": [Edit("/gather", "Index sizes", (f"4, {n}", f"4, {n + 1}")) for n in (250, 25 * 10**10)],
    "Roll": [
        Edit("/roll?sample=trillion_element_roll", "Shape", (f"{n}, {n + 1}, {m}", f"{n}, {n}, {m}"))
        for n, m in ((10, 10), (1000, 10**6))
    ],
}


def timed_edits(visitor: Visitor, edit: Edit) -> Iterator[float]:
    visitor.open(edit.address)
    if edit.tab:
        visitor.tab(edit.tab)
    visitor.page.locator(".js-plotly-plot").first.wait_for()
    for text in cycle(edit.texts):
        visitor.page.bring_to_front()
        milliseconds = visitor.page.get_by_role("textbox", name=edit.field, exact=True).evaluate(_TIMED_EDIT, text)
        visitor.settle()
        yield milliseconds


def median_milliseconds(browser: Browser, *edits: tuple[str, Edit]) -> list[float]:
    """Return the time of each edit on its server. They take turns, since the machine's speed drifts."""
    visitors = [Visitor(browser, url) for url, _ in edits]
    rounds = zip(*map(timed_edits, visitors, (edit for _, edit in edits)), strict=True)
    times = list(islice(rounds, WARM_UP_EDITS, WARM_UP_EDITS + EDITS))
    for visitor in visitors:
        visitor.context.close()
    return [median(each) for each in zip(*times, strict=True)]


def main() -> None:
    with running_server() as url, running_server(BARE_SERVER, "--server.port") as bare, running_browser() as browser:
        print(f"{'page':<8}{'bare ms':>9}{'ours ms':>9}{'ratio':>7}   (median of {EDITS} edits)")
        for name, edit in PAGES.items():
            floor, ours = median_milliseconds(browser, (bare, Edit("/", "Height", ("4", "5"))), (url, edit))
            print(f"{name:<8}{floor:>9.0f}{ours:>9.0f}{ours / floor:>7.2f}")
        print(f"\n{'page':<8}{'10^3 ms':>9}{'10^12 ms':>9}{'ratio':>7}")
        for name, edits in SCALES.items():
            small, huge = median_milliseconds(browser, *((url, edit) for edit in edits))
            print(f"{name:<8}{small:>9.0f}{huge:>9.0f}{huge / small:>7.2f}")


if __name__ == "__main__":
    main()
