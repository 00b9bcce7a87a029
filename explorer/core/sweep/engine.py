"""Running a sweep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Self

from pydantic import ValidationError

from explorer.core.case import Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.field_errors import case_errors
from explorer.core.kinds import rules_of
from explorer.core.report import AnyReport
from explorer.core.rules import Sweeper
from explorer.core.sweep.knobs import Controls, Knob, Settings, substituted
from explorer.core.sweep.readings import INVALID, Probe, Reading, Value
from explorer.core.words import nearest_hint, shortened

MAX_CELLS = 40_000
PROGRESS_MICROSECONDS = 100_000

# A cell's position on each axis.
Place = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Axis:
    knob: Knob
    values: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Landscape:
    """All the cases that one case's knobs can reach."""

    case: Case
    sweeper: Sweeper
    controls: Controls

    @classmethod
    def around(cls, report: AnyReport) -> Self:
        sweeper = rules_of(report.case.kind).sweeper(report.case.kind)
        return cls(report.case, sweeper, sweeper.controls(report))

    @property
    def knobs(self) -> dict[str, Knob]:
        return {knob.name: knob for knob in self.controls.knobs}

    @property
    def readings(self) -> dict[str, Reading]:
        return {reading.name: reading for reading in self.sweeper.readings}

    def axis(self, name: str, values: Sequence[int]) -> Axis:
        if name not in self.knobs:
            raise CaseError("", f"this case has no knob {shortened(name)!r}; {nearest_hint(name, self.knobs)}")
        return Axis(self.knobs[name], tuple(values))

    def effort(self, depth: int) -> int:
        """Guess the microseconds that one cell takes."""
        return self.sweeper.effort(self.case, depth)

    def case_at(self, settings: Settings) -> Case | InvalidCase:
        try:
            draft = self.controls.turn(settings)
            if symbols := {knob.symbol: value for knob, value in settings.items() if knob.symbol}:
                draft = substituted(draft, symbols)
                if examples := {name: value for name, value in draft.pop("values", {}).items() if name not in symbols}:
                    draft["values"] = examples
            return self.case.model_validate(draft)
        except (CaseError, ValidationError) as error:
            return InvalidCase(case_errors(error), self.case.kind)

    def read(self, settings: Settings, readings: Sequence[Reading]) -> tuple[Value, ...]:
        if isinstance(case := self.case_at(settings), Case):
            probe = (self.sweeper.probe or Probe)(case, rules_of(case.kind).analyze)
            try:
                return tuple([reading.read(probe) for reading in readings])
            except CaseError:
                pass  # An expression grew past a limit, which a whole analysis also reports as invalid.
        return tuple(None if reading.is_measure else INVALID for reading in readings)

    @collector_paused()
    def sweep(
        self, axes: Sequence[Axis], depth: int = 0, progress: Callable[[int, int], object] | None = None
    ) -> "Sweep":
        """Read every cell of one or two axes. Now and then, `progress` is told the cells done and their total.

        >>> from explorer.core.analysis import analyze
        >>> rows = Landscape.around(analyze({"version": 1, "kind": "view", "sizes": [4, 8], "strides": [12, 1]}))
        >>> [each.label for each in rows.sweep([rows.axis("size of dim 1", [11, 12, 13])]).values("Layout class")]
        ['Strided', 'Dense', 'Unsupported']
        """
        total = cell_count(axes)
        readings = tuple(reading for reading in self.sweeper.readings if reading.depth <= depth)
        knobs = [axis.knob for axis in axes]
        batch = PROGRESS_MICROSECONDS // self.effort(max(each.depth for each in readings)) + 1
        cells: list[tuple[Value, ...]] = []
        for values in product(*(axis.values for axis in axes)):
            cells.append(self.read(dict(zip(knobs, values, strict=True)), readings))
            if progress and (len(cells) % batch == 0 or len(cells) == total):
                progress(len(cells), total)
        return Sweep(self, tuple(axes), readings, cells)


@dataclass(frozen=True, slots=True)
class Sweep:
    """Each cell holds a value for each reading. The cells follow `places`, in which the last axis runs fastest."""

    landscape: Landscape
    axes: tuple[Axis, ...]
    readings: tuple[Reading, ...]
    cells: Sequence[tuple[Value, ...]]

    @property
    def places(self) -> list[Place]:
        return list(product(*(range(len(axis.values)) for axis in self.axes)))

    def values(self, reading: str) -> list[Value]:
        column = [each.name for each in self.readings].index(reading)
        return [cell[column] for cell in self.cells]

    def by_place(self, reading: str) -> dict[Place, Value]:
        return dict(zip(self.places, self.values(reading), strict=True))

    def settings(self, place: Place) -> dict[Knob, int]:
        return {axis.knob: axis.values[position] for axis, position in zip(self.axes, place, strict=True)}

    def place_of(self, settings: Settings) -> Place | None:
        """Return the cell at some settings, if there is one. A knob that is not among them is as the case has it."""
        wanted = [(axis.values, settings.get(axis.knob, axis.knob.value)) for axis in self.axes]
        if any(value not in values for values, value in wanted):
            return None
        return tuple(values.index(value) for values, value in wanted)

    def table(self) -> list[list[object]]:
        """Return a header, then a row for each cell."""
        header: list[object] = [*(axis.knob.name for axis in self.axes), *(reading.name for reading in self.readings)]
        rows = zip(product(*(axis.values for axis in self.axes)), self.cells, strict=True)
        return [header, *([*values, *(getattr(each, "label", each) for each in cell)] for values, cell in rows)]


def cell_count(axes: Sequence[Axis]) -> int:
    """Return the number of cells, or raise `CaseError` if the axes make no sweep."""
    if len({axis.knob for axis in axes}) != len(axes) or len(axes) not in (1, 2):
        raise CaseError("", "a sweep takes one knob, or two different ones")
    count = prod(len(axis.values) for axis in axes)
    if not 0 < count <= MAX_CELLS:
        shape = " × ".join(f"{len(axis.values):,}" for axis in axes)
        raise CaseError(
            "", f"a sweep has from 1 to {MAX_CELLS:,} cells, not {shape}; shorten a range or use a larger step"
        )
    return count
