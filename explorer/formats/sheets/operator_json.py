"""Operators' test cases in JSON: those of ATK, and ATC's descriptions of single operators."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.view.chain.calls import Operand
from explorer.core.words import shortened
from explorer.formats.calls import NotModelledError
from explorer.formats.cases.json_text import MAX_CASES, json_value, too_many_cases
from explorer.formats.model_calls.aten import PARAMETERS, aten_call, indexing_operator
from explorer.formats.model_calls.cann import (
    ROW_MAJOR,
    CannOperator,
    StatedTensor,
    cann_call,
    is_indexing,
    operand_of,
    plain_name,
    unmodelled_call,
    whole_number,
    whole_numbers,
)
from explorer.formats.model_calls.folding import Sighting, folded

Entry = Mapping[str, Any]
_TORCH_NAMES = {plain_name(name): name for name in PARAMETERS}
_OTHER_NAMES = {
    "self": ("input", "x"),
    "dim": ("axis",),
    "index": ("indices",),
    "indices": ("index", "input", "ids"),
    "shifts": ("shift",),
    "dims": ("dim", "axis"),
}


def read_atk(text: str) -> Iterator[Case | InvalidCase]:
    return folded(_sightings(text, _atk_sighting), "the ATK file", has_run=False)


def read_single_operators(text: str) -> Iterator[Case | InvalidCase]:
    return folded(_sightings(text, _atc_sighting), "the single-operator file", has_run=False)


def _sightings(text: str, sighting_of: Callable[[Entry, str], Sighting | None]) -> Iterator[Sighting | InvalidCase]:
    entries = value if isinstance(value := json_value(text), list) else [value]
    if len(entries) > MAX_CASES:
        raise too_many_cases()
    for number, entry in enumerate(entries, start=1):
        place = f"entry {number}"
        try:
            if sighting := sighting_of(_object(entry, "an entry"), place):
                yield sighting
        except CaseError as error:
            yield InvalidCase((CaseError(place, error.message),))


def _object(value: object, what: str) -> Entry:
    if not isinstance(value, dict):
        raise CaseError("", f"{what} must be a JSON object, not {shortened(repr(value))}")
    return value


def _field(entry: Entry, name: str, kind: type) -> Any:
    if not isinstance(entry.get(name), kind):
        raise CaseError("", f"the field {name!r} must be {'a list' if kind is list else 'text'}")
    return entry[name]


def _objects(entry: Entry, name: str) -> list[Entry]:
    return [_object(each, f"an item of {name!r}") for each in _field({name: [], **entry}, name, list)]


def _atc_sighting(entry: Entry, place: str) -> Sighting | None:
    if not is_indexing(operator := _field(entry, "op", str)):
        return None
    described, outputs = _objects(entry, "input_desc"), _objects(entry, "output_desc")
    inputs = [
        StatedTensor(_field(each, "shape", list), _field(each, "type", str), each.get("format", ""))
        for each in described[: 3 if plain_name(operator) == "gatherd" else 2]
    ]
    attributes = {str(each.get("name")): each.get("value") for each in _objects(entry, "attr")}
    # The axis is an input, whose value is known if it is a constant.
    for each in described[1:2] if plain_name(operator) == "gatherd" else described[2:3]:
        attributes.setdefault("axis", each.get("const_value", each.get("value")))
    call, notes = cann_call(CannOperator(operator, inputs, outputs[0].get("shape") if outputs else None, attributes))
    return Sighting(operator, call, place=place, notes=notes)


def _atk_sighting(entry: Entry, place: str) -> Sighting | None:
    path, aclnn_name = _field(entry, "name", str), str(entry.get("aclnn_name") or "")
    name = path.rpartition(".")[2]
    operator = indexing_operator(name) or _TORCH_NAMES.get(plain_name(name)) or _TORCH_NAMES.get(plain_name(aclnn_name))
    if not operator and not is_indexing(name) and not is_indexing(aclnn_name):
        return None
    if operator not in PARAMETERS or operator == "index":
        return Sighting(name, unmodelled_call(name), place=place)
    try:
        stated = aten_call(operator, _atk_arguments(operator, _field(entry, "inputs", list)))
    except NotModelledError as error:
        return Sighting(operator, str(error), place=place)
    return Sighting(operator, stated, place=place, notes=(ROW_MAJOR,))


def _atk_arguments(operator: str, inputs: list[object]) -> list[object]:
    """Return the arguments in the schema's order. ATK writes a list of numbers as a list of inputs of one name."""
    groups = [[_object(item, "an input") for item in (each if isinstance(each, list) else [each])] for each in inputs]
    named = {str(group[0].get("name")): group for group in groups if group}
    parameters = PARAMETERS[operator]
    spellings = ((name, *_OTHER_NAMES.get(name, ())) for name in parameters)
    found = [next((named[each] for each in names if each in named), []) for names in spellings]
    if not any(found):
        found = [*groups, *[[]] * len(parameters)][: len(parameters)]
        # `F.embedding` takes its ids first, and the operator its table.
        if operator == "embedding" and "int" in str(found[0] and found[0][0].get("dtype")):
            found.reverse()
    return [_atk_argument(operator, name, group) for name, group in zip(parameters, found, strict=True)]


def _atk_argument(operator: str, name: str, group: list[Entry]) -> Operand | int | tuple[int, ...] | None:
    values = [each.get("range_values") for each in group]
    is_optional = name == "dims" or (name == "dim" and operator not in ("gather", "index_select"))
    if is_optional and all(value in (None, "null", "default", ["null"]) for value in values):
        return None
    if not group:
        raise CaseError("", f"{operator} needs an input named {name!r}")
    if name not in ("dim", "dims", "shifts"):
        return operand_of(StatedTensor(_field(group[0], "shape", list), _field(group[0], "dtype", str)))
    if name == "dim" and not operator.startswith("fft"):
        return _fixed(name, values[0])
    return tuple(_fixed(name, value) for value in values)


def _fixed(name: str, value: object) -> int:
    """ATK draws a number from a range, unless the range holds only one."""
    if len(set(numbers := whole_numbers(name, value))) > 1:
        raise NotModelledError(f"its {name} is drawn from the range {list(numbers)}")
    return whole_number(name, numbers[:1])
