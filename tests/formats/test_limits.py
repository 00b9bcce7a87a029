import gzip
import io
import zipfile

import pytest

from explorer.core.case import MAX_NODES, InvalidCase
from explorer.formats.cases import json_text
from explorer.formats.cases.json_text import MAX_CASES
from explorer.formats.files import listing, unpacking
from explorer.formats.files.opening import open_files
from explorer.formats.memory_log import graph
from explorer.formats.pasted import lists as pasted
from explorer.formats.roll import tiling_string
from tests.formats.texts import NESTED, ONE_PORT, VIEW, error_of
from tests.formats.uploads import read_upload


@pytest.mark.parametrize(
    ("head", "node"),
    [
        ('{"version": 1, "kind": "graph", "nodes": [', '{"op": "Abs"},'),
        ("Graph: g\nNodes:\n", "  n: Data (0)\n"),
        ("Graph: g\nNodes:\n", "  [0] n : ascir.ops.Data\n"),
        ("g = ascir.HintGraph('g')\n", "n = ascir.ops.Data('n', g)\n"),
        ("", "asc_node {\n}\n"),
        ("", 'node { op_type: "ge:Abs" }\n'),
        ("", "op {\n}\n"),
    ],
)
def test_a_graph_with_a_node_too_many_names_the_limit(head, node):
    assert error_of(head + node * (MAX_NODES + 1)).endswith("exceeds the limit of 200,000 nodes")


@pytest.mark.parametrize(
    ("head", "case"),
    [
        ("", '{"kind": "view"}\n'),
        ("", '{"kind": 1}\n'),
        ("[", '{"kind":"roll"},'),
        ("op_name,input_shapes\n", "Roll,\n"),
    ],
)
def test_a_file_with_a_case_too_many_names_the_limit(head, case):
    assert error_of(head + case * (MAX_CASES + 1)) == "the file exceeds the limit of 200,000 cases"


@pytest.mark.parametrize(
    ("module", "limit", "item"),
    [
        (pasted, "MAX_PASTED_VIEWS", "memref<4x8xf32>\n"),
        (tiling_string, "MAX_STRINGS", "0" + " 1" * 63 + "\n\n"),
        (graph, "MAX_LOG_PORTS", ONE_PORT),
    ],
)
def test_an_item_too_many_refuses_the_whole_text(monkeypatch, module, limit, item):
    monkeypatch.setattr(module, limit, 2)
    items = [item.replace("NAME", name) for name in "abc"]
    assert [isinstance(case, InvalidCase) for case in read_upload("".join(items[:2]).encode())] == [False, False]
    assert "exceeds the limit of 2 " in error_of("".join(items))


def test_a_log_may_repeat_its_failures_past_the_limit_of_cases(monkeypatch):
    monkeypatch.setattr(json_text, "MAX_CASES", 2)
    a, b, c = (ONE_PORT.replace("NAME", name) for name in "abc")
    assert [case.name for case in read_upload(((a + b) * 5).encode())] == ["a", "b"]
    assert error_of(a + b + c) == "the file exceeds the limit of 2 cases"


def test_a_gzip_is_judged_by_what_it_holds_and_not_by_its_stated_size(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILE_BYTES", 4096)
    whole = gzip.compress(VIEW.ljust(4096).encode())
    assert read_upload(whole)[0].sizes == (4,)
    assert "exceeds the limit of 4 KiB" in read_upload(whole + gzip.compress(b" "))[0].errors[0].message
    for damaged in (whole[:-12], whole[:10] + b"\xff" * 40, whole[:-4] + b"\xff" * 4):
        assert "damaged or cut short" in read_upload(damaged)[0].errors[0].message


def test_a_run_of_backslashes_names_the_limit():
    dump = 'op {\nname: "' + "\\" * 5000 + '"\n}'
    assert error_of(dump) == "line 2: a run of backslashes exceeds the limit of 4,096"


def test_a_text_with_a_line_too_many_names_the_limit():
    assert error_of(NESTED + "\n" * 15_000_000) == "the text exceeds the limit of 15,000,000 lines"


@pytest.mark.parametrize(
    ("method", "cause"), [(zipfile.ZIP_DEFLATED, "limit of 4 KiB once unpacked"), (zipfile.ZIP_BZIP2, "Deflate")]
)
def test_a_zip_that_may_expand_too_far_is_refused_whole(monkeypatch, method, cause):
    for module in (listing, unpacking):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 4096)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name in ("a.gz", "b.gz"):
            archive.writestr(name, gzip.compress(b"a" * 5000))
    opened = open_files([("dumps.zip", io.BytesIO(stream.getvalue()))])
    assert [cause in str(case.errors[0]) for case in opened.cases] == [True]
    assert opened.passed_over == ()
