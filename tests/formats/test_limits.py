import gzip
import io
import zipfile

import pytest

from explorer.core.case import MAX_NODES
from explorer.formats import files, reading
from explorer.formats.case_json import MAX_CASES
from explorer.formats.files import open_files
from tests.formats.texts import NESTED, document_of, error_of

VIEW = '{\n  "version": 1,\n  "kind": "view",\n  "sizes": [4],\n  "strides": [1]\n}'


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
    assert error_of(head + node * (MAX_NODES + 1)).endswith("past the limit of 200,000 nodes")


def test_a_file_with_a_case_too_many_names_the_limit():
    assert error_of('{"kind": "view"}\n' * (MAX_CASES + 1)) == "the file is past the limit of 200,000 cases"


def test_a_run_of_backslashes_names_the_limit():
    dump = 'op {\nname: "' + "\\" * 5000 + '"\n}'
    assert error_of(dump) == "line 2: a run of backslashes is past the limit of 4,096"


def test_a_text_with_a_line_too_many_names_the_limit():
    assert error_of(NESTED + "\n" * 15_000_000) == "the text is past the limit of 15,000,000 lines"


@pytest.mark.parametrize(
    ("method", "cause"), [(zipfile.ZIP_DEFLATED, "limit of 4 KiB once unpacked"), (zipfile.ZIP_BZIP2, "Deflate")]
)
def test_a_zip_that_may_expand_too_far_is_refused_whole(monkeypatch, method, cause):
    for module in (files, reading):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 4096)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name in ("a.gz", "b.gz"):
            archive.writestr(name, gzip.compress(b"a" * 5000))
    opened = open_files([("dumps.zip", io.BytesIO(stream.getvalue()))])
    assert [cause in str(case.errors[0]) for case in opened.cases] == [True]
    assert opened.passed_over == ()


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (f"My failing view\n{VIEW}", "line 1", "remove this title"),
        (f"// exported\n{VIEW}", "line 1", "no comments"),
        (VIEW.replace('"version"', "“version”").replace('"kind"', "“kind”"), "line 2", "not curly ones"),
        (VIEW.replace('"', "'"), "line 2", "not single ones"),
        (VIEW.replace(",", "\N{FULLWIDTH COMMA}"), "line 2", "not full-width ones"),
        (VIEW.replace("[4]", "[4,]"), "line 4", "remove the comma"),
        (VIEW.replace("[1]\n}", "[1], }"), "line 5", "remove the comma"),
        (VIEW.replace("[1]", "None"), "line 5", "true, false and null"),
    ],
)
def test_a_slip_in_json_is_named(text, place, cause):
    error = error_of(text)
    assert error.startswith(f"{place}: ")
    assert cause in error


@pytest.mark.parametrize("text", [VIEW, NESTED, "name,sizes,strides\nrow,4,1"])
def test_a_code_fence_changes_nothing(text):
    assert document_of(f"```text\n{text}\n```\n") | {"description": ""} == document_of(text) | {"description": ""}
