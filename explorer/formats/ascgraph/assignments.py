"""What the assignments of an `ascir` script mean."""

import ast
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.core.dtypes import dtype_name
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, quote_source, read_expression
from explorer.core.symbolic import Expr, Symbolic
from explorer.core.words import shortened
from explorer.formats.ascgraph.kernel import Axis, Kernel, Node, Source, indexed_port
from explorer.formats.ascgraph.patterns import LOST_TOP

MAX_OUTPUTS = 4096
_VIEW_KEYS = {"dtype": "dtype", "axis": "axes", "size": "sizes", "strides": "strides"}


class _AxisName(NamedTuple):
    name: str


class _Port(NamedTuple):
    node: Node
    name: str | int


@dataclass
class Script:
    """A script's graphs and variables, statement by statement.

    A variable that cannot be read holds its error, which is raised only if a graph uses it. `is_building` tells that
    no other call has followed the last piece of a graph.
    """

    is_building: bool = False
    _kernels: list[Kernel] = field(default_factory=list)
    _current: Kernel | None = None
    _has_wrapper: bool = False
    _variables: dict[str, object] = field(default_factory=dict)
    _ports: dict[Node, dict[str, list[Source]]] = field(default_factory=lambda: defaultdict(dict))

    def read(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign(target, value)
            case ast.Expr(value=ast.Call()) | ast.Return():
                self.is_building = False

    @contextmanager
    def inside_function(self) -> Iterator[None]:
        """A function's variables and graph are its own: generated scripts call every graph `graph`."""
        outer = self._current, dict(self._variables)
        yield
        self._current, self._variables = outer

    def finished_kernels(self) -> list[Kernel]:
        for node in (node for kernel in self._kernels for node in kernel.nodes):
            ports = self._ports[node]
            numbered = sorted(
                (port for port in ports if re.fullmatch(r"x\d+", port)), key=lambda port: (len(port), port)
            )
            node.inputs = [source for port in dict.fromkeys([*numbered, *ports]) for source in ports[port]]
            node.outputs = node.outputs or [{}]
        return self._kernels

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        match _path(target):
            case [variable]:
                built = self._build(value) if isinstance(value, ast.Call) else None
                self._variables[variable] = built or self._value_or_error(value)
                if built:
                    self.is_building = self._current is not None
                elif isinstance(value, ast.Call) and isinstance(self._variables[variable], CaseError):
                    self.is_building = False
            case [variable, *path] if self._current:
                if isinstance(node := self._variables.get(variable), Node):
                    self._set(node, path, value)
                    self.is_building = True
                elif variable not in self._variables and re.fullmatch(r"[xy]\d*(\[\d+\])?|attr", path[0]):
                    raise CaseError("", f"no line before this one builds the node {shortened(variable)!r}")
            case [] if isinstance(value, ast.Call):
                self.is_building = False

    def _build(self, call: ast.Call) -> Kernel | Node | _AxisName | None:
        function = _path(call.func)
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        match function:
            case [*_, "ascir", "HintGraph"]:
                self._current = Kernel(self._name(arguments), [])
                self._kernels.append(self._current)
                return self._current
            case [*_, "ascir", "FusedGraph"]:
                self._current, self._has_wrapper = None, True
                return Kernel("", [])  # It takes the wrapper's nodes, and gives no case.
            case [*_, "ascir", "ops", "AscBackend" | "AscGraph"] if self._has_wrapper:
                self._current = None
            case [*_, "ascir", "ops", _] | [*_, "create_axis"] if not (self._kernels or self._has_wrapper):
                raise CaseError("", LOST_TOP)
            case [*_, "ascir", "ops", op] if self._current:
                node = Node(self._name(arguments), op, f"line {call.lineno}")
                self._owner(arguments, self._current).nodes.append(node)
                return node
            case [*_, "create_axis"] if self._current and isinstance(call.func, ast.Attribute):
                if len(arguments) < 2:
                    raise CaseError("", "create_axis takes a name and a size")
                name = self._name(arguments)
                self._owner([call.func.value], self._current).axes.append(Axis(name, self._size(arguments[1])))
                return _AxisName(name)
        return None

    def _owner(self, mentioned: list[ast.expr], default: Kernel) -> Kernel:
        values = (self._variables.get(each.id) for each in reversed(mentioned) if isinstance(each, ast.Name))
        return next((value for value in values if isinstance(value, Kernel)), default)

    def _name(self, arguments: list[ast.expr]) -> str:
        if not arguments or not isinstance(name := self._value(arguments[0]), str):
            raise CaseError("", "the first argument must be a name in quotes")
        return name

    def _set(self, node: Node, path: list[str], value: ast.expr) -> None:
        match path:
            case ["attr", "ir_attr", key]:
                node.attrs[key] = self._checked(
                    value, bool, int, float, str, Symbolic, type(None), what="a plain value"
                )
            case ["attr", *_]:
                pass
            case ["dst_type"]:
                self._set(node, ["y", "dtype"], value)
            case [port]:
                read = _as_list(self._checked(value, Node, _Port, type(None), what="a node's output"))
                ports = [_Port(each, 0) if isinstance(each, Node) else each for each in read]
                place = f"line {value.lineno}"
                self._ports[node][port] = [
                    Source(each.node.name, each.name, place) for each in ports if isinstance(each, _Port)
                ]
            case [port, "dtype"]:
                _output(node, port)["dtype"] = dtype_name(str(self._checked(value, str, what="a dtype")))
            case [port, "axis"]:
                axes = _as_list(self._checked(value, _AxisName, what="made by create_axis"))
                _output(node, port)["axes"] = [axis.name for axis in axes if isinstance(axis, _AxisName)]
            case [port, "size" | "strides" as key]:
                sizes = self._checked(value, int, Symbolic, what="an integer expression")
                _output(node, port)[_VIEW_KEYS[key]] = _as_list(sizes)

    def _size(self, written: ast.expr) -> Expr:
        if not isinstance(size := self._value(written), int | Symbolic):
            raise CaseError("", f"{quote_source(written)} is not an integer expression")
        return size

    def _checked(self, written: ast.expr, *types: type, what: str) -> object:
        """Return a value, or a list of values, of the given types."""
        value = self._value(written)
        for position, item in enumerate(_as_list(value)):
            if type(item) not in types:
                part = written.elts[position] if isinstance(written, ast.List | ast.Tuple) else written
                raise CaseError("", f"{quote_source(part)} is not {what}")
        return value

    def _value_or_error(self, written: ast.expr) -> object:
        try:
            return self._value(written)
        except CaseError as error:
            return CaseError(error.field or f"line {written.lineno}", error.message)

    def _value(self, written: ast.expr) -> object:
        match written:
            case ast.Constant(value=str(text)) if re.search(r"[\ud800-\udfff]", text):
                raise CaseError("", "a string holds half of a surrogate pair")
            case ast.Constant(value=bool() | str() | None as constant):
                return constant
            case ast.Constant(value=float(number)):
                return number if math.isfinite(number) else str(number)
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=float(number))):
                return self._value(ast.Constant(-number))
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [self._value(item) for item in items]
            case ast.Call(func=ast.Attribute(attr="create_size"), args=[argument]):
                size = self._value(argument)
                return parse_expression(size) if isinstance(size, str) else size
        return self._named_value(written)

    def _named_value(self, written: ast.expr) -> object:
        match _path(written):
            case [variable] if variable in self._variables:
                return self._variable(variable)
            case [*_, "dtypes", dtype]:
                return dtype
            case [variable, port] if isinstance(node := self._variables.get(variable), Node):
                return _Port(node, port)
            case [variable, port, key] if key in _VIEW_KEYS and isinstance(node := self._variables.get(variable), Node):
                value = _output(node, port).get(_VIEW_KEYS[key], [])
                return list(map(_AxisName, value)) if key == "axis" and isinstance(value, list) else value
            case [variable, _] if variable not in self._variables:
                raise CaseError("", f"no line before this one builds the node {shortened(variable)!r}")
        used = {part.id for part in ast.walk(written) if isinstance(part, ast.Name) and part.id in self._variables}
        sizes = {name: size for name in used if isinstance(size := self._variable(name), int | Symbolic)}
        if len(sizes) < len(used):
            raise CaseError("", f"{quote_source(written)} is not an integer expression")
        return read_expression(written, sizes)

    def _variable(self, name: str) -> object:
        if isinstance(value := self._variables[name], CaseError):
            raise value
        return value


def _path(written: ast.expr) -> list[str]:
    """Return `a.y[1].size` as `a`, `y[1]` and `size`. Anything else gives no parts."""
    parts: list[str] = []
    index = ""
    while True:
        match written:
            case ast.Name(id=name) if not index:
                return [name, *reversed(parts)]
            case ast.Attribute(value=inner, attr=name):
                parts.append(name + index)
                written, index = inner, ""
            case ast.Subscript(value=inner, slice=ast.Constant(value=int(number))) if (
                not index and number < MAX_OUTPUTS
            ):
                written, index = inner, f"[{number}]"
            case ast.Subscript(slice=ast.Constant(value=int())) if not index:
                raise CaseError("", f"{quote_source(written)} exceeds the limit of {MAX_OUTPUTS:,} outputs")
            case _:
                return []


def _output(node: Node, port: str) -> dict[str, object]:
    number = indexed_port(port)
    if number is None:
        number = node.output_numbers.get(f"{port}[0]", len(node.outputs))
    number = node.output_numbers.setdefault(port, number)
    node.outputs += [{} for _ in range(len(node.outputs), number + 1)]
    return node.outputs[number]


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
