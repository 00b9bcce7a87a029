"""A folder's stages are listed by name, and read when they are asked for."""

import gc
import os
import shutil
import tempfile
import weakref
from pathlib import Path

import pytest
from typer.testing import CliRunner

import explorer
from explorer.cli import app
from explorer.formats import progress
from explorer.formats.files import opening
from explorer.formats.files.opening import open_files, together
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, needs_dumps
from tests.formats.test_files import LOG, MODEL, opened_from, zipped
from tests.formats.texts import NESTED, graph, op
from tests.stages import FUSED, model_stages, parsed_texts, stage_name, written

NOBODY = 65534
parsed = pytest.fixture(parsed_texts)


def open_as(form, texts, tmp_path):
    if form == "folder":
        return open_files([written(tmp_path, texts)])
    if form == "paths":
        return open_files([written(tmp_path, texts) / name for name in texts])
    return opened_from({"d.zip": zipped(texts)} if form == "zip" else texts)


@pytest.mark.parametrize("form", ["folder", "paths", "zip", "uploads"])
def test_only_the_lead_is_parsed_until_another_stage_is_asked_for(form, tmp_path, parsed):
    texts = model_stages(6)
    opened = open_as(form, texts, tmp_path)
    assert (opened.kernels, opened.leads, opened.damaged) == ({"graph_1": (0, 1, 2, 3, 4, 5)}, (5,), [])
    assert [entry.title for entry in opened.entries] == [*["graph_1"] * 5, "g5"]
    assert parsed == [texts[stage_name(5, "Build")]]
    assert [opened.entries[2].case.name, opened.entries[2].case.name] == ["g2", "g2"]
    assert len(parsed) == 2


def test_a_folder_of_3_gib_opens_since_the_limit_counts_what_is_read(tmp_path):
    written(tmp_path, model_stages(100))
    for path in sorted(tmp_path.iterdir(), key=lambda path: "Build" in path.name)[:-1]:
        os.truncate(path, 32 * 2**20)  # A hole, which takes no room.
    opened = open_files([tmp_path])
    assert (len(opened.entries), opened.entries[opened.first].case.name) == (100, "g99")


def test_leads_count_towards_the_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(opening, "MAX_TOTAL_BYTES", 2 * len(NESTED))
    texts = {f"ascgraph_1_k{number}_AfterMergeAxis_0.txt": NESTED for number in range(3)}
    assert "exceed the limit" in str(open_files([written(tmp_path, texts)]).cases[0].errors[0])


def test_only_the_start_of_a_readable_dump_is_read(monkeypatch):
    monkeypatch.setattr(opening, "MAX_TOTAL_BYTES", 20_000)
    readable = 'graph("g"):\n' + "  %x : [#users=1] = Node[type=Data] (attrs = {index: 0})\n" * 2000
    opened = opened_from({"d.zip": zipped({"ge_readable_1_Build.txt": readable, **model_stages(2)})})
    assert (len(opened.entries), "readable dump" in opened.passed_over[0].reason) == (2, True)


def test_every_case_comes_in_order_and_few_are_held(tmp_path):
    texts = model_stages(8) | {stage_name(3): graph("g3", FUSED), stage_name(7, "Build"): graph("g7", FUSED)}
    expected = [case for text in texts.values() for case in read_text(text)]
    assert explorer.load(written(tmp_path, texts)) == expected
    converted = CliRunner().invoke(app, ["convert", str(tmp_path)]).stdout
    assert read_text(converted) == expected
    opened = open_files([tmp_path])
    seen = [weakref.ref(entry.case) for _, entry in opened.read_all()]
    gc.collect()
    assert [case().name for case in seen if case()] == ["g5", "g6", "kernel", "g7"]


def test_kernels_inside_a_stage_are_listed_once_it_is_read():
    opened = opened_from(model_stages(3) | {stage_name(1): graph("g1", FUSED)})
    grown = opened.with_kernels_of(opened.entries[1])
    assert grown.kernels == {"graph_1": (0, 1, 2), "kernel": (3,)}
    assert (grown.entries[3].case.kind, grown.cases) == ("graph", opened.cases)
    assert grown.with_kernels_of(opened.entries[1]) is grown
    assert opened.with_kernels_of(opened.entries[0]) is opened


@pytest.mark.parametrize("text", ["", graph("g", op("a"))[:-3], "torch.Size([4, 8]) (8, 1)"])
@pytest.mark.parametrize("last", ["Build", "Late"])
def test_a_damaged_lead_stays_the_lead(last, text, tmp_path):
    texts = {stage_name(0): MODEL, stage_name(1): MODEL, stage_name(2, last): text}
    opened = open_files([written(tmp_path, texts)])
    assert (opened.leads, opened.first) == ((2,), 2)
    assert stage_name(2, last) in str(opened.damaged[0].errors[0])


def test_a_stage_that_has_gone_says_so_when_it_is_opened(tmp_path):
    opened = open_files([written(tmp_path, model_stages(3))])
    (tmp_path / stage_name(1)).unlink()
    assert opened.entries[1].damage is None
    assert str(opened.entries[1].case.errors[0]) == f"{tmp_path / stage_name(1)}: No such file or directory"
    assert opened.damaged == [opened.entries[1].case]


def test_old_names_without_a_graph_are_told_apart_by_their_first_lines(parsed):
    twin = 'producer_name: "GE"\ngraph {\n  node {\n    op_type: "ge:Data"\n  }\n}\n'
    texts = {"ge_onnx_00001_Fusion_After.pbtxt": twin, "ge_proto_00001_Fusion_After.txt": graph("a", op("x"))}
    texts |= {"ge_proto_00002_Build.txt": graph("a", op("y")), "ge_proto_00003_Build.txt": graph("b", op("x"))}
    opened = opened_from(texts)
    assert (opened.kernels, opened.entries[0].stage_title) == ({"a": (1, 0, 2), "b": (3,)}, "Fusion_After (ONNX)")
    assert len(parsed) == 2


@pytest.mark.parametrize("later", [False, True])
def test_a_log_joins_the_latest_stage_without_offsets_that_has_its_node(later, parsed):
    texts = model_stages(6) | {stage_name(1): MODEL, stage_name(2): MODEL, stage_name(3): MODEL[:-3]}
    log = {"run.log": LOG}
    opened = together(opened_from(texts), opened_from(log)) if later else opened_from(texts | log)
    joined = opened.entries[opened.first]
    assert (joined.source, len(joined.case.nodes)) == (f"run.log + {stage_name(2)}", 4)
    assert stage_name(3) in str(opened.damaged[0].errors[0])
    assert len(parsed) == 4


@needs_dumps
def test_real_dumps_give_the_same_cases_in_a_folder_as_alone(tmp_path):
    for path in (*(DUMPS / "ge").glob("ge_*"), *(DUMPS / "ascgraph").glob("[ag][se][c_][go]*_0*")):
        shutil.copy(path, tmp_path)
    opened = open_files([tmp_path])
    assert opened.cases == [case for path in sorted(tmp_path.iterdir(), key=by_number) for case in explorer.load(path)]
    stages = {name: [opened.entries[at].stage_title for at in each] for name, each in opened.kernels.items()}
    assert stages["graph_1"] == ["PreRunAfterMemConflictProc", "Build", "Build (ONNX)"]
    assert stages["user_embedding_sum"] == ["AutoFuseBeforeOptimize", "AutoFuseBeforeOptimize (ONNX)"]
    assert stages["ResNet-50"] == ["OptimizeOriginalGraph_FeGraphFusionAfter"]


def by_number(path):
    return [(len(part), part) if part.isdigit() else (0, part) for part in path.name.split("_")]


def test_links_that_lead_to_no_file_are_listed(tmp_path):
    root = written(tmp_path / "dump", {"k.txt": NESTED})
    (root / "elsewhere").symlink_to(written(tmp_path / "other", {"k.txt": NESTED}))
    (root / "gone").symlink_to("nowhere")
    (root / "loop").symlink_to("loop")
    (root / "linked.txt").symlink_to("k.txt")
    os.mkfifo(root / "pipe")
    opened = open_files([root])
    assert [Path(entry.source).name for entry in opened.entries] == ["k.txt", "linked.txt"]
    assert {Path(each.source).name: each.reason for each in opened.passed_over} == {
        "elsewhere": "a link to a folder, which is not followed; open it by itself",
        "gone": "a broken link to nowhere",
        "loop": "a broken link to loop",
        "pipe": "a pipe, socket or device",
    }


def test_a_broken_link_in_place_of_the_lead_is_a_damaged_lead(tmp_path):
    (written(tmp_path, {stage_name(0): MODEL}) / stage_name(1, "Build")).symlink_to("nowhere")
    opened = open_files([tmp_path])
    assert "a broken link to nowhere" in str(opened.entries[opened.first].case.errors[0])


def test_an_unreadable_subfolder_is_listed():
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory() as name:
        root, user = written(Path(name), {"k.txt": NESTED, "locked/k.txt": NESTED}), os.geteuid()
        open_files([root])  # Another user may be unable to import the readers.
        root.chmod(0o755)
        (root / "locked").chmod(0)
        os.seteuid(user or NOBODY)  # Nothing is unreadable to root.
        try:
            opened = open_files([root])
        finally:
            os.seteuid(user)
    assert [each[:2] for each in opened.passed_over] == [
        (f"{root}/locked", "the folder cannot be read (Permission denied)")
    ]


def test_a_watcher_follows_a_long_read_and_can_stop_it(monkeypatch):
    for name in ("QUIET_SECONDS", "REFRESH_SECONDS"):
        monkeypatch.setattr(progress, name, 0)
    opened = opened_from(model_stages(2) | {stage_name(0): graph("long", op("a"), "\n" * 20_000, op("b"))})
    heard = []

    def stop_halfway(name, share):
        heard.append((name, round(share, 2)))
        if share > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watching(stop_halfway):
        opened.entries[0].read()
    assert heard == [(stage_name(0), share) for share in (0, 0.25, 0.5)]
    assert opened.entries[0].case.name == "long"
