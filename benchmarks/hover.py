"""From a move of the pointer to the painted frame in which its partners are lit, in Chromium."""

from statistics import median

from scripts.browser import Visitor, running_browser, running_server

MOVES = 30
PAUSE_MILLISECONDS = 80
# An address, its chart and the trace to point at.
PICTURES = (
    ("/view", "elements", "elements"),
    ("/view?sample=attention_heads", "elements", "elements"),
    ("/gather", "gather-elements", "output"),
    ("/gather?sample=gpt2_token_embedding", "gather-elements", "output"),
    ("/roll", "elements", "source"),
    ("/roll?sample=swin_window_shift", "elements", "source"),
    ("/split", "slices", "input"),
    ("/split?sample=split_qkv_prefill", "slices", "input"),
)

# An event's time stamp is from before it waited in the queue. A task posted from a frame runs after its painting.
_TIME_MOVES = """(plot) => {
    window.hoverTimes = [];
    plot.addEventListener('mousemove', ({ timeStamp }) => requestAnimationFrame(() => {
        setTimeout(() => hoverTimes.push(performance.now() - timeStamp));
    }));
}"""


def hover_milliseconds(visitor: Visitor, chart: str, trace: str) -> list[float]:
    plot = visitor.chart(chart)
    plot.evaluate(_TIME_MOVES)
    for move in range(MOVES):
        row, column = move % 3, move % 2
        lit = visitor.point_at(plot, trace, column, row)
        if f"{trace} {row} {column}" not in lit or len(lit) < 2:
            raise RuntimeError(f"no partner of {trace} [{row}, {column}] was lit")
        visitor.page.wait_for_timeout(PAUSE_MILLISECONDS)
    times: list[float] = visitor.page.evaluate("hoverTimes")
    return times


def main() -> None:
    print(f"{'address':<40}{'median ms':>10}{'worst ms':>10}{'messages':>10}   ({MOVES} moves)")
    with running_server() as url, running_browser() as browser:
        visitor = Visitor(browser, url)
        for address, chart, trace in PICTURES:
            visitor.start_afresh()
            visitor.open(address)
            sent = visitor.sent_messages
            times = hover_milliseconds(visitor, chart, trace)
            print(f"{address:<40}{median(times):>10.0f}{max(times):>10.0f}{visitor.sent_messages - sent:>10}")


if __name__ == "__main__":
    main()
