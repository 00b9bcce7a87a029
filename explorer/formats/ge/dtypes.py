"""GE's names for dtypes. Each release adds some, so a name that is not known here must not stop a reader."""

import re

from explorer.core.dtypes import dtype_name
from explorer.core.words import shortened
from explorer.formats.arrays import known_dtype

DTYPE_ENUM = re.findall(
    r"\w+",
    """UNDEFINED FLOAT FLOAT16 INT8 UINT8 INT16 UINT16 INT32 INT64 UINT32 UINT64 BOOL DOUBLE STRING DUAL_SUB_INT8
    DUAL_SUB_UINT8 COMPLEX64 COMPLEX128 QINT8 QINT16 QINT32 QUINT8 QUINT16 RESOURCE STRING_REF DUAL VARIANT BF16 INT4
    UINT1 INT2 UINT2 COMPLEX32 HIFLOAT8 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E8M0 FLOAT6_E3M2 FLOAT6_E2M3 FLOAT4_E2M1
    FLOAT4_E1M2 HIFLOAT4""",
)
# A search is quicker if it begins with the literal. What looks back keeps a node's name as it is.
_NOT_IN_ENUM = re.compile(
    rf"""DT_(?<![\w/]DT_)(?<!name: "DT_)(?<!input: "DT_)(?<!node: DT_)(?!(?:{"|".join(DTYPE_ENUM)})\b)"""
    r"[A-Z0-9_]++(?![\w/:])"
)


def with_known_dtypes(text: str) -> tuple[str, list[str]]:
    """Return the text with each unknown dtype as DT_UNDEFINED, and the note that says so if there is one."""
    in_enum = {dtype_name(name): f"DT_{name}" for name in DTYPE_ENUM}
    # Logs spell a few in another way, such as DT_BFLOAT16.
    twins = {name: in_enum.get(known_dtype(name) or "") for name in set(_NOT_IN_ENUM.findall(text))}
    text = _NOT_IN_ENUM.sub(lambda name: twins[name[0]] or "DT_UNDEFINED", text) if twins else text
    if not (unknown := sorted(name for name, twin in twins.items() if not twin)):
        return text, []
    note = (
        f"This release does not know the dtype {shortened(', '.join(unknown), 100)}. Such tensors are read as "
        "undefined, so a check that needs their size in bytes may fail here and pass in the compiler."
    )
    return text, [note]
