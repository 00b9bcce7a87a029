from types import SimpleNamespace

import numpy as np
import pytest

from explorer.core.errors import CaseError
from explorer.formats.arrays import view_of


def tensor_like(shape, strides, dtype="torch.bfloat16", layout="torch.strided"):
    return SimpleNamespace(shape=shape, stride=lambda: strides, dtype=dtype, layout=layout)


@pytest.mark.parametrize(
    ("array", "view", "dtype"),
    [
        (np.zeros((4, 8), np.float16).T, "[8, 4] / [1, 8]", "float16"),
        (np.zeros((4, 8), ">i8")[::-1, ::2], "[4, 4] / [-8, 2]", "int64"),
        (np.broadcast_to(np.zeros(3, bool), (5, 3)), "[5, 3] / [0, 1]", "bool"),
        (np.zeros((), np.float32), "[] / []", "float32"),
        (np.zeros((2, 3), "U5"), "[2, 3] / [3, 1]", None),
        (tensor_like((2, 3), (1, 2)), "[2, 3] / [1, 2]", "bfloat16"),
        (tensor_like(("s0", 3), (3, 1), "torch.float8_e4m3fnuz"), "[s0, 3] / [3, 1]", "float8_e4m3fnuz"),
        (tensor_like((2,), (1,), "torch.bits16"), "[2] / [1]", None),
    ],
)
def test_a_live_array_gives_its_strides_in_elements(array, view, dtype):
    case = view_of(array, "x")
    assert (str(case.view), case.dtype, case.name) == (view, dtype, "x")


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros(5, [("a", "<f4"), ("b", "<i2")])["a"], "6 bytes is not a multiple of the itemsize, 4"),
        (tensor_like((2, 3), (0, 0), layout="torch.sparse_coo"), "sparse_coo has no strides"),
        ([1, 2], "not a list"),
    ],
)
def test_what_has_no_element_strides_is_refused(array, message):
    with pytest.raises(CaseError, match=message):
        view_of(array)
