"""Traces, prints, profiles and test cases, each with the operands that PyTorch 2.13 passed."""

import gzip
import json
from pathlib import Path

import pytest

from explorer import analyze, load

INPUTS = Path(__file__).parents[2] / "inputs"
ENTRIES = list(map(json.loads, gzip.decompress((INPUTS / "models.jsonl.gz").read_bytes()).splitlines()))


def results(documents):
    return sorted(json.dumps(analyze({"version": 1, **each}).result, sort_keys=True) for each in documents)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["name"])
def test_a_model_gives_each_of_its_cases_once(entry, tmp_path):
    (pasted := tmp_path / "pasted").write_text(entry.get("text", ""))
    cases = load(INPUTS / "models" / entry["file"] if "file" in entry else pasted)
    [wanted] = entry["expect"].values()
    assert results(case.document() for case in cases) == results(wanted)


@pytest.mark.parametrize("name", ["text_export.txt.gz", "text_fx_strides.txt.gz"])
def test_a_print_folds_its_layers_and_gives_their_line(name):
    _, bias, _ = load(INPUTS / "models" / name)
    assert (bias.usage.operator, bias.usage.calls, bias.usage.lines) == ("gather", 2, ("small_models.py:15",))
