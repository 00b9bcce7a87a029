"""From JSON data to a case, or to errors that name their fields."""

from collections.abc import Mapping

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from explorer.core.case import CASE_VERSION, Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS, kind_named
from explorer.core.words import nearest_hint, shortened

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


@collector_paused()
def parse_case(document: object) -> Case | InvalidCase:
    """Return the case that the data describes, or why there is none."""
    if not isinstance(document, Mapping):
        return InvalidCase((CaseError("", "a case must be a JSON object, with a version and a kind"),))
    kind, name = (value if isinstance(value := document.get(key), str) else None for key in ("kind", "name"))
    try:
        _check_envelope(document)
        return kind_named(document["kind"]).case_type.model_validate(dict(document))
    except (CaseError, ValidationError) as error:
        return InvalidCase(case_errors(error), kind, name or "")


def case_errors(error: CaseError | ValidationError) -> tuple[CaseError, ...]:
    """Return each fault of a failed validation, with the path of its field."""
    if isinstance(error, CaseError):
        return (error,)
    return tuple(map(_case_error, error.errors()[:MAX_ERRORS]))


def _check_envelope(document: Mapping[str, object]) -> None:
    for key in ("version", "kind"):
        if key not in document:
            twin = next((other for other in document if str(other).strip().lower() == key), None)
            raise CaseError(key, f"this field is required{f'; write {twin!r} in lower case' if twin else ''}")
    version, kind = document["version"], document["kind"]
    if type(version) is not int or version < CASE_VERSION:
        raise CaseError("version", f"must be the number {CASE_VERSION}, not {shortened(repr(version))}")
    if version > CASE_VERSION:
        raise CaseError("version", f"this release reads version {CASE_VERSION}, not {version}: upgrade cann-explorer")
    if not isinstance(kind, str) or kind not in KINDS:
        raise CaseError("kind", f"unknown kind {shortened(repr(kind))}; {nearest_hint(str(kind), KINDS)}")


def _case_error(details: ErrorDetails) -> CaseError:
    path = list(details["loc"])
    context = details.get("ctx", {})
    if isinstance(cause := context.get("error"), CaseError):
        path += [cause.field] if cause.field else []
        message = cause.message
    elif details["type"] == "missing":
        message = "this field is required"
    elif details["type"] == "too_long":
        message = f"{len(details['input']):,} items are past the limit of {context['max_length']:,}"
    else:
        expected = _EXPECTED.get(details["type"])
        demand = f"must be {expected}" if expected else details["msg"].replace("Input should", "must")
        message = f"{demand}, not {shortened(repr(details['input']))}"
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
    return CaseError(field.removeprefix("."), message)
