"""The cliffs nearest to one cell of a sweep, in words."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from explorer.core.sweep.engine import Place, Sweep
from explorer.core.sweep.knobs import Knob
from explorer.core.sweep.readings import INVALID, Category, Reading, Value

# Past this, finding the exact edge between two cells would take longer than the user cares to wait.
MAX_EDGE_MICROSECONDS = 20_000


def cliffs(sweep: Sweep, reading: Reading, here: Place | None) -> list[str]:
    """Say where the reading changes, seen from one cell.

    For an outcome that is the nearest change in each direction, and for a measure the steepest step on each axis.
    """
    values = sweep.by_place(reading.name)
    if len(distinct := set(values.values())) == 1:
        return [f"{reading.name}: {value_text(distinct.pop())} in every cell. Try a wider range, or other numbers."]
    if here is None:
        return []
    if reading.is_measure:
        return [*_steepest_steps(sweep, reading, values, here), *_extremes(sweep, values, here)]
    return list(_nearest_changes(sweep, reading, values, here)) or list(_nearest_corner(sweep, values, here))


def value_text(value: Value) -> str:
    """Return a cell's value as it stands in a sentence.

    >>> value_text(4096), value_text(12.5), value_text(None)
    ('4,096', '12.5', 'none')
    """
    return "none" if value is None else value.label if isinstance(value, Category) else f"{value:,}"


def settings_text(sweep: Sweep, place: Place) -> str:
    return " and ".join(f"{knob.name} = {value:,}" for knob, value in sweep.settings(place).items())


def _line(sweep: Sweep, here: Place, axis: int) -> list[Place]:
    return [(*here[:axis], position, *here[axis + 1 :]) for position in range(len(sweep.axes[axis].values))]


def _nearest_changes(sweep: Sweep, reading: Reading, values: Mapping[Place, Value], here: Place) -> Iterator[str]:
    for number, axis in enumerate(sweep.axes):
        line, start = _line(sweep, here, number), here[number]
        for verb, way in (("Raising", line[start:]), ("Lowering", line[start::-1])):
            edge = next((pair for pair in pairwise(way) if values[pair[1]] != values[here]), None)
            if edge is None or values[edge[1]] == INVALID:
                continue
            move = f"{verb} {axis.knob.name} from {axis.values[start]:,} to {axis.values[edge[1][number]]:,}"
            exact = _exact_edge(sweep, reading, axis.knob, here, {place: values[place] for place in edge})
            yield f"{move} gives {value_text(values[edge[1]])}.{exact}"


def _exact_edge(sweep: Sweep, reading: Reading, knob: Knob, here: Place, sides: Mapping[Place, Value]) -> str:
    """Halve the gap between two cells down to neighbouring values, unless the map has stepped over a nearer change."""
    (near, far), (before, after) = (sweep.settings(place)[knob] for place in sides), sides.values()
    if abs(far - near) == 1 or sweep.landscape.effort(reading.depth) > MAX_EDGE_MICROSECONDS:
        return ""
    settings = sweep.settings(here)
    neighbour = settings[knob] + (1 if far > near else -1)
    if (found := sweep.landscape.read(settings | {knob: neighbour}, [reading])[0]) != before:
        return f" Between the cells, {neighbour:,} already gives {value_text(found)}."
    while abs(far - near) > 1:
        middle = (near + far) // 2
        (found,) = sweep.landscape.read(settings | {knob: middle}, [reading])
        if found not in (before, after):
            return f" Between the cells, {middle:,} gives {value_text(found)}."
        near, far = (middle, far) if found == before else (near, middle)
    return f" The change happens when the value {'rises' if far > near else 'drops'} from {near:,} to {far:,}."


def _nearest_corner(sweep: Sweep, values: Mapping[Place, Value], here: Place) -> Iterator[str]:
    if others := [place for place, value in values.items() if value not in (values[here], INVALID)]:
        nearest = min(others, key=lambda place: _distance(place, here))
        together = f"{settings_text(sweep, nearest)} give {value_text(values[nearest])}"
        yield f"Changing only one of the numbers has no effect. Together, {together}."


def _steepest_steps(sweep: Sweep, reading: Reading, values: Mapping[Place, Value], here: Place) -> Iterator[str]:
    for number, axis in enumerate(sweep.axes):
        steps = [
            (abs(after - before) / max(abs(after), abs(before)), -_distance(low, here), low, high)
            for low, high in pairwise(_line(sweep, here, number))
            if isinstance(before := values[low], int | float)
            and isinstance(after := values[high], int | float)
            and before != after
        ]
        if steps:
            *_, low, high = max(steps)
            yield (
                f"Along {axis.knob.name}, the largest change is from {axis.values[low[number]]:,} to "
                f"{axis.values[high[number]]:,}: “{reading.name}” goes from {value_text(values[low])} to "
                f"{value_text(values[high])}."
            )


def _extremes(sweep: Sweep, values: Mapping[Place, Value], here: Place) -> Iterator[str]:
    numbers = {place: value for place, value in values.items() if isinstance(value, int | float)}
    for word, extreme in (("highest", max(numbers.values())), ("lowest", min(numbers.values()))):
        if extreme != values[here]:
            places = (place for place, value in numbers.items() if value == extreme)
            nearest = min(places, key=lambda place: _distance(place, here))
            yield f"The nearest cell with the {word} value, {extreme:,}, is {settings_text(sweep, nearest)}."


def _distance(one: Place, other: Place) -> int:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))
