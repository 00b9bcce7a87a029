import pytest

from explorer.core.analysis import analyze


@pytest.mark.parametrize(
    ("dtype", "has_kernel"),
    [
        *((dtype, True) for dtype in ("uint8", "float16", "int32", "uint32", "int64")),
        *((dtype, False) for dtype in ("int16", "uint16", "uint64", "float64")),
    ],
)
def test_only_some_dtypes_of_each_size_have_a_kernel(dtype, has_kernel):
    report = analyze({"version": 1, "kind": "roll", "shape": [4, 64], "shifts": [1], "dims": [1], "dtype": dtype})
    assert ("roll.dtype_unsupported" not in [finding.code for finding in report.findings]) is has_kernel
