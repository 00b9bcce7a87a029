"""A lesson's file: Markdown, with TOML in the code blocks named lesson, diagram, question and challenge."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar, cast

from markdown_it import MarkdownIt
from pydantic import ValidationError

from explorer.core.case import CASE_VERSION, Case, Model
from explorer.core.errors import CaseError
from explorer.core.field_errors import case_errors
from explorer.core.words import nearest_hint
from explorer.course.model import Block, Challenge, Exhibit, Header, Lesson, Question, lesson_error
from explorer.course.paths import with_value
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample

MAX_LESSON_LENGTH = 500_000
HeaderT = TypeVar("HeaderT", bound=Model)
_BLOCK_TYPES: dict[str, type[Model]] = {
    "lesson": Header,
    "diagram": Exhibit,
    "question": Question,
    "challenge": Challenge,
}
_ONE_HEADER = "a lesson has one ```lesson block, with its title"
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def slug_of(path: Path) -> str:
    return re.sub(r"^\d+-(?=.)", "", path.stem)


def read_lesson(text: str, path: Path) -> Lesson:
    """Return the lesson, or raise `CaseError` with the file and the line. No case is analysed."""
    file = path.name
    parts = read_parts(text, file, _BLOCK_TYPES)
    header = one_header(parts, Header, file)[1]
    first_lines: dict[str, int] = {}
    for line, part in parts.items():
        if isinstance(part, Exhibit) and first_lines.setdefault(part.name, line) != line:
            raise lesson_error(file, line, f"name: an earlier block is named {part.name!r} too")
    blocks = tuple(Block(line, part) for line, part in parts.items() if isinstance(part, str | Exhibit))
    return Lesson(slug_of(path), path, header, blocks)


def read_parts(text: str, file: str, block_types: Mapping[str, type[Model]]) -> dict[int, str | Model]:
    """Return the blocks and the Markdown between them, each by its first line."""
    if len(text) > MAX_LESSON_LENGTH:
        raise CaseError(file, f"{len(text):,} characters are past the limit of {MAX_LESSON_LENGTH:,}")
    lines, done = re.split(r"\r\n?|\n", text), 0
    parts: dict[int, str | Model] = {}
    for token in MarkdownIt("commonmark", {"html": False}).parse(text):
        if token.type != "fence" or not token.map:
            continue
        (start, end), name = token.map, token.info.strip().lower()
        if name in block_types:
            if prose := "\n".join(lines[done:start]).rstrip():
                parts[done + 1] = prose
            parts[start + 1], done = _read_block(block_types[name], token.content, file, start + 1), end
        elif re.search(r"^(figures|ask|task|summary) *=", token.content, re.MULTILINE) and name != "toml":
            raise lesson_error(file, start + 1, f"unknown block {name!r}; {nearest_hint(name, block_types)}")
    if prose := "\n".join(lines[done:]).rstrip():
        parts[done + 1] = prose
    return parts


def read_header(text: str, path: Path) -> Header:
    """Return only what a lesson says of itself, which is far quicker than reading its cases."""
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text[:MAX_LESSON_LENGTH]):
        if token.type == "fence" and token.map and token.info.strip().lower() == "lesson":
            return cast(Header, _read_block(Header, token.content, path.name, token.map[0] + 1))
    raise lesson_error(path.name, 1, _ONE_HEADER)


def one_header(parts: Mapping[int, str | Model], header_type: type[HeaderT], file: str) -> tuple[int, HeaderT]:
    headers = {line: part for line, part in parts.items() if isinstance(part, header_type)}
    if len(headers) != 1:
        raise lesson_error(file, max(headers, default=1), _ONE_HEADER)
    return headers.popitem()


def _read_block(block_type: type[Model], source: str, file: str, line: int) -> Model:
    try:
        fields = tomllib.loads(source)
    except (ValueError, RecursionError) as error:
        place = _TOML_PLACE.search(str(error))
        within = int(place[1] or source.count("\n")) if place else 0
        raise lesson_error(file, line + within, f"not valid TOML: {_TOML_PLACE.sub('', str(error))}") from None
    try:
        return block_type.model_validate(_with_case(fields) if issubclass(block_type, Exhibit) else fields)
    except (CaseError, ValidationError) as error:
        cause = case_errors(error)[0]
        raise lesson_error(file, line + _line_of_key(source, cause.field), cause) from None


def _with_case(fields: dict[str, Any]) -> dict[str, Any]:
    """Return the fields with `sample` or `text` read into `case`, and the changes under `set` made."""
    sources = [key for key in ("case", "sample", "text") if key in fields]
    if len(sources) != 1:
        raise CaseError("", "a block needs exactly one of `case`, `sample` and `text`")
    key, fields = sources[0], dict(fields)
    case, changes = fields.pop(key), fields.pop("set", {})
    if key != "case":
        found = [load_sample(str(case))] if key == "sample" else read_text(str(case))
        if not isinstance(found[0], Case):
            raise CaseError(key, str(found[0].errors[0]).removeprefix(f"{key}: "))
        case = found[0].changed(name="", description="").document()
    for name, table in (("case", case), ("set", changes)):
        if not isinstance(table, dict):
            raise CaseError(name, "must be a table, as in { key = value }")
    for path, value in changes.items():
        case = with_value(case, path, value)
    return fields | {"case": {"version": CASE_VERSION} | case}


def _line_of_key(source: str, field: str) -> int:
    """Return the line within the block that sets a field's outermost key, or else 0, which is the block's first."""
    key = re.escape(re.split(r"[.\[]", field)[0])
    found = re.search(rf"^\[*{key}\b", source, re.MULTILINE) if key else None
    return source.count("\n", 0, found.start()) + 1 if found else 0
