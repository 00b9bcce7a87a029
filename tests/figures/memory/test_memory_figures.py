import numpy as np
import pytest
from hypothesis import given, settings

from explorer.core.analysis import analyze
from explorer.core.memory.findings import MemoryFinding
from explorer.figures.memory import gallery
from explorer.figures.memory.address_map import address_map_figure, lanes_around
from explorer.figures.memory.interleaving import interleaving_figure, interleaving_of
from explorer.figures.memory.lanes import lanes_of
from explorer.figures.memory.layout_status import State, layout_statuses
from explorer.figures.memory.neighbours import neighbourhood
from explorer.figures.memory.sheet import PLOT_PIXELS
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample, sample_paths
from tests.core.memory.graphs import CONCAT, FUSED, case, fused, node, odd_cases, tensor
from tests.drawn import checked, checked_gallery


def first_lanes(graph):
    decision = analyze(graph).decision
    ranked = layout_statuses(decision)
    return decision, lanes_of(decision, ranked, next(iter(ranked.values())).layout)


def address_map(graph, **options):
    decision, unfolded = first_lanes(graph)
    return checked(
        address_map_figure(decision.wiring, unfolded, lanes_around(len(unfolded.lanes), unfolded.culprit), **options)
    )


def trace(figure, name):
    [found] = figure.select_traces({"name": name})
    return found


def test_the_samples_show_every_kind_of_failure():
    shown = {finding.code for name in sample_paths("memory") for finding in analyze(load_sample(name)).findings}
    assert {finding.code for finding in MemoryFinding if finding.severity == "error"} <= shown


def test_a_misplaced_tensor_is_marked_and_its_blamed_neighbour_is_not():
    figure = address_map(fused(0, 640, 1024, 1536), is_true_scale=True)
    misplaced = trace(figure, "misplaced")
    assert (misplaced.y, misplaced.base, misplaced.x) == ((1,), (640 / 2048,), (512 / 2048,))
    assert trace(figure, "where it should be").x[:2] == (512 / 2048, 1024 / 2048)
    assert trace(figure, "where GE expects it").x[0] == 1152 / 2048
    assert trace(figure, "spans").text == ("gap<br>128 B", "overlap<br>128 B")
    assert "correct, but GE reports it" in figure.layout.yaxis2.ticktext[2]


def test_a_skipped_layout_blames_no_bystander_either():
    assert trace(address_map(load_sample("buffer_pool_skip")), "misplaced").y == (2,)


def test_a_headline_without_its_table_is_still_drawn():
    [logged] = read_text(analyze(fused(0, 32)).result["log"][0])
    _, figure = next(checked_gallery(analyze(logged)))
    assert "480 B too low" in trace(figure, "spans").text[0]
    assert [(each.x, each.text) for each in figure.layout.annotations] == [
        (1, "GE expects g1 at<br><b>512</b>"),
        (0, "g1 starts at<br><b>32</b>"),
    ]


def test_data_padding_and_alignment_are_told_apart():
    padded = {"dtype": "float32", "shape": [128], "size": 544}
    parts = node("a", padded | {"offset": 0}), node("b", padded | {"offset": 1024})
    figure = address_map(case(*parts, node("allreduce", inputs="ab", attrs=FUSED)), is_true_scale=True)
    assert [trace(figure, name).x[0] * 2048 for name in ("data", "padding", "alignment to 512 B")] == [512, 32, 480]


def test_32_bytes_can_be_seen_beside_a_gibibyte():
    figure = address_map(load_sample("tiny_beside_huge"))
    assert min(*trace(figure, "misplaced").x, *trace(figure, "data").x) * PLOT_PIXELS > 4
    assert min(trace(figure, "spans").x) * PLOT_PIXELS > 45


def test_addresses_past_2_to_the_53_stay_exact():
    figure = address_map(fused(2**62, 2**62 + 513))
    assert trace(figure, "spans").text == ("gap<br>1 B",)
    assert f"{2**62 + 513:,}" in figure.layout.xaxis.ticktext


def test_of_500_inputs_the_first_fault_is_shown_and_the_strip_leads_to_the_other():
    figure = address_map(load_sample("five_hundred_gradients"))
    assert trace(figure, "misplaced").y == (137,)
    assert len(trace(figure, "lanes").y) < 15
    assert {"137", "411"} <= set(trace(figure, "overview").customdata)


def test_a_nested_concat_lies_inside_its_block():
    _, unfolded = first_lanes(load_sample("nested_concat_overrun"))
    assert [(lane.depth, lane.holds) for lane in unfolded.lanes] == [(0, 4), (1, 0), (1, 2), (2, 0), (2, 0)]
    [overrun] = unfolded.spans
    assert (overrun.what, overrun.end - overrun.start, overrun.lanes) == ("overrun", 41 * 64 * 2 - 32, (4,))


def test_runs_take_turns_where_a_numpy_concat_puts_them():
    shapes = [(3, 2, 4), (3, 1, 4)]
    parts = [node(name, tensor(99, at, shape=shape)) for name, at, shape in zip("ab", (0, 8), shapes, strict=True)]
    concat = node("c", tensor(99, 0, shape=[3, 3, 4]), inputs="ab", attrs=CONCAT | {"_reuse_input_on_dim_index": 1})
    decision = analyze(case(*parts, concat)).decision
    figure = checked(interleaving_figure(interleaving_of(decision.wiring, *decision.layouts.values())))
    owners = np.concatenate([np.full(shape, part) for part, shape in enumerate(shapes)], axis=1).ravel()
    drawn = np.full(36, -1)
    for part, bars in enumerate(figure.data):
        for left, width in zip(bars.base, bars.x, strict=True):
            drawn[round(left * 36) : round((left + width) * 36)] = part
    assert drawn.tolist() == owners.tolist()


def test_failures_come_first_in_the_list():
    parts = [node(name, tensor(512, at)) for name, at in zip("abc", (0, 512, 4096), strict=True)]
    pool = FUSED | {"_buffer_pool_id": 0, "_buffer_pool_size": 1}
    readers = [node(name, inputs=name, attrs=attrs) for name, attrs in (("ab", FUSED), ("ac", pool), ("bc", FUSED))]
    ranked = layout_statuses(analyze(case(*parts, *readers)).decision)
    assert [each.state for each in ranked.values()] == [State.FAILS, State.HIDDEN_FAULT, State.PASSES]


@pytest.mark.parametrize(
    ("sample", "box"),
    [("misplaced_gradient", ("bias_broadcast", "!")), ("five_hundred_gradients", ("489 more inputs", "…"))],
)
def test_the_neighbourhood_shows_second_readers_and_what_it_leaves_out(sample, box):
    decision, unfolded = first_lanes(load_sample(sample))
    lanes = [unfolded.lanes[number] for number in lanes_around(len(unfolded.lanes), unfolded.culprit)]
    network = neighbourhood(decision, layout_statuses(decision), decision.failures[0].node, lanes)
    assert box in [(each.name, each.group.symbol) for each in network.nodes]


@settings(max_examples=15)
@given(odd_cases())
def test_any_case_is_drawn_and_names_stay_text(graph):
    # A point's customdata is handed back on a click, and never shown.
    shown = [str(figure.update_traces(customdata=None).to_dict()) for _, figure in checked_gallery(analyze(graph))]
    assert shown
    assert not any("<script" in text for text in shown)


@pytest.mark.parametrize("end", [-1, 4096])
def test_a_logged_overrun_that_its_own_numbers_deny_is_drawn_without_a_span(end):
    document = load_sample("phony_split").document()
    [split] = [each["name"] for each in document["nodes"] if each["op"] == "PhonySplit"]
    logged = {"code": "memory.overrun", "check": "split_extent", "node": split, "actual": end, "expected": 4096}
    report = analyze(document | {"logged": logged})
    assert "its own numbers do not show that" in report.verdict.reason
    assert checked_gallery(report)


def test_an_export_ranks_each_reports_layouts_once(monkeypatch):
    ranked = []
    monkeypatch.setattr(gallery, "layout_statuses", lambda each: ranked.append(each) or layout_statuses(each))
    parts = [node(name, tensor(512, at)) for name, at in zip("abc", (0, 512, 4096), strict=True)]
    for readers in (("ab", "bc"), ("ab", "ac", "bc")):
        report = analyze(case(*parts, *(node(name, inputs=name, attrs=FUSED) for name in readers)))
        assert sum(title.startswith("Address map") for title, _ in checked_gallery(report)) == len(readers)
    assert [len(each.layouts) for each in ranked] == [2, 3]
