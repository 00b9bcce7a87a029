from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import as_strided

from explorer.core.analysis import analyze, replay
from explorer.core.api.replay.routes import router_of
from explorer.core.api.replay.run import describe_mismatch
from explorer.formats.samples import load_sample, sample_paths
from tests.core.api import strategies
from tests.core.api.strategies import case

# The first element that goes wrong and how many do, worked out separately from each sample's strides.
WRONG_DATA = {
    "odd_pitch_load": ([1, 0], 6),
    "tiled_columns_load": ([1, 0], 6),
    "zero_stride_load": ([1], 3),
    "negative_gap_load": ([1, 0], 8),
    "middle_axis_sum": ([0, 1, 0], 32),
    "idle_tail_sum": ([0, 1, 0], 14),
    "nothing_reduced_sum": ([1, 0], 8),
    "packed_rows_max": ([1, 0], 9),
    "zero_row_length_sum": ([0, 0, 0], 32),
    "strided_output_transpose": ([0, 1], 5),
    "tail_packed_transpose": ([1, 0], 15),
    "index_overflow_transpose": ([0, 1], 4),
    "one_axis_broadcast": ([1], 7),
    "two_to_four_broadcast": ([0, 0], 32),
    "spaced_source_broadcast": ([1, 0], 24),
}


def strided(memory, sizes, strides):
    return as_strided(memory, sizes, [stride * memory.itemsize for stride in strides])


def lengths(document, field):
    values = document.get("values", {})
    tails = [values.get(f"z{axis}_actual_size") for axis in range(len(document[field]))]
    return [tail if size == "t" else size for size, tail in zip(document[field], tails, strict=True)]


def carried_out(document, source):
    """Return the destination buffer after the call, as the explorer's model of the call fills it."""
    router = router_of(analyze(document))
    read, written, handled = router.follow(np.arange(router.source.count))
    assert handled.all()
    target = np.zeros(written.max() + 1, dtype=source.dtype)
    np.add.at(target, written, source[read])
    return target


def assert_agrees(document):
    outcome = replay(analyze(document))
    assert (outcome.mismatches, outcome.checked) == (0, outcome.total)


def random_memory(document):
    """Return data for any address that the case's strides can reach."""
    spans = [
        1 + max(document[field]) * 40 + document.get("offset", 0) for field in document if field.endswith("_strides")
    ]
    return np.random.default_rng(0).integers(1, 2**30, max(spans) * 2)


@given(strategies.scheduled_copies())
def test_a_scheduled_copy_is_numpys_strided_copy(document):
    memory, sizes = random_memory(document), lengths(document, "sizes")
    sides = [(document["gm_strides"], document["offset"]), (document["ub_strides"], 0)]
    (src_strides, src_offset), (dst_strides, dst_offset) = sides[:: -1 if document["op"] == "Store" else 1]
    result = strided(carried_out(document, memory)[dst_offset:], sizes, dst_strides)
    assert np.array_equal(result, strided(memory[src_offset:], sizes, src_strides))
    assert_agrees(document)


@given(strategies.scheduled_reduces())
def test_a_scheduled_reduce_is_numpys(document):
    memory, dst_strides = random_memory(document), document["dst_strides"]
    tile = strided(memory, lengths(document, "sizes"), document["src_strides"])
    expected = tile.sum(axis=tuple(axis for axis, stride in enumerate(dst_strides) if stride == 0), keepdims=True)
    assert np.array_equal(strided(carried_out(document, memory), expected.shape, dst_strides), expected)
    assert_agrees(document)


@given(strategies.scheduled_transposes())
def test_a_scheduled_transpose_is_numpys(document):
    memory = random_memory(document)
    expected = strided(memory, lengths(document, "sizes"), document["src_strides"]).transpose(document["perm"])
    assert np.array_equal(strided(carried_out(document, memory), expected.shape, document["dst_strides"]), expected)
    assert_agrees(document)


@given(strategies.scheduled_broadcasts())
def test_a_scheduled_broadcast_is_numpys(document):
    memory, sizes = random_memory(document), lengths(document, "dst_sizes")
    expected = np.broadcast_to(strided(memory, lengths(document, "src_sizes"), document["src_strides"]), sizes)
    assert np.array_equal(strided(carried_out(document, memory), sizes, document["dst_strides"]), expected)
    assert_agrees(document)


@pytest.mark.parametrize("name", WRONG_DATA)
def test_replay_catches_each_quirk_that_moves_wrong_data(name):
    report = analyze(load_sample(name))
    outcome = replay(report)
    assert (outcome.first_mismatch["index"], outcome.mismatches) == WRONG_DATA[name]
    assert any(finding.severity != "info" for finding in report.findings)


def test_every_other_sample_that_has_a_call_moves_the_right_data():
    names = sample_paths("copy", "reduce", "transpose", "broadcast").keys() - WRONG_DATA.keys()
    outcomes = {name: replay(analyze(load_sample(name))) for name in names}
    assert {name for name in names if not outcomes[name]} == {"five_groups_broadcast", "missing_axis_broadcast"}
    assert [name for name, outcome in outcomes.items() if outcome and outcome.mismatches] == []


def test_a_packed_tail_is_wrong_on_the_last_tile_only():
    tail = load_sample("tail_packed_transpose")
    assert replay(analyze(tail.changed(values={"t": 8}))).mismatches == 0


def test_a_mismatch_says_where_the_element_went():
    mismatch = replay(analyze(load_sample("odd_pitch_load"))).first_mismatch
    assert describe_mismatch(mismatch) == (
        "Element [1, 0] should be read at address 5 and written to 4, but the call puts it at 8."
    )


@pytest.mark.parametrize("change", [{"pad_fill": None}, {"combine": "Max"}])
def test_a_reduces_values_are_replayed_with_its_padding_and_passes(change):
    report = analyze(load_sample("softmax_sum_in_passes"))
    assert replay(replace(report, decision=replace(report.decision, **change))).mismatches == 4 * 13


@given(st.sampled_from([10**6, 2**40]), st.booleans())
def test_a_huge_tile_is_sampled_and_a_fault_is_still_found(size, is_aligned):
    pitch = size if is_aligned else size + 4
    document = case("copy", op="Load", sizes=[size, size], gm_strides=[2 * size, 1], ub_strides=[pitch, 1])
    outcome = replay(analyze(document))
    assert outcome.checked < 2000 < outcome.total == size**2
    assert (outcome.first_mismatch or {}).get("index") == (None if is_aligned else [1, 0])


@pytest.mark.parametrize("values", [{"t": 8, "z0_actual_size": 9}, {"t": 0}, {"z0_actual_size": 0}])
def test_example_values_that_make_no_tile_leave_nothing_to_replay(values):
    assert replay(analyze(load_sample("tail_packed_transpose").changed(values=values))) is None
