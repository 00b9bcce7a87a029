"""The Chinese lessons: they match the English ones part by part, and hold only words."""

import re
import string
from pathlib import Path

import pytest
from typer.testing import CliRunner

from explorer.cli import app
from explorer.core.errors import CaseError
from explorer.course.catalogue import FOLDER_VARIABLE, LESSONS_FOLDER, course, wording_of
from explorer.course.lesson_html import lesson_facts, prose_html
from explorer.course.parsing import read_lesson
from explorer.course.translation import labels_of, page_wording, read_translation

LESSONS = course()
HAN = re.compile("[\u4e00-\u9fff]")
ROLL = (LESSONS_FOLDER / "07-roll.md").read_text(encoding="utf-8")
ROLL_IN_CHINESE = (LESSONS_FOLDER / "zh-CN" / "07-roll.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("slug", LESSONS)
def test_every_part_of_a_lesson_is_translated(slug):
    lesson = LESSONS[slug]
    say = wording_of(lesson, "zh-CN")
    prose = [block.content for block in lesson.blocks if isinstance(block.content, str)]
    worded_labels = [label for label in labels_of(lesson) if not re.fullmatch(r"\d+|x[^ ].*|x", label)]
    assert [text for text in (lesson.title, *prose, *worded_labels) if not HAN.search(say(text))] == []
    assert "模型翻译" in say.note


@pytest.mark.parametrize("slug", LESSONS)
def test_no_emphasis_is_left_as_stars(slug):
    """Markdown does not close emphasis between Chinese punctuation and a letter."""
    facts = lesson_facts(LESSONS[slug])
    pages = "".join(prose_html(text, facts) for text in wording_of(LESSONS[slug], "zh-CN").texts.values())
    assert "**" not in re.sub("<code>.*?</code>", "", pages)


@pytest.mark.parametrize(
    ("written", "changed", "message"),
    [
        ("Here {{rows.block_dim}}", "## Block dim\n\nHere {{rows.block_dim}}", "the same headings are needed"),
        ('figures = "roll.elements"\n```\n', 'figures = "roll.elements"\n```\n\nMore.\n', "a paragraph is needed"),
        ('name = "aligned"', 'name = "lined_up"', "the block named 'lined_up' is needed here, as on line"),
        ("{{rows.block_dim}}", "{{rows.tiling_key}}", "rows.block_dim differs"),
        ("goals = [\n", 'goals = [\n{ say = "New", fact = "status", equals = "ok" },\n', "goals: a translation of"),
        ("Rows of 64 numbers", "Rows of 64 values", "no label 'Rows of 64 numbers'; did you mean"),
        (ROLL[ROLL.index("```question") : ROLL.index("```challenge")], "", "the block named 'aligned' is needed"),
    ],
)
def test_a_lesson_that_changes_is_noticed_by_its_translation(written, changed, message):
    lesson = read_lesson(ROLL.replace(written, changed), Path("07-roll.md"))
    with pytest.raises(CaseError, match=rf"zh-CN/07-roll.md, line \d+: .*{re.escape(message)}"):
        read_translation(ROLL_IN_CHINESE, Path("zh-CN/07-roll.md"), lesson)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        (ROLL_IN_CHINESE.replace('"image"', '"image"\nsample = "small_image_roll"'), "sample: unknown field"),
        (ROLL_IN_CHINESE + "\n结束。\n", "07-roll.md ends before this part"),
    ],
    ids=["a case", "a paragraph"],
)
def test_a_translation_adds_nothing_of_its_own(changed, message):
    with pytest.raises(CaseError, match=message):
        read_translation(changed, Path("zh-CN/07-roll.md"), LESSONS["roll"])


def test_the_words_around_a_lesson_are_in_use_and_keep_their_fields():
    package = LESSONS_FOLDER.parents[1]
    source = "".join(
        path.read_text("utf-8") for part in ("course", "ui/pages/learn") for path in (package / part).glob("*.py")
    )
    texts = page_wording("zh-CN").texts
    assert [english for english in texts if english not in source] == []
    assert {found[1] for found in re.findall(r"""say\(\s*(["'])(.+?)\1""", source)} <= texts.keys()
    for english, chinese in texts.items():
        fields = [{name for _, name, _, _ in string.Formatter().parse(text) if name} for text in (english, chinese)]
        assert fields[0] == fields[1]


def test_a_teachers_lesson_does_not_get_the_translation_of_the_one_that_it_replaces(tmp_path, monkeypatch):
    (tmp_path / "07-roll.md").write_text(ROLL, encoding="utf-8")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    lesson = course()["roll"]
    assert wording_of(lesson, "zh-CN")(lesson.title) == lesson.title
    (tmp_path / "zh-CN").mkdir()
    (tmp_path / "zh-CN" / "07-roll.md").write_bytes(ROLL_IN_CHINESE.replace("\n", "\r\n").encode("utf-8-sig"))
    say = wording_of(lesson, "zh-CN")
    assert (say(lesson.title), say.note) == ("Roll 的分核与分块", "")


def test_the_command_writes_a_handout_in_chinese(tmp_path):
    page = tmp_path / "page.html"
    refused = CliRunner().invoke(app, ["handout", "roll", "-o", str(page), "--language", "fr"])
    assert (refused.exit_code, "en and zh-CN" in refused.output, page.exists()) == (2, True, False)
    assert CliRunner().invoke(app, ["handout", "roll", "-o", str(page), "--language", "zh"]).exit_code == 0
    written = page.read_text(encoding="utf-8")
    assert all(text in written for text in ('<html lang="zh-CN">', "<summary>解答</summary>", "向右的位移: 8"))
