"""What a saved scan holds beside its cases: the calls that are not modelled, and why the scan is not whole."""

from collections.abc import Mapping
from typing import Literal

from pydantic import StrictStr, ValidationError

from explorer.core.case import CASE_VERSION, InvalidCase, Model, Usage
from explorer.core.errors import CaseError
from explorer.core.field_errors import invalid_case
from explorer.formats.format import NotModelled

UNJUDGED_KINDS = ("not_modelled", "not_read")


class _Record(Model):
    version: Literal[1]
    kind: Literal["not_modelled", "not_read"]
    name: StrictStr = ""
    headline: StrictStr = "Invalid input"
    place: StrictStr = ""
    reason: StrictStr
    usage: Usage | None = None


def unjudged_document(case: InvalidCase) -> dict[str, object]:
    is_call = isinstance(case, NotModelled)
    fields = {
        "name": case.name,
        "headline": "" if is_call else case.headline,
        "place": case.errors[0].field,
        "reason": case.errors[0].message,
        "usage": case.usage and case.usage.model_dump(mode="json", exclude_unset=True),
    }
    kind = "not_modelled" if is_call else "not_read"
    return {"version": CASE_VERSION, "kind": kind, **{name: value for name, value in fields.items() if value}}


def read_unjudged(document: Mapping[str, object]) -> InvalidCase:
    try:
        record = _Record.model_validate(document)
    except ValidationError as error:
        return invalid_case(document, error)
    outcome = NotModelled if record.kind == "not_modelled" else InvalidCase
    return outcome((CaseError(record.place, record.reason),), None, record.name, record.headline, usage=record.usage)
