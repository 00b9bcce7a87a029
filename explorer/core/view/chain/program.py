"""Following a text's statements in order, to find its calls and its last view."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from explorer.core.view.chain import plain
from explorer.core.view.chain.annotations import annotated, list_node, printed_view
from explorer.core.view.chain.arguments import as_number, as_sequence, each_of, is_unrolled
from explorer.core.view.chain.calls import Call
from explorer.core.view.chain.expressions import Evaluator
from explorer.core.view.chain.indexing import has_index_tensor
from explorer.core.view.chain.last_view import LastView, ViewSearch, inspected, starts_as_chain
from explorer.core.view.chain.operations import VIEW_STEPS
from explorer.core.view.chain.statements import Statement, statements_in
from explorer.core.view.chain.steps.tensor import Pieces, Sizes, Tensor
from explorer.core.view.chain.tracing import Tracer, WrittenCall
from explorer.core.view.chain.values import (
    BlockedError,
    Class,
    Frame,
    Function,
    Instance,
    Method,
    Open,
    Unknowns,
    Value,
)
from explorer.core.words import counted

MAX_CALL_DEPTH = 12
_NAMES_A_CALL = re.compile(r"\.(gather|roll|index_select|embedding|take(_along_\w+)?)\b")


@dataclass(frozen=True, slots=True)
class Program:
    """`trouble` says why there may be no view, where there is none."""

    calls: tuple[WrittenCall, ...]
    calls_are_doubtful: bool
    last: LastView | None
    unknowns: Unknowns
    trouble: str


def read_program(text: str, given: Mapping[str, Value] | None = None) -> Program:
    """Return the calls and the last view of Python text. `given` has values for names that the text leaves open.

    >>> [written.call.operator for written in read_program("x = torch.ones(4, 8)\\nx[:, [0, 2]].roll(1)").calls]
    ['index', 'roll']
    """
    reader = _Reader(Tracer(Unknowns(given or {})), len(text))
    reader.run(statements_in(text))
    reader.run_uncalled()
    calls = reader.tracer.calls or ([] if reader.search.last else reader.tracer.doubtful_calls)
    return Program(tuple(calls), not reader.tracer.calls, reader.search.last, reader.unknowns, reader.search.trouble)


class _Reader(Evaluator):
    def __init__(self, tracer: Tracer, text_length: int) -> None:
        super().__init__(tracer, text_length)
        self.search = ViewSearch(tracer.unknowns)
        self._top = self.frame
        self._running: list[Function] = []
        self._declared: dict[str, ast.expr] = {}  # The annotations that stand before their names are set.
        self._computed: set[str] = set()  # The names of results that are no views, such as that of `sort`.
        self._doubt = 0  # How many blocks around the statement may not run.

    def run(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            if self.frame.has_returned:
                return
            self.statement = statement
            try:
                self._run(statement)
            except RecursionError:
                self._damaged(replace(statement, error="the text is nested too deeply"))

    def run_uncalled(self) -> None:
        """Walk the functions that the text never calls, with open arguments. A view outside them comes first."""
        outside = self.search.last
        for each in self.functions:
            function, arguments = (each.function, [each.owner]) if isinstance(each, Method) else (each, [])
            if not function.has_run:
                self.run_function(function, arguments, {})
        self.search.last = outside or self.search.last

    def run_function(self, function: Function, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        if function in self._running or len(self._running) == MAX_CALL_DEPTH:
            return NotImplemented
        caller, statement = self.frame, self.statement
        function.has_run, self.statement, self.frame = True, function.statement, Frame(function.frame)
        self._running.append(function)
        try:
            self._bind_parameters(function.node.args, arguments, keywords)
            if isinstance(function.node, ast.Lambda):
                return self.value(function.node.body)
            self.run(function.statement.body)
            first, *others = self.frame.results or [None]
            return first if all(other == first for other in others) else NotImplemented
        finally:
            self.frame, self.statement = caller, statement
            self._running.pop()

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                value = annotated(self._declared.pop(name, None), value, self._numbers)
                self._set(self.frame.names, name, name, value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for each, item in zip(targets, self._unpacked(target, targets, value), strict=True):
                    self.bind(each.value if isinstance(each, ast.Starred) else each, item)
            case ast.Attribute(value=owner_node, attr=name):
                owner, site = self.value(owner_node), self.site(target)
                if isinstance(owner, Instance):
                    is_unsure = self._doubt and owner.members.get(name, value) != value
                    self._set(owner.members, name, site.text, self.tracer.unknown_result(site) if is_unsure else value)
                elif isinstance(owner, Tensor) and name in ("data", "shape", "strides") and self.value(target) != value:
                    self.change_in_place(owner, value if name == "data" else self.tracer.unknown_result(site))
            case ast.Subscript(value=base_node, slice=index_node):
                base, index, site = self.value(base_node), self.value(index_node), self.site(target)
                if isinstance(base, list | dict):
                    self.change_in_place(base, self.tracer.unknown_result(site))
                elif isinstance(base, Tensor) and has_index_tensor(
                    index if type(index) is tuple else [index], self.unknowns
                ):
                    self.tracer.calls.append(WrittenCall(site.line, f"{site.text} = …", Call("index_put()")))

    def change_in_place(self, old: Value, new: Value) -> None:
        frame: Frame | None = self.frame
        while frame and new is not old:
            for names in (frame.names, *(each.members for each in frame.names.values() if isinstance(each, Instance))):
                for name in [name for name, value in names.items() if value is old]:
                    self._set(names, name, name, new)
            frame = frame.outer

    def _set(self, names: dict[str, Value], key: str, name: str, value: Value) -> None:
        if isinstance(value, Open) and not value.has_name:
            traits = {"origin": value.origin, "why": value.why, "is_tensor": value.is_tensor}
            value = self.unknowns.open(name, self.statement.line, **traits)
        if self.search.holds(names.get(key)) and isinstance(value, Open | BlockedError):
            self.search.take(self.statement.line, name, value)  # The name no longer stands for the view that was found.
        names[key] = value

    def _unpacked(self, target: ast.expr, targets: Sequence[ast.expr], value: Value) -> Sequence[Value]:
        star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if isinstance(value, Pieces) and value.count != len(targets) and star is None:
            message = f"{value.text} gives {counted(value.count, 'piece')}, for {counted(len(targets), 'name')}"
            value = BlockedError(message, line=self.statement.line, is_tensor=True)
        if isinstance(value, list | tuple) or is_unrolled(value):
            items = as_sequence(value)
            if star is not None and len(items) >= len(targets) - 1:
                end = len(items) - len(targets) + star + 1
                return [*items[:star], list(items[star:end]), *items[end:]]
            if len(items) == len(targets):
                return items
            message = f"{counted(len(items), 'value')} do not fit the names {self.statement.written(target)}"
            value = BlockedError(message, line=self.statement.line)
        return [value if isinstance(value, BlockedError) else Open("", False, getattr(value, "origin", ""))] * len(
            targets
        )

    def _run(self, statement: Statement) -> None:
        match statement.node:
            case ast.Assign(targets=targets, value=node):
                self._assign(targets, self.value(node))
                self._note_result(targets[0], node)
            case ast.AnnAssign(target=target, annotation=annotation, value=ast.expr() as node):
                self._assign([target], annotated(annotation, self.value(node), self._numbers, self._view_maker(node)))
            case ast.AnnAssign(target=ast.Name(id=name), annotation=annotation):
                self._declared[name] = annotation
            case ast.AugAssign(target=target, op=op, value=operand):
                # A tensor is changed in place, and keeps its strides.
                is_tensor = isinstance(self.value(target), Tensor)
                result = self.value(ast.copy_location(ast.BinOp(target, op, operand), statement.node))
                if not is_tensor:
                    self.bind(target, result)
            case ast.Expr(value=node):
                self._show(node)
            case ast.Return(value=node):
                self.frame.results.append(value := node and self.value(node))
                self._assign([], value)
                self.frame.has_returned = bool(self._running)
            case ast.Assert(test=node):
                self.value(node)
            case ast.Import() | ast.ImportFrom():
                self._import(statement.node)
            case None:
                self._damaged(statement)
            case _:
                self._run_block(statement)

    def _note_result(self, target: ast.expr, node: ast.expr) -> None:
        if isinstance(target, ast.Name) and isinstance(node, ast.Call) and not self._view_operator(node):
            self._computed.add(target.id)

    def _view_operator(self, node: ast.Call) -> str:
        return next((word for word in re.findall(r"\w+", self.statement.written(node.func)) if word in VIEW_STEPS), "")

    def _view_maker(self, node: ast.expr) -> Callable[[Sizes], Tensor | None] | None:
        """Return what makes the result from its printed sizes, or None if the result is no view."""
        match node:
            case ast.Call(args=arguments) if operator := self._view_operator(node):
                return lambda sizes: printed_view(operator, list(map(self.value, arguments)), sizes)
            case ast.Subscript(value=base) if getattr(base, "id", "") not in self._computed:
                return lambda sizes: None
        return None

    def _run_block(self, statement: Statement) -> None:
        match statement.node:
            case ast.FunctionDef(name=name):
                self.frame.names[name] = function = Function(statement.node, statement, self.frame)
                self.functions.append(function)
            case ast.ClassDef(name=name):
                self._define_class(name, statement)
            case ast.If(test=test):
                if plain.is_constant(condition := self.value(test)):
                    self.run(statement.body if condition else statement.orelse)
                else:
                    self._run_either(statement.body, statement.orelse)
            case ast.For(target=target, iter=node):
                self._loop(statement, target, node)
            case ast.With(items=items):
                for item in items:
                    value = self.value(item.context_expr)
                    if item.optional_vars:
                        self.bind(item.optional_vars, value)
                self.run(statement.body)
            case _ if statement.body:
                self._run_either(statement.body, [])

    def _assign(self, targets: Sequence[ast.expr], value: Value) -> None:
        for target in targets:
            self.bind(target, value)
        shown = targets[-1] if targets else None
        while isinstance(shown, ast.Tuple | ast.List) and shown.elts:
            shown = shown.elts[-1]
        if isinstance(shown, ast.Name | ast.Attribute):
            self._consider(self.statement.written(shown), self.value(shown))
        elif not targets:
            self._consider("", value)

    def _show(self, node: ast.expr) -> None:
        """Take the tensor that a bare expression gives, or whose strides it asks for or prints."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "print":
            for argument in node.args:
                if isinstance(tensor := inspected(argument), ast.Name) or tensor is argument:
                    self.value(argument)
                elif isinstance(value := self.value(tensor), Tensor):
                    self._consider("", value)
        else:
            node = inspected(node)
            self._consider(node.id if isinstance(node, ast.Name) else "", self.value(node))

    def _consider(self, name: str, value: Value) -> None:
        self.search.consider(self.statement, self.frame, name, value)

    def _damaged(self, statement: Statement) -> None:
        is_tensor = starts_as_chain(statement.source, self.frame)
        blocked = BlockedError(statement.error, line=statement.line, is_tensor=is_tensor)
        self.frame.names |= dict.fromkeys(statement.assigned, blocked)
        self._consider("", blocked)
        if _NAMES_A_CALL.search(statement.source):
            self.tracer.calls.append(WrittenCall(statement.line, statement.source.strip(), blocked))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            path = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            name = alias.asname or alias.name.partition(".")[0]
            if path.partition(".")[0] in ("torch", "numpy", "math"):
                self.frame.names[name] = path if alias.asname or isinstance(node, ast.ImportFrom) else name
            elif isinstance(node, ast.Import):
                self.frame.names[name] = Open(name, is_module=True)

    def _define_class(self, name: str, statement: Statement) -> None:
        outer, self.frame, known = self.frame, Frame(self.frame), len(self.functions)
        self.run(statement.body)
        members, self.frame = self.frame.names, outer
        outer.names[name] = Class(members)
        # Should the text make no object, its methods are walked on this one, `__init__` first.
        owner = Instance(dict(members))
        methods = sorted((each for each in members.items() if isinstance(each[1], Function)), key=_is_not_init)
        inner = [each for each in self.functions[known:] if each not in members.values()]
        self.functions[known:] = [*(Method(function, owner) for _, function in methods), *inner]

    def _bind_parameters(self, node: ast.arguments, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> None:
        positional = [*node.posonlyargs, *node.args]
        defaults = dict(zip(reversed(positional), reversed(node.defaults), strict=False))
        defaults |= {each: value for each, value in zip(node.kwonlyargs, node.kw_defaults, strict=True) if value}
        given = {**dict(zip((each.arg for each in positional), arguments, strict=False)), **keywords}
        for each in (*positional, *node.kwonlyargs):
            if each.arg in given:
                value = given.pop(each.arg)
            elif each in defaults:
                value = self.value(defaults[each])
            else:
                value = annotated(each.annotation, Open("", has_name=False), self._numbers)
            self._set(self.frame.names, each.arg, each.arg, value)
        if node.vararg:
            self.frame.names[node.vararg.arg] = tuple(arguments[len(positional) :])
        if node.kwarg:
            self.frame.names[node.kwarg.arg] = given

    def _numbers(self, text: str) -> Sizes:
        """Return a list in an annotation. Its names are symbols, unless the top level gives them numbers."""
        statement, frame = self.statement, self.frame
        known = {name: value for name in re.findall(r"\w+", text) if type(value := self._top.names.get(name)) is int}
        self.statement, self.frame = replace(statement, source=text), Frame(names=known)
        try:
            return each_of(lambda item: as_number(item, self.unknowns), as_sequence(self.value(list_node(text))))
        finally:
            self.statement, self.frame = statement, frame

    def _loop(self, statement: Statement, target: ast.expr, node: ast.expr) -> None:
        """Follow every pass of a short loop, and the first of any other."""
        items = self.value(node)
        if is_unrolled(items) and not _may_jump(statement):
            for item in as_sequence(items):
                self.statement = statement
                self.bind(target, item)
                self.run(statement.body)
        else:
            with self.first_pass(target, items):
                self._run_either(statement.body, [])
            self.bind(target, Open("", has_name=False))

    def _run_either(self, first: Sequence[Statement], second: Sequence[Statement]) -> None:
        """Walk two blocks of which one runs. A name that they leave with different values is open from then on."""
        frame, statement, before, outcomes = self.frame, self.statement, self.frame.names, []
        self._doubt += 1
        for block in (first, second):
            frame.names, frame.has_returned = dict(before), False
            self.run(block)
            outcomes += [] if frame.has_returned else [frame.names]
        self._doubt -= 1
        self.statement, frame.has_returned = statement, not outcomes
        frame.names = outcomes[-1] if outcomes else before
        for name, value in outcomes[0].items() if len(outcomes) > 1 else ():
            if (other := frame.names.setdefault(name, value)) is not value and other != value:
                frame.names[name] = value if self.search.holds(value) else other
                origin = f"{name} depends on how the block on line {statement.line} runs"
                self._set(frame.names, name, name, Open("", has_name=False, origin=origin))


def _may_jump(statement: Statement) -> bool:
    inner = (*statement.body, *statement.orelse)
    return isinstance(statement.node, ast.Break | ast.Continue) or any(map(_may_jump, inner))


def _is_not_init(member: tuple[str, Value]) -> bool:
    return member[0] != "__init__"
