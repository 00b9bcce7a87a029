"""The value of an expression in the code. The syntax tree is walked, and nothing in it is run."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from explorer.core.errors import CaseError
from explorer.core.view.chain import plain
from explorer.core.view.chain.arguments import as_number, as_sequence, is_unrolled
from explorer.core.view.chain.functions import function_result
from explorer.core.view.chain.indexing import indexed
from explorer.core.view.chain.layers import LAYERS
from explorer.core.view.chain.members import (
    attribute,
    list_if_not_modelled,
    may_be_tensor,
    module_method,
    tensor_method,
)
from explorer.core.view.chain.operations import function_at
from explorer.core.view.chain.statements import Statement
from explorer.core.view.chain.steps import computed
from explorer.core.view.chain.steps.slices import Slice
from explorer.core.view.chain.steps.tensor import Tensor
from explorer.core.view.chain.tracing import Site, Tracer
from explorer.core.view.chain.values import (
    BlockedError,
    Class,
    CodeLimitError,
    Frame,
    Function,
    Instance,
    Method,
    Open,
    Value,
)

# Straight-line code takes far fewer than one for each character, so only loops and functions can reach this.
SPARE_EVALUATIONS = 100_000
# Snippets often leave their imports out. Elsewhere than before a dot, `F` is a name like any other.
USUAL_MODULES = {"torch": "torch", "np": "numpy", "numpy": "numpy", "math": "math"} | {
    "nn": "torch.nn",
    "F": "torch.nn.functional",
    "aten": "torch.ops.aten",
}
OTHER_MODULES = ("tf", "jnp", "jax", "paddle", "mindspore", "mint", "ops", "tl", "asyncio", "torch_npu")
_TENSOR_OPERATORS = {ast.Div: computed.divide, ast.MatMult: computed.matmul}


class Evaluator(ABC):
    statement: Statement

    def __init__(self, tracer: Tracer, text_length: int) -> None:
        self.tracer, self.unknowns = tracer, tracer.unknowns
        self.frame = Frame(names={"__name__": "__main__", "Ellipsis": ...})
        self.functions: list[Function | Method] = []
        self._evaluations_left = text_length + SPARE_EVALUATIONS

    @abstractmethod
    def run_function(self, function: Function, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value: ...

    @abstractmethod
    def bind(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def change_in_place(self, old: Value, new: Value) -> None: ...

    def value(self, node: ast.expr) -> Value:
        self._evaluations_left -= 1
        if self._evaluations_left < 0:
            raise CodeLimitError("", f"its loops and functions exceed the limit of {SPARE_EVALUATIONS:,} operations")
        try:
            value = self._value(node)
        except CodeLimitError:
            raise
        except BlockedError as error:
            return error
        except CaseError as error:
            return BlockedError(error.message, line=self.statement.line)
        return self.tracer.unknown_result(self.site(node)) if value is NotImplemented else value

    def site(self, node: ast.expr, operand: ast.expr | None = None) -> Site:
        written = self.statement.written
        return Site(self.statement.line, written(node), written(node, operand), operand is not None)

    def _operated(self, site: Site, op: ast.operator, left: Value, right: Value) -> Value:
        if any(isinstance(each, Tensor) or getattr(each, "is_tensor", False) for each in (left, right)):
            return self.tracer.apply(site, "", _TENSOR_OPERATORS.get(type(op), computed.arithmetic), [left, right], {})
        return plain.combined(op, left, right, self.unknowns)

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                holder = self.frame.holder_of(name)
                return holder.names[name] if holder else self.unknowns.open(name)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                values = self._spread(items)
                return tuple(values) if isinstance(node, ast.Tuple) else values
            case ast.Attribute(value=owner, attr=name):
                return attribute(self.tracer, self.site(node, owner), self._owner(owner), name)
            case ast.Subscript(value=base, slice=index):
                return indexed(self.tracer, self.site(node, base), self.value(base), self.value(index))
            case ast.Slice(lower=start, upper=stop, step=step):
                return Slice(*(self.value(bound or ast.Constant(None)) for bound in (start, stop, step)))
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left=left, op=op, right=right):
                return self._operated(self.site(node), op, self.value(left), self.value(right))
            case ast.UnaryOp(op=op, operand=operand):
                return self._unary(node, op, self.value(operand))
        return self._rarer_value(node)

    def _rarer_value(self, node: ast.expr) -> Value:
        match node:
            case ast.Compare(left=first, ops=[op], comparators=[second]):
                left, right = self.value(first), self.value(second)
                if not isinstance(op, ast.Is | ast.IsNot) and Tensor in (type(left), type(right)):
                    return self.tracer.apply(self.site(node), "", computed.compare, [left, right], {})
                return plain.compared(op, left, right)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                if plain.is_constant(condition := self.value(test)):
                    return self.value(body if condition else orelse)
                first_value = self.value(body)
                return first_value if first_value == self.value(orelse) else NotImplemented
            case ast.Dict(keys=keys, values=values) if all(isinstance(key, ast.Constant) for key in keys):
                return {key and self.value(key): self.value(value) for key, value in zip(keys, values, strict=True)}
            case ast.Lambda():
                self.functions.append(function := Function(node, self.statement, self.frame))
                return function
            case ast.JoinedStr(values=[ast.Constant(value=str(start)), *_]) if start.endswith(":"):
                return start  # A device such as f"npu:{rank}".
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.NamedExpr(target=target, value=named):
                self.bind(target, self.value(named))
                return self.value(target)
        # No call inside what is not worked out may go unseen.
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.expr):
                self.value(part)
        return NotImplemented

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Value:
        loop, *inner = node.generators
        items, outer, self.frame = self.value(loop.iter), self.frame, Frame(self.frame)
        try:
            if inner or loop.ifs or not is_unrolled(items):
                with self.first_pass(loop.target, items):
                    self.value(node.elt)
                return NotImplemented
            results = []
            for item in as_sequence(items):
                self.bind(loop.target, item)
                results.append(self.value(node.elt))
            return results
        finally:
            self.frame = outer

    @contextmanager
    def first_pass(self, target: ast.expr, items: Value) -> Iterator[None]:
        """Give a long loop's variable its first value, and say so on each call in the loop."""
        calls, known = self.tracer.calls, len(self.tracer.calls)
        note = f"Of the loop on line {self.statement.line}, only the first pass is read."
        self.bind(target, items[0] if isinstance(items, list | tuple | range) and items else Open("", has_name=False))
        yield
        calls[known:] = [replace(each, notes=(*each.notes, note)) for each in calls[known:]]

    def _owner(self, node: ast.expr) -> Value:
        if isinstance(node, ast.Name) and not self.frame.holder_of(node.id):
            return USUAL_MODULES.get(node.id) or self.unknowns.open(node.id, is_module=node.id in OTHER_MODULES)
        return self.value(node)

    def _spread(self, nodes: Sequence[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.value(node))
                continue
            try:
                values += plain.built_in("list", [self.value(node.value)], self.unknowns)
            except BlockedError as error:
                values.append(error)
        return values

    def _unary(self, node: ast.expr, op: ast.unaryop, value: Value) -> Value:
        if isinstance(op, ast.Not):
            return not value if plain.is_constant(value) else NotImplemented
        if isinstance(value, Tensor):
            return self.tracer.apply(self.site(node), "", computed.unary, [value], {})
        number = value if isinstance(value, float) else as_number(value, self.unknowns)
        return -number if isinstance(op, ast.USub) else number if isinstance(op, ast.UAdd) else NotImplemented

    def _call(self, node: ast.Call) -> Value:
        receiver = node.func.value if isinstance(node.func, ast.Attribute) else None
        site, owner = self.site(node, receiver), receiver and self._owner(receiver)
        name = node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")
        arguments, keywords = self._spread(node.args), self._keywords(node.keywords)
        for function in arguments:
            # A lambda that is handed to a timer or the like sees the names as they are now.
            if isinstance(function, Function) and isinstance(function.node, ast.Lambda) and not function.node.args.args:
                self.run_function(function, [], {})
        if may_be_tensor(owner):
            result = tensor_method(self.tracer, site, owner, name, arguments, keywords)
            if name.endswith("_") or name == "resize":
                self.change_in_place(owner, result)
            return result
        if isinstance(owner, list | dict):
            self.change_in_place(owner, self.tracer.unknown_result(site))
        if isinstance(owner, Instance) and name not in owner.members:
            result = module_method(self.tracer, site, owner, name, arguments, keywords)
            return self._called(site, owner, arguments, keywords) if name == "forward" else result
        if receiver:
            callee = attribute(self.tracer, self.site(node.func), owner, name)
        else:
            is_built_in = name and not self.frame.holder_of(name)
            callee = "torch.rand_strided" if name == "rand_strided" else name if is_built_in else self.value(node.func)
        if isinstance(callee, str) and node.args:
            rest = ", ".join([*map(self.statement.written, node.args[1:]), *map(self.statement.written, node.keywords)])
            site = Site(site.line, site.text, f".{function_at(callee)[0]}({rest})")
        return self._called(site, callee, arguments, keywords)

    def _keywords(self, nodes: Sequence[ast.keyword]) -> dict[str, Value]:
        keywords: dict[str, Value] = {}
        for node in nodes:
            value = self.value(node.value)
            keywords |= {node.arg: value} if node.arg else value if isinstance(value, dict) else {"**": value}
        return keywords

    def _called(self, site: Site, callee: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        match callee:
            case Function():
                return self.run_function(callee, arguments, keywords)
            case Method(function=function, owner=owner):
                return self.run_function(function, [owner, *arguments], keywords)
            case Class(members=members):
                instance = Instance(dict(members))
                if isinstance(start := members.get("__init__"), Function):
                    self.run_function(start, [instance, *arguments], keywords)
                return instance
            case Instance(layer=layer, members=members) if layer:
                operands = [*arguments, *keywords.values()][:1]
                return self.tracer.apply(site, "", LAYERS[layer][1], [*operands, members["weight"]], {})
            case Instance(members={"forward": Function() as function} | {"__call__": Function() as function}):
                return self.run_function(function, [callee, *arguments], keywords)
            case str():
                return function_result(self.tracer, site, callee, arguments, keywords)
        list_if_not_modelled(self.tracer, site, getattr(callee, "name", "").rpartition(".")[2], arguments)
        return NotImplemented
