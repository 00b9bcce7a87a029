from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.analysis import analyze, replay
from explorer.core.lowering.simt import replay as replaying
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.lowering.simt.policy import Policy
from explorer.core.replay import Replay
from tests.gathers import finding, gather, vector_case

BY_POLICY = {
    Policy.STATIC_POWER_OF_TWO: ((1, [3, 5, 4], [3, 2, 4]), {"output_axis_span": 4}),
    Policy.STATIC_INNER: ((1, [3, 5, 4], [3, 3, 4]), {"inner_span": 2}),
    Policy.STRUCTURED_MAGIC: ((1, [3, 5, 3], [3, 2, 3]), {"input_axis_span": 16}),
    Policy.RECURSIVE: ((0, [5, 3, 6], [3, 3, 4]), {"input_strides": (18, 4, 1)}),
    Policy.STRIDED: ((1, [4, 8], [4, 3], None, [5, 1]), {"index_strides": (3, 1)}),
    Policy.EMBEDDING: ((0, [6, 40], [3, 40], None, [1, 0]), {"sizes": (3, 39)}),
}


def launch_of(report):
    return Launch.of(report.decision, Lookup.of(report.decision))


@st.composite
def gathers(draw, largest=5):
    """Draw a gather whose operands are dense, padded or broadcast, so that SIMT accepts it."""
    sizes = draw(st.lists(st.integers(1, largest), min_size=1, max_size=4))
    axis = draw(st.integers(0, len(sizes) - 1))
    wider = draw(st.booleans())
    input_sizes = [size + wider * draw(st.integers(0, 2)) for size in sizes]
    input_sizes[axis] = draw(st.integers(1, largest))

    def strides(sizes, kinds):
        found, span = [], 1
        for size in reversed(sizes):
            kind = draw(st.sampled_from(kinds))
            found.insert(0, {"tight": span, "gap": span + 3, "zero": 0}[kind])
            span += (size - 1) * found[0]
        return found

    kinds = draw(st.sampled_from([["tight"], ["tight", "gap", "zero"], ["tight", "zero"]]))
    broadcast = {"broadcast": True}
    return gather(
        axis, input_sizes, sizes, strides(input_sizes, kinds), strides(sizes, kinds), input=broadcast, index=broadcast
    )


@given(gathers())
def test_threads_read_what_numpy_takes(report):
    launch, case = launch_of(report), report.case
    source, index = (
        np.tensordot(each.strides, np.indices(each.sizes), 1) for each in (case.input.view, case.index.view)
    )
    values = launch.lookup.values.at(index.astype(object)).astype(int)
    cut = source[tuple(slice(None if dim == case.axis else size) for dim, size in enumerate(index.shape))]
    reads = [launch.run(position, each).input_offset for position, each in enumerate(np.ndindex(index.shape))]
    assert reads == np.take_along_axis(cut, values, case.axis).ravel().tolist()
    assert replay(report) == Replay(index.size, index.size, 0)


@given(gathers(largest=20_000))
def test_a_large_gather_matches_unless_its_division_wraps(report):
    wraps = any(each.code == "gather.division_wraps" for each in report.findings)
    assert wraps or replay(report).mismatches == 0


@pytest.mark.parametrize("policy", Policy)
def test_replay_catches_a_wrong_plan(policy):
    arguments, fault = BY_POLICY[policy]
    launch = launch_of(gather(*arguments))
    assert launch.plan.policy is policy
    assert replaying.replay_launch(launch).mismatches == 0
    assert replaying.replay_launch(replace(launch, plan=replace(launch.plan, **fault))).mismatches > 0


def test_numpy_itself_is_the_reference_for_a_case_that_fits(monkeypatch):
    take = np.take_along_axis
    monkeypatch.setattr(np, "take_along_axis", lambda *arguments: take(*arguments) + 1)
    assert replay(gather(1, [4, 8], [4, 3])).mismatches == 12


def test_replay_catches_the_division_wrap_at_its_first_element():
    report = gather(0, [2, 5120], [524_289, 5120], index_strides=[1, 0], index={"broadcast": True})
    first = replay(report).first_mismatch
    assert (first["element"], first["offset"], first["expected_offset"]) == ([524_288, 0], 0, 524_288)
    assert "row 524,288" in finding(report, "gather.division_wraps").message


@pytest.mark.parametrize(
    ("rows", "width", "broadcast"), [(524_288, 5120, True), (2**20, 4096, True), (524_289, 5120, False)]
)
def test_a_row_fewer_a_power_of_two_and_the_row_copy_do_not_wrap(rows, width, broadcast):
    report = gather(0, [2, width], [rows, width], index_strides=[1, 0], index={"broadcast": broadcast})
    assert report.result["candidates"]["simt"]["row_copy"] is not broadcast
    assert (report.has_errors, replay(report).mismatches) == (False, 0)


def test_two_overflows_that_cancel_are_not_called_wrong_addresses():
    report = gather(1, [357_564_416, 4, 3], [357_564_416, 4, 3])
    assert "the errors cancel" in finding(report, "gather.division_wraps").message
    assert replay(report).mismatches == 0


@pytest.mark.parametrize(
    ("name", "tensor", "code"),
    [
        ("one_zero_stride_takes_them_all", "index_load", "graph.load_address_mismatch"),
        ("transposed_ids", "index_load", "graph.load_address_mismatch"),
        ("transposed_index_then_cast", "index_load", "graph.load_address_mismatch"),
        ("transposed_side_input", "side_load", "graph.load_address_mismatch"),
        ("padded_input_then_abs", "input", "graph.input_view_mismatch"),
        ("transposed_input_then_abs", "input", "graph.input_view_mismatch"),
    ],
)
def test_replay_catches_each_misread_load(name, tensor, code):
    report = analyze(vector_case(name))
    assert replay(report).first_mismatch["tensor"] == tensor
    assert finding(report, code).subject == {"input": "x_load"}.get(tensor, tensor)


@pytest.mark.parametrize("name", ["transposed_index_alone_is_right", "embedding_layer_norm", "rope_gather_times_query"])
def test_a_sound_graph_replays_clean(name):
    assert replay(analyze(vector_case(name))).mismatches == 0


def test_a_trillion_elements_are_sampled():
    outcome = replay(gather(1, [10**6, 5000, 1000], [10**6, 1000, 1000]))
    assert (outcome.total, outcome.mismatches) == (10**12, 0)
    assert 1000 < outcome.checked < 2000


def test_symbols_are_replayed_at_their_example_values_if_those_fit():
    assert replay(gather(1, ["s0", 8], ["s1", 3], values={"s0": 5, "s1": 4})) == Replay(12, 12, 0)
    assert replay(gather(1, ["s0", 8], ["s1", 3], values={"s0": 2, "s1": 4})) is None


def test_there_is_nothing_to_replay_without_simt():
    assert replay(gather(0, [6, 4], [3, 4], input_strides=[1, 6])) is None


@pytest.mark.parametrize("axis_size", [7, 8])
def test_seeded_index_values_take_every_place_on_the_axis(axis_size):
    values = Lookup.of(gather(0, [axis_size], [200]).decision).values
    assert set(map(values.at, range(200))) == set(range(axis_size))


def test_an_empty_gather_has_nothing_to_replay():
    report = gather(0, ["s0"], [4], values={"s0": 0})
    assert (report.status, replay(report)) == ("ok", None)


@pytest.mark.parametrize("limit", [2**31, 2**32])
def test_a_sample_finds_a_fault_that_shows_only_around_a_32_bit_limit(limit, monkeypatch):
    right = Launch.run

    def faulty(launch, positions, coordinates):
        reads = right(launch, positions, coordinates)
        return replace(reads, input_offset=reads.input_offset + (abs(positions - limit) <= 1))

    monkeypatch.setattr(Launch, "run", faulty)
    # The first and last steps of the rows, at 2^30 and 6 x 2^30, are near neither limit.
    replayed = replay(gather(1, [7, 8], [7, 2**30]))
    assert (replayed.mismatches, replayed.first_mismatch["position"]) == (3, limit - 1)
