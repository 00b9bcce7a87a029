from dataclasses import replace
from random import Random

import pytest
from hypothesis import given

from explorer.core.analysis import replay
from explorer.core.roll.cutting import Chop
from explorer.core.roll.replay import replay_plan
from explorer.core.roll.tiling import Key
from tests.core.roll.rolls import odd_rolls, random_roll, roll


def test_random_plans_of_every_key_match_numpy():
    random, keys = Random(0), set()
    for _ in range(600):
        report = random_roll(random)
        outcome = replay(report)
        assert (outcome.mismatches, outcome.checked) == (0, outcome.total), report.case
        keys.add(report.decision.tiling.key)
    assert keys == set(Key) - {Key.EMPTY}


@given(odd_rolls())
def test_only_a_shift_overflow_makes_an_odd_plan_differ(report):
    outcome = replay(report)
    assert (outcome is None) == (report.result.get("plan") is None)
    if outcome and outcome.mismatches:
        assert "roll.shift_overflow" in {finding.code for finding in report.findings}


def test_a_trillion_elements_are_sampled():
    outcome = replay(roll([1000, 1000, 10**6], [1, 2, 3], [0, 1, 2], "int8"))
    assert (outcome.total, outcome.mismatches) == (10**12, 0)
    assert 1000 < outcome.checked < 3000


@pytest.mark.parametrize("size", [3, 3**25])
def test_replay_catches_the_shift_overflow(size):
    outcome = replay(roll([size], [1, 2**63 - 1], [0, 0]))
    assert outcome.mismatches == outcome.checked
    due = {"source": 0, "lands_at": -(2**63) % size, "numpy_puts_it_at": 2**63 % size, "times_moved": 1}
    assert outcome.first_mismatch == due


@pytest.mark.parametrize("size", [1000, 10**12])
def test_replay_catches_tiles_that_ignore_the_wrap(size):
    report = roll([size], [301], platform="teaching")
    plan = report.decision.plan
    wrong = replace(plan, cutter=Chop(size // 4), core_tiles=(1, 1, 1, 1))
    assert replay_plan(report.case, wrong).first_mismatch["source"] == size - 301


@pytest.mark.parametrize("rows", [12, 10**9])
def test_replay_catches_a_tile_that_is_left_out(rows):
    report = roll([rows, 16], [4, 5], [0, 1], platform="teaching")
    plan = report.decision.plan
    wrong = replace(plan, core_tiles=(plan.core_tiles[0] - 1, *plan.core_tiles[1:]))
    assert replay_plan(report.case, wrong).first_mismatch["times_moved"] == 0


def test_replay_catches_a_move_that_ignores_the_padding():
    report = roll([16, 4, 20], [1, 1, 4], [0, 1, 2], platform="teaching")
    plan = report.decision.plan
    moves = tuple(replace(move, src_stride=20) for move in plan.tiling.moves)
    assert replay_plan(report.case, replace(plan, tiling=replace(plan.tiling, moves=moves))).mismatches > 0


@pytest.mark.parametrize(
    ("shape", "shifts", "key", "step"),
    [([4, 40, 16], [1, 3, 8], Key.WHOLE_ROWS, 256), ([400, 3, 5], [7, 1, 2], Key.SMALL_TAIL, 50)],
)
def test_replay_catches_tiles_that_cut_a_plane_or_a_register_pattern(shape, shifts, key, step):
    report = roll(shape, shifts, [0, 1, 2], platform={"cores": 1, "ub_bytes": 2560})
    plan = report.decision.plan
    wrong = replace(plan, cutter=Chop(step), core_tiles=(plan.tiling.axes.elements // step,))
    assert plan.tiling.key is key
    assert replay_plan(report.case, wrong).mismatches > 0
