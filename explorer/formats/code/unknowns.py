"""Asking for what the code leaves open, and reading the answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from explorer.core.case import InvalidCase, checked_expression
from explorer.core.errors import CaseError
from explorer.core.expressions import split_typed_list
from explorer.core.symbolic import Expr, substitute
from explorer.core.view.chain.steps.constructors import allocated
from explorer.core.view.chain.steps.tensor import ChainStep, Tensor, dtype_of, packed
from explorer.core.view.chain.values import Need, Value, Wanted
from explorer.core.words import listed

MAX_NAMED_NEEDS = 8
_NOUNS = {Wanted.TENSOR: "the sizes of", Wanted.NUMBERS: "the value of", Wanted.DTYPE: "the dtype"}
_EXAMPLES = {Wanted.TENSOR: "torch.empty(4, 8)", Wanted.NUMBERS: "4", Wanted.DTYPE: "torch.float16"}


@dataclass(frozen=True, slots=True)
class IncompleteCode(InvalidCase):
    """Stands in for the cases of `code` that wait for its `needs`."""

    code: str = ""
    needs: tuple[Need, ...] = ()


class Answer(NamedTuple):
    """The sizes or numbers for a need, and the dtype if one was chosen."""

    numbers: tuple[Expr, ...] = ()
    dtype: str | None = None


def incomplete(code: str, line: int, needs: Sequence[Need]) -> IncompleteCode:
    """Return the one message that names all that is missing."""
    named = needs[:MAX_NAMED_NEEDS]
    groups = {wanted: [need.name for need in named if need.wanted is wanted] for wanted in Wanted}
    missing = [f"{_NOUNS[wanted]} {_joined(names)}" for wanted, names in groups.items() if names]
    missing += [f"{len(needs) - len(named)} more"] if len(needs) > len(named) else []
    first = next((need for need in named if need.name.isidentifier()), None)
    advice = f"Add a line such as {first.name} = {_EXAMPLES[first.wanted]}." if first else "Write them into the code."
    cause = next((need.cause for need in named if need.cause), "")
    message = f"the code does not give {', or '.join(missing)}{f' ({cause})' if cause else ''}. {advice}"
    return IncompleteCode((CaseError(f"line {line}", message),), None, "", "More is needed", code, tuple(needs))


def read_answer(need: Need, text: str, dtype: str | None) -> Answer | None:
    """Return what was filled in for a need, or None while it is empty."""
    if need.wanted is Wanted.DTYPE:
        return Answer(dtype=dtype) if dtype else None
    if not text.strip():
        return None
    answer = Answer(tuple(map(checked_expression, split_typed_list(text))), dtype)
    if need.wanted is Wanted.TENSOR:
        _tensor(need.name, answer, is_numpy=False)
    elif not all(isinstance(number, int) for number in answer.numbers):
        raise CaseError("", "only whole numbers can be given here")
    return answer


def given_values(answers: Mapping[Need, Answer], *, is_numpy: bool) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for need, (numbers, dtype) in answers.items():
        if need.wanted is not Wanted.TENSOR:
            values[need.name] = f"torch.{dtype}" if dtype else numbers[0] if len(numbers) == 1 else numbers
    constants = {name: value for name, value in values.items() if isinstance(value, int)}
    for need, answer in answers.items():
        if need.wanted is Wanted.TENSOR:
            sizes = tuple(substitute(size, constants) for size in answer.numbers)
            values[need.name] = _tensor(need.name, answer._replace(numbers=sizes), is_numpy=is_numpy)
    return values


def _tensor(name: str, answer: Answer, *, is_numpy: bool) -> Tensor:
    tensor = allocated(packed(answer.numbers), answer.dtype and dtype_of(answer.dtype))
    notes = (f"{name} was given the sizes {listed(tensor.sizes)}.", "Given tensors are assumed to be row-major.")
    return replace(
        tensor,
        storage=replace(tensor.storage, dtype_is_assumed=not answer.dtype),
        is_numpy=is_numpy,
        steps=(ChainStep(name, tensor.view, 0, False),),
        notes=notes if answer.dtype else (*notes, "With no dtype, one is float32, or int64 as an index."),
    )


def _joined(names: Iterable[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last
