import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.analysis import analyze, replay
from explorer.core.api.overwrites import surely_collides
from explorer.core.api.reduce import neutral_value
from explorer.formats.samples import load_sample
from tests.conformance import failing_vectors
from tests.core.api.strategies import case

LOAD = case("copy", op="Load", sizes=[2, 8], gm_strides=[16, 1], ub_strides=[8, 1])
SPREAD = case("broadcast", src_sizes=[4, 1], src_strides=[1, 0], dst_sizes=[4, 8], dst_strides=[8, 1])


def codes(document):
    return [finding.code for finding in analyze(document).findings]


def test_every_vector_holds():
    assert failing_vectors("api-params") == {}


@pytest.mark.parametrize(
    ("document", "field", "words"),
    [
        (LOAD | {"sizes": [], "gm_strides": [], "ub_strides": []}, "sizes", "at least one axis"),
        (LOAD | {"sizes": [1] * 17}, "sizes", "limit of 16"),
        (LOAD | {"sizes": [2, 0]}, "sizes[1]", "at least 1, not 0"),
        (LOAD | {"ub_strides": [-8, 1]}, "ub_strides[0]", "must not be negative"),
        (LOAD | {"ub_strides": [1]}, "ub_strides", "2 sizes and 1 stride"),
        (LOAD | {"axes": ["a", "a"]}, "axes", "two axes are named 'a'"),
        (LOAD | {"axes": ["row", "col"], "tile_inner": ["rows"]}, "tile_inner", "did you mean 'row'"),
        (SPREAD | {"src_strides": None}, "src_strides", "both sizes and strides"),
        (SPREAD | {"generation": 3}, "generation", "2, not 3"),
        (case("transpose", sizes=[2, 3], src_strides=[3, 1], perm=[0, 2], dst_strides=[2, 1]), "perm", "0 to 1 once"),
    ],
)
def test_a_malformed_case_names_its_field(document, field, words):
    report = analyze(document)
    assert (report.status, report.findings[0].field) == ("invalid", field)
    assert words in report.findings[0].message


def test_each_passed_limit_is_a_finding_of_its_own():
    document = LOAD | {"sizes": [4096, 2**19], "gm_strides": [2**19 + 2**30, 1], "ub_strides": [2**19, 1]}
    assert [finding.subject for finding in analyze(document).findings] == ["burst count", "burst length", "GM gap"]
    at_the_limits = {"sizes": [4095, 2**19 - 1], "gm_strides": [2**19 - 2 + 2**30, 1], "ub_strides": [2**19, 1]}
    assert codes(LOAD | at_the_limits) == []


def test_example_values_never_change_the_result():
    document = LOAD | {"sizes": ["t", "s1"], "gm_strides": ["s2", 1], "ub_strides": ["s1", 1], "tile_inner": ["z0"]}
    examples = {"values": {"t": 4, "s1": 8, "s2": 8, "z0_actual_size": 2}}
    assert analyze(document | examples).result == analyze(document).result
    assert analyze(document).result["block_count"] == "z0_actual_size"


def test_an_error_becomes_the_verdicts_reason():
    verdict = analyze(LOAD | {"sizes": [2, 3], "gm_strides": [5, 1], "ub_strides": [4, 1]}).verdict
    assert verdict.headline == "Incorrect call · 2 bursts of 3 elements from GM to UB"
    assert "starts at UB element 8, not 4" in verdict.reason


def test_a_source_stride_that_the_shape_cannot_say_is_pointed_out():
    assert codes(SPREAD) == []
    assert codes(SPREAD | {"src_strides": [8, 0]}) == ["broadcast.source_stride"]
    assert codes(SPREAD | {"src_strides": [8, 0], "generation": 1}) == []


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "uint64"])
def test_an_integers_neutral_value_is_an_end_of_its_range(dtype):
    assert [int(neutral_value(op, dtype)) for op in ("Max", "Min")] == [np.iinfo(dtype).min, np.iinfo(dtype).max]


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(1, 9), *[st.sampled_from([0, 1, 3, 8, 9, 16, 72])] * 2), min_size=1, max_size=3))
def test_a_copy_has_an_error_about_its_data_exactly_when_replay_finds_one(axes):
    sizes, gm_strides, ub_strides = map(list, zip(*axes, strict=True))
    document = LOAD | {"sizes": sizes, "gm_strides": gm_strides, "ub_strides": ub_strides}
    found, mismatches = set(codes(document)), replay(analyze(document)).mismatches
    if "copy.negative_gap" not in found:
        assert ("copy.wrong_elements" in found) == (mismatches > 0)


def test_a_numeric_case_needs_neither_numpy_nor_sympy():
    script = f"import sys, explorer; explorer.analyze({LOAD}); print(sorted({{'numpy', 'sympy'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_a_verdict_leaves_out_the_sizes_that_the_older_broadcast_does_not_use():
    assert analyze(load_sample("older_chip_row_broadcast")).verdict.headline == "Repeat [4, 1] to [4, 16]"


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 12)), min_size=1, max_size=4))
def test_a_collision_is_claimed_only_where_numpy_finds_one_and_always_on_two_axes(dims):
    sizes, strides = zip(*dims, strict=True)
    addresses = np.tensordot(strides, np.indices(sizes), 1)
    collides = np.unique(addresses).size < addresses.size
    assert surely_collides(sizes, strides) == collides or (collides and len(dims) > 2)


@pytest.mark.parametrize(
    ("document", "overwrites"),
    [
        (LOAD | {"ub_strides": [4, 1]}, True),
        (LOAD | {"gm_strides": [4, 1]}, False),
        (LOAD | {"op": "Store", "gm_strides": [4, 1]}, True),
        (LOAD | {"gm_strides": [0, 1], "ub_strides": [0, 1]}, False),
        (case("transpose", sizes=[4, 3], src_strides=[8, 1], perm=[1, 0], dst_strides=[3, 1]), True),
        (case("transpose", sizes=[4, 3], src_strides=[8, 1], perm=[1, 0], dst_strides=[4, 1]), False),
    ],
)
def test_a_destination_that_overlaps_itself_is_warned_of(document, overwrites):
    assert ("api.overwrites" in codes(document)) == overwrites
