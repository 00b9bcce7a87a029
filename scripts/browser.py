"""A real server and a real Chromium, for browser tests, benchmarks and screenshots."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, Request, WebSocket, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
LOOPBACK = "127.0.0.1"
SERVE = (sys.executable, "-m", "explorer", "serve")
TIMEOUT_SECONDS = 60
PAUSE_MILLISECONDS = 400  # Streamlit commits a text after 250.

# No other host can be reached. Intercepting requests would do that too, but it turns the cache off.
_BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
]
_IS_IDLE = """() => document.querySelector('[data-test-script-state=notRunning]')
    && !window.keeper?.isAsked && (window.keeper || !document.querySelector('.st-key-unseen-page'))
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], .chart:not([aria-busy=false])')
    && !document.getAnimations().some((animation) => animation.transitionProperty?.includes('width'))
    && [...document.querySelectorAll('.chart')].every(
        (plot) => !plot.offsetParent || Math.abs(plot.clientWidth - plot._fullLayout.width) < 1)"""
_PIXEL_OF_POINT = """(plot, [name, x, y]) => {
    const trace = plot._fullData.find((each) => each.name === name);
    const [across, down] = [trace.xaxis, trace.yaxis].map((id) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`]);
    const { left, top, width } = plot.getBoundingClientRect();
    const scale = width / plot.clientWidth;
    return [left + scale * (across._offset + across.d2p(x)), top + scale * (down._offset + down.d2p(y))];
}"""
_NAMES_OF_CELLS = """(cells) => cells.map(
    (cell) => cell.dataset.cell + (cell.hasAttribute('stroke-dasharray') ? ' dashed' : ''))"""


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running_server(
    command: Sequence[str] = SERVE, port_flag: str = "--port", cwd: str | None = None, port: int | None = None
) -> Iterator[str]:
    """Start the app, on a free port unless one is given, and give its address."""
    port = port or free_port()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*command, port_flag, str(port)], stdout=log, stderr=log, cwd=cwd)
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"the server did not start:\n{log.read()}")
                time.sleep(0.1)
            yield f"http://{LOOPBACK}:{port}"
        finally:
            process.kill()
            process.wait()


@contextmanager
def running_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_BROWSER_FLAGS)


class Visitor:
    """One person at the app. Each action returns once the page has been redrawn. Outside requests are blocked."""

    def __init__(
        self,
        browser: Browser,
        base_url: str,
        theme: Literal["light", "dark"] = "light",
        size: Sequence[int] = (1366, 768),
        locale: str = "en-US",
    ) -> None:
        self.base_url = base_url
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, color_scheme=theme, reduced_motion="reduce", locale=locale
        )
        self.context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        self.context.on("request", self._note_request)
        self.start_afresh()

    def start_afresh(self) -> None:
        """Close every tab and open a blank one. The browser keeps the scripts that it has cached."""
        for page in self.context.pages:
            page.close()
        self.outside_requests: list[str] = []
        self.finished_runs = 0
        self.sent_messages = 0
        self.received_bytes = 0
        self.page: Page = self.context.new_page()
        self.page.on("websocket", self._listen)

    @property
    def verdict(self) -> Locator:
        return self.page.locator(".verdict").first

    @property
    def sidebar(self) -> Locator:
        return self.page.get_by_test_id("stSidebar")

    @property
    def main(self) -> Locator:
        return self.page.get_by_test_id("stMain")

    def open(self, address: str) -> None:
        """Load a path, such as `/view?sample=sliced_rows`, or a whole link, in a new session."""
        with self.rerun():
            self.page.goto(address if address.startswith("http") else self.base_url + address)
            self.main.get_by_test_id("stElementContainer").first.wait_for(state="attached")

    def settle(self) -> None:
        """Wait until the script has ended and every chart is drawn, and has stayed so for a moment."""
        for _ in range(2):
            self.page.wait_for_timeout(60)
            self.page.wait_for_function(_IS_IDLE)

    @contextmanager
    def rerun(self) -> Iterator[None]:
        """Wrap an action that makes the page run again, and wait until it is redrawn."""
        with self.answer():
            yield
        self.settle()

    @contextmanager
    def answer(self) -> Iterator[None]:
        """Wrap an action that makes the page run again, and wait only for the server."""
        runs = self.finished_runs
        yield
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self.finished_runs == runs:
            if time.monotonic() > deadline:
                raise TimeoutError("the page did not run again")
            self.page.wait_for_timeout(15)

    def reload(self) -> None:
        with self.rerun():
            self.page.reload()

    def field(self, label: str) -> Locator:
        return self.page.get_by_role("textbox", name=label, exact=True)

    def type_slowly(self, label: str, text: str) -> None:
        """Type over a field's text key by key, pausing after each for long enough that it is committed. Then Enter."""
        self.field(label).select_text()
        for key in text:
            self.page.keyboard.type(key)
            self.page.wait_for_timeout(PAUSE_MILLISECONDS)
        self.settle()
        with self.rerun():
            self.page.keyboard.press("Enter")

    def type(self, label: str, text: str, nth: int = 0) -> None:
        field = self.field(label).nth(nth)
        with self.rerun():
            field.fill(text)
            field.blur()

    def choose(self, label: str, option: str, nth: int = 0) -> None:
        box = self.page.get_by_role("combobox", name=label).nth(nth)
        box.click()
        box.fill(option)
        with self.rerun():
            self.page.get_by_role("option", name=option, exact=True).click()

    def press(self, button: str) -> None:
        with self.rerun():
            self.page.get_by_role("button", name=button).filter(visible=True).first.click()

    def tab(self, name: str) -> None:
        tab = self.page.get_by_role("tab", name=name, exact=True)
        if tab.get_attribute("aria-selected") != "true":
            with self.rerun():
                tab.click()

    def chart(self, name: str) -> Locator:
        return self.page.locator(f'.chart[data-chart="{name}"]')

    def trace(self, chart: str, name: str) -> Any:
        """Return a drawn trace's data."""
        return self.chart(chart).evaluate("(plot, name) => plot.data.find((each) => each.name === name)", name)

    def point_at(self, plot: Locator, trace: str, x: float, y: float) -> list[str]:
        """Move the pointer to data coordinates of a named trace, and return the cells that are then lit."""
        plot.scroll_into_view_if_needed()
        self.page.mouse.move(*plot.evaluate(_PIXEL_OF_POINT, [trace, x, y]))
        return self.lit_cells(plot)

    def lit_cells(self, plot: Locator) -> list[str]:
        """Return each as `TRACE ROW COLUMN`, with `dashed` after it if it is."""
        cells: list[str] = plot.locator(".partners > g").evaluate_all(_NAMES_OF_CELLS)
        return cells

    def click_point(self, chart: str, trace: str, x: float, y: float, hover: str = "") -> None:
        """Click at data coordinates of a named trace, once a hover label that holds `hover` has appeared."""
        plot = self.chart(chart)
        plot.scroll_into_view_if_needed()
        left, top = plot.evaluate(_PIXEL_OF_POINT, [trace, x, y])
        self.page.mouse.move(left + 1, top)
        self.page.wait_for_timeout(60)  # Plotly throttles hovering.
        self.page.mouse.move(left, top)
        plot.locator(".hovertext", has_text=hover).first.wait_for()
        with self.rerun():
            self.page.mouse.down()
            self.page.mouse.up()

    def open_share_link(self) -> None:
        """Open the Share tab's link as someone else would: in a new tab, which has kept nothing."""
        link = self.share_link()
        self.start_afresh()
        self.open(link)

    def share_link(self) -> str:
        self.tab("Share")
        return self.main.locator("code", has_text="?case=").first.inner_text()

    def _note_request(self, request: Request) -> None:
        if urlsplit(request.url).hostname not in (LOOPBACK, None):
            self.outside_requests.append(request.url)

    def _listen(self, websocket: WebSocket) -> None:
        websocket.on("framereceived", self._note_message)
        websocket.on("framesent", self._note_sending)

    def _note_sending(self, _: bytes | str) -> None:
        self.sent_messages += 1

    def _note_message(self, frame: bytes | str) -> None:
        self.received_bytes += len(frame)
        # Not read off the page: a busy browser may never show the running state of a short run.
        if isinstance(frame, bytes) and (message := ForwardMsg.FromString(frame)).HasField("script_finished"):
            self.finished_runs += message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
