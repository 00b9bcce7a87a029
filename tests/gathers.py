"""Short ways to write gathers and graphs in tests."""

import copy
from functools import cache

from explorer.core.analysis import analyze
from tests.conformance import read_vectors


def gather(axis, input_sizes, index_sizes, input_strides=None, index_strides=None, **fields):
    """Analyse a gather. `input`, `index` and `output` hold further fields of those tensors."""
    operands = {
        name: {"sizes": sizes, **({"strides": strides} if strides else {}), **fields.pop(name, {})}
        for name, sizes, strides in (("input", input_sizes, input_strides), ("index", index_sizes, index_strides))
    }
    return analyze({"version": 1, "kind": "gather", "axis": axis, **operands, **fields})


def node(name, op, *inputs, view=((4, 3), (3, 1)), axes=("row", "column"), **attrs):
    shape = {} if op in ("Data", "Output") else {"axes": list(axes), "sizes": list(view[0]), "strides": list(view[1])}
    return {"name": name, "op": op, "inputs": list(inputs), "outputs": [{"dtype": "float16", **shape}], "attrs": attrs}


def graph(*nodes):
    axes = [{"name": "row", "size": 4}, {"name": "column", "size": 3}]
    return analyze({"version": 1, "kind": "graph", "axes": axes, "nodes": list(nodes)})


def operands():
    return [node("x", "Data"), node("x_load", "Load", "x"), node("ids", "Data"), node("ids_load", "Load", "ids")]


@cache
def graph_vectors():
    return {vector["name"]: vector["case"] for vector in read_vectors("graph")}


def vector_case(ending):
    """Return a copy of the one graph vector whose name ends so."""
    [case] = [case for name, case in graph_vectors().items() if name.endswith(ending)]
    return copy.deepcopy(case)


def finding(report, code):
    [found] = [each for each in report.findings if each.code == code]
    return found
