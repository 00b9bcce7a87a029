"""From JSON data to a case, or to errors that name their fields."""

from collections.abc import Mapping

from explorer.core.case import CASE_VERSION, Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.field_errors import invalid_case
from explorer.core.kinds import KINDS, rules_of
from explorer.core.words import nearest_hint, shortened


@collector_paused()
def parse_case(document: object) -> Case | InvalidCase:
    """Return the case that the data describes, or why there is none."""
    if not isinstance(document, Mapping):
        return InvalidCase((CaseError("", "a case must be a JSON object, with a version and a kind"),))
    try:
        _check_envelope(document)
    except CaseError as error:
        return invalid_case(document, error)
    return rules_of(document["kind"]).parse(document)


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
