"""A page's address: `?sample=` or `?case=`, then the document's view and marks."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlencode

from pydantic import TypeAdapter

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.cases.link import OVERSIZED, pack_case
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.store import Store

# The browser adds it on a reload or Back, to name what it showed at that address. No link has it.
RETURNING = "document"
_adapter_of: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
LOST = InvalidCase(
    (
        CaseError(
            "",
            "The case was too big for the address, or unreadable, and this tab does not have it. "
            "Paste or upload it again.",
        ),
    )
)


def open_address(store: Store, kinds: tuple[str, ...], asked: Mapping[str, str]) -> AnyDocument | InvalidCase | None:
    """Show the document that an address names, or return why there is none."""
    if (document := store.documents.get(asked.get(RETURNING, ""))) and document.case.kind in kinds:
        return store.show(document)
    if asked.get("case") == OVERSIZED:
        oversized = (each for each in reversed(store.documents.values()) if each.case.kind in kinds)
        return next((store.show(each) for each in oversized if not _token(each)), LOST)
    if "case" not in asked and "sample" not in asked:
        return None
    case = read_text(f"?case={asked['case']}")[0] if "case" in asked else load_sample(asked["sample"])
    if not isinstance(case, Case):
        return case
    document = store.open(case, is_sample="case" not in asked)
    set_view(document, {name: text for name, text in asked.items() if name not in ("case", "sample", RETURNING)})
    return document


def link_query(document: AnyDocument) -> str | None:
    """Return the query string that holds the whole case and its view, or None if the case is too big for a link."""
    return (token := _token(document)) and _query({"case": token}, document)


def address_query(document: AnyDocument) -> str:
    named = {"sample": document.sample} if document.sample else {"case": _token(document) or OVERSIZED}
    return _query(named, document)


def view_of(document: AnyDocument) -> dict[str, str]:
    marks = _adapter(document).dump_python(document.marks, mode="json", exclude_defaults=True)
    written = {name: json.dumps(value, separators=(",", ":"), ensure_ascii=False) for name, value in marks.items()}
    return document.view.values | written


def set_view(document: AnyDocument, view: Mapping[str, str]) -> None:
    """A mark that cannot be read is left unset: the case is what a link is for."""
    adapter = _adapter(document)
    document.marks = adapter.validate_python({})
    names = adapter.dump_python(document.marks).keys()
    document.view.values = {name: text for name, text in view.items() if name not in names}
    for name in names & view.keys():
        with suppress(ValueError):
            setattr(document.marks, name, getattr(adapter.validate_json(f'{{"{name}": {view[name]}}}'), name))
    document.rest()


def _token(document: AnyDocument) -> str | None:
    return document.memo("link token", lambda: pack_case(document.case), document.case)


def _query(named: dict[str, str], document: AnyDocument) -> str:
    return f"?{urlencode(named | view_of(document), safe=',')}"


def _adapter(document: AnyDocument) -> TypeAdapter[Any]:
    return _adapter_of(type(document.marks))
