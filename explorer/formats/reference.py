"""The reference's entries: every finding code with an example, and the compiler's known quirks."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib.resources import files
from typing import Any, Literal

from explorer.core.case import CASE_VERSION, Case, InvalidCase
from explorer.core.kinds import TOPICS, rules_of
from explorer.core.report import AnyReport, Severity
from explorer.core.rules import INVALID_CODE
from explorer.core.validation import parse_case
from explorer.formats.samples import load_sample

# The name of a sample, or a case less its version.
Example = str | Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class CodeEntry:
    topic: str
    code: str
    severity: Severity
    meaning: str
    case: Example
    log_words: Sequence[str] = ()

    @property
    def words(self) -> str:
        return " ".join([self.code, self.severity, self.meaning, *self.log_words])


@dataclass(frozen=True, slots=True)
class Quirk:
    """`findings`, `result` and `wrong_data` are what its case must show. `reach` says whether real models meet it."""

    title: str
    text: str
    evidence: Literal["run", "read"]
    reach: str
    case: Example
    findings: Sequence[str] = ()
    result: Mapping[str, object] = field(default_factory=dict)
    wrong_data: bool = False

    @property
    def kind(self) -> str:
        return example_case(self.case).kind or ""

    @property
    def words(self) -> str:
        return " ".join([self.kind, self.title, self.text, *self.findings])

    def values_in(self, report: AnyReport) -> dict[str, object]:
        """Return what the report has at each path of `result`."""
        return {path: reduce(_member, path.split("."), report.result) for path in self.result}


@cache
def code_entries() -> dict[str, CodeEntry]:
    examples = _read("examples.toml")
    entries = [
        CodeEntry(
            topic.name,
            finding.code,
            finding.severity,
            finding.meaning,
            examples[finding.code],
            rules.log_words(finding),
        )
        for topic in TOPICS
        for rules in [rules_of(topic.kinds[0])]
        for finding in rules.findings
    ]
    meaning = "A case of any kind cannot be read. The message names the field or the line."
    entries.append(CodeEntry("view", INVALID_CODE, Severity.ERROR, meaning, examples[INVALID_CODE]))
    return {entry.code: entry for entry in entries}


@cache
def quirks() -> dict[str, Quirk]:
    return {slug: Quirk(**fields) for slug, fields in _read("quirks.toml").items()}


def example_case(example: Example) -> Case | InvalidCase:
    return load_sample(example) if isinstance(example, str) else parse_case({"version": CASE_VERSION, **example})


def matches(query: str, words: str) -> bool:
    """Tell whether the text holds each word of the query, in any letter case.

    >>> matches("Idle  roll", "roll.idle_cores"), matches("idle split", "roll.idle_cores")
    (True, False)

    The template arguments of a C++ name do not count.
    """
    return all(word in words.casefold() for word in re.sub(r"(?<=\w)<.*", "", query).casefold().split())


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("explorer").joinpath("reference", name).read_text(encoding="utf-8"))


def _member(parent: Any, key: str) -> Any:
    return parent[int(key) if isinstance(parent, list) else key]
