import pytest

from explorer.core.dtypes import dtype_bytes, dtype_name


@pytest.mark.parametrize(
    ("spelling", "name", "size"),
    [
        ("torch.cfloat", "complex64", 8),
        ("cdouble", "complex128", 16),
        ("torch.short", "int16", 2),
        ("torch.float8_e8m0fnu", "float8_e8m0", 1),
        ("f8e5m2fnuz", "float8_e5m2fnuz", 1),
        ("f8E4M3FN", "float8_e4m3fn", 1),
        ("torch.float4_e2m1fn_x2", "float4_e2m1fn_x2", 1),
        ("f4e2m1fnx2", "float4_e2m1fn_x2", 1),
    ],
)
def test_pytorch_s_dtypes_are_known(spelling, name, size):
    assert (dtype_name(spelling), dtype_bytes(name)) == (name, size)
