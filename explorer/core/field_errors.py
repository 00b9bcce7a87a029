"""A failed validation, as errors that name their fields."""

from collections.abc import Mapping

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from explorer.core.case import InvalidCase
from explorer.core.errors import CaseError
from explorer.core.words import shortened

MAX_ERRORS = 50

# pydantic speaks of Python's types, and users write JSON.
_EXPECTED = {
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text",
    "tuple_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
}


def invalid_case(document: Mapping[str, object], error: CaseError | ValidationError) -> InvalidCase:
    kind, name = (value if isinstance(value := document.get(key), str) else None for key in ("kind", "name"))
    return InvalidCase(case_errors(error), kind, name or "")


def case_errors(error: CaseError | ValidationError) -> tuple[CaseError, ...]:
    """Return each fault of a failed validation, with the path of its field."""
    if isinstance(error, CaseError):
        return (error,)
    return tuple(map(_case_error, error.errors()[:MAX_ERRORS]))


def _case_error(details: ErrorDetails) -> CaseError:
    path = list(details["loc"])
    context = details.get("ctx", {})
    if isinstance(cause := context.get("error"), CaseError):
        path += [cause.field] if cause.field else []
        message = cause.message
    elif details["type"] == "missing":
        message = "this field is required"
    elif details["type"] == "too_long":
        message = f"{len(details['input']):,} items exceed the limit of {context['max_length']:,}"
    else:
        expected = _EXPECTED.get(details["type"])
        demand = f"must be {expected}" if expected else details["msg"].replace("Input should", "must")
        message = f"{demand}, not {shortened(repr(details['input']))}"
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    return CaseError(field.removeprefix("."), message)
