"""The values of a chain's arguments: numbers, symbols, lists, named sizes, and sizes asked of an earlier tensor."""

import ast
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from explorer.core.case import MAX_RANK, checked_expression
from explorer.core.errors import CaseError
from explorer.core.expressions import quote_source, read_expression
from explorer.core.symbolic import Expr, Symbolic
from explorer.core.view.chain.steps.slices import Selector, Slice
from explorer.core.view.chain.steps.tensor import Pieces, Sizes, Tensor, Word, wrapped_dim

Value = Expr | Sizes | Tensor | Pieces


@dataclass(slots=True)
class Scope:
    """What earlier statements have named. Any other name is a symbol."""

    values: dict[str, Value] = field(default_factory=dict)
    words: dict[str, Word] = field(default_factory=dict)

    def assign(self, target: ast.expr, node: ast.expr) -> list[str]:
        """Carry out `B = 2`, `B, T = x.shape` or `device = "npu"`, and return the names."""
        if isinstance(target, ast.Name) and is_word(node):
            self.words[target.id] = self.word(node)
            return [target.id]
        value = self.read(node)
        targets = [target]
        values: tuple[Value, ...] = (value,)
        if isinstance(target, ast.Tuple) and isinstance(value, tuple):
            targets, values = target.elts, value
        names = [each.id for each in targets if isinstance(each, ast.Name)]
        if not len(names) == len(targets) == len(values):
            raise CaseError("", f"{quote_source(node)} does not fit the names {quote_source(target)}")
        self.values.update(zip(names, values, strict=True))
        return names

    def read(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(id=name) if name in self.values:
                return self.values[name]
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return self._items(items)
            case ast.Call(func=ast.Attribute(value=ast.Name(id="torch"), attr="Size"), args=[sizes]):
                return self.read(sizes)
        if (answer := self.size_query(node)) is not None:
            return answer
        return self.number(node)

    def number(self, node: ast.expr) -> Expr:
        numbers = _Numbers(self)
        value = read_expression(numbers.visit(deepcopy(node)), numbers.found)
        return checked_expression(value)

    def word(self, node: ast.expr) -> Word:
        """Return a dtype, a device or a memory format, as it is written."""
        match node:
            case ast.Name(id=name) if name in self.words:
                return self.words[name]
            case ast.Attribute(value=ast.Name(id=name), attr="dtype" | "device") if tensor := self._tensor(name):
                return Word(f"torch.{tensor.storage.dtype}" if node.attr == "dtype" else tensor.storage.device)
        return Word(ast.unparse(node))

    def indices(self, node: ast.expr) -> list[Selector]:
        """Return the items between square brackets."""
        return [self._index(item) for item in (node.elts if isinstance(node, ast.Tuple) else [node])]

    def _items(self, nodes: list[ast.expr]) -> Sizes:
        items: list[Expr] = []
        for node in nodes:
            spread = self.read(node.value) if isinstance(node, ast.Starred) else None
            items += spread if isinstance(spread, tuple) else [self.number(node)]
            if len(items) > MAX_RANK:
                raise CaseError("", f"the list is past the limit of {MAX_RANK} items")
        return tuple(items)

    def size_query(self, node: ast.AST) -> Expr | Sizes | None:
        """Return the answer to `x.shape`, `x.size(0)`, `x.numel()` or `sizes[1:]`, and None for anything else."""
        match node:
            case ast.Attribute(value=ast.Name(id=name), attr="shape") if tensor := self._tensor(name):
                return tensor.sizes
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="numel")) if tensor := self._tensor(name):
                return tensor.element_count
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="size"), args=[] | [_] as arguments) if (
                tensor := self._tensor(name)
            ):
                return self._part(tensor.sizes, arguments[0]) if arguments else tensor.sizes
            case ast.Subscript(value=inner, slice=index):
                if not isinstance(sizes := self.read(inner), tuple):
                    raise CaseError("", f"{quote_source(inner)} is not a list of sizes")
                return self._part(sizes, index)
        return None

    def _tensor(self, name: str) -> Tensor | None:
        value = self.values.get(name)
        return value if isinstance(value, Tensor) else None

    def _part(self, sizes: Sizes, node: ast.expr) -> Expr | Sizes:
        match self._index(node):
            case int(dim) if sizes:
                return sizes[wrapped_dim(dim, len(sizes))]
            case Slice(start=int() | None as start, stop=int() | None as stop, step=None):
                return sizes[start:stop]
        raise CaseError("", f"{quote_source(node)} picks none of the sizes")

    def _index(self, node: ast.expr) -> Selector:
        match node:
            case ast.Constant(value=value) if value is None or value is ...:
                return value
            case ast.Slice(lower=start, upper=stop, step=step):
                return Slice(*map(self._bound, (start, stop, step)))
            case ast.List():
                raise CaseError("", "a list of indices is a gather, not a view; only integers and slices are read")
        return self.number(node)

    def _bound(self, node: ast.expr | None) -> Expr | None:
        return None if node is None or (isinstance(node, ast.Constant) and node.value is None) else self.number(node)


def is_word(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=str()) | ast.Attribute(value=ast.Name(id="torch")):
            return True
        case ast.Call(func=ast.Attribute(value=ast.Name(id="torch"), attr="device")):
            return True
    return False


def is_size_query(node: ast.expr) -> bool:
    while isinstance(node, ast.Subscript | ast.Call):
        node = node.value if isinstance(node, ast.Subscript) else node.func
    return isinstance(node, ast.Attribute) and node.attr in ("shape", "size", "Size", "numel")


class _Numbers(ast.NodeTransformer):
    """Puts a name in place of each `x.size(0)` and its kin, so that the reader of expressions can take the rest."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.found: dict[str, Expr] = {}

    def visit(self, node: ast.AST) -> Any:
        named = self.scope.values.get(node.id) if isinstance(node, ast.Name) else None
        value = self.scope.size_query(node) if named is None else named
        if value is None:
            return self.generic_visit(node)
        if not isinstance(value, int | Symbolic):
            raise CaseError("", f"{quote_source(node)} is not a single number")
        name = ast.unparse(node)
        self.found[name] = value
        return ast.Name(name)
