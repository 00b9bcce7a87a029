"""Choosing a telling sweep when the user has made no choice, by trying a few cells of the likely ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from math import log2

from explorer.core.sweep.engine import Landscape
from explorer.core.sweep.knobs import Knob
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
        in_powers[knob] = powers > linear + HANDICAP or (powers == linear <= PER_OUTCOME and knob.lowest > 0)
        alone[knob] = max(linear, powers) - HANDICAP * position
    finalists = sorted(alone, key=alone.__getitem__, reverse=True)[:MAX_FINALISTS]

    def merit(pair: tuple[Knob, Knob]) -> float:
        places = sum(map(knobs.index, pair))
        return _richness(landscape, {knob: in_powers[knob] for knob in pair}) - HANDICAP * places

    pairs = list(combinations(finalists, 2))[: affordable // SAMPLES**2]
    best = sorted(max(pairs, key=merit) if pairs else finalists[:2], key=knobs.index)
    return {knob: in_powers[knob] for knob in (*best, *finalists, *knobs)}


def telling_reading(landscape: Landscape, in_powers: Mapping[Knob, bool]) -> Reading:
    """Return the first of the quickest readings that is not the same all over the map of the first two knobs."""
    readings = [reading for reading in landscape.sweeper.readings if reading.depth == 0]
    if landscape.effort(0) * SAMPLES**2 > 2 * TRIAL_MICROSECONDS:
        return readings[0]
    cells = _sampled_cells(landscape, dict(list(in_powers.items())[:2]), readings)
    columns = zip(readings, zip(*cells.values(), strict=True), strict=True)
    return next((reading for reading, values in columns if len(set(values) - {INVALID, None}) > 1), readings[0])


def _sampled_cells(
    landscape: Landscape, in_powers: Mapping[Knob, bool], readings: Sequence[Reading]
) -> dict[tuple[int, ...], tuple[Value, ...]]:
    length = default_lengths(landscape, 2)[1]
    samples = [_sample(knob, length, powers) for knob, powers in in_powers.items()]
    return {values: landscape.read(dict(zip(in_powers, values, strict=True)), readings) for values in product(*samples)}


def _richness(landscape: Landscape, in_powers: Mapping[Knob, bool]) -> float:
    """Score a sample of a map: for many outcomes, evenly spread, and against idle knobs and cells that only say no."""
    cells = _sampled_cells(landscape, in_powers, landscape.sweeper.readings[:1])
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
