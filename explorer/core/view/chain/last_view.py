"""Which tensor a text without calls asks about: that of its last statement that gives one."""

import ast
import re
from dataclasses import dataclass, replace

from explorer.core.errors import CaseError
from explorer.core.view.chain.arguments import as_tensor
from explorer.core.view.chain.expressions import USUAL_MODULES
from explorer.core.view.chain.statements import Statement
from explorer.core.view.chain.steps.tensor import Pieces, Ranked, Tensor
from explorer.core.view.chain.values import BlockedError, Frame, Open, Unknowns, Value

_CHAIN_START = re.compile(r"(?:return |[\w, ]++=)?[\s(]*+(\w++)\.?(\w*+)")
_INSPECTIONS = ("stride", "strides", "size", "shape", "is_contiguous", "storage_offset", "flags")


@dataclass(frozen=True, slots=True)
class LastView:
    """`skipped_line` is the first later line that hands a tensor to something unknown."""

    line: int
    name: str
    value: Tensor | BlockedError
    skipped_line: int | None = None

    @property
    def skipped_sentence(self) -> str:
        if self.skipped_line is None:
            return ""
        view = f"{self.name} on line {self.line}" if self.name else f"line {self.line}"
        return f"This is the view of {view}. What line {self.skipped_line} does with a tensor is not known here."


@dataclass(slots=True)
class ViewSearch:
    """`trouble` says why there may be no view, where there is none."""

    unknowns: Unknowns
    last: LastView | None = None
    trouble: str = ""

    def consider(self, statement: Statement, frame: Frame, name: str, value: Value) -> None:
        """Take a statement's value if it is a tensor. A loss or another such scalar is none."""
        value = value.indices if isinstance(value, Ranked) else value
        is_summary = isinstance(value, Tensor) and not value.rank and len(value.steps) == 1 and self.last
        if (isinstance(value, Tensor | Pieces) and not is_summary) or getattr(value, "is_tensor", False):
            self.take(statement.line, name, value)
        elif isinstance(value, Open | BlockedError):
            self.trouble = (value.why if isinstance(value, Open) else value.message) or self.trouble
            is_kept = isinstance(statement.node, ast.Assign | ast.AnnAssign | ast.Return)
            names = re.findall(r"(?<![\w.])[^\W\d]\w*", statement.source) if is_kept else []
            if self.last and not self.last.skipped_line and any(_is_tensor(frame, each) for each in names):
                self.last = replace(self.last, skipped_line=statement.line)

    def take(self, line: int, name: str, value: Value) -> None:
        try:
            self.last = LastView(line, name, as_tensor(value, self.unknowns))
        except BlockedError as error:
            self.last = LastView(line, name, error)
        except CaseError as error:
            self.last = LastView(line, name, BlockedError(error.message, line=line))

    def holds(self, value: Value) -> bool:
        return self.last is not None and self.last.value is value


def starts_as_chain(source: str, frame: Frame) -> bool:
    """Tell damaged code from a print such as `x.stride(): (8, 1)` or `torch.Size([4, 8]) torch.int8`."""
    if not (start := _CHAIN_START.match(source)) or start[2] in (*_INSPECTIONS, "Size", "dtype", "device"):
        return False
    return start[1] in USUAL_MODULES or _is_tensor(frame, start[1])


def inspected(node: ast.expr) -> ast.expr:
    """Return the tensor of a closing `.stride()` or `.shape`: the answer to those is what is being worked out."""
    match node:
        case ast.Call(func=ast.Attribute(value=tensor, attr=name)) | ast.Attribute(value=tensor, attr=name):
            return tensor if name in _INSPECTIONS else node
    return node


def _is_tensor(frame: Frame, name: str) -> bool:
    holder = frame.holder_of(name)
    return holder is not None and isinstance(holder.names[name], Tensor)
