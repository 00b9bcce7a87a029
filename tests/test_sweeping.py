import numpy as np
import pytest

from explorer import CaseError, sweep

ROWS = {"version": 1, "kind": "view", "sizes": [4, 8], "strides": [12, 1]}


def test_a_row_for_each_pair_of_values():
    frame = sweep(ROWS, {"size of dim 0": np.array([2, 3]), "stride of dim 0": range(7, 10)})
    assert frame["Layout class"].tolist() == ["Unsupported", "Dense", "Strided"] * 2
    assert frame["Largest offset"].tolist() == [rows * stride + 7 for rows in (1, 2) for stride in (7, 8, 9)]


def test_large_numbers_stay_exact_beside_a_cell_that_has_none():
    frame = sweep(ROWS, {"stride of dim 0": [2**60 + 1, 2**63]}, ["Largest offset"])
    assert list(frame.columns) == ["stride of dim 0", "Largest offset"]
    assert frame["Largest offset"].dropna().tolist() == [3 * (2**60 + 1) + 7]


@pytest.mark.parametrize(
    ("case", "ranges", "columns", "words"),
    [
        (ROWS | {"strides": [1]}, {"size of dim 0": [1]}, None, "strides"),
        (ROWS, {"size of dim 2": [1]}, None, "size of dim 1"),
        (ROWS, {"size of dim 0": [1]}, ["layout"], "Layout class"),
        (ROWS, {"size of dim 0": [1.5]}, None, "1.5 is not a whole number"),
        (ROWS, {"size of dim 0": range(10**12)}, None, "40,000 cells"),
    ],
)
def test_a_bad_request_names_its_cause(case, ranges, columns, words):
    with pytest.raises(CaseError, match=words):
        sweep(case, ranges, columns)
