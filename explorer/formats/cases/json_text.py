"""Case files: one JSON object, a list of them, or one a line."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from string import whitespace
from typing import Any

from explorer.core.case import MAX_NODES, Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS
from explorer.core.words import shortened
from explorer.formats.cases.unjudged import UNJUDGED_KINDS, read_unjudged

MAX_NESTING = 32
MAX_CASES = 200_000
_CONTAINERS = frozenset({dict, list})
_NOT_BLANK = re.compile(r"\S")
_FILLED_LINE = re.compile(r"\S.*")
_KIND_FIELD = re.compile(f'"kind": ?"(?:{"|".join(KINDS)})"')
_CASE_LINE = re.compile(r'^\{(?=.*"kind").*', re.MULTILINE)
# What people type where the parser stops, and how to mend it.
_SLIPS = {
    "[“”\u2018’]": 'JSON needs straight double quotes ("), not curly ones',
    "'": 'JSON needs double quotes ("), not single ones',
    "[\uff01-\uff5e]": "JSON needs ASCII signs, not full-width ones",
    "[\xa0\u3000]": "JSON needs plain spaces, not the fixed or wide ones of a web page",
    "\x1b": "remove the terminal's colour codes",
    "//|/\\*|#": "JSON has no comments",
    "True|False|None": "JSON spells these true, false and null",
}


def read_case_json(text: str) -> Iterator[Mapping[str, object] | InvalidCase]:
    """Yield each case's data. With one case a line, a damaged line does not stop the others."""
    check_case_count(_KIND_FIELD.finditer(text))
    pieces = [(1, text)]
    if not re.match(r"\s*+\[", text) and any(_is_closed(line[0]) for line in _CASE_LINE.finditer(text)):
        check_case_count(_FILLED_LINE.finditer(text))
        pieces = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    for first_line, piece in pieces:
        try:
            for value in _read_values(piece, first_line):
                yield read_unjudged(value) if type(value) is dict and value.get("kind") in UNJUDGED_KINDS else value
        except CaseError as error:
            yield InvalidCase((error,))


def json_value(text: str, take_object: Callable[[dict[str, Any]], object] | None = None) -> Any:
    """Return another program's JSON, or raise where it is damaged. `take_object` replaces each object."""
    try:
        return json.loads(text, object_hook=take_object)
    except json.JSONDecodeError as error:
        raise CaseError(f"line {error.lineno}", _syntax_cause(error, 0)) from None
    except (RecursionError, ValueError) as error:
        raise CaseError("", _cause(error)) from None


def check_case_count(signs: Iterable[object]) -> None:
    """Refuse a file, before it is parsed, by what it has once for each case."""
    if any(islice(signs, MAX_CASES, None)):
        raise too_many_cases()


def too_many_cases() -> CaseError:
    return CaseError("", f"the file exceeds the limit of {MAX_CASES:,} cases")


def case_line(case: Case) -> str:
    return json.dumps(case.document(), ensure_ascii=False, separators=(",", ":"))


def case_text(case: Case) -> str:
    """Return the case for people to read: a field a line, and a node a line."""

    def field_text(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{key}": {field_text(value)}' for key, value in case.document().items()) + "\n}\n"


def _is_closed(line: str) -> bool:
    return line.count("{") == line.count("}")


def _read_values(text: str, first_line: int) -> Iterator[Any]:
    # Every node has an op, so this many are refused unparsed.
    if text.count('"op":') > MAX_NODES * max(text.count('"kind"'), 1):
        raise CaseError(f"line {first_line}", f"the graph exceeds the limit of {MAX_NODES:,} nodes")
    decoder = json.JSONDecoder(object_pairs_hook=_object_with_unique_keys)
    position = 0
    while start := _NOT_BLANK.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
            _check_value(value, text[start.start() : position])
        except json.JSONDecodeError as error:
            near = shortened(text.split("\n")[error.lineno - 1].strip())
            raise CaseError(
                f"line {first_line + error.lineno - 1}", f"{_syntax_cause(error, start.start())}: {near}"
            ) from None
        except (RecursionError, ValueError) as error:
            line = first_line + text.count("\n", 0, start.start())
            raise CaseError(f"line {line}", _cause(error)) from None
        yield from value if isinstance(value, list) and value else [value]


def _syntax_cause(error: json.JSONDecodeError, value_start: int) -> str:
    before, rest = error.doc[value_start : error.pos].rstrip(), error.doc[error.pos :].strip(whitespace)
    if not rest or error.msg.startswith("Unterminated"):
        return "the JSON ends too early"
    if slip := next((advice for pattern, advice in _SLIPS.items() if re.match(pattern, rest)), ""):
        return f"not valid JSON at column {error.colno} ({slip})"
    if not before:
        return "the file must hold only JSON, so remove this title or other text"
    # Python 3.13 stops at the comma, and earlier ones after it.
    has_last_comma = re.match(r",\s*+[}\]]", before[-1] * before.endswith(",") + rest)
    advice = "remove the comma before the closing bracket" if has_last_comma else error.msg
    return f"not valid JSON at column {error.colno} ({advice})"


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"the JSON is nested past the limit of {MAX_NESTING} levels"
    if isinstance(error, UnicodeError):
        return "a string holds half of a surrogate pair"
    return error.message if isinstance(error, CaseError) else "a number has too many digits"


def _check_value(value: object, source: str) -> None:
    if type(value) not in _CONTAINERS:
        raise CaseError("", "a case must be a JSON object, with a version and a kind")
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING):
        parts = chain.from_iterable(item.values() if type(item) is dict else item for item in level)
        if not (level := [part for part in parts if type(part) in _CONTAINERS and part]):
            break
    if level:
        raise RecursionError
    if "\\u" in source or not source.isascii():
        json.dumps(value, ensure_ascii=False).encode()  # Fails on half of a surrogate pair.


def _object_with_unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise CaseError("", f"the field {shortened(key)!r} is given twice")
    return members
