"""The chain of steps that leads to the last view of a text."""

from dataclasses import dataclass
from functools import lru_cache

from explorer.core.errors import CaseError
from explorer.core.view.chain.arguments import EXAMPLE_START
from explorer.core.view.chain.program import read_program
from explorer.core.view.chain.steps.tensor import ChainStep
from explorer.core.view.chain.values import BlockedError

MAX_CHAIN_LENGTH = 4000


@dataclass(frozen=True, slots=True)
class Chain:
    """The steps of a chain, its constructor first; the dtype if it names one; and a sentence on what was skipped."""

    steps: tuple[ChainStep, ...]
    dtype: str | None
    skipped: str = ""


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
    if len(text) > MAX_CHAIN_LENGTH:
        raise CaseError("chain", f"{len(text):,} characters exceed the limit of {MAX_CHAIN_LENGTH:,}")
    try:
        program = read_program(text)
    except CaseError as error:
        raise CaseError("chain", error.message) from None
    if not (last := program.last):
        raise CaseError("chain", program.trouble or f"there is no tensor: start with one, such as {EXAMPLE_START}")
    if isinstance(last.value, BlockedError):
        raise CaseError("chain", last.value.message)
    if last.value.is_called:
        kind = "roll" if getattr(program.calls[-1].call, "operator", "") == "roll" else "gather"
        raise CaseError("chain", f"line {last.line} is a {kind}, not a view; paste it on the {kind.capitalize()} page")
    return Chain(last.value.steps, last.value.dtype if last.value.names_dtype else None, last.skipped_sentence)
