"""Choosing a telling sweep when the user has made no choice, by trying a few cells of the likely ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import log2

from explorer.core.sweep.engine import Landscape
from explorer.core.sweep.knobs import Knob, Settings
from explorer.core.sweep.ranges import default_lengths, default_span
from explorer.core.sweep.readings import INVALID, Category, Reading, Tone, Value

TRIAL_MICROSECONDS = 100_000  # For the knobs alone, and again for their pairs.
SAMPLES = 7
MAX_KNOBS = 16
MAX_FINALISTS = 5
# A map must be this much richer to win over one that is linear, or whose knob the kind lists a place earlier.
HANDICAP = 0.06
PER_OUTCOME = 0.25


def telling_knobs(landscape: Landscape) -> dict[Knob, bool]:
    """Return the knobs, each with whether to take it in powers of two. The first two make the richest map.

    Only as many are tried as is quick. The others keep their order.
    """
    knobs, affordable = landscape.controls.knobs, TRIAL_MICROSECONDS // landscape.effort(0)
    in_powers, alone = dict.fromkeys(knobs, False), {}
    for position, knob in enumerate(knobs[: min(affordable // (2 * SAMPLES), MAX_KNOBS)]):
        linear, powers = (_richness(landscape, {knob: each}) for each in (False, True))
        # Where nothing changes nearby, the far view is the only hope.
        is_better_far = powers > linear + HANDICAP or (powers == linear <= PER_OUTCOME and knob.lowest > 0)
        in_powers[knob] = is_better_far and knob.value > 0  # Or else the case itself would not be on the map.
        alone[knob] = max(linear, powers) - HANDICAP * position
    finalists = sorted(alone, key=alone.__getitem__, reverse=True)[:MAX_FINALISTS]

    def merit(pair: tuple[Knob, Knob]) -> float:
        places = sum(map(knobs.index, pair))
        return _richness(landscape, {knob: in_powers[knob] for knob in pair}) - HANDICAP * places

    pairs = list(combinations(finalists, 2))[: affordable // SAMPLES**2]
    best = sorted(max(pairs, key=merit) if pairs else finalists[:2], key=knobs.index)
    chosen = _with_a_cliff(landscape, {knob: in_powers[knob] for knob in best}, knobs[: affordable // SAMPLES])
    return chosen | {knob: in_powers[knob] for knob in (*finalists, *knobs) if knob not in chosen}


def telling_reading(landscape: Landscape, in_powers: Mapping[Knob, bool]) -> Reading:
    """Return the first of the quickest readings that one of the first two knobs changes, or else both together."""
    readings, chosen = _quick_readings(landscape), dict(list(in_powers.items())[:2])
    if landscape.effort(0) * SAMPLES**2 > 2 * TRIAL_MICROSECONDS:
        return readings[0]
    changing = [
        reading for knob, powers in chosen.items() for reading in _changed_by(landscape, {knob: powers}, chosen)
    ]
    return min(changing or _changed_by(landscape, chosen) or readings, key=readings.index)


def _with_a_cliff(landscape: Landscape, best: dict[Knob, bool], others: Sequence[Knob]) -> dict[Knob, bool]:
    """If neither knob changes anything alone, take one in steps, or else another knob in place of the second.

    Powers of two pass over every cliff of alignment.
    """
    if not others or any(_changed_by(landscape, {knob: powers}, best) for knob, powers in best.items()):
        return best
    for knob in dict.fromkeys((*best, *others)):
        chosen = (best if knob in best else dict(list(best.items())[:1])) | {knob: False}
        if _changed_by(landscape, {knob: False}, chosen):
            return chosen
    return best


def _quick_readings(landscape: Landscape) -> list[Reading]:
    return [reading for reading in landscape.sweeper.readings if reading.depth == 0]


def _changed_by(landscape: Landscape, in_powers: Mapping[Knob, bool], on_map: Iterable[Knob] = ()) -> list[Reading]:
    """The map's other knob stays at its own value, which makes a constant of a symbol."""
    readings = _quick_readings(landscape)
    cells = _sampled_cells(landscape, in_powers, readings, {knob: knob.value for knob in on_map})
    columns = zip(readings, zip(*cells.values(), strict=True), strict=True)
    return [reading for reading, values in columns if len(set(values) - {INVALID, None}) > 1]


def _sampled_cells(
    landscape: Landscape, in_powers: Mapping[Knob, bool], readings: Sequence[Reading], held: Settings
) -> dict[tuple[int, ...], tuple[Value, ...]]:
    length = default_lengths(landscape, 2)[1]
    samples = [_sample(knob, length, powers) for knob, powers in in_powers.items()]
    return {
        values: landscape.read({**held, **dict(zip(in_powers, values, strict=True))}, readings)
        for values in product(*samples)
    }


def _richness(landscape: Landscape, in_powers: Mapping[Knob, bool]) -> float:
    """Score a sample of a map: for many outcomes, evenly spread, and against idle knobs and cells that only say no."""
    cells = _sampled_cells(landscape, in_powers, landscape.sweeper.readings[:1], {})
    counts = Counter(outcome for (outcome,) in cells.values())
    shares = {outcome: count / len(cells) for outcome, count in counts.items()}
    refused = sum(share for value, share in shares.items() if isinstance(value, Category) and value.tone is Tone.BAD)
    invalid = shares.pop(INVALID, 0)
    # One knob is idle if the other's value alone tells the outcome.
    idle = len(in_powers) == 2 and any(
        len({(values[axis], cell) for values, cell in cells.items()}) == len({values[axis] for values in cells})
        for axis in (0, 1)
    )
    variety = sum(PER_OUTCOME - share * log2(share) for share in shares.values())
    return variety - 1.5 * refused - 2 * invalid - 0.6 * idle


def _sample(knob: Knob, length: int, powers: bool) -> set[int]:
    values = default_span(knob, length, powers=powers).values()
    # An odd step, since an even one can fall in with an alignment and never see it.
    return {knob.value, values[-1], *values[:: len(values) // (SAMPLES - 2) | 1]}
