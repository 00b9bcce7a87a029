"""Case files: one JSON object, a list of them, or one a line."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.words import shortened

MAX_NESTING = 32
_NOT_BLANK = re.compile(r"\S")


def read_case_json(text: str) -> Iterator[Mapping[str, object] | InvalidCase]:
    """Yield each case's data. With one case a line, a damaged line does not stop the others."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    is_one_a_line = any(_holds_a_case(line) for _, line in lines) and not text.lstrip().startswith("[")
    for first_line, piece in lines if is_one_a_line else [(1, text)]:
        try:
            yield from _read_values(piece, first_line)
        except CaseError as error:
            yield InvalidCase((error,))


def case_line(case: Case) -> str:
    return json.dumps(case.document(), ensure_ascii=False, separators=(",", ":"))


def case_text(case: Case) -> str:
    """Return the case for people to read: a field a line, and a node a line."""

    def field_text(value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{key}": {field_text(value)}' for key, value in case.document().items()) + "\n}\n"


def _holds_a_case(line: str) -> bool:
    return line.startswith("{") and '"kind"' in line and line.count("{") == line.count("}")


def _read_values(text: str, first_line: int) -> Iterator[Any]:
    decoder = json.JSONDecoder(object_pairs_hook=_object_with_unique_keys)
    position = 0
    while start := _NOT_BLANK.search(text, position):
        try:
            value, position = decoder.raw_decode(text, start.start())
            _check_value(value)
        except json.JSONDecodeError as error:
            cut_short = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
            cause = "the JSON ends too early" if cut_short else f"not valid JSON at column {error.colno} ({error.msg})"
            near = shortened(text.split("\n")[error.lineno - 1].strip())
            raise CaseError(f"line {first_line + error.lineno - 1}", f"{cause}: {near}") from None
        except (RecursionError, ValueError) as error:
            line = first_line + text.count("\n", 0, start.start())
            raise CaseError(f"line {line}", _cause(error)) from None
        yield from value if isinstance(value, list) and value else [value]


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return f"the JSON is nested past the limit of {MAX_NESTING} levels"
    if isinstance(error, UnicodeError):
        return "a string holds half of a surrogate pair"
    return error.message if isinstance(error, CaseError) else "a number has too many digits"


def _check_value(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        "".join(item for item in level if isinstance(item, str)).encode()
        containers = [[*item, *item.values()] if isinstance(item, dict) else item for item in level]
        if not (level := [part for item in containers if isinstance(item, list) for part in item]):
            return
    raise RecursionError


def _object_with_unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise CaseError("", f"the field {shortened(key)!r} is given twice")
    return members
