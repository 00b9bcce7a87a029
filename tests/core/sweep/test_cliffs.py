from explorer.core.analysis import analyze
from explorer.core.sweep.cliffs import cliffs
from explorer.core.sweep.engine import Landscape

ROWS = {"version": 1, "kind": "view", "sizes": [4, 8], "strides": [12, 1]}
RING = {"version": 1, "kind": "roll", "shape": [128], "shifts": [3], "dims": [0], "dtype": "float32"}


def words(case, reading, axes):
    landscape = Landscape.around(analyze(case))
    sweep = landscape.sweep([landscape.axis(name, values) for name, values in axes.items()])
    return cliffs(sweep, landscape.readings[reading], sweep.place_of({}))


def test_the_nearest_change_is_named_in_each_direction():
    assert words(ROWS, "Layout class", {"size of dim 1": range(1, 20), "stride of dim 0": range(1, 20)}) == [
        "Raising size of dim 1 from 8 to 12 gives Dense.",
        "Lowering stride of dim 0 from 12 to 8 gives Dense.",
    ]


def test_the_edge_between_distant_cells_is_found():
    # A shifted row of under 64 bytes, which is 16 floats, is a small tail.
    assert words(RING, "Tiling key", {"size of dim 0": [8, 128]}) == [
        "Lowering size of dim 0 from 128 to 8 gives Small tail (50000). "
        "The change happens when the value drops from 16 to 15."
    ]


def test_an_outcome_between_the_cells_is_not_passed_over():
    assert words(ROWS, "Layout class", {"size of dim 1": [8, 16]}) == [
        "Raising size of dim 1 from 8 to 16 gives Unsupported. Between the cells, 12 gives Dense."
    ]


def test_a_change_at_the_very_next_value_is_not_passed_over():
    thirds = {"version": 1, "kind": "split", "shape": [24], "sections": 3}
    (line,) = words(thirds, "Status", {"size of dim 0": [24, 32]})
    assert line.endswith("to 32 gives Error: uneven. Between the cells, 25 already gives Error: uneven.")


def test_a_change_that_takes_both_numbers_is_named():
    assert words(ROWS, "Layout class", {"size of dim 1": [8, 10], "stride of dim 0": [10, 12]}) == [
        "Changing only one of the numbers has no effect. "
        "Together, size of dim 1 = 10 and stride of dim 0 = 10 give Dense."
    ]


def test_a_measure_has_its_steepest_step_and_its_extremes():
    # 128 elements go two to each of 64 cores, and 129 go three to each of 43.
    assert words(RING, "Cores used", {"size of dim 0": range(126, 132)}) == [
        "Along size of dim 0, the largest change is from 128 to 129: “Cores used” goes from 64 to 43.",
        "The nearest cell with the lowest value, 43, is size of dim 0 = 129.",
    ]


def test_a_flat_map_says_so():
    assert words(ROWS, "Layout class", {"size of dim 0": [2, 4]})[0].startswith("Layout class: Strided in every cell.")
