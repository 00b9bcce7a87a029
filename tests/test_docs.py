import doctest
import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from explorer import analyze
from explorer.cli import app
from explorer.formats.reading import read_text

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(language):
    return [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page in PAGES
        for token in MarkdownIt().parse(page.read_text(encoding="utf-8"))
        if token.type == "fence" and token.info == language
    ]


@pytest.fixture(autouse=True)
def _in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("text", examples("json") + examples("csv"))
def test_a_case_in_the_docs_is_well_formed(text):
    assert [report.verdict.reason for report in analyze(read_text(text)) if report.status == "invalid"] == []


@pytest.mark.parametrize("session", examples("pycon"))
def test_python_in_the_docs_prints_what_is_shown(session):
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(session, {}, "docs", None, 0))
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


@pytest.mark.parametrize("session", examples("console"))
def test_a_command_in_the_docs_prints_what_is_shown(session):
    command, _, shown = session.partition("\n")
    printed = CliRunner().invoke(app, shlex.split(command.removeprefix("$ cann-explorer"))).stdout
    assert printed.split() == shown.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_the_readme_lists_every_page(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or page.relative_to(ROOT).as_posix() in PAGES[0].read_text(encoding="utf-8")
