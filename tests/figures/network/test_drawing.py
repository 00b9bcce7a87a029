import os
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.figures.network import layers
from explorer.figures.network.excerpt import MAX_WHOLE_NODES, excerpt_around
from explorer.figures.network.figure import network_figure
from explorer.figures.network.geometry import arrange
from explorer.figures.network.layers import layered_parts
from explorer.figures.network.model import Edge, Gesture, Group, Network, Node, Pick
from tests.drawn import checked

PLAIN = Group("plain", "#dddddd")


@pytest.fixture(autouse=True, scope="module", params=["fast-sugiyama", "networkx"])
def layout(request):
    if request.param == "fast-sugiyama" and not os.environ.get("CI"):
        pytest.importorskip("fast_sugiyama")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layers, "HAS_LIBRARY", request.param == "fast-sugiyama")
        layered_parts.cache_clear()
        yield
    layered_parts.cache_clear()


def network(count, links, label="f32 [8, 16] / [16, 1]"):
    nodes = tuple(Node(f"n{index}", "Add", f"n{index}", PLAIN, (label, "")) for index in range(count))
    return Network(nodes, tuple(Edge(f"n{source}", f"n{target}", port="0") for source, target in links))


def chain(count):
    return [(index, index + 1) for index in range(count - 1)]


@st.composite
def networks(draw):
    """Any graph at all: cycles, self-loops, repeated edges, lone nodes, and sources that are missing."""
    names = draw(st.lists(st.text(max_size=30), min_size=1, max_size=14))
    labels = st.lists(st.text(max_size=60), max_size=3).map(tuple)
    nodes = tuple(Node(str(index), "Op", name, PLAIN, draw(labels)) for index, name in enumerate(names))
    keys = [node.key for node in nodes]
    ends = st.sampled_from([*keys, "nowhere"]), st.sampled_from(keys)
    edges = st.builds(Edge, *ends, st.integers(0, 3), st.sampled_from(["", "1", "index"]))
    return Network(nodes, tuple(draw(st.lists(edges, max_size=24))))


def trace(figure, name):
    [found] = figure.select_traces({"name": name})
    return found


def picks(figure, name, gesture):
    return [pick.key for pick in map(Pick.read, trace(figure, name).customdata) if pick.gesture is gesture]


def in_view(figure, key):
    boxes = trace(figure, "nodes")
    index = boxes.customdata.index(str(Pick(Gesture.CHOOSE, key)))
    (left, right), (bottom, top) = figure.layout.xaxis.range, figure.layout.yaxis.range
    return left <= boxes.base[index] <= right - boxes.x[index] and top <= boxes.y[index] <= bottom


@given(networks())
def test_nothing_overlaps_and_no_edge_crosses_a_box_or_a_label(drawn):
    geometry = arrange(excerpt_around(drawn, "0"))
    taken = [each.grown(-0.1) for each in (*geometry.boxes.values(), *geometry.labels.values())]
    for a, b in combinations(taken, 2):
        assert a.right < b.left or b.right < a.left or a.bottom < b.top or b.bottom < a.top
    for (x0, y0), (x1, y1) in (piece for route in geometry.routes for piece in pairwise(route)):
        for a in taken:
            assert max(x0, x1) < a.left or a.right < min(x0, x1) or max(y0, y1) < a.top or a.bottom < min(y0, y1)


@pytest.mark.parametrize("ends", [(1, 2), (2, 1)])
def test_inputs_and_outputs_run_from_left_to_right(ends):
    first, second = (f"n{end}" for end in ends)
    joining = Edge(first, "n0", port="0"), Edge(second, "n0", port="1")
    parting = Edge("n0", first, 0), Edge("n0", second, 1)
    for edges in (joining, parting):
        boxes = arrange(excerpt_around(Network(network(3, []).nodes, edges), "n0")).boxes
        assert boxes[first].x < boxes[second].x


@given(networks())
def test_every_edge_is_drawn_and_ends_on_an_input_of_its_own(drawn):
    excerpt = excerpt_around(drawn, "0")
    geometry = arrange(excerpt)
    assert [edge.target for edge in excerpt.edges] == [edge.target for edge in drawn.edges]
    tips = [route[-1] for route in geometry.routes]
    assert len(set(tips)) == len(tips)
    for edge, (x, y) in zip(excerpt.edges, tips, strict=True):
        box = geometry.boxes[edge.target]
        assert box.left < x < box.right
        assert -0.01 <= box.top - y <= 12
    assert picks(checked(network_figure(drawn)), "nodes", Gesture.CHOOSE) == [node.key for node in drawn.nodes]


def test_a_chain_stands_upright_and_flows_down():
    boxes = list(arrange(excerpt_around(network(6, chain(6)), "n0")).boxes.values())
    assert len({box.x for box in boxes}) == 1
    assert all(upper.bottom < lower.top for upper, lower in pairwise(boxes))


def test_a_missing_source_is_named():
    excerpt = excerpt_around(network(1, [(7, 0)]), "n0")
    assert [(node.op, node.name) for node in excerpt.nodes] == [("Add", "n0"), ("missing", "n7")]


def test_a_far_edge_becomes_a_stub_that_goes_to_its_source():
    assert picks(checked(network_figure(network(60, [*chain(60), (0, 59)]))), "nodes", Gesture.GO_TO) == ["n0"]


def test_a_small_graph_is_all_in_view_with_no_overview():
    figure = checked(network_figure(network(6, chain(6))))
    assert all(in_view(figure, f"n{index}") for index in range(6))
    assert not list(figure.select_traces({"name": "overview"}))


def test_a_deep_graph_opens_on_its_focus_and_a_click_does_not_move_it():
    deep = network(100, chain(100))
    before, after = (checked(network_figure(deep, chosen, ["n70", "n74", "n3"])) for chosen in ("n70", "n72"))
    assert [in_view(before, key) for key in ("n70", "n74", "n3")] == [True, True, False]
    assert before.layout == after.layout
    assert len(picks(before, "overview", Gesture.GO_TO)) == 100


@pytest.mark.parametrize(
    "links",
    [
        chain(3000),
        chain(3000) + [(0, index) for index in range(2, 3000)],
        [(index, 1500) for index in range(3000)],
        [(1500, index) for index in range(3000)],
        [(a, b) for a in range(1460, 1540) for b in range(1460, 1540)],
        [],
    ],
    ids=["chain", "shared tensor", "fan in", "fan out", "all to all", "lone nodes"],
)
def test_a_large_graph_shows_a_neighbourhood_and_an_overview_of_all(links):
    figure = checked(network_figure(network(3000, links), "n1500", ["n1500"]))
    assert in_view(figure, "n1500")
    assert len(trace(figure, "nodes").x) <= MAX_WHOLE_NODES
    places = picks(figure, "overview", Gesture.GO_TO)
    assert "n1500" in places
    assert 100 < len(places) < 500


def test_a_ladder_is_drawn_without_a_crossing_however_it_is_numbered():
    left, right = [0, 5, 2, 7], [6, 1, 4, 3]
    rungs = zip(left, right[1:], strict=False)
    [part] = layered_parts(8, (*pairwise(right), *rungs, *pairwise(left)))
    assert [part.spots[node].layer for node in left + right] == [0, 1, 2, 3] * 2
    assert len({part.spots[a].across < part.spots[b].across for a, b in zip(left, right, strict=True)}) == 1


def test_the_layout_is_reused_when_only_labels_change():
    checked(network_figure(network(9, chain(9), "before")))
    misses = layered_parts.cache_info().misses
    checked(network_figure(network(9, chain(9), "after")))
    assert layered_parts.cache_info().misses == misses


def test_names_stay_text():
    tag = "<a href=x>y</a>"
    node = Node("key", tag, tag, Group(tag, "#dddddd"), (tag,), (tag,))
    text = str(checked(network_figure(Network((node,), (Edge("key", "key", port=tag), Edge(tag, "key"))))).to_dict())
    assert "<a href" not in text
    assert "&lt;a href=x&gt;" in text
