import pytest

from explorer.core.analysis import analyze
from explorer.core.lowering.templates import Template
from explorer.figures.graph.colouring import Colouring, colourings
from explorer.figures.graph.drawing import graph_network
from explorer.figures.graph.scene import Scene
from explorer.formats.samples import load_sample
from tests.conformance import read_vectors


def opening(name):
    return Scene.opening(analyze(load_sample(name)))


def marks(scene):
    network = graph_network(scene, Colouring.FINDINGS)
    nodes = [node.name for node in network.nodes if node.mark]
    return nodes, [(edge.source, edge.target) for edge in network.edges if edge.mark]


def titles(scene, colouring, *names):
    groups = {node.name: node.group.title for node in graph_network(scene, colouring).nodes}
    return [groups[name] for name in names]


def finding(scene, code):
    return next(each for each in scene.report.findings if each.code == code)


def test_a_failing_graph_opens_on_its_guilty_nodes_and_the_edge_between_them():
    scene = opening("refused_reduce_ending")
    assert scene.start[0] == "mean"
    assert marks(scene) == (["mean", "scale"], [("mean", "scale")])


def test_each_structural_fault_marks_its_own_nodes_and_edges():
    scene = opening("broken_structure")
    assert marks(scene)[0] == ["y", "y"]
    assert marks(scene.on_finding(finding(scene, "graph.cycle"))) == (
        ["add", "relu"],
        [("relu", "add"), ("add", "relu")],
    )
    assert marks(scene.on_finding(finding(scene, "graph.unknown_input"))) == (["scaled"], [("scale_load", "scaled")])


def test_a_refused_candidate_shows_what_refused_it_and_its_finding_chooses_it():
    scene = opening("embedding_layer_norm")
    assert (scene.template, marks(scene)) == (Template.SIMT, ([], []))
    assert marks(scene.on_candidate(Template.SK))[0] == ["mean", "variance"]
    assert scene.on_finding(finding(scene, "graph.sk_topology")).template is Template.SK
    assert marks(opening("refused_dtype").on_candidate(Template.SK))[0] == ["table_load"]


def test_the_rewritten_graph_has_the_cast_behind_the_gather():
    written = opening("embedding_hoisted_cast")
    rewritten = Scene(written.report, Template.SIMT, rewritten=True)
    assert (written.nodes["upcast"].inputs, rewritten.nodes["upcast"].inputs) == (("table_load",), ("gather",))
    assert "upcast" in marks(rewritten)[0]


def test_regions_tell_the_index_the_chains_and_the_post_reduce_apart():
    names = ("table_load", "ids_wide", "residual", "squared", "energy")
    expected = ["input", "index", "chain to hidden_store", "chain to the reduction", "post-reduce"]
    assert titles(opening("multi_output_fusion"), Colouring.REGION, *names) == expected


def test_roles_follow_the_candidate_and_layouts_do_not():
    scene = opening("template_embedding")
    simd = scene.on_candidate(Template.SIMD)
    assert titles(scene, Colouring.ROLE, "table_load", "gather") == ["input in GM", "launches threads"]
    assert titles(simd, Colouring.ROLE, "table_load", "gather") == ["prepares the input", "no role"]
    assert titles(simd, Colouring.LAYOUT, "ids", "ids_load", "ids_wide") == ["no view", "compact broadcast", "dense"]


def test_edges_name_the_gathers_inputs_and_carry_their_tensors():
    network = graph_network(opening("template_embedding"), Colouring.LAYOUT)
    labels = {node.key: node.outputs for node in network.nodes}
    ports = {edge.port: labels[edge.source][edge.output] for edge in network.edges if edge.target == "gather"}
    assert ports == {"input": "f16 [1000, 128] / [128, 1]", "index": "i64 [64, 128] / [128, 1]"}


@pytest.mark.parametrize(
    ("text", "found"),
    [(" MEAN", ["mean", "variance", "mean_wide"]), ("indirect", ["gather"]), ("nothing", []), ("", [])],
)
def test_search_finds_names_and_operators_with_whole_matches_first(text, found):
    assert opening("embedding_layer_norm").search(text) == found


def test_every_candidate_of_every_vector_shows_its_refusal_and_takes_each_colouring():
    for vector in read_vectors("graph"):
        report = analyze(vector["case"])
        if report.case is None:
            continue
        for template, candidate in Scene(report).candidates.items():
            scene = Scene(report, rewritten=True).on_candidate(template)
            assert scene.lowering or scene.finding.code == candidate.objection.what.code
            for colouring in colourings(scene):
                assert len(graph_network(scene, colouring).nodes) == len(candidate.rewrite.graph.nodes)
