"""Reading conformance vectors and dumps, and comparing reports with what they expect."""

import gzip
import json
import re
from pathlib import Path
from random import Random

import pytest

from explorer.core.analysis import analyze
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression
from explorer.core.symbolic import substitute

VECTORS = Path(__file__).parent / "vectors"
# The dumps may not be redistributed, so they are read from beside the checkout.
DUMPS = Path(__file__).parents[2] / "shared" / "dumps"
needs_dumps = pytest.mark.skipif(not DUMPS.is_dir(), reason="the compiler dumps are not beside this checkout")


def read_vectors(name):
    with gzip.open(VECTORS / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def failing_vectors(name):
    """Map the name of each vector that does not hold to its differences."""
    vectors = read_vectors(name)
    assert vectors
    found = {vector["name"]: faults(vector["expect"], analyze(vector["case"]).document()) for vector in vectors}
    return {name: differing for name, differing in found.items() if differing}


def faults(expect, report):
    codes = {finding["code"] for finding in report["findings"]}
    return [
        *differences({key: expect[key] for key in ("status", "result") if key in expect}, report),
        *(f"{code} is missing" for code in expect.get("findings", []) if code not in codes),
        *(f"{code} is not due" for code in expect.get("no_findings", []) if code in codes),
    ]


def differences(want, got, path=""):
    """List where `got` departs from `want`. Objects may hold more keys, and expressions match by value."""
    if isinstance(want, dict) and isinstance(got, dict):
        return [fault for key in want for fault in differences(want[key], got.get(key, ...), f"{path}.{key}")]
    if isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        return [fault for i, item in enumerate(want) for fault in differences(item, got[i], f"{path}[{i}]")]
    if type(want) is type(got) and (want == got or (isinstance(want, str) and same_values(want, got))):
        return []
    return [f"{path}: want {want!r}, got {got!r}"]


def same_values(first, second):
    names = sorted(set(re.findall(r"[A-Za-z_]\w*", f"{first} {second}")))
    random = Random(0)
    points = [{name: random.randint(1, 10**digits) for name in names} for digits in (1, 2, 3, 4) * 2]
    try:
        values = [[substitute(parse_expression(text), point) for point in points] for text in (first, second)]
    except CaseError:
        return False
    return values[0] == values[1]
