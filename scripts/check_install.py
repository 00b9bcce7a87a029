"""Install the project in a new environment, and visit every page from another folder.

`python -m scripts.check_install [PIP ARGUMENT...]` installs the arguments, by default a wheel built from this checkout.
"""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from playwright.sync_api import expect

from explorer.core.kinds import TOPICS
from scripts.browser import TIMEOUT_SECONDS, Visitor, running_browser, running_server

ROOT = Path(__file__).parents[1]
PAGES_WITH_CHARTS = (*(topic.name for topic in TOPICS), "compare", "learn?lesson=strides&language=zh-CN")


def build_wheel(folder: Path) -> str:
    # From a copy, since setuptools would pack whatever an earlier build left in the checkout.
    source = shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, source], check=True)
    shutil.rmtree(source)
    return str(next(folder.glob("*.whl")))


def visit_every_page(command: Path, folder: str) -> None:
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000)
    with running_server((str(command), "serve"), cwd=folder) as url, running_browser() as browser:
        visitor = Visitor(browser, url)
        for path in ("", "reference", *PAGES_WITH_CHARTS):
            visitor.open(f"/{path}")
            expect(visitor.main.locator(".chart svg" if path in PAGES_WITH_CHARTS else ".text").first).to_be_visible()
            expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
            expect(visitor.page.locator("html")).to_have_css("font-size", "15px")  # The theme came along.
            print(f"/{path} is served")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "venv", "bin")
        venv.create(programs.parent, with_pip=True)
        wanted = sys.argv[1:] or [build_wheel(Path(folder))]
        subprocess.run([programs / "pip", "install", "-q", "--no-compile", *wanted], check=True)
        visit_every_page(programs / "cann-explorer", folder)


if __name__ == "__main__":
    main()
