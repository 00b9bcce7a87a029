"""Cases as a model uses them, and their rows."""

import json
from io import BytesIO

from explorer.formats.files.opening import open_files
from explorer.formats.overview.rows import rows_of

# Each reads and writes 4096 × 2 float32 elements, and reads as many int64 indices: 131,072 bytes.
FINE = {"version": 1, "kind": "gather", "name": "top2", "axis": 1}
FINE |= {"input": {"sizes": [4096, 8]}, "index": {"sizes": [4096, 2]}}
TRANSPOSED = FINE | {"name": "transposed", "input": {"sizes": [4096, 8], "strides": [1, 4096]}}
# It reads and writes 1,000 float16 elements: 4,000 bytes.
ROLL = {"version": 1, "kind": "roll", "name": "shift", "shape": [1000], "shifts": [1], "dims": [0], "dtype": "float16"}
# Its only finding above a note is the warning roll.unchecked_attrs.
WARNED = ROLL | {"name": "empty", "shape": [0], "dims": [5]}
SCATTER_CODE = (
    "x = torch.randn(8, 4)\ni = torch.zeros(8, 2, dtype=torch.long)\ny = x.gather(1, i)\nz = x.scatter(1, i, y)\n"
)


def used(case, **usage):
    return case | {"usage": usage}


def json_lines(cases):
    return "\n".join(map(json.dumps, cases))


def opened_with(*cases, name="scan.json"):
    return open_files([(name, BytesIO(json_lines(cases).encode()))])


def rows_with(*cases):
    return rows_of(opened_with(*cases))
