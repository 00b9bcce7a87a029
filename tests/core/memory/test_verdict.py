"""The verdict leads with what GE's log says, and the diagnosis follows."""

import pytest

from explorer import analyze, load
from explorer.core.memory.join import join_logs
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, needs_dumps, read_vectors
from tests.core.memory.graphs import fused, node

FAULTS = DUMPS.parent / "inputs" / "faults"
needs_faults = pytest.mark.skipif(
    not FAULTS.is_dir(), reason="the logs hold GE's wording, and are not in the repository"
)


def verdict_of(*paths):
    [report] = analyze(load(*paths))
    return report.verdict


def test_the_headline_has_the_numbers_of_the_log_with_or_without_its_table():
    seen = 0
    for vector in read_vectors("memory"):
        first, log = (vector["expect"]["result"].get(key) for key in ("first_failure", "log"))
        if log and first["code"] in ("memory.offset_mismatch", "memory.overrun"):
            whole, bare = (analyze(each).verdict.headline for each in (vector["case"], *read_text(f"{log[0]}\n")))
            for headline in (whole, bare):
                assert f" at {first['actual']:,}, but " in headline
                assert headline.endswith(f" {first['expected']:,}")
                assert headline.removeprefix("Memory check fails: ")[:20].split()[0].partition(":")[0] in log[0]
            seen += 1
    assert seen > 40


def test_a_bare_headline_beside_a_dump_names_the_tensor_and_its_readers():
    graph = fused(0, 4096)
    graph = graph.changed(nodes=[*graph.nodes, node("clip_norm", inputs=["g1"])])
    [log] = read_text(analyze(graph).result["log"][0] + "\n")
    alone, joined = analyze([log, *join_logs([graph, log])])
    assert alone.verdict.headline == joined.verdict.headline == "Memory check fails: g1 is at 4,096, but GE expects 512"
    assert "DUMP_GE_GRAPH" in alone.verdict.reason
    assert "it follows g0. g1 is also read by clip_norm" in joined.verdict.reason
    assert "DUMP_GE_GRAPH" not in str(joined.document())


@needs_dumps
def test_a_shifted_tail_does_not_contradict_the_log():
    verdict = verdict_of(DUMPS / "memory-logs" / "allreduce_input_plog.log")
    assert (
        verdict.headline == "Memory check fails: gradients/bn1/BNTrainingUpdateGrad:1 is at 2,135,552, "
        "but GE expects 2,136,064"
    )
    assert "512 B too low. There is only one error" in verdict.reason


@needs_faults
def test_a_headline_and_its_dump_are_read_together():
    verdict = verdict_of(FAULTS / "headline_only.log", *FAULTS.glob("ge_proto_*"))
    assert verdict.headline == "Memory check fails: grad_b is at 20,480, but GE expects 4,096"
    assert "grad_b is also read by grad_norm" in verdict.reason


@needs_dumps
@needs_faults
def test_the_input_with_a_second_reader_is_the_likely_cause():
    verdict = verdict_of(FAULTS / "resnet_tie.log", *DUMPS.glob("ge/ge_proto_00017_*"))
    assert verdict.headline == "Memory check fails: res2b_branch2c is at 20,000,256, but GE expects 11,600,384"
    assert "res2a_relu is also read by res2b_branch2a" in verdict.reason
