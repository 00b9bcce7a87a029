import pytest

from explorer.core.analysis import analyze
from explorer.core.errors import CaseError
from explorer.core.memory.case import Port
from explorer.core.memory.edits import (
    with_attribute,
    with_input_added,
    with_input_removed,
    with_list_entry,
    with_tensor,
)
from explorer.core.memory.values import Constraint
from explorer.formats.reading import read_text
from tests.core.memory.graphs import CONCAT, SPLIT, case, failures, fused, node, tensor

LIST = "_output_offset_list_for_continuous"


def test_verdict_follows_offsets_sizes_and_flags():
    broken = with_tensor(fused(0, 512), Port(1, 0), offset=1024)
    assert failures(broken) == [("offset_mismatch", "allreduce", 1)]
    assert failures(with_tensor(broken, Port(0, 0), size=513)) == []
    assert failures(with_attribute(broken, 2, "continuous_input", None)) == []
    assert failures(with_tensor(broken, Port(1, 0), offset=None)) == [("offset_missing", "allreduce", 1)]


def test_a_bad_value_is_refused_by_its_field():
    with pytest.raises(CaseError, match="offset: must be less than"):
        with_tensor(fused(0, 512), Port(1, 0), offset=2**63)


@pytest.mark.parametrize("lists", [False, True])
def test_an_added_input_lies_in_line(lists):
    parts = [node(name, tensor(8, at), attrs={LIST: [at]} if lists else {}) for name, at in (("a", 0), ("b", 8))]
    grown = with_input_added(case(*parts, node("c", tensor(24, 0), inputs="ab", attrs=CONCAT)), 2)
    assert [row["offset"] for row in analyze(grown).result["layouts"][0]["rows"]] == [0, 8, 16]
    assert failures(grown) == []


def test_a_removed_input_leaves_a_gap_and_takes_its_description_along():
    graph = fused(0, 512, 1024)
    graph = graph.changed(nodes=[*graph.nodes[:3], graph.nodes[3].model_dump() | {"input_names": ["x", "y", "z"]}])
    smaller = with_input_removed(graph, 3, 1)
    assert smaller.nodes[3].input_names == ("x", "z")
    assert failures(smaller) == [("offset_mismatch", "allreduce", 1)]


def test_a_split_entry_is_written_on_the_consumer_at_its_input():
    graph = case(
        node("x", tensor(16, 0)),
        node("split", tensor(8, 0), tensor(8, 8), inputs="x", attrs=SPLIT),
        node("add", inputs=["x", "split:1"]),
    )
    edited = with_list_entry(graph, Port(1, 1), Constraint.SPLIT, 8)
    assert edited.nodes[2].attrs == {"_input_offset_list_for_continuous": [0, 8]}
    with pytest.raises(CaseError, match="nothing reads"):
        with_list_entry(graph, Port(1, 0), Constraint.SPLIT, 0)


def test_an_edited_log_is_judged_afresh_but_never_called_whole():
    parts = node("a", tensor(8, 0)), node("b", tensor(8, 9))
    printed = analyze(case(*parts, node("c", tensor(17, 0), inputs="ab", attrs=CONCAT))).result["log"]
    [logged] = read_text("\n".join(printed))
    assert failures(with_tensor(logged, Port(1, 0), offset=10)) == [("offset_mismatch", "c", 1)]
    mended = analyze(with_tensor(logged, Port(1, 0), offset=8))
    assert mended.status == "ok"
    assert "does not show that the model compiles" in mended.verdict.reason


def test_offsets_typed_into_an_early_dump_are_checked():
    early = fused(None, None, None).changed(offsets_assigned=False)
    first = with_tensor(early, Port(0, 0), offset=0)
    assert failures(first) == []
    assert failures(with_tensor(first, Port(1, 0), offset=8)) == [("offset_mismatch", "allreduce", 1)]
