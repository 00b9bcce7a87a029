"""Small model graphs for the memory tests."""

from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.memory.case import MemoryCase

CONCAT = {"_no_padding_continuous_input": True}
SPLIT = {"_no_padding_continuous_output": True}
FUSED = {"continuous_input": True}


def tensor(size, offset=None, **fields):
    """A row of `size` bytes that records exactly that size."""
    return {"dtype": "int8", "shape": [size], "size": size, "offset": offset} | fields


def node(name, *outputs, inputs=(), attrs=None, op="Op", **fields):
    return {"name": name, "op": op, "inputs": list(inputs), "outputs": list(outputs), "attrs": attrs or {}} | fields


def document(*nodes, **fields):
    return {"version": 1, "kind": "memory", "nodes": list(nodes)} | fields


def case(*nodes, **fields):
    return MemoryCase.model_validate(document(*nodes, **fields))


def fused(*offsets, size=512):
    """Gradients g0, g1, … at the offsets, and an all-reduce that needs them back to back."""
    producers = [node(f"g{number}", tensor(size, offset)) for number, offset in enumerate(offsets)]
    return case(*producers, node("allreduce", inputs=[each["name"] for each in producers], attrs=FUSED))


def codes(report):
    return [finding.code.removeprefix("memory.") for finding in report.findings]


def failures(graph):
    found = analyze(graph).result["failures"]
    return [(each["code"].removeprefix("memory."), each["node"], each["index"]) for each in found]


_NUMBERS = st.sampled_from([0, 32, 64, 512, 544, 1024, 1536, 2**30, -1, 2**63 - 1, -(2**63)])
_LISTS = st.lists(_NUMBERS, max_size=3)
_ODD_TENSORS = st.fixed_dictionaries(
    {
        "dtype": st.sampled_from(["int8", "float32", "float32", "int4", "undefined", "string"]),
        "shape": st.lists(st.sampled_from([1, 2, 8, 8, 64, 0, -1, 2**40]), max_size=3),
        "size": _NUMBERS,
        "offset": st.one_of(_NUMBERS, _NUMBERS, _NUMBERS, st.none()),
    },
    optional={"reuse_input": st.integers(-1, 2)},
)
_ODD_ATTRS = st.fixed_dictionaries(
    dict.fromkeys([*CONCAT, *SPLIT, *FUSED, "continuous_output"], st.booleans()),
    optional={
        "_reuse_input_on_dim_index": st.integers(-1, 2),
        "_output_offset_for_buffer_fusion": _LISTS,
        "_output_offset_list_for_continuous": _LISTS,
        "_input_offset_list_for_continuous": _LISTS,
    },
)


@st.composite
def odd_cases(draw):
    """Well-formed graphs with cycles, open inputs and numbers at the ends of int64."""
    outputs = draw(st.lists(st.lists(_ODD_TENSORS, max_size=3), min_size=1, max_size=4))
    names = [f"<script>{position}:{number}" for position, each in enumerate(outputs) for number in range(len(each))]
    inputs = st.lists(st.sampled_from([*names, *names, None]), max_size=3)
    nodes = [
        node(f"<script>{position}", *each, inputs=draw(inputs), attrs=draw(_ODD_ATTRS))
        for position, each in enumerate(outputs)
    ]
    return case(*nodes, offsets_assigned=draw(st.sampled_from([True, True, True, False])))
