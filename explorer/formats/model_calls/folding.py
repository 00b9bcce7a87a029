"""A model's calls as cases, with the repeats of each folded into one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import fsum
from types import MappingProxyType
from typing import NamedTuple

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, substitute, symbol, symbols_in
from explorer.core.validation import parse_case
from explorer.core.view.chain.calls import Call, Operand
from explorer.core.view.view import View
from explorer.core.words import counted, listed
from explorer.formats.calls import NotModelledError, case_of_call
from explorer.formats.format import NotModelled

MAX_NAMED_OPERATORS = 3
_DATA_DEPENDENT = re.compile(r"u\d+")
_Outcome = tuple[str, Case] | CaseError | str


class Sighting(NamedTuple):
    """One call of a model, or the reason why it is not modelled.

    `place` is where the file states it, and `line` where the model's source makes it. `notes` say what was assumed,
    and `values` give examples of its symbols.
    """

    operator: str
    call: Call | str
    name: str = ""
    place: str = ""
    line: str = ""
    module: str = ""
    time_us: float | None = None
    notes: tuple[str, ...] = ()
    values: Mapping[str, int] = MappingProxyType({})


def folded(
    sightings: Iterable[Sighting | Case | InvalidCase], source: str, *, has_run: bool
) -> Iterator[Case | InvalidCase]:
    """Yield each distinct case, then all that is no sighting, then the calls that are not modelled.

    `source` is such as "the trace". A call that `has_run` is no bad input: if it has no case, it is not modelled.

    >>> roll = Sighting("roll", Call("roll", (Operand(View.row_major([4, 8]), "float32"),), shifts=(1,)), time_us=2)
    >>> [(case.name, case.usage.calls, case.usage.time_us) for case in folded([roll, roll], "it", has_run=True)]
    [('roll [4, 8] by [1]', 2, 4.0)]
    """
    cases: dict[str, tuple[Case, list[Sighting]]] = {}
    left_out: dict[tuple[str, str, str], list[Sighting]] = defaultdict(list)
    forms: dict[str, dict[str, None]] = defaultdict(dict)
    others: list[Case | InvalidCase] = []
    outcome_of, outcomes = cache(_outcome), dict[int, tuple[Call | str, _Outcome]]()
    for each in sightings:
        if not isinstance(each, Sighting):
            others.append(each)
            continue
        # Readers hand over one object for all repeats, and hashing it again would cost more than reading the row.
        if id(each.call) not in outcomes:
            outcomes[id(each.call)] = each.call, outcome_of(each.call)
        match outcomes[id(each.call)][1]:
            case CaseError() as error if not has_run:
                others.append(InvalidCase((CaseError(each.place, str(error)),), None, each.name))
            case (str(identity), Case() as case):
                cases.setdefault(identity, (case, []))[1].append(each)
                forms[identity][case.description] = None
            case reason:
                left_out[each.operator, str(reason), each.line].append(each)
    yield from (_captioned(case, repeats, forms[identity], source) for identity, (case, repeats) in cases.items())
    yield from others
    if not cases and not others:
        yield nothing_to_judge(source, [key[:2] for key in left_out])
    for (operator, reason, _), repeats in left_out.items():
        yield not_modelled(operator, reason, _usage(repeats), repeats[0].line or repeats[0].place)


def not_modelled(operator: str, reason: str, usage: Usage, place: str) -> NotModelled:
    return NotModelled((CaseError(place, f"{operator} is not modelled: {reason}"),), None, operator, usage=usage)


def nothing_to_judge(source: str, reasons: Iterable[tuple[str, str]] = ()) -> InvalidCase:
    """Return the one message for a model that gives no case. `reasons` are those of its operators."""
    named = [f"{operator} is not modelled: {reason}" for operator, reason in dict.fromkeys(reasons)]
    if not named:
        message = f"{source} has no gather, lookup or roll. No other operator of a model is judged"
        return InvalidCase((CaseError("", message),), headline="Nothing to judge")
    more = [f"{len(named) - MAX_NAMED_OPERATORS:,} more are not modelled"] if named[MAX_NAMED_OPERATORS:] else []
    message = ". ".join([f"{source} has no call that can be judged", *named[:MAX_NAMED_OPERATORS], *more])
    return InvalidCase((CaseError("", message),), headline="Not modelled")


def symbols_of(call: Call) -> list[str]:
    """Return the call's symbols, in the order in which they first appear."""
    numbers = (number for each in call.operands for number in (*each.view.sizes, *each.view.strides))
    return list(dict.fromkeys(name for number in numbers for name in sorted(symbols_in([number]))))


def with_values(call: Call, values: Mapping[str, Expr]) -> Call:
    def put_in(numbers: Iterable[Expr]) -> tuple[Expr, ...]:
        return tuple(substitute(number, values) for number in numbers)

    operands = (Operand(View(put_in(each.view.sizes), put_in(each.view.strides)), each.dtype) for each in call.operands)
    return replace(call, operands=tuple(operands))


def _outcome(call: Call | str) -> _Outcome:
    """Return the call's case with what tells it from others, or its fault, or why it is not modelled."""
    if isinstance(call, str):
        return call
    # PyTorch gives each size that depends on data a new symbol, which would keep a model's layers apart.
    if unbacked := list(filter(_DATA_DEPENDENT.fullmatch, symbols_of(call))):
        call = with_values(call, {name: symbol(f"u{number}") for number, name in enumerate(unbacked)})
    symbols = ", ".join(symbols_of(call))
    if symbols and call.operator == "roll":
        return f"a roll is tiled for its numbers, and its sizes depend on {symbols}"
    try:
        fields = case_of_call(call)
    except NotModelledError as error:
        return str(error)
    except CaseError as error:
        return error
    form = fields.pop("description", "")
    notes = [form, symbols and f"No number is given for {symbols}, so the case is symbolic."]
    by = call.shifts if call.operator == "roll" else call.operands[1].view.sizes
    name = f"{listed(call.operands[0].view.sizes)} by {listed(by)}"
    case = parse_case(fields | {"name": name, "description": " ".join(filter(None, notes))})
    return (repr(fields), case) if isinstance(case, Case) else case.errors[0]


def _captioned(case: Case, repeats: Sequence[Sighting], forms: Iterable[str], source: str) -> Case:
    first = repeats[0]
    origin = f"Read from {first.place} of {source}." if first.place else f"Read from {source}."
    untimed = sum(each.time_us is None for each in repeats)
    gap = f"The time leaves out {counted(untimed, 'call')} without one." if 0 < untimed < len(repeats) else ""
    notes = dict.fromkeys([origin, *forms, *(note for each in repeats for note in each.notes), gap])
    values = {name: first.values[name] for name in case.symbols() if name in first.values} if first.values else {}
    return case.changed(
        name=first.name or f"{first.operator} {case.name}",
        description=" ".join(filter(None, notes)),
        usage=_usage(repeats),
        **({"values": values} if values else {}),
    )


def _usage(repeats: Sequence[Sighting]) -> Usage:
    times = [each.time_us for each in repeats if each.time_us is not None]
    known = {
        "operator": ", ".join(dict.fromkeys(each.operator for each in repeats)),
        "calls": len(repeats),
        "lines": tuple(dict.fromkeys(each.line for each in repeats if each.line)),
        "modules": tuple(dict.fromkeys(each.module for each in repeats if each.module)),
    }
    timed = {"time_us": round(fsum(times), 3)} if times else {}
    return Usage.model_validate({name: value for name, value in known.items() if value} | timed)
