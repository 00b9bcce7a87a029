import doctest
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from explorer import analyze
from explorer.course.checks import check_lesson
from explorer.course.parsing import read_lesson
from explorer.formats.reading import read_text

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "README.zh-CN.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(language):
    return [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page in PAGES
        for token in MarkdownIt().parse(page.read_text(encoding="utf-8"))
        if token.type == "fence" and token.info == language
    ]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_and_the_readme_lists_every_page(page):
    for target, anchor in re.findall(
        r'(?:\]\(|src=")(?!https?:)([^)"#\s]*)#?([\w-]*)', page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists()
        assert not anchor or anchor in anchors_of(path)
    assert page == PAGES[0] or page.relative_to(ROOT).as_posix() in PAGES[0].read_text(encoding="utf-8")


def test_the_lesson_in_the_docs_is_whole():
    [example] = examples("markdown")
    lesson = read_lesson(example.values[0], Path("11-padded.md"))
    check_lesson(lesson)
    assert list(lesson.exhibits) == ["gap"]


def test_the_manual_stays_short():
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in PAGES) <= 15_000
