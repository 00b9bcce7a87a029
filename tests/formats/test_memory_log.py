import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.case import InvalidCase
from explorer.core.memory.case import MemoryCase
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, differences, faults, needs_dumps, read_vectors
from tests.core.memory.graphs import codes, fused
from tests.formats.uploads import read_upload

LOGS = DUMPS / "memory-logs"
EXPECTED = json.loads((LOGS / "expected.json").read_text()) if LOGS.is_dir() else {}
PRINTED = [vector for vector in read_vectors("memory") if vector["expect"]["result"].get("log")]
SAVED_AS = {
    "as is": lambda text: text.encode(),
    "CRLF and BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "prefixed": lambda text: "".join(f"[worker-node: 3] {line}\n" for line in text.splitlines()).encode(),
    "wider spaces": lambda text: text.replace(", ", ",   ").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "each line twice": lambda text: "".join(f"{line}\n{line}\n" for line in text.splitlines()).encode(),
}
FRAMES = [
    "{}",
    "[ERROR] GE(7,atc):2026-01-02-03:04:05.006.007 [checker.cc:54]81 Check: ErrorNo: 4294967295(failed) [COMP][MEM]{}",
    "(Worker pid=9) ERROR        {}[FUNC:Check][FILE:checker.cc][LINE:43]",
]
NAMES = st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" "), min_size=1, max_size=45)


def printed_log(*offsets):
    return analyze(fused(*offsets)).result["log"]


@needs_dumps
@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", EXPECTED)
def test_log_gives_the_expected_cases(name, saved_as):
    cases = read_upload(SAVED_AS[saved_as]((LOGS / name).read_text()))
    if "message_holds" in EXPECTED[name]:
        [invalid] = cases
        assert EXPECTED[name]["message_holds"] in " ".join(str(invalid.errors[0]).split())
        return
    for case, expected in zip(cases, EXPECTED[name]["cases"], strict=True):
        assert differences(expected["case"], case.document()) == []
        assert case.nodes == MemoryCase.model_validate(expected["case"]).nodes
        assert faults(expected["expect"], analyze(case).document()) == []


def renamed(case, names):
    """Return the case with its nodes named afresh, and edges written in full so that no name is ambiguous."""
    parsed = MemoryCase.model_validate(case)
    nodes = [
        node | {"name": name, "inputs": [port and f"{names[port.node]}:{port.number}" for port in sources]}
        for node, name, sources in zip(case["nodes"], names, parsed.sources(parsed.positions()), strict=True)
    ]
    return case | {"nodes": nodes}


@given(st.sampled_from(PRINTED), st.sampled_from(FRAMES), st.lists(NAMES, min_size=1, max_size=4))
def test_printed_failure_reads_back_the_same(vector, frame, stems):
    count = len(vector["case"]["nodes"])
    names = [f"{number}{stems[number % len(stems)]}{number}." for number in range(count)]
    assume(len(set(names)) == count)
    result = analyze(renamed(vector["case"], names)).result

    [case] = read_text("\n".join(map(frame.format, result["log"])))

    assert analyze(case).result["first_failure"] == result["first_failure"]


def test_a_whole_table_is_enough_to_work_a_mismatch_out_again():
    worked_out = 0
    for vector in PRINTED:
        result = vector["expect"]["result"]
        first, log = result["first_failure"], result["log"]
        [case] = read_text("\n".join(log))
        again = analyze(case).result
        assert again["first_failure"] | {"node": first["node"]} == first, vector["name"]
        rows = next((each["rows"] for each in result["layouts"] if each["node"] == first["node"]), [])
        if first["code"] == "memory.offset_mismatch" and len(log) == len(rows) + 2:
            assert again["log"][:1] == log[:1], vector["name"]
            worked_out += 1
    assert worked_out > 40


def test_a_log_cut_anywhere_is_a_failure_or_an_error_and_never_a_pass():
    text = "\n".join(printed_log(0, 1024, 1024, 1536))
    statuses = {analyze(case).status for end in range(0, len(text), 3) for case in read_text(text[:end])}
    assert statuses == {"invalid", "rejected"}


@pytest.mark.parametrize(("lines", "warning"), [(1, "log_incomplete"), (3, "log_incomplete"), (5, "rows_unknown")])
def test_a_table_that_stops_early_is_pointed_out(lines, warning):
    [case] = read_text("\n".join(printed_log(0, 1024, 1024, 1536)[:lines]))
    assert warning in codes(analyze(case))
    assert "The log" in analyze(case).verdict.reason


def test_a_headline_that_ends_the_text_may_have_lost_digits():
    [case] = read_text(printed_log(0, 1024)[0][:-1])
    assert "may be cut short" in case.description


def test_a_table_without_its_headline_asks_for_it():
    [invalid] = read_text("\n".join(printed_log(0, 1024)[1:]))
    assert "headline" in str(invalid.errors[0])


def test_line_breaks_escaped_by_a_repr_are_read():
    log = printed_log(0, 1024, 1024)
    [case] = read_text(repr(RuntimeError("\n".join(map(FRAMES[2].format, log)))))
    assert analyze(case).result["log"] == log


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nodes size: 2", "nodes size: 999999999999", "line 2: the table exceeds the limit of 100,000 ports"),
        ("shape: [512]", "shape: [5,,2]", "line 3: [5,,2] is not a shape"),
        (" out 0", " out -1", "line 3: a port cannot have the index -1"),
    ],
)
def test_a_damaged_table_names_its_line(old, new, message):
    [invalid] = read_text("\n".join(printed_log(0, 1024)).replace(old, new))
    assert isinstance(invalid, InvalidCase)
    assert message in str(invalid.errors[0])
