from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.analysis import analyze, replay
from explorer.core.split import index_map
from explorer.core.split.element_origin import Mishap, origin_of
from explorer.core.split.findings import SplitFinding
from explorer.core.split.plan import ranges_from
from explorer.core.split.replay import numpy_source
from explorer.formats.samples import load_sample, sample_paths
from tests.conformance import failing_vectors


def split(**fields):
    return analyze({"version": 1, "kind": "split", **fields})


@st.composite
def valid_cuts(draw, most_cores=1, may_flatten=False):
    shape = draw(st.lists(st.integers(1, 7), min_size=1, max_size=4))
    axis = -1 if may_flatten and draw(st.booleans()) else draw(st.integers(0, len(shape) - 1))
    extent = prod(shape) if axis < 0 else shape[axis]
    cuts = {"indices": sorted(draw(st.lists(st.integers(0, extent), min_size=2, max_size=4)))}
    if axis >= 0 and draw(st.booleans()):
        cuts = {"sections": draw(st.sampled_from([count for count in range(1, 8) if extent % count == 0]))}
    platform = {"cores": draw(st.integers(1, most_cores)), "ub_bytes": draw(st.sampled_from([256, 700, 4096]))}
    dtype = draw(st.sampled_from(["int8", "float16", "float32", "int64"]))
    return {"shape": shape, "axis": axis, "dtype": dtype, "platform": platform, **cuts}


def numpy_slices(fields):
    numbered = np.arange(prod(fields["shape"])).reshape(-1 if fields["axis"] < 0 else fields["shape"])
    return np.split(numbered, fields.get("sections") or fields["indices"], max(fields["axis"], 0))


def test_every_split_vector_holds():
    assert failing_vectors("split") == {}


@given(valid_cuts())
def test_on_one_core_every_element_outside_an_overrun_is_numpys(fields):
    report = split(**fields)
    cutting, tiling = report.decision.cutting, report.decision.tiling
    overrun = sum(each.copy.count for each in ranges_from(cutting, tiling) if each.copy.overruns)
    assert replay(report).mismatches == overrun
    for number, part in enumerate(numpy_slices(fields)):
        assert [index_map.map_index(cutting, number, local).source for local in range(part.size)] == list(part.flat)


@given(valid_cuts(most_cores=5, may_flatten=True))
def test_the_closed_counts_agree_with_a_walk_over_every_element(fields):
    report = split(**fields)
    cutting, tiling, plan = report.decision.cutting, report.decision.tiling, report.decision.plan
    expected = np.concatenate(numpy_slices(fields), axis=None).tolist()
    origins = [origin_of(cutting, tiling, position) for position in range(len(expected))]
    copies = [each.copy for each in {origin.copied_in for origin in origins}]
    wrong = sum(origin.received != source for origin, source in zip(origins, expected, strict=True))

    assert [numpy_source(cutting, position) for position in range(len(expected))] == expected
    assert (plan.range_count, plan.overrun_count) == (len(copies), sum(copy.overruns for copy in copies))
    assert plan.scalar_elements + plan.dma_elements == sum(copy.count for copy in copies if not copy.overruns)
    assert plan.wrong_elements == (None if plan.overrun_count else wrong)
    assert replay(report).mismatches == wrong


@pytest.mark.parametrize(
    ("fields", "mismatches", "first"),
    [
        # 769 blocks over 48 cores: core 0 takes 17, which is 136 elements.
        ({"shape": [6145], "sections": 1}, 6145 - 136, {"slice": 0, "local": 136, "expected": 136, "got": 0}),
        ({"shape": [24], "axis": -1, "indices": [8, 16]}, 16, {"slice": 1, "local": 0, "expected": 8, "got": 0}),
        ({"shape": [3], "sections": 3}, 2, {"slice": 1, "local": 0, "expected": 1, "got": None}),
        (
            {"shape": [524_296], "sections": 65_537, "platform": {"cores": 1}},
            16,
            {"slice": 0, "local": 0, "expected": 0, "got": 524_288},
        ),
    ],
    ids=["stale workspace", "lost offset", "overrun", "wrapped tensor number"],
)
def test_replay_catches_each_quirk_that_moves_wrong_data(fields, mismatches, first):
    outcome = replay(split(**fields))
    assert (outcome.mismatches, outcome.first_mismatch) == (mismatches, first)


def test_past_4_gib_replay_finds_the_elements_that_no_core_takes():
    report = split(shape=[2**30 + 8], sections=1, platform={"cores": 1})
    assert replay(report).first_mismatch == {"slice": 0, "local": 8, "expected": 8, "got": None}
    assert origin_of(report.decision.cutting, report.decision.tiling, 8).mishap is Mishap.UNCOVERED


def test_a_large_case_on_one_core_matches_on_a_sample():
    outcome = replay(split(shape=[512, 1024, 768], axis=2, sections=3, platform={"cores": 1}))
    assert (outcome.mismatches, outcome.total) == (0, 512 * 1024 * 768)
    assert 1000 < outcome.checked < 2000


def test_replay_catches_a_wrong_index_map(monkeypatch):
    monkeypatch.setattr(index_map, "_kernel_strides", lambda shape: (5, 1))
    assert replay(split(shape=[8, 5], axis=1, indices=[1, 2])).first_mismatch["expected"] == 5


@pytest.mark.parametrize("fields", [{"sections": 2}, {"indices": [5, 3]}, {"sections": 0}])
def test_there_is_no_replay_without_slices_to_compare(fields):
    assert replay(split(shape=[17], **fields)) is None


def test_the_samples_show_every_finding():
    found = {finding.code for name in sample_paths("split") for finding in analyze(load_sample(name)).findings}
    assert found == {finding.code for finding in SplitFinding}
