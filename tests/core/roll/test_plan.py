from itertools import pairwise
from random import Random

import numpy as np

from explorer.core.roll.buffer import LoadedTile
from explorer.core.roll.cutting import Tile
from explorer.core.roll.tiling import Key
from tests.core.roll.rolls import random_roll, roll


def core_tiles(plan, core):
    return [plan.place(core, number).tile for number in range(plan.core_tiles[core])]


def test_tiles_cover_each_share_in_order_and_are_found_from_their_elements():
    random = Random(1)
    for _ in range(400):
        plan = random_roll(random).decision.plan
        row = plan.tiling.axes.row
        for core in range(plan.tiling.block_dim):
            tiles = core_tiles(plan, core)
            runs = [np.arange(tile.length) + tile.start + run * row for tile in tiles for run in range(tile.rows)]
            assert np.sort(np.concatenate(runs)).tolist() == list(plan.tiling.owned(core))
            assert all(first.start < second.start for first, second in pairwise(tiles))
            for number, tile in enumerate(tiles):
                for position in (tile.start, tile.start + (tile.rows - 1) * row + tile.length - 1):
                    place = plan.place_of(position)
                    assert (place.core, place.number, place.tile) == (core, number, tile)
                assert 0 < LoadedTile.of(plan, tile).total_bytes <= plan.buffers.each_bytes


def test_a_group_of_rows_is_cut_at_both_wraps():
    plan = roll([12, 16], [4, 5], [0, 1], platform="teaching").decision.plan
    assert core_tiles(plan, 2) == [Tile(96, 2, 11), Tile(107, 2, 5), Tile(128, 1, 11), Tile(139, 1, 5)]


def test_a_run_is_chopped_into_equal_parts():
    # 700 elements before the wrap need 3 buffers of 320, and get 234 each.
    plan = roll([1000], [300], platform={"cores": 1, "ub_bytes": 2560}).decision.plan
    assert [tile.length for tile in core_tiles(plan, 0)] == [234, 234, 232, 300]


def test_the_last_of_a_trillion_elements_is_found_without_counting():
    report = roll([10**6, 10**6], [1], [1], "int8", probes=[10**12 - 1])
    # A row is 8 pieces of at most 126,976, and the wrap cuts its last element off. A core has 15,625 rows.
    tile = {"core": 63, "tile": 15_625 * 9 - 1, "start": 10**12 - 1, "rows": 1, "length": 1, "stores": 1}
    assert report.result["probes"] == [{"destination": 10**12 - 10**6, **tile}]


def test_an_unaligned_row_is_padded_and_given_room_to_be_realigned():
    plan = roll([8, 96, 56, 56], [-3, -3], [2, 3], "float16").decision.plan
    loaded = LoadedTile.of(plan, plan.place(0, 0).tile)
    assert plan.tiling.key is Key.WHOLE_PLANES
    assert (loaded.runs, loaded.run_bytes, loaded.padding_bytes, loaded.scratch_bytes) == (5 * 56, 112, 16, 256)


def test_cores_that_are_counted_together_have_the_same_number_of_tiles():
    random = Random(2)
    for _ in range(1500):
        shape = [random.randint(1, 3), random.randint(2, 300), random.randint(16, 90)]
        shifts = [1, random.randrange(3) * random.randrange(300), random.randrange(90)]
        platform = {"cores": random.choice([7, 64, 200]), "ub_bytes": random.choice([600, 2560, 253_952])}
        plan = roll(shape, shifts, [0, 1, 2], platform=platform).decision.plan
        shares = map(plan.tiling.owned, range(plan.tiling.block_dim)) if plan else ()
        assert not plan or plan.core_tiles == tuple(plan.cutter.count(share.start, share.stop) for share in shares)
