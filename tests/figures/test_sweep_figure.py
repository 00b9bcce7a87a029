from explorer.core.analysis import analyze
from explorer.core.sweep.engine import Landscape
from explorer.figures.sweep import sweep_figure
from explorer.figures.theme import BAD, GOOD, PADDING
from tests.drawn import checked

ROWS = {"version": 1, "kind": "view", "sizes": [4, 8], "strides": [12, 1]}


def drawn(case, reading, axes):
    landscape = Landscape.around(analyze(case))
    sweep = landscape.sweep([landscape.axis(name, values) for name, values in axes.items()])
    return checked(sweep_figure(sweep, landscape.readings[reading], sweep.place_of({})))


def legend(figure):
    return {trace.name: trace.marker.color for trace in figure.data if trace.showlegend}


def test_an_outcome_has_the_pages_colour_and_a_letter_and_the_case_is_framed():
    figure = drawn(ROWS, "Layout class", {"size of dim 1": [7, 8, 12], "stride of dim 0": [8, 12]})
    assert legend(figure) == {"A: Dense": GOOD, "B: Strided": PADDING, "C: Unsupported": BAD}
    assert [list(row) for row in figure.data[0].text] == [["B", "A", "C"], ["B", "B", "A"]]
    frame = next(shape for shape in figure.layout.shapes if shape.type == "rect")
    assert (frame.x0, frame.y0) == (0.5, 0.5)


def test_a_large_map_carries_a_letter_in_each_region():
    figure = drawn(ROWS, "Layout class", {"size of dim 1": range(1, 31), "stride of dim 0": range(1, 31)})
    marks = figure.data[-1]
    assert set(marks.text) == set("ABC")
    for length, pitch, mark in zip(marks.x, marks.y, marks.text, strict=True):
        assert mark == ("A" if length == pitch else "B" if length < pitch else "C")


def test_a_measure_is_bars_along_one_axis_and_bands_on_two():
    assert drawn(ROWS, "Largest offset", {"size of dim 0": [1, 2, 4]}).data[0].y == (7, 19, 43)
    bands = list(legend(drawn(ROWS, "Largest offset", {"size of dim 0": range(1, 9), "size of dim 1": range(1, 9)})))
    assert len(bands) == 7
    assert bands[0].startswith("0 to ")
    assert bands[-1].endswith(" to 91")


def test_a_users_name_stays_text():
    nodes = [
        {"name": "<b>a", "op": "Data", "outputs": [{"dtype": "int8", "shape": [9], "size": 32, "offset": 0}]},
        {"name": "<i>", "op": "Fused", "inputs": ["<b>a", "<b>a"], "attrs": {"continuous_input": True}},
    ]
    figure = drawn({"version": 1, "kind": "memory", "nodes": nodes}, "First failure", {"offset of <b>a": [0, 512]})
    assert figure.layout.xaxis.title.text == "offset of &lt;b&gt;a"
    assert "at &lt;i&gt;" in figure.data[0].hovertext[0][0]
    assert "at &lt;i&gt;" in next(iter(legend(figure)))
