"""Make the pictures of the README and the guides, by following their steps: `make screenshot`. It needs PyTorch."""

import subprocess
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt

from scripts.browser import Visitor, running_browser, running_server

ROOT = Path(__file__).parents[1]
GUIDES = ROOT / "docs" / "guides"


def code_blocks(page: Path, language: str) -> list[str]:
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


def paste(visitor: Visitor, text: str) -> None:
    visitor.start_afresh()
    visitor.open("/")
    with visitor.rerun():
        visitor.main.get_by_role("textbox").fill(text)
        visitor.main.get_by_role("textbox").blur()
    visitor.press("Open")
    visitor.verdict.wait_for()


def drop_the_guides_scan(visitor: Visitor) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, source in zip(("model.py", "scan.py"), code_blocks(GUIDES / "model.md", "python"), strict=True):
            Path(folder, name).write_text(source, encoding="utf-8")
        subprocess.run([sys.executable, "scan.py"], cwd=folder, check=True)
        visitor.start_afresh()
        visitor.open("/")
        with visitor.rerun():
            visitor.page.locator("input[type=file]").set_input_files(Path(folder, "scan.jsonl"))


def save(visitor: Visitor, name: str) -> None:
    visitor.main.locator(".chart").first.wait_for()
    visitor.page.mouse.move(0, 0)
    visitor.settle()
    visitor.page.screenshot(path=ROOT / "docs" / "pictures" / f"{name}.png")


def main() -> None:
    with running_server() as url, running_browser() as browser:
        visitor = Visitor(browser, url)
        for name, text in {
            "readme": code_blocks(ROOT / "README.md", "python")[0],
            "snippet": code_blocks(GUIDES / "snippet.md", "python")[0],
            "failed-compile": (ROOT / "examples" / "failed_compile.txt").read_text(encoding="utf-8"),
        }.items():
            paste(visitor, text)
            save(visitor, name)
        drop_the_guides_scan(visitor)
        save(visitor, "model")
        visitor.open("/memory?sample=misplaced_gradient")
        save(visitor, "e19999")
        visitor.open("/learn?lesson=roll&language=zh-CN")
        save(visitor, "teaching")


if __name__ == "__main__":
    main()
