"""Element types: their names and sizes."""

import re
from functools import lru_cache

from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened

_NAMES_BY_BITS = {
    1: "uint1",
    2: "int2 uint2",
    4: "int4 float4_e2m1 float4_e1m2 hifloat4",
    6: "float6_e3m2 float6_e2m3",
    # One element of PyTorch's float4_e2m1fn_x2 is a pair of values.
    8: "bool int8 uint8 qint8 quint8 hifloat8 float8_e5m2 float8_e4m3fn float8_e8m0 dual_sub_int8 dual_sub_uint8 "
    "float8_e4m3fnuz float8_e5m2fnuz float4_e2m1fn_x2",
    16: "float16 bfloat16 int16 uint16 qint16 quint16",
    32: "float32 int32 uint32 qint32 complex32",
    40: "dual",
    64: "float64 int64 uint64 complex64 resource variant",
    128: "complex128 string string_ref",
}
DTYPE_BITS = {name: bits for bits, names in _NAMES_BY_BITS.items() for name in names.split()}
UNDEFINED = "undefined"
COMMON_DTYPES = (
    *("float32", "float16", "bfloat16", "float64"),
    *("int8", "int16", "int32", "int64"),
    *("uint8", "uint16", "uint32", "uint64"),
    *("bool", "complex64"),
)

_ALIASES = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "bf16": "bfloat16",
    "i1": "bool",
    "b8": "bool",
    "long": "int64",
    "index": "int64",
    "int": "int32",
    "short": "int16",
    "chalf": "complex32",
    "cfloat": "complex64",
    "cdouble": "complex128",
    "float8_e8m0fnu": "float8_e8m0",
    "float4_e2m1fn": "float4_e2m1",
    "float4_e2m1fnx2": "float4_e2m1fn_x2",
}
_FAMILIES = {"f": "float", "fp": "float", "i": "int", "si": "int", "u": "uint", "ui": "uint", "c": "complex"}


@lru_cache(maxsize=256)
def dtype_name(spelling: str) -> str:
    """Return the NumPy or PyTorch name of a dtype, however CANN, PyTorch or MLIR spell it.

    >>> [dtype_name(spelling) for spelling in ("DT_FLOAT", "int64_t", "torch.half", "ui8")]
    ['float32', 'int64', 'float16', 'uint8']
    """
    name = re.sub(r"^(dt_|torch\.|np\.|numpy\.|ascir\.dtypes\.)|_t$", "", spelling.strip().lower())
    name = re.sub(r"^f([468])(?=e\dm\d)", r"float\1_", name)
    name = _ALIASES.get(name, name)
    if (short := re.fullmatch(r"([a-z]+)(\d+)", name)) and short[1] in _FAMILIES:
        name = _FAMILIES[short[1]] + short[2]
    if name not in DTYPE_BITS and name != UNDEFINED:
        raise CaseError("", f"unknown dtype {shortened(spelling)!r}; {nearest_hint(name, DTYPE_BITS)}")
    return name


def dtype_bytes(dtype: str) -> int:
    """Return the whole bytes that one element takes. An undefined dtype counts as one."""
    return -(-DTYPE_BITS.get(dtype, 8) // 8)
