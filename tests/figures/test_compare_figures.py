from itertools import pairwise

import pytest

from explorer.core.analysis import analyze
from explorer.core.compare.comparison import Comparison
from explorer.figures.compare import changes_network, fork_figure
from explorer.figures.network.figure import network_figure
from explorer.figures.summary import summary_figure
from explorer.figures.theme import ALARM, GOOD
from explorer.formats.data_frames import data_frame
from explorer.formats.samples import load_sample, sample_paths
from tests.core.test_compare import compared, gather, graph
from tests.drawn import checked


def test_drawing_holds_both_graphs_with_their_own_nodes_and_arrows_marked():
    before = graph("one", ("abs", "Abs", "x"), ("store", "Store", "abs"))
    after = graph("two", ("exp", "Exp", "x"), ("store", "Store", "exp"))
    for node in before["nodes"] + after["nodes"]:
        node["outputs"] = [{}]
    network = changes_network(compared(before, after))
    assert {node.key: node.group.symbol for node in network.nodes} == {"x": "", "abs": "−", "exp": "+", "store": "≠"}
    marks = {(edge.source, edge.target): edge.mark for edge in network.edges}
    assert marks == {("x", "abs"): ALARM, ("abs", "store"): ALARM, ("x", "exp"): GOOD, ("exp", "store"): GOOD}


@pytest.mark.parametrize("kind", ["graph", "memory"])
def test_unrelated_and_broken_graphs_draw_together(kind):
    for names in pairwise(list(sample_paths(kind))[::4]):
        comparison = Comparison(*(analyze(load_sample(name)) for name in names))
        network = changes_network(comparison)
        assert {node.key for node in network.nodes} == {*comparison.keyed_nodes[0], *comparison.keyed_nodes[1]}
        assert checked(network_figure(network)).data


def test_lines_leave_the_middle_at_the_parting():
    comparison = compared(gather(2), gather(6))
    before, after = checked(fork_figure(comparison)).data
    assert (before.y[comparison.parting], after.y[comparison.parting], before.y[0], after.y[0]) == (1, -1, 0, 0)


def test_summary_counts_every_case_and_keeps_a_rare_failure_in_view():
    rows = [(f"fine {number}", "good") for number in range(20)] * 2 + [("rare", "failing")]
    [bars] = checked(summary_figure(data_frame([("group", "tone"), *rows]))).data
    assert bars.customdata[1:] == (*(f"fine {number}" for number in range(11)), "")
    assert (bars.customdata[0], bars.x[0], sum(bars.x)) == ("rare", 1, 41)
