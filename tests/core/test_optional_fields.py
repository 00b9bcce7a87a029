"""A view's storage offset and a gather's index values."""

import numpy as np
import pytest

from explorer import analyze, figures_of, replay
from explorer.core.view.addresses import AddressMap

VIEW = {"version": 1, "kind": "view", "sizes": [6, 13], "strides": [16, 1]}
GATHER = {"version": 1, "kind": "gather", "axis": 1, "input": {"sizes": [4, 8]}, "index": {"sizes": [4, 3]}}


def test_an_offset_moves_every_address_as_in_numpy():
    report, expected = analyze(VIEW | {"offset": 35}), np.arange(8 * 16).reshape(8, 16)[2:, 3:]
    assert report.result["offset"] == expected[0, 0]
    assert all(AddressMap.of(report.case).address(index) == expected[index] for index in np.ndindex(6, 13))
    assert "offset" not in analyze(VIEW).case.document()


@pytest.mark.parametrize(
    "fields", [{"offset": -1}, {"offset": 1, "chain": "torch.empty(4)", "sizes": None, "strides": None}]
)
def test_a_bad_offset_is_named(fields):
    assert [finding.field for finding in analyze(VIEW | fields).findings] == ["offset"]


@pytest.mark.parametrize(("values", "wrong"), [([7, 0, 3], []), ([7, -1], [1]), ([0, 0, 8, -9], [2, 3])])
@pytest.mark.parametrize("rows", [4, 10**9])
def test_replay_differs_where_an_index_value_is_negative_or_out_of_range(values, wrong, rows):
    sizes = {"input": {"sizes": [rows, 8]}, "index": {"sizes": [rows, 3]}}
    outcome = replay(analyze(GATHER | sizes | {"index_values": values}))
    assert outcome.mismatches == len(wrong)
    assert (outcome.first_mismatch or {}).get("position") == next(iter(wrong), None)


def test_an_exported_picture_shows_the_index_values_and_the_result_stays():
    report = analyze(GATHER | {"index_values": [7, 7, 7, 1, 2, 3]})
    texts = [
        [list(row) for row in trace.text[:2]]
        for trace in next(iter(figures_of(report).values())).data
        if trace.name == "index"
    ]
    assert texts == [[["7", "7", "7"], ["1", "2", "3"]]]
    assert report.result == analyze(GATHER).result
