"""The Ascend profiler's tables of kernels: `kernel_details.csv` and `op_summary_*.csv`."""

import re
from collections.abc import Iterator
from functools import cache
from math import isfinite
from typing import NamedTuple

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.view.chain.calls import Call
from explorer.core.words import shortened
from explorer.formats.model_calls.cann import CannOperator, StatedTensor, cann_call, is_indexing
from explorer.formats.model_calls.folding import Sighting, folded
from explorer.formats.profiles.patterns import KERNEL_TABLE_HEADER
from explorer.formats.sheets.rows import sheet_rows

_HOW_TO_RECORD = (
    "Profile again with record_shapes=True and profiler_level=ProfilerLevel.Level1 in torch_npu, "
    "or with --task-time=l1 in msprof"
)
_MICROSECONDS = {"ns": 1e-3, "us": 1.0, "µs": 1.0, "μs": 1.0, "ms": 1e3}
_DURATION = re.compile(rf"(?:task)?duration\(?({'|'.join(_MICROSECONDS)})\)?")
_MISSING = ("", "N/A", "NA", "NAN", "NULL")
_GROUPED = re.compile(r"(\d{1,3}(?:([,. \u202f])\d{3})+)(?!\2)[.,](\d+)")
_SHAPE = re.compile(r"\s*+(?:-?\d{1,19}(?:\s*+,\s*+-?\d{1,19})*+)?\s*+")


class _Kernel(NamedTuple):
    """The cells that decide a kernel's call."""

    type: str
    input_shapes: str
    input_dtypes: str
    input_formats: str
    output_shapes: str


# Each field's columns, in lower case and without spaces.
_COLUMNS = (("optype", "type"), ("inputshapes",), ("inputdatatypes",), ("inputformats",), ("outputshapes",))


def read_kernel_table(text: str) -> Iterator[Case | InvalidCase]:
    return folded(_sightings(text), "the profile", has_run=True)


def _sightings(text: str) -> Iterator[Sighting | InvalidCase]:
    header = re.search(KERNEL_TABLE_HEADER, text)
    rows = sheet_rows(text, header.start() if header else 0)
    header_line, titles = next(rows)
    columns = [re.sub(r"[\s_]", "", title.lower()) for title in titles]

    def column(*names: str) -> int | None:
        return next((columns.index(name) for name in names if name in columns), None)

    places, name_at = [column(*names) for names in _COLUMNS], column("opname", "name")
    if (type_at := places[0]) is None or None in places[1:3]:
        raise CaseError(f"line {header_line}", f"the profile has no shapes or dtypes of inputs. {_HOW_TO_RECORD}")
    if not (timed := [(at, found[1]) for at, found in enumerate(map(_DURATION.fullmatch, columns)) if found]):
        raise CaseError(f"line {header_line}", "the header has no column Duration(us) or Task Duration(us)")
    time_at, unit = timed[0]
    width = 1 + max(time_at, *filter(None, places))
    call_of = cache(_call)
    for line, cells in rows:
        if len(cells) > type_at and not is_indexing(cells[type_at]):
            continue
        if len(cells) < width:
            # A note under the table fills one cell.
            if len(cells) > 1:
                yield InvalidCase((CaseError(f"line {line}", f"the row is cut short at {len(cells)} cells"),))
            continue
        kernel = _Kernel._make(["" if at is None else cells[at] for at in places])
        name = "" if name_at is None or name_at >= len(cells) else cells[name_at]
        try:
            call, notes = call_of(kernel, name.startswith("aclnnEmbedding_"))
            time_us = _duration(cells[time_at], _MICROSECONDS[unit])
        except CaseError as error:
            yield InvalidCase((CaseError(f"line {line}", error.message),), None, name)
        else:
            # In graph mode, a kernel is named after its node. In eager mode, the name only repeats the type.
            module = "" if name.startswith("aclnn") else name
            yield Sighting(kernel.type, call, place=f"line {line}", module=module, time_us=time_us, notes=notes)


def _call(kernel: _Kernel, is_embedding: bool) -> tuple[Call | str, tuple[str, ...]]:
    """The name of the kernel's caller shows an embedding, whose axis is 0."""
    if _unquoted(kernel.input_shapes).upper() in _MISSING:
        return f"the profile has no shapes for it. {_HOW_TO_RECORD}", ()
    shapes, dtypes, layouts = _shapes(kernel.input_shapes), _items(kernel.input_dtypes), _items(kernel.input_formats)
    layouts = [] if layouts[0].upper() in _MISSING else layouts
    inputs = list(map(StatedTensor, shapes, dtypes, [*layouts, *[""] * len(shapes)]))
    output = None if _unquoted(kernel.output_shapes).upper() in _MISSING else _shapes(kernel.output_shapes)[0]
    return cann_call(CannOperator(kernel.type, inputs, output, {"axis": 0} if is_embedding else {}))


def _unquoted(cell: str) -> str:
    return cell.strip("\"' \t")


def _items(cell: str) -> list[str]:
    return [item.strip() for item in _unquoted(cell).split(";")]


def _shapes(cell: str) -> list[tuple[int, ...]]:
    """Return a shape for each tensor. A scalar's is empty.

    >>> _shapes('"6400,12288;4,1024;"')
    [(6400, 12288), (4, 1024), ()]
    """
    if not all(map(_SHAPE.fullmatch, shapes := _items(cell))):
        raise CaseError("", f'expected shapes such as "500,64;18;1", not {shortened(cell)}')
    return [tuple(map(int, shape.split(","))) if shape else () for shape in shapes]


def _duration(cell: str, microseconds: float) -> float | None:
    if cell.upper() in _MISSING:
        return None
    if "," in cell and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise CaseError("", f"the comma in the duration {cell} may be a decimal point; save the numbers with a point")
    # Where a number has both signs, the later one is its decimal point.
    grouped = _GROUPED.fullmatch(cell)
    figure = f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}" if grouped else cell.replace(",", ".")
    try:
        if isfinite(duration := float(figure) * microseconds) and duration >= 0:
            return duration
    except ValueError:
        pass
    raise CaseError("", f"the duration {shortened(cell)!r} is not a time")
