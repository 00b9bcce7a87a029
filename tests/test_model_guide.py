"""The guide from a model to a gate in CI, followed step by step."""

import runpy
import shlex
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from explorer.cli import app
from scripts.screenshot import GUIDES, code_blocks

pytest.importorskip("torch", reason="PyTorch is not installed")
GUIDE = GUIDES / "model.md"


def test_the_gate_passes_the_fixed_model_and_fails_the_old_one(tmp_path, monkeypatch, capsys):
    blocks = {language: code_blocks(GUIDE, language) for language in ("python", "text", "sh", "diff")}
    (model, script), (failing, fixed), (save, gate) = blocks["python"], blocks["text"], blocks["sh"]
    removed, added = (line[1:] for line in blocks["diff"][0].splitlines())
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("scan.py").write_text(script)

    def scan(source):
        Path("model.py").write_text(source)
        runpy.run_path("scan.py")
        del sys.modules["model"]
        return capsys.readouterr().out

    def run(command):
        return CliRunner().invoke(app, shlex.split(command.partition("cann-explorer")[2]))

    assert failing in scan(model)
    assert "Make x contiguous" in run("cann-explorer analyze scan.jsonl --summary").stdout
    assert fixed in scan(model.replace(removed, added))
    command, baseline = save.strip().split(" > ")
    Path(baseline).write_text(run(command).stdout)
    assert run(gate).exit_code == 0
    scan(model)
    assert run(gate).exit_code == 1
