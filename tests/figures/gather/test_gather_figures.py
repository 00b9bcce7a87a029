from random import Random

import pytest

from explorer.core.analysis import analyze, replay
from explorer.core.lowering.decision import tried
from explorer.core.lowering.simt.lookup import Launch, Lookup
from explorer.core.lowering.simt.policy import Policy
from explorer.figures.gather import cache_lines
from explorer.figures.gather.dynamic import constant_report, dynamic_figure
from explorer.figures.gather.elements import elements_figure
from explorer.figures.gather.policy import POLICY_COLOURS, policy_figure
from explorer.figures.gather.width import width_figure
from explorer.figures.theme import BAD, CHOSEN
from explorer.figures.window import Window
from explorer.formats.samples import load_sample, sample_paths
from tests.drawn import checked, checked_gallery
from tests.gathers import gather, graph_vectors, vector_case

OPS = (
    "Load",
    "Nddma",
    "Store",
    "Broadcast",
    "Transpose",
    "Sum",
    "Softmax",
    "Abs",
    "Arange",
    "Data",
    "Scalar",
    "Output",
)
NUMBERS = (0, 1, 2, -1, 2**31, 2**62, "s0", "s0/3", "s0 - 8")


def launch_of(report, typed=()):
    return Launch.of(report.decision, Lookup.of(report.decision).with_values(0, typed))


def trace(figure, name):
    return next(figure.select_traces({"name": name}))


def cells_of_colour(heatmap, colour):
    colours = [each for _, each in heatmap.colorscale[::2]]
    return [
        (row, column)
        for row, codes in enumerate(heatmap.z)
        for column, code in enumerate(codes)
        if colours[code] == colour
    ]


def mutated(case, random):
    """Change one operator, edge, number or view of a graph."""
    nodes = case["nodes"]
    position = random.randrange(1, len(nodes))
    node, earlier = nodes[position], [each["name"] for each in nodes[:position]]
    tensor = random.choice(node.get("outputs") or [{}])
    match random.randrange(5):
        case 0:
            node["op"] = random.choice(OPS)
        case 1:
            node["inputs"] = random.choices(earlier, k=random.choice([len(node.get("inputs", [])), 1, 2]))
        case 2:
            node["outputs"] = [dict(each) for each in random.choice(nodes).get("outputs", []) + node.get("outputs", [])]
        case _ if tensor.get("sizes"):
            key = random.choice(["sizes", "strides"])
            tensor[key] = [random.choice([value, random.choice(NUMBERS)]) for value in tensor[key]]
    return case


def test_a_click_lights_the_index_element_and_the_input_element_that_it_picks():
    launch = launch_of(gather(1, [4, 8], [4, 3]), [7, 0, 3, 2, 2, 5])
    figure = checked(elements_figure(launch.lookup, launch, Window.of([4, 3]), (1, 2)))
    lit = {name: cells_of_colour(trace(figure, name), CHOSEN) for name in ("index", "input", "output")}
    assert lit == {"index": [(1, 2)], "input": [(1, 5)], "output": [(1, 2)]}
    assert [list(row) for row in trace(figure, "output").text[:2]] == [["7", "0", "3"], ["10", "10", "13"]]


def test_a_long_axis_shows_the_rows_that_are_picked():
    launch = launch_of(gather(0, [50_000, 4], [3, 4], index_strides=[1, 0]), [41_000, 7, 900])
    figure = checked(elements_figure(launch.lookup, launch, Window.of([3, 4]), (0, 1)))
    assert figure.layout.yaxis2.ticktext == ("7", "900", "41000")
    assert cells_of_colour(trace(figure, "input"), CHOSEN) == [(2, 1)]


def test_a_wrapping_gather_opens_on_its_first_wrong_row():
    title, figure = next(checked_gallery(analyze(load_sample("division_wraps_at_32_bits"))))
    assert "…524288" in title
    assert cells_of_colour(trace(figure, "output"), BAD) == [(5, column) for column in range(4)]


@pytest.mark.parametrize(
    ("arguments", "output", "marked"),
    [
        ((1, [4, 8], [6, 3]), {}, [(0, 0), (2, 0)]),
        ((0, [4, 8], [6]), {}, [(0, 1), (1, 1), (2, 1)]),
        ((0, [4, 8], [6, 8]), {"sizes": [6, 7]}, [(1, 1), (2, 1)]),
        ((0, [4, 8], [6, 8]), {"strides": [9, 1]}, [(3, 0)]),
        ((2, [4, 8], [6, 8]), {}, []),
    ],
)
def test_a_failed_shape_check_marks_the_numbers_at_fault(arguments, output, marked):
    [(_, figure)] = checked_gallery(gather(*arguments, output=output))
    assert cells_of_colour(trace(figure, "shapes"), BAD) == marked


def test_the_diagram_lights_the_policy_that_was_chosen():
    reports = (analyze(load_sample(name)) for name in sample_paths("gather"))
    by_policy = {each.decision.simt.policy.policy: each for each in filter(tried, reports) if each.decision.simt}
    for policy in Policy:
        layout = checked(policy_figure(by_policy[policy])).layout
        [lit] = [shape for shape in layout.shapes if shape.fillcolor == POLICY_COLOURS[policy]]
        [label] = [each for each in layout.annotations if lit.x0 < each.x < lit.x1 and lit.y0 < each.y < lit.y1]
        assert label.text.startswith(f"<b>{policy.label}</b>")


def test_the_width_picture_names_the_first_row_past_each_limit():
    figure = checked(width_figure(launch_of(gather(0, [40_000_000, 128], [8, 128], index_strides=[1, 0]))))
    expected = f"passes 2<sup>31</sup> at row {2**24:,}, passes 2<sup>32</sup> at row {2**25:,}"
    assert expected in figure.layout.annotations[0].text
    assert f"would pass 2<sup>31</sup> at row {2**24:,}" in figure.layout.annotations[2].text


@pytest.mark.parametrize(
    ("arguments", "summary"),
    [((0, [9, 64], [2, 64], None, [1, 0]), "1 line, 100% used"), ((1, [64, 1024], [64, 1]), "32 lines, 3% used")],
)
def test_a_row_lookup_fills_its_line_and_a_pick_per_row_does_not(arguments, summary):
    report = gather(*arguments)
    assert cache_lines.touches(report.decision, launch_of(report), range(32), 128)["input"].summary == summary


@pytest.mark.parametrize(("dtype", "lines"), [("int8", [0]), ("float16", [0, 1]), ("int64", [0, 1, 2, 3, 4, 5, 6, 7])])
def test_wider_elements_take_more_cache_lines(dtype, lines):
    report = gather(0, [1, 32], [1, 32], input={"dtype": dtype}, index={"dtype": "int32"})
    touched = cache_lines.touches(report.decision, launch_of(report), range(32), 32)
    assert [touched[name].lines for name in ("index", "input", "output")] == [[0, 1, 2, 3], lines, lines]
    assert all(each.summary.endswith(" 100% used") for each in touched.values())


def test_the_price_of_a_symbol_is_shown_beside_the_constant_verdict():
    report = gather(1, ["s0", 8], ["s0", 2], values={"s0": 4})
    figure = checked(dynamic_figure(report, constant_report(report)))
    sides = ([row[0] for row in trace(figure, name).text] for name in ("symbolic", "constant"))
    rows = dict(zip(figure.layout.yaxis.ticktext, zip(*sides, strict=True), strict=True))
    assert rows["SIMT"] == ("strided · score 0", "static power of two · score 0")
    assert rows["offset width"] == ("64 bits", "32 bits")


def test_a_damaged_graph_is_still_analysed_replayed_and_drawn():
    random, statuses = Random(0), set()
    for number, name in enumerate(name for name in graph_vectors() if "random" in name):
        report = analyze(mutated(vector_case(name), random))
        replay(report)
        statuses.add(report.status)
        assert number % 6 or "Not drawn" not in dict(checked_gallery(report))
    assert statuses >= {"ok", "rejected"}
