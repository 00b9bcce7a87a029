"""Working out a chain of PyTorch view operations, without PyTorch and without evaluating the text."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from explorer.core.case import checked_expression
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_python, quote_source
from explorer.core.symbolic import Expr
from explorer.core.view.chain.arguments import ATTRIBUTES, CONSTRUCTORS, METHODS, Operation, call_operation
from explorer.core.view.chain.scope import Scope, is_size_query, is_word
from explorer.core.view.chain.steps.slices import pick, subscript
from explorer.core.view.chain.steps.tensor import Pieces, Tensor
from explorer.core.view.view import View
from explorer.core.words import counted, nearest_hint, shortened

MAX_CHAIN_LENGTH = 4000
MAX_CHAIN_STEPS = 100
EXAMPLE_START = "torch.empty(2, 3, 4)"


@dataclass(frozen=True, slots=True)
class ChainStep:
    """The view after one operation. `text` is the operation as written, such as `.transpose(1, 2)`."""

    text: str
    view: View
    offset: Expr
    copied: bool


@dataclass(frozen=True, slots=True)
class Chain:
    """The steps of a chain, its constructor first, and the dtype if it names one."""

    steps: tuple[ChainStep, ...]
    dtype: str | None


@dataclass(frozen=True, slots=True)
class _Worked:
    """A tensor and the steps that led to it. After `chunk` and its kin, `pieces` wait for one to be picked."""

    tensor: Tensor
    steps: tuple[ChainStep, ...]
    pieces: Pieces | None = None
    pieces_text: str = ""


@lru_cache(maxsize=256)
def run_chain(text: str) -> Chain:
    """Return the view after each step. Of several statements, the last that gives a tensor is the chain.

    Raises `CaseError` with the step and the reason where PyTorch would refuse, or where a symbol leaves it open.

    >>> for step in run_chain("x = torch.empty(s0, 6)  # rows\\nx.view(s0, 2, -1)[:, 1]").steps:
    ...     print(step.text, step.view, step.offset)
    torch.empty(s0, 6) [s0, 6] / [6, 1] 0
    .view(s0, 2, -1) [s0, 2, 3] / [6, 3, 1] 0
    [:, 1] [s0, 3] / [6, 1] 3
    """
    try:
        worked = _ChainReader(text).last_tensor()
    except CaseError as error:
        raise CaseError("chain", error.message) from None
    except RecursionError:
        raise CaseError("chain", "the text is nested too deeply") from None
    return Chain(worked.steps, worked.tensor.storage.dtype if worked.tensor.names_dtype else None)


def _statements(text: str) -> tuple[str, list[ast.stmt]]:
    """Return the text less prompts, comments and indents, with loose `.step()` lines joined, and its statements."""
    if len(text) > MAX_CHAIN_LENGTH:
        raise CaseError("", f"{len(text):,} characters are past the limit of {MAX_CHAIN_LENGTH:,}")
    lines = unicodedata.normalize("NFKC", text).replace("\ufeff", "").replace("−", "-").splitlines()
    lines = [re.sub(r"^(>>>|\.\.\.(?= +[\w.])|In \[\d+\]:)|#.*", "", line.strip()).strip() for line in lines]
    source = re.sub(r"\\?\n+(?=\.[A-Za-z])", "", "\n".join(lines))
    try:
        module = parse_python(source, "exec")
    except SyntaxError as error:
        near = f": {shortened(error.text.strip())}" if error.text else ""
        raise CaseError("", f"the text is not complete Python ({error.msg}){near}") from None
    assert isinstance(module, ast.Module)
    return source, [each for each in module.body if not isinstance(each, ast.Import | ast.ImportFrom)]


class _ChainReader:
    def __init__(self, text: str) -> None:
        self.source, self.statements = _statements(text)
        self.scope = Scope()
        self.tensors: dict[str, _Worked] = {}
        self.steps_run = 0

    def last_tensor(self) -> _Worked:
        last = None
        for statement in self.statements:
            match statement:
                case ast.Assign(targets=[target], value=value) if not self._is_tensor(value):
                    for name in self.scope.assign(target, value):
                        self.tensors.pop(name, None)
                case ast.Assign(targets=[target], value=value):
                    last = self._assign(target, self._work_out(value))
                case ast.Expr(value=ast.Call(func=ast.Name(id="print") | ast.Attribute(attr="manual_seed"))):
                    pass
                case ast.Expr(value=value):
                    last = self._work_out(_inspected(value))
                case _:
                    raise CaseError("", f"{quote_source(statement)} is neither a chain nor a plain assignment")
        if last is None:
            raise CaseError("", f"there is no tensor: start with one, such as {EXAMPLE_START}")
        return self._single(last)

    def _is_tensor(self, node: ast.expr) -> bool:
        if is_size_query(node) or is_word(node):
            return False
        while isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
            node = node.func if isinstance(node, ast.Call) else node.value
        return isinstance(node, ast.Name) and (node.id == "torch" or node.id in self.tensors)

    def _assign(self, target: ast.expr, worked: _Worked) -> _Worked:
        match target:
            case ast.Name(id=name):
                self.tensors[name] = worked
                self.scope.values[name] = worked.pieces or worked.tensor
                return worked
            case ast.Tuple(elts=[_, *_] as names) if worked.pieces:
                if worked.pieces.count != len(names):
                    given = f"{worked.pieces_text} gives {worked.pieces.count} pieces"
                    raise CaseError("", f"{given}, for {counted(len(names), 'name')}")
                return [self._assign(name, self._pick(worked, number)) for number, name in enumerate(names)][-1]
        raise CaseError("", f"a tensor cannot be assigned to {quote_source(target)}")

    def _work_out(self, node: ast.expr) -> _Worked:
        self.steps_run += not isinstance(node, ast.Name)
        if self.steps_run > MAX_CHAIN_STEPS:
            raise CaseError("", f"the chain is past the limit of {MAX_CHAIN_STEPS} steps")
        match node:
            case ast.Name(id=name) if name in self.tensors:
                return self.tensors[name]
            case ast.Call(func=ast.Attribute(value=ast.Name(id="torch"), attr=name)):
                return self._function(name, node)
            case ast.Call(func=ast.Attribute(value=receiver, attr=name)):
                before = self._single(self._work_out(receiver))
                return self._call(before, self._written(node, receiver), METHODS, name, node.args, node.keywords)
            case ast.Attribute(value=receiver, attr=name):
                before = self._single(self._work_out(receiver))
                return self._call(before, self._written(node, receiver), ATTRIBUTES, name, [], [])
            case ast.Subscript(value=receiver, slice=index):
                return self._subscript(self._work_out(receiver), self._written(node, receiver), index)
        raise CaseError("", f"{quote_source(node)} is not a known tensor: start with one, such as {EXAMPLE_START}")

    def _function(self, name: str, call: ast.Call) -> _Worked:
        if name in METHODS and call.args:
            first, *arguments = call.args
            written = ", ".join(self._written(each) for each in (*arguments, *call.keywords))
            before = self._single(self._work_out(first))
            return self._call(before, f".{name}({written})", METHODS, name, arguments, call.keywords)
        return self._call(None, self._written(call), CONSTRUCTORS, name, call.args, call.keywords)

    def _call(
        self,
        before: _Worked | None,
        text: str,
        table: dict[str, Operation],
        name: str,
        arguments: list[ast.expr],
        keywords: list[ast.keyword],
    ) -> _Worked:
        with _blaming(before, text):
            if name not in table:
                raise CaseError("", _unknown_step(name, table))
            after = call_operation(table[name], [before.tensor] if before else [], arguments, keywords, self.scope)
            if isinstance(after, Tensor):
                return _followed_by(before, text, after)
        assert before is not None
        return replace(before, pieces=after, pieces_text=text)

    def _subscript(self, before: _Worked, text: str, index: ast.expr) -> _Worked:
        with _blaming(before, before.pieces_text + text):
            if before.pieces:
                return _followed_by(before, before.pieces_text + text, pick(before.pieces, self.scope.number(index)))
            return _followed_by(before, text, subscript(before.tensor, self.scope.indices(index)))

    def _pick(self, before: _Worked, number: int) -> _Worked:
        return self._subscript(before, f"[{number}]", ast.Constant(number))

    def _single(self, worked: _Worked) -> _Worked:
        if worked.pieces:
            with _blaming(worked, worked.pieces_text):
                raise CaseError("", "it gives several pieces; pick one, as with [0]")
        return worked

    def _written(self, node: ast.AST, receiver: ast.expr | None = None) -> str:
        """Return the node's text on one line, less that of its receiver."""
        text = ast.get_source_segment(self.source, node) or ""
        if receiver:
            text = text.partition(ast.get_source_segment(self.source, receiver) or ".")[2].lstrip(") \n\\")
        return " ".join(text.split())


def _inspected(node: ast.expr) -> ast.expr:
    """Return the tensor of a closing `.stride()` or `.shape`: the answer to those is what is being worked out."""
    match node:
        case ast.Call(func=ast.Attribute(value=tensor, attr="stride" | "size" | "is_contiguous" | "storage_offset")):
            return tensor
        case ast.Attribute(value=tensor, attr="shape"):
            return tensor
    return node


def _followed_by(before: _Worked | None, text: str, after: Tensor) -> _Worked:
    for value in (*after.view.sizes, *after.view.strides, after.offset):
        checked_expression(value)
    copied = before is not None and after.storage is not before.tensor.storage
    return _Worked(after, (*(before.steps if before else ()), ChainStep(text, after.view, after.offset, copied)))


def _unknown_step(name: str, table: dict[str, Operation]) -> str:
    if table is ATTRIBUTES and name in METHODS:
        return f"it is a method: write .{name}()"
    if table is METHODS and name in ATTRIBUTES:
        return f"it is no method: write .{name}"
    if table is CONSTRUCTORS:
        return f"a chain starts with one of torch.{', '.join(CONSTRUCTORS)}"
    return f"this operation is not known here; {nearest_hint(name, [*METHODS, *ATTRIBUTES])}"


@contextmanager
def _blaming(before: _Worked | None, text: str) -> Iterator[None]:
    try:
        yield
    except CaseError as error:
        number = len(before.steps) + 1 if before else 1
        raise CaseError("", f"step {number}, {shortened(text)}: {error.message}") from None
