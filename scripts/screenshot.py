"""Make the README's screenshot: `make screenshot`."""

from pathlib import Path

from scripts.browser import Visitor, running_browser, running_server

SCREENSHOT = Path(__file__).parents[1] / "docs" / "screenshot.png"


def main() -> None:
    with running_server() as url, running_browser() as browser:
        visitor = Visitor(browser, url)
        visitor.open("/gather")
        visitor.page.screenshot(path=SCREENSHOT)


if __name__ == "__main__":
    main()
