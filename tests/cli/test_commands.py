import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from explorer.cli import app
from explorer.formats.samples import sample_paths

DENSE = {"version": 1, "kind": "view", "name": "dense", "sizes": [2, 3], "strides": [3, 1]}
OVERLAPPING = DENSE | {"name": "overlapping", "strides": [1, 1]}
MALFORMED = DENSE | {"name": "malformed", "strides": [1]}


def run(*arguments, cases=()):
    return CliRunner().invoke(app, list(arguments), input="\n".join(map(json.dumps, cases)))


@pytest.mark.parametrize(("case", "exit_code"), [(DENSE, 0), (OVERLAPPING, 1), (MALFORMED, 2)])
def test_the_exit_status_tells_errors_from_invalid_input(case, exit_code):
    assert run("analyze", "-", cases=[case, DENSE]).exit_code == exit_code


def test_json_reports_come_in_input_order_and_a_bad_case_stops_no_other():
    lines = run("analyze", "-", "--json", "--replay", cases=[MALFORMED, OVERLAPPING, DENSE]).stdout.splitlines()
    assert [(report["name"], report["status"], report["replay"]) for report in map(json.loads, lines)] == [
        ("malformed", "invalid", None),
        ("overlapping", "rejected", None),
        ("dense", "ok", None),
    ]


def test_json_holds_the_replay_when_it_is_asked_for():
    roll = {"version": 1, "kind": "roll", "shape": [3, 4], "shifts": [1], "dims": [0], "dtype": "int32"}
    outcome = json.loads(run("analyze", "-", "--json", "--replay", cases=[roll]).stdout)["replay"]
    assert (outcome["checked"], outcome["total"], outcome["mismatches"]) == (12, 12, 0)


def test_a_name_is_neither_markup_nor_a_terminal_command():
    printed = run("analyze", "-", "--why", cases=[DENSE | {"name": "[red]x[/red]\x1b[2J"}]).stdout
    assert "[red]x[/red]\\x1b[2J" in printed
    assert "Dense layout" in printed
    assert "Was a gap found?" in printed


def test_long_lines_wrap_between_words_and_stay_indented(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    lines = run("analyze", "-", cases=[OVERLAPPING]).stdout.splitlines()[1:-1]
    [report] = map(json.loads, run("analyze", "-", "--json", cases=[OVERLAPPING]).stdout.splitlines())
    assert all(line.startswith("  ") and len(line) <= 40 for line in lines)
    assert report["findings"][0]["message"] in " ".join(line.strip() for line in lines)


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colours_unless_it_asks_for_none(no_color, is_coloured):
    outcome = CliRunner().invoke(app, ["analyze", "-"], json.dumps(DENSE), env={"NO_COLOR": no_color}, color=True)
    assert ("\x1b[32m" in outcome.stdout) == is_coloured


def test_convert_prints_the_good_cases_and_complains_of_the_rest():
    outcome = run("convert", "-", cases=[DENSE, MALFORMED])
    assert (json.loads(outcome.stdout), outcome.exit_code) == (DENSE, 2)
    assert "2 sizes and 1 stride" in outcome.stderr


def test_a_missing_file_is_named(tmp_path):
    outcome = run("analyze", str(tmp_path / "absent.json"), "--json")
    assert outcome.exit_code == 2
    assert "absent.json: No such file" in outcome.stdout


@pytest.mark.parametrize("kind", ["view", "gather", "roll"])
def test_a_numeric_case_imports_no_heavy_library(kind):
    path = next(path for path in sample_paths(kind).values() if "s0" not in path.read_text(encoding="utf-8"))
    command = [sys.executable, "-X", "importtime", "-m", "explorer", "analyze", str(path)]
    log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pydantic" in imported
    assert imported.isdisjoint({"streamlit", "plotly", "pandas", "sympy", "numpy", "networkx", "rich"})


def test_suggestions_hold_a_case_that_is_accepted():
    [best] = json.loads(run("analyze", "-", "--json", "--suggest", cases=[OVERLAPPING]).stdout)["suggestions"]
    assert (best["title"], best["case"]["strides"]) == ("Make x contiguous", [3, 1])
    assert "x = x.contiguous()" in run("analyze", "-", "--suggest", cases=[OVERLAPPING]).stdout


def test_a_report_holds_every_case_and_says_where_it_cannot_be_written(tmp_path):
    page = tmp_path / "page.html"
    assert run("report", "-", "-o", str(page), cases=[DENSE, MALFORMED]).exit_code == 2
    assert all(text in page.read_text(encoding="utf-8") for text in ("Dense layout", "2 sizes and 1 "))
    assert "cannot write" in run("report", "-", "-o", str(tmp_path / "absent" / "page.html"), cases=[DENSE]).stderr
