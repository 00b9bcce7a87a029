"""Open every page, lesson, reference entry and picture of a sample at three window sizes.

It lists what is clipped, overlapping, tiny or below the fold. Patterns such as `^/roll` narrow it to those addresses.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from explorer.core.kinds import KINDS
from explorer.course.catalogue import course
from explorer.course.translation import LANGUAGES
from explorer.formats.reference import code_entries, quirks
from explorer.formats.samples import sample_paths
from scripts.browser import Visitor, running_browser, running_server

SIZES = ((1366, 768), (1920, 1080), (390, 844))
MOST_FAULTS_OF_A_SCREEN = 4
_FAULTS = Path(__file__).with_name("layout_faults.js").read_text(encoding="utf-8")


def addresses() -> Iterator[str]:
    yield from ("/", "/compare")
    yield from (f"/{KINDS[path.parent.name].name}?sample={name}" for name, path in sample_paths().items())
    yield from (f"/learn?lesson={slug}&language={language}" for slug in course() for language in LANGUAGES)
    yield from (f"/reference?code={code}" for code in code_entries())
    yield from (f"/reference?quirk={slug}" for slug in quirks())


def faults_at(visitor: Visitor, address: str) -> Iterator[str]:
    visitor.open(address)
    visitor.main.locator(".stHtml:visible").first.wait_for()
    visitor.settle()
    pictures = visitor.main.locator('[class*="-tabs-pictures"] [role=tablist]').first.get_by_role("tab")
    for tab in pictures.all_inner_texts() or [""]:
        if tab:
            visitor.tab(tab)
        for fault in visitor.page.evaluate(_FAULTS)[:MOST_FAULTS_OF_A_SCREEN]:
            yield f"{address}#{tab}  {fault}"


def main() -> None:
    wanted = [address for address in addresses() if re.search("|".join(sys.argv[1:]), address)]
    count = 0
    with running_server() as url, running_browser() as browser:
        for size in SIZES:
            visitor = Visitor(browser, url, size=size)
            for fault in (fault for address in wanted for fault in faults_at(visitor, address)):
                print(f"{size[0]} {fault}", flush=True)
                count += 1
            visitor.context.close()
    print(f"{count} faults at {len(wanted)} addresses")
    sys.exit(bool(count))


if __name__ == "__main__":
    main()
