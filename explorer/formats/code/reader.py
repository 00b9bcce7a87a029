"""The cases in Python text: one for each gather, lookup and roll, or else its last view."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from textwrap import dedent

from explorer.core.case import CASE_VERSION, Case, InvalidCase, Usage
from explorer.core.errors import CaseError
from explorer.core.report import json_data
from explorer.core.symbolic import symbols_in
from explorer.core.validation import parse_case
from explorer.core.view.chain import run_chain
from explorer.core.view.chain.calls import Call
from explorer.core.view.chain.last_view import LastView
from explorer.core.view.chain.operations import MOVES, VIEW_STEPS
from explorer.core.view.chain.program import Program, read_program
from explorer.core.view.chain.statements import FENCE
from explorer.core.view.chain.steps.compare import UNKNOWN_WHETHER
from explorer.core.view.chain.steps.tensor import Tensor
from explorer.core.view.chain.tracing import WrittenCall
from explorer.core.view.chain.values import BlockedError, Need
from explorer.core.words import shortened
from explorer.formats.calls import Fields, NotModelledError, case_of_call
from explorer.formats.code.graph_print import FX_ANNOTATION, Places, is_whole_graph, operators_in
from explorer.formats.code.unknowns import Answer, given_values, incomplete
from explorer.formats.format import NotModelled
from explorer.formats.model_calls.aten import indexing_operator
from explorer.formats.model_calls.folding import Sighting, folded, not_modelled

MAX_CODE_LENGTH = 5_000_000
MAX_NAMED_CALLS = 3

# Inductor's output states every buffer itself, and each of those is a view to show.
_GENERATED = re.compile(r"assert_size_stride\(|reinterpret_tensor\(|empty_strided_\w+\(")
_NUMPY = re.compile(r"\b(np|numpy)\.")
_OPEN_STRIDES = "its strides do not follow from the symbols; use print_readable(include_stride=True), or fixed sizes"


def states_its_tensors(text: str) -> bool:
    """Tell whether the code has calls or builds a view, be it one that the library refuses or that is cut short."""
    if len(text) > MAX_CODE_LENGTH or _GENERATED.search(text):
        return False
    try:
        program = _program(text)
    except CaseError:
        return True
    if (program.calls and not program.calls_are_doubtful) or _is_model(text):
        return True
    # An FX graph or a list of buffers gives a view for each tensor that it states.
    match None if FX_ANNOTATION.search(text) else program.last:
        case LastView(value=Tensor(steps=[first])):
            return "_strided(" not in first.text or first.text == text.strip()
        case LastView(value=value):
            return isinstance(value, Tensor) or not value.needs
    return False


def uses_tensors(text: str) -> bool:
    """Tell whether the code has any call or view. Code past the limit counts, so that its refusal names the limit."""
    if len(text) > MAX_CODE_LENGTH:
        return "import torch" in text or "torch.ops.aten." in text
    return bool((program := _program(text)).calls or program.last or program.trouble)


def read_code(text: str, answers: Mapping[Need, Answer] | None = None) -> Iterator[Case | InvalidCase]:
    """Yield the cases, then the calls that are not modelled, and last one request for all that the code leaves open.

    >>> [case.kind for case in read_code("x = torch.ones(4, 8)\\nx[:, [0, 2]].roll(1)")]
    ['gather', 'roll']
    """
    if len(text) > MAX_CODE_LENGTH:
        raise CaseError("", f"{len(text):,} characters exceed the limit of {MAX_CODE_LENGTH:,} for code")
    is_numpy = "torch" not in text and _NUMPY.search(text) is not None
    program = read_program(text, given_values(answers, is_numpy=is_numpy)) if answers else _program(text)
    if (program.calls and FX_ANNOTATION.search(text)) or _is_model(text):
        yield from _read_print(text, program)
        return
    if program.calls:
        distinct = {(each.line, each.text, _identity(each)): each for each in program.calls}
        outcomes = [_call_outcome(each, program) for each in distinct.values()]
    elif program.last:
        outcomes = [_view_outcome(program.last, "" if answers else text)]
    else:
        advice = "Paste the lines that make a tensor and use it, or its sizes and strides"
        raise CaseError("", f"the code has no gather, lookup, roll or view ({program.trouble}). {advice}")
    left_out = [each for each in outcomes if isinstance(each, NotModelled)]
    waiting = [each for each in outcomes if isinstance(each, BlockedError)]
    read = [each for each in outcomes if isinstance(each, Case | InvalidCase) and not isinstance(each, NotModelled)]
    remark = _not_modelled_sentences(left_out)
    for each in read:
        yield each.changed(description=f"{each.description} {remark}") if remark and isinstance(each, Case) else each
    if read or waiting:
        yield from left_out
    else:
        yield InvalidCase((CaseError("", remark),), headline="Not modelled")
    yield from _request(text, waiting)


def _is_model(text: str) -> bool:
    """A graph that only rearranges tensors asks about views. In any other, a view matters only to a gather."""
    return is_whole_graph(text) and not {*VIEW_STEPS, *MOVES, "sym_size"}.issuperset(operators_in(text))


def _read_print(text: str, program: Program) -> Iterator[Case | InvalidCase]:
    places = Places(text)
    sightings: list[Sighting | InvalidCase] = [*places.submodule_calls()]
    waiting = []
    for written in {(each.line, each.text): each for each in program.calls}.values():
        call = _with_numbers(written, program)
        if isinstance(call, BlockedError) and call.needs:
            waiting.append(call)
        elif isinstance(call, BlockedError) and UNKNOWN_WHETHER not in call.message:
            sightings.append(_refusal(call.line or written.line, call.message, _name(written)))
        else:
            sighting = Sighting(
                _operator(written), call if isinstance(call, Call) else _OPEN_STRIDES, notes=written.notes
            )
            sightings.append(places.placed(sighting, written.line, written.text))
    return folded([*sightings, *_request(text, waiting)], "the graph", has_run=True)


def _request(text: str, waiting: list[BlockedError]) -> Iterator[InvalidCase]:
    if waiting:
        needs = list(dict.fromkeys(need for each in waiting for need in each.needs))
        yield incomplete(text, waiting[0].line, needs)


@lru_cache(maxsize=1)
def _program(text: str) -> Program:
    """A text is walked once, though it is first recognised and then read."""
    return read_program(text)


def _identity(written: WrittenCall) -> object:
    return written.call if isinstance(written.call, Call) else written.call.message


def _name(written: WrittenCall) -> str:
    return shortened(written.text.replace("torch.ops.", ""), 80)


def _operator(written: WrittenCall) -> str:
    """A call that names no operator is written with square brackets."""
    stated = written.call.operator if isinstance(written.call, Call) else written.text.partition("(")[0]
    return next(filter(None, map(indexing_operator, reversed(re.findall(r"\w+", stated)))), "index")


def _with_numbers(written: WrittenCall, program: Program) -> Call | BlockedError:
    """A roll is tiled for its numbers, so a symbol cannot stand in it."""
    call = written.call
    if isinstance(call, Call) and call.operator == "roll":
        needs = program.unknowns.needs_of(call.operands[0].view.sizes)
        return BlockedError("", needs, written.line) if needs else call
    return call


def _call_outcome(written: WrittenCall, program: Program) -> Case | InvalidCase | BlockedError:
    call, name = _with_numbers(written, program), _name(written)
    if isinstance(call, BlockedError):
        return call if call.needs else _refusal(call.line or written.line, call.message, name)
    try:
        fields = case_of_call(call)
    except NotModelledError as error:
        return not_modelled(name, str(error), Usage(operator=_operator(written)), f"line {written.line}")
    except CaseError as error:
        return _refusal(written.line, error.message, name)
    views = [number for operand in call.operands for number in (*operand.view.sizes, *operand.view.strides)]
    symbols = ", ".join(sorted(symbols_in(views)))
    notes = [f"Read from line {written.line}.", fields.get("description", ""), *written.notes]
    notes += [f"The code gives no number for {symbols}, so the case is symbolic."] if symbols else []
    return _parsed(written.line, fields | {"name": name, "description": " ".join(filter(None, notes))})


def _view_outcome(last: LastView, text: str) -> Case | InvalidCase | BlockedError:
    if isinstance(tensor := last.value, BlockedError):
        return tensor if tensor.needs else _refusal(tensor.line or last.line, tensor.message, "", "view")
    fields: Fields = {"version": CASE_VERSION, "kind": "view"}
    chain = _code_part(text)
    notes = list(tensor.notes)
    if last.name and "\n" in text.strip():
        notes.insert(0, f"The code has no gather, lookup or roll, so this is its last view, {last.name}.")
    with suppress(CaseError):
        if run_chain(chain).steps == tensor.steps:
            return _parsed(last.line, fields | {"chain": chain} | ({"description": " ".join(notes)} if notes else {}))
    fields |= {"sizes": json_data(tensor.view.sizes), "strides": json_data(tensor.view.strides)}
    fields |= {"dtype": tensor.dtype} if tensor.names_dtype else {}
    description = " ".join(filter(None, [f"Read from line {last.line}.", *notes, last.skipped_sentence]))
    return _parsed(last.line, fields | {"description": description})


def _code_part(text: str) -> str:
    """Return the text less the sentences around its fences."""
    lines = [line.rstrip() for line in text.splitlines()]
    if len(fences := [number for number, line in enumerate(lines) if FENCE.match(line)]) == 2:
        lines = lines[fences[0] + 1 : fences[1]]
    return dedent("\n".join(lines)).strip("\n")


def _parsed(line: int, fields: Fields) -> Case | InvalidCase:
    if isinstance(case := parse_case(fields), Case):
        return case
    return replace(case, errors=(CaseError(f"line {line}", str(case.errors[0])),))


def _refusal(line: int, message: str, name: str, kind: str | None = None) -> InvalidCase:
    return InvalidCase((CaseError(f"line {line}", message),), kind, name)


def _not_modelled_sentences(calls: list[NotModelled]) -> str:
    named = [f"On {error.field}, {error.message}." for call in calls[:MAX_NAMED_CALLS] for error in call.errors]
    more = [f"{len(calls) - MAX_NAMED_CALLS:,} more calls are not modelled."] if calls[MAX_NAMED_CALLS:] else []
    return " ".join(named + more)
