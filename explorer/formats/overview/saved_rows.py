"""Rows as JSON, and back: the earlier run that a later one is compared with."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.errors import CaseError
from explorer.core.field_errors import case_errors
from explorer.core.overview.row import Row
from explorer.core.report import Fault, Severity, Verdict, json_data
from explorer.core.tone import VerdictTone
from explorer.core.validation import parse_case
from explorer.formats.cases.json_text import read_case_json
from explorer.formats.files.listing import File
from explorer.formats.files.opening import Source, open_files
from explorer.formats.files.unpacking import text_of
from explorer.formats.overview.rows import rows_of

_SAVED_START = re.compile(r'[\s\[]*+\{.*?"(verdict|bytes_moved)":', re.DOTALL)


def row_document(row: Row, *, with_suggestion: bool = False) -> dict[str, Any]:
    """Return a row as JSON data. It holds its case, unless that is a graph."""
    summary = row.summary
    document: dict[str, Any] = {
        "name": row.name,
        "kind": row.kind,
        "status": summary.status_word,
        "tone": row.tone.value,
        "bytes_moved": row.moved_bytes,
        "file": row.source,
        **row.usage.model_dump(mode="json"),
        "lines": list(row.lines),
        "verdict": json_data(summary.verdict),
        "scope": json_data(summary.scope),
        "findings": [fault._asdict() for fault in summary.faults],
        "case": row.plain_case and row.plain_case.document(),
    }
    if with_suggestion:
        words = row.suggestion.document() if row.suggestion else None
        document["suggestion"] = words and {key: value for key, value in words.items() if key != "case"}
    return document


def earlier_rows(source: Source) -> list[Row]:
    """Return the rows of an earlier run, from its JSON output or its input. Raise `CaseError` if there are none."""
    if file := _file_of(source):
        if _SAVED_START.match(file.head()):
            try:
                return saved_rows(read_case_json(text_of(file.whole())))
            except CaseError as error:
                raise CaseError(file.name, str(error)) from None
        with file.opener() as stream:  # A stream or a pipe has been read by now.
            opened = open_files([(file.name, stream)])
    else:
        opened = open_files([source])
    if opened.entries and opened.is_unreadable:
        raise opened.damaged[0].errors[0]
    return rows_of(opened)


def _file_of(source: Source) -> File | None:
    if not isinstance(source, Path):
        return File.of_bytes(source[0], source[1].read())
    try:
        return None if source.is_dir() or not os.access(source, os.R_OK) else File.at(source)
    except OSError:
        return None  # Opening it says why.


def saved_rows(documents: Iterable[Mapping[str, object] | InvalidCase]) -> list[Row]:
    """Return the rows of `row_document`, or of whole reports. A damaged one raises `CaseError`."""
    rows = []
    for number, document in enumerate(documents, start=1):
        if isinstance(document, InvalidCase):
            raise document.errors[0]
        try:
            rows.append(_SavedRow.model_validate(document).row())
        except ValidationError as error:
            raise CaseError(f"row {number}", str(case_errors(error)[0])) from None
    return rows


class _SavedFinding(BaseModel):
    model_config = ConfigDict(defer_build=True)

    severity: Severity
    code: str


class _SavedRow(BaseModel):
    """A report has only the fields without a default."""

    model_config = ConfigDict(defer_build=True, extra="allow")

    name: str
    kind: str | None
    status: str
    verdict: Verdict
    findings: list[_SavedFinding]
    tone: VerdictTone | None = None
    bytes_moved: int | None = None
    file: str = ""
    case: dict[str, Any] | None = None

    def row(self) -> Row:
        faults = tuple(Fault(each.severity, each.code) for each in self.findings if each.severity is not Severity.INFO)
        fails = self.status != "ok" or any(fault.severity is Severity.ERROR for fault in faults)
        tone = self.tone or (VerdictTone.FAILING if fails else VerdictTone.CAUTION if faults else VerdictTone.GOOD)
        usage = Usage.model_validate({key: value for key, value in self if key in Usage.model_fields})
        case = parse_case(self.case) if self.case else None
        call_bytes = self.bytes_moved and self.bytes_moved // usage.calls
        summary = CaseSummary(tone, self.status, self.verdict, None, faults, "", "", call_bytes)
        return Row(self.name, self.kind, summary, usage, self.file, case if isinstance(case, Case) else None)
