"""Every kernel and model dump gives what its folder's expected.json says, however it was saved or logged."""

import json
from random import Random

import pytest

from explorer.core.analysis import analyze
from explorer.core.case import InvalidCase
from explorer.formats.files.opening import read_paths
from explorer.formats.files.unpacking import text_of
from explorer.formats.reading import read_text, recognise
from tests.conformance import DUMPS, differences, needs_dumps
from tests.formats.uploads import read_upload

pytestmark = needs_dumps
EXPECTED = {
    listing.parent / name: expected
    for listing in (DUMPS / "ascgraph" / "expected.json", DUMPS / "ge" / "expected.json")
    if listing.exists()
    for name, expected in json.loads(listing.read_text()).items()
}
SMALL = [path for path in EXPECTED if path.suffix != ".gz"]
PREFIXES = {
    "rank": lambda number: "[rank3]: ",
    "coloured": lambda number: "\x1b[1;36m(Worker\N{NO-BREAK SPACE}pid=509)\x1b[0m ",
    "worker": lambda number: f"(Worker rank=3 pid=509) INFO 06-02 03:36:{number % 60} [executor.py:527] ",
    "plog": lambda number: f"[INFO] GE(71,python3):2026-06-07-23:31:05.{number} [dump.cc:{number % 200}]71 Dump:",
}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


@each(EXPECTED)
def test_dump_gives_the_expected_cases(path):
    expected = EXPECTED[path]
    assert recognise(text_of(path.read_bytes())).name == expected["format"]
    for case, want in zip(read_paths([path]), expected["cases"], strict=True):
        assert not isinstance(case, InvalidCase), case
        document = case.document()
        nodes = document["nodes"]
        got = document | {
            "status": str(analyze(case).status),
            "node_count": len(nodes),
            "edge_count": sum(source is not None for node in nodes for source in node.get("inputs", [])),
            "nodes": {node["name"]: node for node in nodes},
        }
        assert differences(want, got) == []


@each(SMALL)
def test_bom_crlf_and_log_prefixes_change_nothing(path):
    text = path.read_text()
    clean = read_text(text)
    assert read_upload(text.replace("\n", "\r\n").encode("utf-8-sig")) == clean
    for prefix in PREFIXES.values():
        logged = "".join(f"{prefix(number)}{line}".rstrip() + "\n" for number, line in enumerate(text.splitlines()))
        assert read_text(logged) == clean


@each(SMALL)
def test_cut_off_dump_never_passes_for_a_smaller_graph(path):
    text = path.read_text()
    whole = [[node.name for node in case.nodes] for case in read_text(text)]
    ends = [position + 1 for position, character in enumerate(text) if character == "\n"]
    random = Random(0)
    for end in [*random.choices(ends, k=8), *random.sample(range(len(text)), 4)]:
        cases = read_text(text[:end])
        if not any(isinstance(case, InvalidCase) for case in cases):
            assert [[node.name for node in case.nodes] for case in cases] == whole, text[:end][-200:]
