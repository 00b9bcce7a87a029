from itertools import combinations, pairwise, product

from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.memory.case import MemoryCase
from explorer.core.memory.edits import with_moves
from tests.conformance import read_vectors
from tests.core.memory.graphs import CONCAT, FUSED, case, codes, fused, node, tensor

TENSORS = 4


def moves(graph):
    return [(move["tensor"], move["new_offset"]) for move in analyze(graph).result["moves"]]


def test_one_moved_tensor_explains_two_mismatches():
    assert moves(fused(0, 4096, 1024, 1536)) == [("g1", 512)]


def test_one_bad_seam_is_one_fault_however_many_tensors_follow_it():
    graph = fused(512, 1024, 2048, 2560, 3072)
    assert moves(graph) == [("g2", 1536), ("g3", 2048), ("g4", 2560)]
    assert "There is only one error: it and the 2 inputs after it" in analyze(graph).verdict.reason


def test_a_first_tensor_is_not_blamed_for_the_padding_that_was_left_out_after_it():
    parts = node("a", tensor(100, 1024)), node("b", tensor(512, 1124)), node("c", tensor(512, 1636))
    assert moves(case(*parts, node("allreduce", inputs="abc", attrs=FUSED))) == [("b", 1536), ("c", 2048)]


def test_a_second_reader_settles_a_tie():
    graph = fused(1024, 8192)
    assert moves(graph) == [("g1", 1536)]
    assert moves(graph.changed(nodes=[*graph.nodes, node("norm", inputs=["g0"])])) == [("g0", 7680)]


def test_no_tensor_is_sent_below_zero():
    assert moves(fused(0, 0, 512)) == [("g1", 512), ("g2", 1024)]


def test_the_block_settles_a_tie():
    parts = node("a", tensor(8, 64)), node("b", tensor(8, 108))
    assert moves(case(*parts, node("c", tensor(16, 100), inputs="ab", attrs=CONCAT))) == [("a", 100)]


def test_a_tensor_needed_twice_cannot_be_moved_into_place():
    report = analyze(case(node("a", tensor(8, 0)), node("c", tensor(16, 0), inputs="aa", attrs=CONCAT)))
    assert report.result["moves"] == []
    assert "unsatisfiable" in codes(report)


def fewest_by_brute_force(offsets, sizes, entries, concats):
    def fits(places):
        if entries:
            bases = [{places[part] - entries[part] for part in parts} for parts in concats]
            return all(len(base) == 1 and min(base) >= 0 for base in bases)
        return all(places[a] + sizes[a] == places[b] for parts in concats for a, b in pairwise(parts))

    for count in range(TENSORS + 1):
        for moved in combinations(range(TENSORS), count):
            choices = [range(11) if each in moved else [offsets[each]] for each in range(TENSORS)]
            if any(map(fits, product(*choices))):
                return count
    return None


def each_tensor(values):
    return st.lists(values, min_size=TENSORS, max_size=TENSORS)


@settings(max_examples=150)
@given(
    each_tensor(st.integers(0, 4)),
    each_tensor(st.integers(1, 2)),
    st.none() | each_tensor(st.integers(0, 3)),
    st.lists(st.lists(st.integers(0, TENSORS - 1), min_size=2, max_size=4, unique=True), min_size=1, max_size=2),
)
def test_moves_mend_whatever_brute_force_can(offsets, sizes, entries, concats):
    if entries:
        # An offset below its entry is another failure, which ends the walk.
        offsets = [max(pair) for pair in zip(offsets, entries, strict=True)]
    producers = [
        node(
            f"t{n}",
            tensor(sizes[n], offsets[n]),
            attrs=entries and {"_output_offset_list_for_continuous": [entries[n]]},
        )
        for n in range(TENSORS)
    ]
    readers = [
        node(f"c{n}", tensor(99, 0), inputs=[f"t{part}" for part in parts], attrs=CONCAT)
        for n, parts in enumerate(concats)
    ]
    graph = case(*producers, *readers)
    decision = analyze(graph).decision

    fewest = fewest_by_brute_force(offsets, sizes, entries, concats)

    assert bool(decision.clashes) == (fewest is None)
    # Only strides make runs, which move whole.
    assert decision.clashes or not entries or len(decision.moves) == fewest
    assert decision.clashes or analyze(with_moves(graph, decision.moves.values())).status == "ok"


def test_moves_remove_every_mismatch_in_the_vectors():
    settled = 0
    for vector in read_vectors("memory"):
        graph = MemoryCase.model_validate(vector["case"])
        report = analyze(graph)
        if {failure["code"] for failure in report.result["failures"]} == {"memory.offset_mismatch"}:
            after = analyze(with_moves(graph, report.decision.moves.values()))
            assert ("offset_mismatch" in codes(after)) == bool(report.decision.clashes), vector["name"]
            settled += 1
    assert settled > 40


def test_a_clash_names_the_tensor_that_is_needed_twice():
    parts = (node(name, tensor(8, 8 * number)) for number, name in enumerate("abd"))
    [clash] = analyze(case(*parts, node("c", tensor(32, 0), inputs="abda", attrs=CONCAT))).decision.clashes
    assert (clash.tensor.node, clash.distance) == (0, 24)
