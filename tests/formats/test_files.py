import gzip
import io
import re
import zipfile

import pytest
from typer.testing import CliRunner

from explorer.cli import app
from explorer.formats.cases.json_text import case_line
from explorer.formats.files import listing, opening
from explorer.formats.files.opening import open_files, together
from tests.formats.texts import NESTED, graph, op

SCRIPT = 'g = ascir.HintGraph("copy")\nx = ascir.ops.Data("x", g)\ng.infer_dtypes()\n'
FOLDER = {
    "k10/ascgraph_00001_copy_AutoFuseBeforeOptimize_0.txt": NESTED,
    "k10/ascgraph_00012_copy_AfterDoTiling_0.txt": NESTED,
    "k2/ascgraph_00012_copy_AfterDoTiling_0.txt": NESTED,
    "k2/ascgraph_00005_copy_AfterMergeAxis_0.txt": NESTED,
    "k2/ascgraph_00001_copy_AutoFuseBeforeOptimize_0.txt": NESTED,
    "k2/py_code_copy.py": SCRIPT,
    "k2/output_code.py": "buf = empty_strided((4, 8), (8, 1))",
    "k2/kernel.json": '{"blockDim": 8}',
    "k2/listing.json": '{"files": [{"kind": "object"}]}',
    "k2/kernel.o": "\x7fELF\0\0\0",
}


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def opened_from(members):
    return open_files(
        (name, io.BytesIO(data.encode() if isinstance(data, str) else data)) for name, data in members.items()
    )


def errors_of(opened):
    return [str(error) for case in opened.cases for error in getattr(case, "errors", ())]


@pytest.mark.parametrize("as_zip", [False, True])
def test_dump_folder_gives_kernels_and_stages_in_order(as_zip, tmp_path):
    root = tmp_path / "dump"
    if as_zip:
        root.write_bytes(zipped(FOLDER))
    else:
        for name, text in FOLDER.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
    opened = open_files([root])
    assert [(name, [opened.entries[at].stage for at in stages]) for name, stages in opened.kernels.items()] == [
        (f"{root}/k2/copy", ["Script", "AutoFuseBeforeOptimize", "AfterMergeAxis", "AfterDoTiling"]),
        (f"{root}/k10/copy", ["AutoFuseBeforeOptimize", "AfterDoTiling"]),
    ]
    assert [opened.entries[lead].stage for lead in opened.leads] == ["AfterMergeAxis", "AutoFuseBeforeOptimize"]
    assert opened.entries[opened.first].source == f"{root}/k2/ascgraph_00005_copy_AfterMergeAxis_0.txt"
    passed_over = [file.source.rpartition("/")[2] for file in opened.passed_over]
    assert passed_over == ["kernel.json", "kernel.o", "listing.json", "output_code.py"]


def test_model_opens_on_the_stage_with_offsets_or_else_its_latest():
    stages = {
        f"ge_proto_{number}_graph_1_{stage}.txt": graph("g", op("a"))
        for number, stage in [(10, "Late_Pass"), (9, "Early")]
    }
    opened = opened_from(stages)
    assert (opened.kernels, opened.entries[opened.first].stage) == ({"graph_1": (1, 0)}, "Late_Pass")
    later = together(
        opened, opened_from({"ge_proto_8_graph_1_Build.txt.gz": gzip.compress(graph("g", op("a")).encode())})
    )
    assert later.entries[later.first].stage == "Build"


def test_format_goes_by_content_and_files_keep_their_order():
    opened = opened_from(
        {"z.json": NESTED, "ge_proto_1_Build.txt": "torch.Size([4, 8]) (8, 1)", "a.py": graph("g", op("a"))}
    )
    assert [case.kind for case in opened.cases] == ["graph", "view", "memory"]
    assert opened.kernels == {}


def test_damaged_stage_names_its_file_and_still_leads():
    members = {
        "ascgraph_1_copy_AutoFuseBeforeOptimize_0.txt": NESTED,
        "ascgraph_2_copy_AfterMergeAxis_0.txt": NESTED.partition("  dst")[0],
        "ascgraph_3_copy_AfterDoTiling_0.txt": "",
    }
    opened = opened_from({"d.zip": zipped(members)})
    cut_off, empty = errors_of(opened)
    assert cut_off.startswith("d.zip/ascgraph_2_copy_AfterMergeAxis_0.txt: line 15: the text is cut off")
    assert empty == "d.zip/ascgraph_3_copy_AfterDoTiling_0.txt: the file is empty"
    assert (opened.first, opened.kernels) == (1, {"copy": (0, 1, 2)})


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (zipped(FOLDER)[:-30], "the zip is damaged or cut off"),
        (zipped({}), "it holds 0 files, and no dump"),
        (zipped({"inner.zip": zipped(FOLDER), "notes.md": "hello"}), "it holds 2 files, and no dump"),
        (zipped(dict.fromkeys(map(str, range(11)), "")), "it holds more than the limit of 10 files"),
        (zipped({"a": " " * 4097}), "the files to be read at once exceed the limit of 4 KiB"),
        (zipped({"a.gz": gzip.compress(b" " * 4097)}), "the files to be read at once exceed the limit of 4 KiB"),
    ],
    ids=["cut", "empty", "nested", "many", "large", "large unpacked"],
)
def test_zip_that_gives_nothing_says_why(data, error, monkeypatch):
    monkeypatch.setattr(listing, "MAX_FILES", 10)
    monkeypatch.setattr(opening, "MAX_TOTAL_BYTES", 4096)
    [message] = errors_of(opened_from({"d.zip": data}))
    assert message.startswith(f"d.zip: {error}")


def test_a_name_that_is_not_utf_8_can_be_printed(tmp_path):
    assert errors_of(open_files([tmp_path / "\udcb4.txt"])) == [f"{tmp_path}/?.txt: No such file or directory"]


def test_unreadable_member_stops_no_other():
    data = bytearray(zipped({"a.txt": NESTED, "b.txt": NESTED}))
    data[60] ^= 0xFF
    opened = opened_from({"d.zip": bytes(data)})
    assert [entry.source for entry in opened.entries] == ["d.zip/b.txt"]
    assert "cannot be read" in opened.passed_over[0].reason


LOG = (
    "E19999: continuous input node memory check failed. node: sum, topo_id: 2, input_index: 1, "
    "input node b, topo_id: 1, out_index: 0, offset: 4096, expect_offset: 512\n"
)
MODEL = graph("g", op("a"), op("b"), op("sum", inputs=["a:0", "b:0"]), op("other_reader", inputs=["b:0"]))


def test_log_is_laid_on_the_dump_that_is_opened_with_it_or_after_it():
    at_once = opened_from({"k.txt": NESTED, "model.txt": MODEL, "run.log": LOG})
    assert at_once == together(opened_from({"k.txt": NESTED, "model.txt": MODEL}), opened_from({"run.log": LOG}))
    assert [entry.source for entry in at_once.entries] == ["k.txt", "run.log + model.txt"]
    joined = at_once.cases[at_once.first]
    assert (joined.logged.actual, [node.name for node in joined.nodes]) == (4096, ["a", "b", "sum", "other_reader"])


def test_log_of_another_model_and_saved_cases_are_not_joined():
    assert len(opened_from({"model.txt": graph("g", op("x")), "run.log": LOG}).leads) == 2
    saved = [opened_from({"file": text}).cases[0] for text in (MODEL, LOG)]
    assert opened_from({"cases.jsonl": "\n".join(map(case_line, saved))}).cases == saved


def test_command_line_names_each_stage_and_what_it_passed_over(tmp_path):
    (tmp_path / "d.zip").write_bytes(zipped(FOLDER))
    outcome = CliRunner().invoke(app, ["analyze", str(tmp_path / "d.zip")])
    assert "Stage 3 of 4, AfterMergeAxis: read this one first" in outcome.stdout
    assert "The script gives no dtype for 1 tensor" in outcome.stdout
    assert "k2/kernel.o: no dump, log or case" in outcome.stderr


@pytest.mark.parametrize(
    "data",
    [
        f"开始编译\n{LOG}训练失败".encode()[:-1],
        f"开始编译\n{LOG}训练失败".encode("gb18030")[:-1],
        "开始编译\n".encode() + LOG.encode() + "训练失败\n".encode("gbk"),
        f"\x1b[31m开始\x1b[0m\n{LOG}".encode(),
    ],
    ids=["cut", "cut GB 18030", "mixed", "coloured"],
)
def test_a_log_is_read_though_no_encoding_spells_all_of_it(data):
    assert opened_from({"run.log": data}).cases[0].logged.actual == 4096


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_chinese_names_in_a_zip_are_readable(encoding):
    name = "转储/内核.txt"
    stand_in = "x" * len(name.encode(encoding))
    data = zipped({stand_in: NESTED}).replace(stand_in.encode(), name.encode(encoding))
    assert opened_from({"d.zip": data}).entries[0].source == f"d.zip/{name}"


def test_ge_s_readable_dump_is_named_alone_and_in_a_folder():
    readable = 'graph("g"):\n  %x : [#users=1] = Node[type=Data] (attrs = {index: 0})\n'
    [alone] = errors_of(opened_from({"a.txt": readable}))
    [passed] = opened_from({"d.zip": zipped({"a.txt": readable, "b.txt": NESTED})}).passed_over
    assert alone == f"a.txt: {passed.reason}"
    assert re.search("ge_readable.*ge_proto", alone)


def test_a_case_of_an_unknown_kind_is_no_stage_whatever_its_file_is_called():
    [entry] = open_files([("ge_proto_1_Build.txt", io.BytesIO(b'{"version": 1, "kind": "grpah"}'))]).entries
    assert (entry.stage, entry.case.errors[0].message) == ("", "unknown kind 'grpah'; did you mean 'graph'?")
