"""Lessons as a teacher writes them: their faults, their prose and their handouts."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from explorer.cli import app
from explorer.core.errors import CaseError
from explorer.course.catalogue import FOLDER_VARIABLE, course, lesson_for_finding
from explorer.course.checks import check_lesson
from explorer.course.handout import handout_page
from explorer.course.lesson_html import lesson_facts, prose_html
from explorer.course.parsing import read_lesson

LESSON = """```lesson
title = "Padded <rows>"
summary = "A gap."
minutes = 2
findings = ["view.overlap", "roll.*"]
```

The rows are
{{rows.layout}}.

```challenge
name = "rows"
case = { kind = "view", sizes = [2, 4], strides = [6, 1] }
task = "Close the gap."
controls = [{ label = "Pitch", field = "strides.0" }]
goals = [{ say = "It is dense", fact = "layout", equals = "dense" }]
hint = "Count a row."
solution = { Pitch = 4 }
figures = "walk"
```

```question
name = "pasted"
text = "torch.empty(s0, s1, s2, s3)"
ask = "Which class?"
options = ["dense", "strided"]
answer = "layout"
explain = "A size is symbolic."
```
"""


def read(text=LESSON):
    return read_lesson(text, Path("rows.md"))


@pytest.mark.parametrize(
    ("written", "mistyped", "message"),
    [
        ("```lesson", "```toml", "line 1: a lesson has one ```lesson block"),
        ("minutes = 2", 'minutes = "2"', "line 4: minutes: must be a whole number"),
        ("rows.layout", "rows.layuot", "line 9: 'rows.layuot' has no field 'layuot'; did you mean 'layout'?"),
        ("```challenge", "```chalenge", "line 11: unknown block 'chalenge'; did you mean 'challenge'?"),
        ('"Close the gap."', '"Close the gap.', "line 14: not valid TOML"),
        ("hint =", "hnit =", "line 17: hnit: unknown field; did you mean 'hint'?"),
        ('field = "strides.0"', 'field = "strides.2"', "line 11: 'strides.2' has no field '2'; the list has 2"),
        (', equals = "dense"', "", "line 16: goals[0]: a goal needs `equals`"),
        ("Pitch = 4", "pitch = 4", "line 18: solution: no control is labelled 'pitch'"),
        ("Pitch = 4", "Pitch = 5", "line 11: solution: it misses the goal 'It is dense': layout is strided"),
        ("[6, 1]", "[4, 1]", "line 11: goals: they are all met at the start"),
        ("[6, 1]", "[6]", "line 11: case: "),
        (
            '"walk"',
            '"stroll"',
            "line 11: figures: this case has no figure 'stroll'; it has 'view.elements' (Elements and",
        ),
        ('name = "pasted"', 'name = "rows"', "line 22: name: an earlier block is named 'rows' too"),
        ('text = "torch.empty(s0, s1, s2, s3)"', 'sample = "slice_rows"', "line 24: sample: none is named"),
        ('text = "torch.empty(s0, s1, s2, s3)"', "case = 3", "line 24: case: must be a table"),
        ('["dense", "strided"]', '["dense", "sparse"]', "line 22: options: the analysis answers strided"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(written, mistyped, message):
    with pytest.raises(CaseError, match=re.escape(f"rows.md, {message}")):
        check_lesson(read(LESSON.replace(written, mistyped)))


def test_prose_follows_the_controls_and_facts_stay_text():
    lesson = read()
    assert ">strided<" in prose_html("{{rows.layout}}", lesson_facts(lesson))
    assert ">dense<" in prose_html("{{rows.layout}}", lesson_facts(lesson, {"rows": {"Pitch": 4}}))
    assert ">s1*s2*s3<" in prose_html("*a* {{pasted.strides.0}}", lesson_facts(lesson))
    assert "<code>&lt;b&gt;</code>" in prose_html("`{{a.b}}`", {"a": {"b": "<b>"}})
    assert not re.search("<img|<script", prose_html("<script>1</script> ![x](x.png) <img src=x>", {}))


def test_a_teachers_folder_joins_the_course_and_a_broken_file_stops_no_other(tmp_path, monkeypatch):
    (tmp_path / "11-rows.md").write_bytes(LESSON.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "12-notes.md").write_text("Just notes.")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    lessons = course()
    assert list(lessons)[-3:] == ["debugging", "rows", "notes"]
    assert lessons["rows"].blocks == read().blocks
    assert str(lessons["notes"]).startswith("12-notes.md, line 1")
    assert lesson_for_finding("view.overlap").slug == "rows"
    assert [lesson_for_finding(code).slug for code in ("roll.no_op", "roll.idle_cores")] == ["rows", "roll"]


def test_a_handout_folds_the_answers_away():
    body = handout_page(read()).split("<body>")[1]
    unfolded = re.sub(r"<details.*?</details>", "", body, flags=re.DOTALL)
    for shown in ("Padded &lt;rows&gt;", "Close the gap.", "Which class?", "Pitch: 6", "<figure>"):
        assert shown in unfolded
    for hidden in ("Count a row.", "Pitch: 4", "A size is"):
        assert hidden in body
        assert hidden not in unfolded


def test_the_command_writes_a_handout_or_names_the_fault(tmp_path):
    page, broken = tmp_path / "page.html", tmp_path / "broken.md"
    broken.write_text(LESSON.replace("Pitch = 4", "Pitch = 5"))
    refused = CliRunner().invoke(app, ["handout", str(broken), "-o", str(page)])
    assert (refused.exit_code, page.exists()) == (2, False)
    assert "broken.md, line 11" in refused.output
    assert CliRunner().invoke(app, ["handout", "roll", "-o", str(page)]).exit_code == 0
    assert "Plotly.addFrames" in page.read_text(encoding="utf-8").split("<body>")[1]
