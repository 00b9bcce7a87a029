"""Texts as people paste them, each with the cases that it states. The operands are those that PyTorch 2.13 passed."""

import gzip
import json
from pathlib import Path

import pytest

from explorer import Case, analyze
from explorer.formats.reading import read_text


def inputs(name):
    with gzip.open(Path(__file__).parents[1] / "inputs" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [pytest.param(entry["text"], entry["expect"], id=entry["name"]) for entry in map(json.loads, lines)]


def identity(document):
    if document["kind"] == "graph":
        return document["nodes"] if isinstance(document["nodes"], int) else len(document["nodes"])
    result = analyze({"version": 1, **document}).result
    return (result["sizes"], result["strides"]) if document["kind"] == "view" else result


@pytest.mark.parametrize(("text", "expect"), inputs("snippets") + inputs("pasted"))
def test_a_pasted_text_gives_the_cases_that_it_states(text, expect):
    read = read_text(text)
    cases = [case for case in read if isinstance(case, Case)]
    if "refused" in expect or (expect.get("or_refused") and not cases):
        [[error]] = [case.errors for case in read]
        assert [word for word in expect.get("refused", []) if word not in error.message] == []
    elif "says" in expect:
        said = " ".join(finding.message for finding in analyze(*cases).findings).replace(",", "")
        assert [word for word in expect["says"] if word not in said] == []
    else:
        assert [identity(case.document()) for case in read] == list(map(identity, expect["cases"]))
