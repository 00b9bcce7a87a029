"""Applying operations, with a record of each tensor's steps and of the gathers, lookups and rolls among them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from explorer.core.case import checked_expression
from explorer.core.errors import CaseError
from explorer.core.view.chain.arguments import MisfitError, Operation, bound_arguments, signature_of
from explorer.core.view.chain.calls import Call
from explorer.core.view.chain.operations import MOVES, VIEW_STEPS
from explorer.core.view.chain.steps.operators import Called
from explorer.core.view.chain.steps.tensor import DEFAULT_DTYPE, ChainStep, Pieces, Ranked, Tensor
from explorer.core.view.chain.values import BlockedError, Open, Unknowns, Value
from explorer.core.words import shortened

MAX_CHAIN_STEPS = 100
_STEPS = {*VIEW_STEPS, *MOVES, "astype", "copy", "ascontiguousarray", "asfortranarray"}


@dataclass(frozen=True, slots=True)
class Site:
    """Where an operation is written: its line, its whole `text`, and its text as a `step` after its first operand."""

    line: int
    text: str
    step: str
    is_method: bool = False


@dataclass(frozen=True, slots=True)
class WrittenCall:
    """A call in the code, or why it cannot be worked out. `notes` say what was assumed of its operands."""

    line: int
    text: str
    call: Call | BlockedError
    notes: tuple[str, ...] = ()


@dataclass(slots=True)
class Tracer:
    """`doubtful_calls` are such as `a[b]` where neither is known: a lookup only if the text holds nothing else."""

    unknowns: Unknowns
    calls: list[WrittenCall] = field(default_factory=list)
    doubtful_calls: list[WrittenCall] = field(default_factory=list)
    default_dtype: str = DEFAULT_DTYPE

    def apply(
        self, site: Site, name: str, operation: Operation, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        """Return an operation's result, or what stands in for it."""
        first = arguments[0] if arguments else None
        try:
            bound = bound_arguments(operation, arguments, keywords, self.unknowns)
            operands = list(_tensors_in(bound.arguments.values()))
            result = self.followed(site, name, operands, operation(*bound.args, **bound.kwargs))
            return result if keywords.get("out") is None else keywords["out"]
        except (BlockedError, CaseError) as error:
            if isinstance(error, MisfitError) and isinstance(first, Open) and site.is_method:
                return self.unknown_result(site)
            blocked = self.blamed(site, name, first, error)
            if signature_of(operation).return_annotation is Called:
                self.calls.append(WrittenCall(site.line, site.text, blocked))
            return blocked

    def followed(self, site: Site, name: str, operands: Sequence[Tensor], result: Value) -> Value:
        """Return a result with the steps that led to it, and with what was assumed of its operands."""
        notes = tuple(dict.fromkeys(note for operand in operands for note in operand.notes))
        match result:
            case Called(call=call, result=tensor):
                self.calls.append(WrittenCall(site.line, site.text, call, notes))
                result = self.followed(site, name, operands, tensor) if tensor else self.unknown_result(site)
                return replace(result, is_called=True) if isinstance(result, Tensor) else result
            case Ranked():
                return Ranked(*(self.followed(site, name, operands, each) for each in result))
            case tuple([Tensor(), *_]):
                return tuple(self.followed(site, name, [one], each) for one, each in zip(operands, result, strict=True))
            case Pieces():
                return replace(result, whole=operands[0], text=site.step)
            case Tensor():
                for value in (*result.view.sizes, *result.view.strides, result.offset):
                    checked_expression(value)
                result = replace(result, notes=tuple(dict.fromkeys(notes + result.notes)), is_called=False)
                return self._with_step(site, name, operands[0] if operands else None, result)
        return result

    def blamed(self, site: Site, name: str, operand: Value, error: BlockedError | CaseError) -> BlockedError:
        """Return the error with the step that raised it, unless an earlier step did."""
        needs = error.needs if isinstance(error, BlockedError) else ()
        if isinstance(error, BlockedError) and (error.is_tensor or isinstance(operand, Open | BlockedError)):
            is_tensor = error.is_tensor or name in VIEW_STEPS or not site.is_method
            return BlockedError(error.message, needs, error.line or site.line, is_tensor=is_tensor)
        is_tensor = not needs or name in VIEW_STEPS or not isinstance(operand, Tensor)
        return BlockedError(f"{step_title(site, operand)}: {error.message}", needs, site.line, is_tensor=is_tensor)

    def unknown_result(self, site: Site, **traits: object) -> Value:
        origin = f"{shortened(site.text)} on line {site.line} cannot be evaluated here"
        return self.unknowns.open(site.text, site.line, has_name=False, origin=origin, **traits)

    def _with_step(self, site: Site, name: str, before: Tensor | None, after: Tensor) -> Tensor:
        copied = before is None or after.storage.memory is not before.storage.memory
        if before and before.steps and (not copied or name in _STEPS):
            if len(before.steps) == MAX_CHAIN_STEPS:
                raise CaseError("", f"the chain exceeds the limit of {MAX_CHAIN_STEPS} steps")
            return replace(after, steps=(*before.steps, ChainStep(site.step, after.view, after.offset, copied)))
        is_default = not (before and before.steps) and not after.names_dtype and after.dtype == DEFAULT_DTYPE
        if is_default and self.default_dtype != DEFAULT_DTYPE:
            after = after.copy_as(after.view, self.default_dtype)
        return replace(after, steps=(ChainStep(site.text, after.view, after.offset, False),))


def step_title(site: Site, operand: Value) -> str:
    tensor = operand.whole if isinstance(operand, Pieces) else operand
    if isinstance(tensor, Tensor):
        return f"step {len(tensor.steps) + 1}, {shortened(site.step)}"
    return f"step 1, {shortened(site.text)}"


def _tensors_in(values: Iterable[Value]) -> Iterable[Tensor]:
    for value in values:
        yield from (each for each in (value if isinstance(value, tuple) else (value,)) if isinstance(each, Tensor))
