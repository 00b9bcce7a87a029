"""`explorer.scan`: the gathers, lookups and rolls of a live PyTorch model."""

import json
import warnings
from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.words import first_and_more

if TYPE_CHECKING:
    from pandas import DataFrame

    from explorer.core.overview.row import Row


class ScannedCall(NamedTuple):
    """A call with its repeats. One that is not modelled has no `case`, and a `reason`."""

    operator: str
    calls: int
    lines: tuple[str, ...]
    modules: tuple[str, ...]
    case: Case | None
    reason: str


class Scan:
    """What `scan` found. `error` is None if the whole model was seen, and else says where the scan stopped."""

    def __init__(self, name: str, found: Iterable[Case | InvalidCase], error: Exception | None) -> None:
        self.error = error
        self._name, self._found = name, list(found)

    @property
    def cases(self) -> list[Case]:
        """The distinct cases, for `analyze`. Each has its count, lines and modules as its `usage`."""
        return [each for each in self._found if isinstance(each, Case)]

    @property
    def calls(self) -> list[ScannedCall]:
        """The calls that have a case, in the model's order, and then those that are not modelled."""
        return [
            ScannedCall(
                *(usage.operator, usage.calls, usage.lines, usage.modules),
                *((each, "") if isinstance(each, Case) else (None, each.errors[0].message)),
            )
            for each in self._found
            if (usage := each.usage)
        ]

    def to_dataframe(self) -> "DataFrame":
        """Return a row for each call, with its verdict and best suggestion, ranked by the bytes that it moves."""
        from explorer.formats.overview.table import rows_frame

        return rows_frame(self._rows)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file of JSON Lines that the app, the command line and `load` open."""
        from explorer.formats.cases.unjudged import unjudged_document

        documents = (each.document() if isinstance(each, Case) else unjudged_document(each) for each in self._found)
        lines = (f"{json.dumps(each, ensure_ascii=False)}\n" for each in documents)
        Path(path).write_text("".join(lines), encoding="utf-8")

    def _ipython_display_(self) -> None:
        from explorer.documents.notebook import display_rows

        display_rows(self._rows)

    def __repr__(self) -> str:
        from explorer.core.overview.ranking import tally
        from explorer.core.tone import TONE_MARKS

        lines = [f"Scan of {self._name}. {tally(self._rows)}"]
        for row in self._rows:
            verdict, mark = row.summary.verdict, TONE_MARKS[row.tone]
            call = [f"{row.usage.calls} x {row.name}", first_and_more(row.usage.lines, 2)] if row.usage.operator else []
            lines.append("  ".join(filter(None, [mark, *call, verdict.headline if row.case else verdict.reason])))
        scopes = dict.fromkeys(row.summary.scope.line for row in self._rows if row.summary.scope)
        return "\n".join([*lines, *scopes])

    @cached_property
    def _rows(self) -> "list[Row]":
        from explorer.formats.files.opening import opened_cases
        from explorer.formats.overview.rows import rows_of

        # A file must say why it has no case, but a model that needs none has not failed.
        found = [each for each in self._found if each.usage or self.error]
        return rows_of(opened_cases(self._name, found))


def scan(model: Any, /, *args: Any, **kwargs: Any) -> Scan:
    """Return the gathers, lookups and rolls of `model(*args, **kwargs)`: a module, a function or an `ExportedProgram`.

    The model runs once on fake tensors, so it needs no weights and no NPU, and it is left as it was. If it fails
    half-way, the calls up to there are returned with a warning. An `ExportedProgram` needs no arguments.
    """
    if not find_spec("torch"):
        raise ModuleNotFoundError(
            "explorer.scan needs PyTorch; its CPU build is enough: pip install torch", name="torch"
        )
    from torch.export import ExportedProgram

    from explorer.formats.live.exported import exported_sightings
    from explorer.formats.live.forward_pass import forward_sightings
    from explorer.formats.model_calls.folding import Sighting, folded

    name, stopped = getattr(model, "__name__", type(model).__name__), None
    sightings: list[Sighting | InvalidCase]
    if isinstance(model, ExportedProgram):
        sightings = [*exported_sightings(model, args, kwargs)]
    elif callable(model):
        seen, stopped = forward_sightings(model, args, kwargs)
        sightings = [*seen]
    else:
        raise TypeError(f"explorer.scan takes a module, a function or an ExportedProgram, not a {type(model).__name__}")
    if stopped:
        warnings.warn(str(stopped), stacklevel=2)
        sightings.append(InvalidCase((CaseError("", str(stopped)),), None, "the rest of the model", "Not seen"))
    return Scan(name, folded(sightings, f"a scan of {name}", has_run=True), stopped)
