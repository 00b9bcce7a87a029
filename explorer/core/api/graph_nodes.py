"""The API call of each scheduled node of a graph: the case that its tensors imply, and that case's report."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, get_args

from explorer.core.api.case import CopyOp, ReduceOp
from explorer.core.api.kind import RULES
from explorer.core.case import CASE_VERSION, checked_expression
from explorer.core.dtypes import UNDEFINED
from explorer.core.errors import CaseError
from explorer.core.graph.case import TILE_INNER, Axis, GraphCase, Node, Tensor
from explorer.core.report import json_data
from explorer.core.symbolic import Expr, symbol, symbols_in, total
from explorer.core.tensor_names import split_tensor_name

SCALAR_OPS = ("Scalar", "ScalarData", "Constant", "IndexExpr")

_Fields = dict[str, object]
_ItemT = TypeVar("_ItemT")


class _LackingError(Exception):
    """The node lacks something that its call is made from."""


@dataclass(frozen=True, slots=True)
class _Graph:
    nodes: Mapping[str, Node]
    axes: Mapping[str, Axis]
    readers: Mapping[str, int]

    def producer(self, node: Node) -> tuple[Node, int]:
        """Return the node that gives the first input, and which of its outputs that is."""
        name, output = split_tensor_name(_required(node.inputs)[0], self.nodes)
        if name not in self.nodes:
            raise _LackingError
        return self.nodes[name], output

    def first_input(self, node: Node) -> Tensor:
        producer, output = self.producer(node)
        return _required(producer.outputs[output:])[0]

    def tile_fields(self, tensor: Tensor) -> _Fields:
        names = tensor.vectorized_axes
        inner = tuple(name for name in names if name in self.axes and self.axes[name].type == TILE_INNER)
        return {"axes": names, "tile_inner": inner}


def api_params(case: GraphCase) -> dict[str, dict[str, Any]]:
    """Return `{kind, case, status, result, findings}` for each node that has a call, as JSON data.

    Nothing is raised for a faulty node: it gets no entry, or one whose status is `invalid`.
    """
    scheduled = [
        node for node in case.nodes if node.op in _DERIVERS and node.outputs and node.outputs[0].vectorized_axes
    ]
    nodes = {node.name: node for node in reversed(case.nodes)}
    readers = Counter(split_tensor_name(name, nodes)[0] for node in case.nodes for name in node.inputs)
    graph = _Graph(nodes, {axis.name: axis for axis in reversed(case.axes)}, readers)

    @cache  # Most nodes of a large kernel repeat a few layouts.
    def entry_of(fields: tuple[tuple[str, object], ...]) -> dict[str, Any]:
        return _entry(dict(fields), case.values)

    entries: dict[str, dict[str, Any]] = {}
    for node in scheduled:
        output = node.outputs[0]
        if output.dtype == UNDEFINED or nodes[node.name] is not node:
            continue
        try:
            fields = _DERIVERS[node.op](graph, node, output)
        except (_LackingError, CaseError):
            continue
        entry = entry_of((*fields.items(), ("dtype", output.dtype)))
        entries[node.name] = entry | {"case": entry["case"] | {"name": node.name}}
    return entries


def _entry(fields: _Fields, values: Mapping[str, int]) -> dict[str, Any]:
    document = {"version": CASE_VERSION, **fields}
    report = RULES.analyze(document)
    used = symbols_in(report.case.expressions()) if values and report.case else ()
    if examples := {name: values[name] for name in sorted(used) if name in values}:
        document["values"] = examples
    return {
        "kind": report.kind,
        "case": json_data(document),
        "status": report.status.value,
        "result": report.result,
        "findings": json_data(report.findings),
    }


def _copy(graph: _Graph, node: Node, output: Tensor) -> _Fields:
    # The output's strides describe global memory, for a load too.
    offset = checked_expression(node.attrs.get("offset", 0))
    if node.op == "Store" or any(size != 1 for size in output.sizes):
        loops = _loop_axes(output)
        strides = _at(output, output.strides, loops)
        offset += total(_counter(axis) * stride for axis, stride in zip(loops, strides, strict=True))
    return {
        "kind": "copy",
        "op": node.op,
        "sizes": _tile_sizes(output),
        "gm_strides": _at(output, output.strides, output.vectorized_axes),
        "ub_strides": _ub_strides(output),
        "offset": offset,
        **graph.tile_fields(output),
    }


def _reduce(graph: _Graph, node: Node, output: Tensor) -> _Fields:
    source = graph.first_input(node)
    passes: _Fields = {}
    loop = _loop_axes(output)[-1:]
    output_stands_still = _at(output, output.strides, loop) == (0,)
    if output_stands_still and (_at(source, source.strides, loop) != (0,) or _at(source, source.sizes, loop) != (1,)):
        if loop[0] not in graph.axes:
            raise _LackingError
        passes = {"multi_reduce": True, "merge_times": graph.axes[loop[0]].size}
    return {
        "kind": "reduce",
        "op": node.op,
        "sizes": _tile_sizes(source),
        "src_strides": _ub_strides(source),
        "dst_strides": _ub_strides(output),
        "output_sizes": _required(output.sizes),
        "reuse_source": graph.readers[graph.producer(node)[0].name] == 1,
        **passes,
        **graph.tile_fields(output),
    }


def _transpose(graph: _Graph, node: Node, output: Tensor) -> _Fields:
    source = graph.first_input(node)
    if sorted(source.vectorized_axes) != sorted(output.vectorized_axes):
        raise _LackingError
    return {
        "kind": "transpose",
        "sizes": _at(output, output.sizes, source.vectorized_axes),
        "src_strides": _ub_strides(source),
        "perm": tuple(map(source.vectorized_axes.index, output.vectorized_axes)),
        "dst_strides": _ub_strides(output),
        **graph.tile_fields(source),
    }


def _broadcast(graph: _Graph, node: Node, output: Tensor) -> _Fields:
    fields: _Fields = {"kind": "broadcast"}
    if graph.producer(node)[0].op not in SCALAR_OPS:
        source = graph.first_input(node)
        fields |= {"src_sizes": _tile_sizes(source), "src_strides": _ub_strides(source)}
    return fields | {"dst_sizes": _tile_sizes(output), "dst_strides": _ub_strides(output), **graph.tile_fields(output)}


_DERIVERS: dict[str, Callable[[_Graph, Node, Tensor], _Fields]] = {
    **dict.fromkeys(get_args(CopyOp), _copy),
    **dict.fromkeys(get_args(ReduceOp), _reduce),
    "Transpose": _transpose,
    "Broadcast": _broadcast,
}


def _required(items: tuple[_ItemT, ...]) -> tuple[_ItemT, ...]:
    if not items:
        raise _LackingError
    return items


def _at(tensor: Tensor, values: Sequence[Expr], axes: Sequence[str]) -> tuple[Expr, ...]:
    """Return the tensor's sizes or strides at the named axes."""
    by_axis = dict(zip(tensor.axes, values, strict=False))
    if axes and (len(values) != len(tensor.axes) or not by_axis.keys() >= set(axes)):
        raise _LackingError
    return tuple(by_axis[axis] for axis in axes)


def _tile_sizes(tensor: Tensor) -> tuple[Expr, ...]:
    return _at(tensor, tensor.sizes, _required(tensor.vectorized_axes))


def _ub_strides(tensor: Tensor) -> tuple[Expr, ...]:
    if len(tensor.vectorized_strides) != len(tensor.vectorized_axes):
        raise _LackingError
    return tensor.vectorized_strides


def _counter(axis: str) -> Expr:
    """Return a loop axis's index as a symbol, under a name that can be read back from the case."""
    return symbol(re.sub(r"\W|^(?=\d)", "_", axis))


def _loop_axes(tensor: Tensor) -> list[str]:
    return [axis for axis in tensor.axes if axis not in tensor.vectorized_axes]
