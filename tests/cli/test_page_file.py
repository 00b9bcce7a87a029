import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from explorer.cli import app

CASE = json.dumps({"version": 1, "kind": "view", "sizes": [2, 3], "strides": [3, 1]})
OLD_PAGE = "<!DOCTYPE html><title>old</title>"
FILES = {"a.json": CASE, "b.json": CASE, "good.html": OLD_PAGE}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("report a.json -o ./a.json", "input"),
        ("report -o a.json b.json", "HTML"),
        ("report . -o b.json", "HTML"),
        ("report a.json good.html -o good.html", "input"),
        ("report typo.json -o good.html", "nothing"),
        ("report typo.json -o new.html", "nothing"),
        ("handout strides -o a.json", "HTML"),
    ],
)
def test_no_file_is_lost_to_a_slip(folder, arguments, word):
    outcome = CliRunner().invoke(app, arguments.split())
    assert (outcome.exit_code, word in outcome.stderr, contents(folder)) == (2, True, FILES)


def test_an_earlier_page_is_replaced(folder):
    assert CliRunner().invoke(app, ["report", "a.json", "-o", "good.html"]).exit_code == 0
    assert "Dense layout" in contents(folder)["good.html"]
    assert contents(folder).keys() == FILES.keys()


def test_a_write_that_fails_leaves_the_earlier_page(folder, request):
    resource = pytest.importorskip("resource")
    outcome = subprocess.run(
        [sys.executable, "-B", "-m", "explorer", "report", folder / "a.json", "-o", folder / "good.html"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        cwd=request.config.rootpath,
        capture_output=True,
        text=True,
    )
    assert (outcome.returncode, "cannot write" in outcome.stderr, contents(folder)) == (2, True, FILES)
