"""Working out a chain of PyTorch view operations, without PyTorch and without evaluating the text."""

from dataclasses import dataclass

from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr
from explorer.core.view.view import View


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


def run_chain(text: str) -> Chain:
    raise CaseError("chain", "chains are not read yet")
