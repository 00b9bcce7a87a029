import re

import numpy as np

from explorer import analyze
from explorer.figures.kinds import named_figure
from tests.drawn import checked


def frames(name, **case):
    return checked(named_figure(analyze({"version": 1, **case}), name)).to_dict()["frames"]


def captions(shown):
    return [re.sub("<.*?>", "", frame["layout"]["annotations"][0]["text"]) for frame in shown]


def cells(shape):
    corners = re.findall(r"M(-?[\d.]+),(-?[\d.]+)", shape["path"])
    return [(round(float(y) + 0.5), round(float(x) + 0.5)) for x, y in corners]


def test_the_walk_shows_one_more_outcome_at_each_step():
    shown = frames("Walk animation", kind="view", sizes=[2, 3, 4], strides=[20, 4, 1])
    assert [sum(label["visible"] for label in frame["layout"]["annotations"][1:]) for frame in shown] == [0, 1, 2, 3, 3]
    assert "stride 20 leaves a gap of 8" in captions(shown)[3]
    assert captions(shown)[4] == "The class is strided."


def test_each_thread_reads_what_numpy_takes():
    shown = frames("Reads animation", kind="gather", axis=1, input={"sizes": [3, 6]}, index={"sizes": [3, 4]})
    index = np.array(shown[0]["data"][0]["text"], dtype=int)
    offsets = [int(re.search(r"at offset (\d+)", caption)[1]) for caption in captions(shown)]
    assert offsets == np.take_along_axis(np.arange(18).reshape(3, 6), index, 1).ravel().tolist()


def test_tiles_fill_the_result_once_and_land_where_numpy_puts_them():
    case = {"kind": "roll", "shape": [12, 16], "shifts": [4, 5], "dims": [0, 1], "dtype": "float32"}
    source, moved = np.arange(192).reshape(12, 16), []
    result = np.roll(source, (4, 5), (0, 1))
    for frame in frames("Tiles animation", **case, platform="teaching"):
        waiting, leaving, landing = map(cells, frame["layout"]["shapes"][1:4])
        assert sorted(source[cell] for cell in leaving) == sorted(result[cell] for cell in landing)
        moved += [source[cell] for cell in leaving]
        assert len(waiting) == 192 - len(moved)
    assert sorted(moved) == list(range(192))
