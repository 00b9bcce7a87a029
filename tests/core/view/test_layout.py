import pytest

from explorer import analyze
from tests.conformance import failing_vectors


def test_every_view_vector_holds():
    assert failing_vectors("view") == {}


def test_the_walk_records_the_gap_that_decides():
    report = analyze({"version": 1, "kind": "view", "sizes": [2, 3, 4], "strides": [20, 4, 1]})
    walk = [(step.subject, step.values["span"], step.outcome) for step in report.steps if step.subject]
    assert walk == [("dim 2", 1, "tight"), ("dim 1", 4, "tight"), ("dim 0", 12, "gap")]
    assert "stride 20 leaves a gap of 8" in report.verdict.reason


def test_a_chain_blames_the_last_step_that_lost_dense():
    chain = "torch.empty(4, 6).t().contiguous()[:, :2].unsqueeze(0)"
    report = analyze({"version": 1, "kind": "view", "chain": chain})
    assert report.decision.chain_layouts == ("dense", "unsupported", "dense", "strided", "strided")
    assert report.verdict.reason.endswith("It was dense before the step [:, :2].")


@pytest.mark.parametrize(
    ("sizes", "strides", "obstacle"),
    [
        ([8, 4], [1, 8], "Dims 0 and 1 are transposed"),
        ([8, 4], [2, 1], "The view is overlapping"),
        ([1, 4], [1, 1], "The stride of a size-1 dimension is treated as an overlap"),
        ([4], [-1], "The view is reversed"),
        ([0, 4], [4, 1], "The view is empty"),
        ([2, 4, 4], [0, 8, 1], "The view has both a broadcast and a gap"),
        ([4, 8], ["s0", 1], "The view may be transposed or overlapping"),
    ],
)
def test_an_unsupported_view_says_what_it_is_and_whom_that_concerns(sizes, strides, obstacle):
    report = analyze({"version": 1, "kind": "view", "sizes": sizes, "strides": strides})
    assert report.status == "rejected"
    assert report.verdict.reason.startswith(
        f"{obstacle}, so a gather cannot read this view directly. Other operators are not affected."
    )
