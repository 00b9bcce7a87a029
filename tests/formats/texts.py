"""Small dumps written for the tests, and ways to read them."""

import json

from explorer.core.case import InvalidCase
from explorer.formats.reading import read_text

VIEW = '{\n  "version": 1,\n  "kind": "view",\n  "sizes": [4],\n  "strides": [1]\n}'
ONE_PORT = (
    "continuous output node memory check failed. node: NAME, topo_id: 1, out_index: 0, offset: 0, expect_offset: 1\n"
    "node: NAME, topo_id: 1(Split), ContinuousOutput, output nodes size: 1\n"
)
NESTED = """\
Graph: copy
Sizes:
  n: VAR
Axis:
  row(0) : ORIGINAL, size:n,
Nodes:
  src: Data (0)
    .y: float16
  ld: Load (1)
    .axis = {row, }
    .x = src.y
    .y: float16
        .axis = {row}
        .repeats = (n)
        .strides = (1)
  dst: Output (2)
    .x = ld.y
    .y: float16
"""


def document_of(text):
    [case] = read_text(text)
    assert not isinstance(case, InvalidCase), case.errors
    return case.document()


def nodes_of(text):
    return {node["name"]: node for node in document_of(text)["nodes"]}


def error_of(text):
    [case] = read_text(text)
    assert isinstance(case, InvalidCase)
    return str(case.errors[0])


def block(name, *fields):
    """Return a block of protobuf text, a field a line."""
    return f"{name} {{\n" + "".join(f"  {line}\n" for field in fields for line in field.splitlines()) + "}\n"


def quoted(text):
    return json.dumps(text)


def attr(key, value):
    return f'attr {{ key: "{key}" value {{ {value} }} }}'


def op(name, *fields, inputs=(), op_type="Relu", desc="dtype: DT_FLOAT shape { dim: 4 }"):
    sources = (f'input: "{source}"' for source in inputs)
    return block("op", f'name: "{name}" type: "{op_type}"', *sources, f"output_desc {{ {desc} }}", *fields)


def graph(name, *ops):
    return block("graph", f'name: "{name}"', *ops)
