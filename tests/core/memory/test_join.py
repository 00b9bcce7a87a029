from explorer.core.analysis import analyze
from explorer.core.memory.case import MemoryCase, Port
from explorer.core.memory.edits import with_tensor
from explorer.core.memory.join import join_logs
from explorer.formats.files.opening import read_paths
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, needs_dumps, read_vectors
from tests.core.memory.graphs import FUSED, case, codes, fused, node, tensor


def log_of(graph):
    [logged] = read_text("\n".join(analyze(graph).result["log"]))
    return logged


def before_assignment(graph):
    nodes = [
        each | {"outputs": [output | {"offset": None, "size": 0} for output in each.get("outputs", [])]}
        for each in graph.document()["nodes"]
    ]
    return graph.changed(nodes=nodes, offsets_assigned=False)


def test_the_dump_shows_who_else_reads_the_misplaced_tensor():
    graph = fused(0, 4096, 1024)
    graph = graph.changed(nodes=[*graph.nodes, node("clip_norm", inputs=["g1"])])
    other = case(node("unrelated"))

    kept, joined = join_logs([before_assignment(graph), other, log_of(graph)])

    report = analyze(joined)
    assert kept is other
    assert report.result["failures"] == analyze(graph).result["failures"]
    assert "also read by clip_norm" in report.findings[2].message


def test_joined_vectors_print_their_own_headline_again():
    joined_count = 0
    for vector in read_vectors("memory"):
        result = vector["expect"]["result"]
        if result.get("log"):
            graph = MemoryCase.model_validate(vector["case"])
            log = log_of(graph)
            [joined] = join_logs([log, before_assignment(graph)])
            again = analyze(joined).result
            assert (joined.unmatched, len(joined.nodes)) == ((), len(graph.nodes)), vector["name"]
            if analyze(log).result["log"] or "attrs" in result["first_failure"]["check"]:
                assert again["first_failure"] == result["first_failure"], vector["name"]
                assert again["log"][0] == result["log"][0], vector["name"]
                joined_count += 1
    assert joined_count > 80


def test_a_node_that_was_inserted_after_the_dump_is_added_and_listed():
    early = before_assignment(fused(0, 512))
    late = case(
        node("g0", tensor(512, 0)),
        node("g1_copy", tensor(512, 1024)),
        node("allreduce", inputs=["g0", "g1_copy"], attrs=FUSED),
    )
    [joined] = join_logs([early, log_of(late)])
    report = analyze(joined)
    assert joined.unmatched == ("g1_copy",)
    assert report.result["failures"] == analyze(late).result["failures"]
    assert "unmatched_names" in codes(report)


def test_a_dump_of_another_model_is_not_joined_and_the_names_are_listed():
    stranger = case(node("g0"), node("conv"))
    kept, log = join_logs([stranger, log_of(fused(0, 1024))])
    assert kept is stranger
    assert (log.unmatched, len(log.nodes)) == (("g1", "allreduce"), 3)


def test_names_that_are_cut_alike_are_told_apart_by_their_edges():
    names = ["é" * 99 + "x€" + end for end in "ab"]
    producers = [node(name, tensor(512, offset)) for name, offset in zip(names, (0, 1024), strict=True)]
    reader = node("allreduce", inputs=names, attrs=FUSED)
    early = before_assignment(case(*reversed(producers), reader))
    [joined] = join_logs([early, log_of(case(*producers, reader))])
    assert {each.name: each.outputs[0].offset for each in joined.nodes[:2]} == {names[0]: 0, names[1]: 1024}


def test_the_latest_dump_without_offsets_is_chosen():
    graph = fused(0, 1024)
    first, second = (before_assignment(graph).changed(name=name) for name in ("first", "second"))
    passing = fused(0, 512)
    shown = join_logs([first, second, passing, log_of(graph)])
    assert shown[:2] == [first, passing]
    assert "second" in shown[2].description


@needs_dumps
def test_a_log_joins_a_ge_dump_when_the_files_are_opened_together(tmp_path):
    [built] = read_paths([DUMPS / "ge" / "ge_proto_00000110_graph_1_Build.txt"])
    broken = with_tensor(built, Port(built.positions()["grad_b"], 0), offset=3584)
    log = tmp_path / "plog.log"
    log.write_text("\n".join(analyze(broken).result["log"]))

    [joined] = read_paths([log, DUMPS / "ge" / "ge_proto_00000101_graph_1_PreRunAfterMemConflictProc.txt"])

    assert len(joined.nodes) == 15
    assert analyze(joined).result["moves"] == [{"tensor": "grad_b", "offset": 3584, "new_offset": 3072}]
