"""Sheets of shapes: CSV files with a case a row, whose columns are named after the cases' fields."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

import re2

from explorer.core.case import CASE_VERSION, Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS, rules_of
from explorer.core.words import counted, nearest_hint, shortened
from explorer.formats.format import OnLine
from explorer.formats.sheets import cells as sheet_cells
from explorer.formats.sheets.patterns import SHAPE_SHEET_HEADER
from explorer.formats.sheets.rows import row_case, sheet_rows

MAX_ROWS = 50_000
MAX_COLUMNS = 200
# A row that names no kind is of the first whose fields hold all of its cells.
SHEET_KINDS = [kind for kind, topic in KINDS.items() if not topic.has_nodes]
TYPO_LIKENESS = 0.85

_TEMPLATE_CASES: tuple[dict[str, object], ...] = (
    {"kind": "view", "name": "hidden_states", "dtype": "float16", "sizes": "[8, 512, 768]"}
    | {"strides": "[393216, 768, 1]"},
    {"kind": "view", "name": "query_of_fused_qkv", "sizes": "[512, 768]", "strides": "[2304, 1]"},
    {"kind": "view", "name": "every_other_row", "chain": "torch.empty(512, 64)[::2]"},
    {"kind": "gather", "name": "router_top2", "axis": 1, "input.sizes": "[4096, 8]", "index.sizes": "[4096, 2]"},
    {"kind": "gather", "name": "token_embedding", "dtype": "float16", "axis": 0, "input.sizes": "[50257, 768]"}
    | {"input.strides": "[768, 1]", "index.sizes": "[1024, 768]", "index.strides": "[1, 0]", "index.broadcast": "TRUE"},
    {"kind": "roll", "name": "window_shift", "dtype": "float16", "shape": "[8, 56, 56, 96]"}
    | {"shifts": "[-3, -3]", "dims": "[1, 2]"},
    {"kind": "split", "name": "qkv_split", "dtype": "float32", "shape": "[24, 64]", "axis": 0, "sections": 3},
)
_TEMPLATE_COLUMNS = list(dict.fromkeys(column for case in _TEMPLATE_CASES for column in case))
TEMPLATE_ROWS: tuple[Sequence[object], ...] = (
    _TEMPLATE_COLUMNS,
    *([case.get(column) for column in _TEMPLATE_COLUMNS] for case in _TEMPLATE_CASES),
)

# What else people call a field, by the last word of its path.
_OTHER_NAMES = {"sizes": ("size", "shape"), "shape": ("size", "sizes"), "strides": ("stride",), "shifts": ("shift",)}
_OTHER_NAMES |= {"dims": ("dim", "axis", "axes"), "axis": ("dim",)}
_SYMBOL_COLUMN = re.compile(r"values?[ ._]+(\w+)", re.IGNORECASE)


class _Field(NamedTuple):
    path: str
    read: Callable[[str], object]


def read_shape_sheet(text: str) -> Iterator[OnLine]:
    """Yield each row's case. A bad row names its line and column, and does not stop the others."""
    data = text.encode(errors="replace")
    header = re2.search(SHAPE_SHEET_HEADER.encode(), data)
    if header is None:
        raise CaseError("", "the sheet has no header row that names fields, such as sizes and strides")
    start = len(data[: header.start()].decode())
    (header_line, columns), *rows = islice(sheet_rows(text, start), MAX_ROWS + 2)
    _check_header(columns, header_line)
    if len(rows) > MAX_ROWS:
        raise CaseError(f"line {rows[-1][0]}", f"the sheet exceeds the limit of {MAX_ROWS:,} rows; split it here")
    for line, cells in rows:
        if cells != columns and not (cells[0].startswith("#") and not any(cells[1:])):
            yield OnLine(line, _row_case(columns, cells, line))


def _check_header(columns: Sequence[str], line: int) -> None:
    """Other columns are kept as notes, so a mistyped one would silently leave its field at the default."""
    if len(named := list(filter(None, columns))) > MAX_COLUMNS:
        raise CaseError(f"line {line}", f"{len(named):,} columns exceed the limit of {MAX_COLUMNS}")
    for column in filter(_is_note, named):
        known = {key: field.path for kind in SHEET_KINDS for key, field in _fields_of(kind).items()}
        if nearest := get_close_matches(_plain(shortened(column)), known, n=1, cutoff=TYPO_LIKENESS):
            hint = f"did you mean {known[nearest[0]]!r}? To keep it as a note, start its name with #"
            raise CaseError(f"line {line}, column {shortened(column)}", f"no case has this field; {hint}")


def _row_case(columns: Sequence[str], cells: list[str], line: int) -> Case | InvalidCase:
    whole = _with_brackets_closed(cells)
    filled = [(column, cell.removeprefix("'")) for column, cell in zip(columns, whole, strict=False) if cell]
    given = {_plain(column): cell for column, cell in filled}
    name, kind = given.get("name", f"line {line}"), given.get("kind", "").lower()
    kind = kind or _fitting_kind(tuple(column for column, _ in filled))

    def read() -> dict[str, Any]:
        if any(whole[len(columns) :]):
            cause = f"{counted(len(whole), 'cell')} under {counted(len(columns), 'column')}"
            raise CaseError("", f"{cause}; put a list in quotes or brackets")
        if kind not in SHEET_KINDS:
            raise CaseError("kind", f"a row cannot be of kind {shortened(kind)!r}; {nearest_hint(kind, SHEET_KINDS)}")
        return _document(kind, filled) | {"version": CASE_VERSION, "kind": kind, "name": name}

    return row_case(read, partial(_place, line, kind, columns), kind if kind in SHEET_KINDS else None, name)


def _with_brackets_closed(cells: list[str]) -> list[str]:
    """Put together a list that was typed with no quotes round it, and so fell apart at its commas."""
    whole: list[str] = []
    start, depth = 0, 0
    for end, cell in enumerate(cells, start=1):
        depth += cell.count("[") + cell.count("(") - cell.count("]") - cell.count(")")
        if depth <= 0:
            whole.append(", ".join(cells[start:end]))
            start, depth = end, 0
    return whole + cells[start:]


def _document(kind: str, filled: Sequence[tuple[str, str]]) -> dict[str, Any]:
    document: dict[str, Any] = {}
    notes = []
    for column, cell in filled:
        if _is_note(column):
            notes.append(f"{column.lstrip('# ')}: {cell}" if column else cell)
            continue
        if not (field := _field(kind, column)):
            raise CaseError(column, f"a {kind} case has no such field; leave the cell empty")
        parent, _, last = field.path.rpartition(".")
        part = document.setdefault(parent, {}) if parent else document
        if not isinstance(part, dict) or last in part:
            raise CaseError(column, f"another column gives {field.path if isinstance(part, dict) else parent} too")
        try:
            part[last] = field.read(cell)
        except CaseError as error:
            raise CaseError(column, error.message) from None
    if notes:
        document["description"] = "\n".join(filter(None, [document.get("description"), *notes]))
    return document


def _place(line: int, kind: str, columns: Sequence[str], path: str) -> str:
    """Return where a fault lies, with the field called as the header calls it."""
    path = re.sub(r"\[\d+\]$", "", path)
    if kind in SHEET_KINDS and path not in columns:
        path = next((column for column in columns if (field := _field(kind, column)) and field.path == path), path)
    return f"line {line}, column {shortened(path)}" if path else f"line {line}"


@lru_cache(maxsize=256)
def _fitting_kind(columns: tuple[str, ...]) -> str:
    return min(SHEET_KINDS, key=lambda kind: sum(not _field(kind, column) for column in columns))


@lru_cache(maxsize=1024)
def _is_note(column: str) -> bool:
    return not any(_field(kind, column) for kind in SHEET_KINDS)


def _field(kind: str, column: str) -> _Field | None:
    if symbol := _SYMBOL_COLUMN.fullmatch(column):
        return _Field(f"values.{symbol[1]}", sheet_cells.number)
    return _fields_of(kind).get(_plain(column))


def _plain(column: str) -> str:
    return re.sub(r"[\s._'-]", "", column.lower())


@cache
def _fields_of(kind: str) -> dict[str, _Field]:
    """Return the fields that a cell can hold, by each name that their column may have."""
    schema = rules_of(kind).kinds[kind].case_type.model_json_schema()
    fields = list(_fields_in(schema, schema.get("$defs", {}), ""))
    by_name: dict[str, _Field] = {}
    for field in fields:
        parent, _, last = field.path.rpartition(".")
        # The one tensor of a view or roll may be called the input, and a gather's input need not be.
        is_input = parent == "input" or field.path in ("sizes", "shape", "strides", "dtype")
        parents = ("input", "") if is_input else (parent, "") if parent == "platform" else (parent,)
        by_name |= {_plain(each + name): field for each in parents for name in (last, *_OTHER_NAMES.get(last, ()))}
    return by_name | {_plain(field.path): field for field in fields}


def _fields_in(schema: Mapping[str, Any], definitions: Mapping[str, Any], path: str) -> Iterator[_Field]:
    options = [
        definitions[option["$ref"].rpartition("/")[2]] if "$ref" in option else option
        for option in schema.get("anyOf", [schema])
    ]
    by_type = {option.get("type"): option for option in options}
    for name, member in by_type.get("object", {}).get("properties", {}).items():
        yield from _fields_in(member, definitions, f"{path}.{name}" if path else name)
    if "array" in by_type:
        if "$ref" not in (items := by_type["array"]["items"]):
            yield _Field(path, sheet_cells.names if items.get("type") == "string" else sheet_cells.numbers)
    elif "boolean" in by_type:
        yield _Field(path, sheet_cells.flag)
    elif "integer" in by_type:
        yield _Field(path, sheet_cells.number)
    elif "string" in by_type:
        choices = {choice.lower(): choice for choice in by_type["string"].get("enum", ())}
        yield _Field(path, lambda text: choices.get(text.lower(), text))
