from tests.gathers import finding, graph, node, operands


def test_all_structural_faults_are_reported_at_once_each_on_its_node():
    report = graph(
        *operands(),
        node("x", "Data"),
        node("lost", "Abs", "x_lod"),
        node("port", "Abs", "x_load:1"),
        node("ping", "Add", "x_load", "pong"),
        node("pong", "Abs", "ping"),
        node("loop", "Abs", "loop"),
        node("stray", "Abs", "x_load", axes=("row", "depth")),
        node("short", "Abs", "x_load", view=((4, 3), (1,))),
        node("nameless", "Abs", "x_load", axes=("row",)),
        node("boss", "Abs", "x_load", role="leader"),
        node("gather", "IndirectLoad", "x_load", "ids_load", axis=1, template="cube", template_axes=["row"]),
    )
    assert report.status == "invalid"
    assert [(each.code.removeprefix("graph."), each.subject, each.related) for each in report.findings] == [
        ("repeated_name", "x", ()),
        ("unknown_input", "lost", ()),
        ("unknown_input", "port", ("x_load",)),
        ("cycle", "ping", ("pong",)),
        ("cycle", "loop", ()),
        ("unknown_axis", "stray", ()),
        ("lengths_differ", "short", ()),
        ("lengths_differ", "nameless", ()),
        ("bad_annotation", "boss", ()),
        ("bad_annotation", "gather", ()),
        ("bad_annotation", "gather", ()),
    ]
    assert "did you mean 'x_load'?" in report.findings[1].message
    assert len(report.case.nodes) == 15
    assert report.result["tensors"]["stray"] == {"layout": "dense", "stride_mask": 3}


def test_a_name_repeated_downstream_is_no_cycle():
    report = graph(node("x", "Data"), node("load", "Load", "x"), node("x", "Abs", "load"))
    assert [each.code for each in report.findings] == ["graph.repeated_name"]


def test_a_cycle_through_the_first_of_two_namesakes_is_found():
    report = graph(node("x", "Abs", "y"), node("y", "Abs", "x"), node("x", "Data"))
    assert [each.code for each in report.findings] == ["graph.repeated_name", "graph.cycle"]


def test_nodes_need_not_come_in_dependency_order():
    nodes = [
        *operands(),
        node("gather", "IndirectLoad", "x_load", "ids_load", axis=1),
        node("store", "Store", "gather"),
    ]
    assert graph(*reversed(nodes)).result["candidates"]["simt"]["policy"] == "static_inner"


def test_a_long_cycle_is_one_finding_with_a_short_message():
    report = graph(*(node(f"n{number}", "Abs", f"n{(number + 1) % 3000}") for number in range(3000)))
    cycle = finding(report, "graph.cycle")
    assert len(cycle.related) == 2999
    assert cycle.message.endswith("and 2,994 more.")


def test_every_tensor_is_classified_in_a_graph_with_no_gather():
    report = graph(
        node("x", "Data"),
        node("padded", "Load", "x", view=((4, 3), (8, 1))),
        node("bias", "Load", "x", view=((4, 3), (0, 1))),
        node("swapped", "Load", "x", view=((4, 3), (1, 4))),
        node("product", "MatMul", "padded", "swapped"),
    )
    assert (report.status, report.result["indirect_load"]) == ("ok", None)
    assert report.result["tensors"] == {
        "padded": {"layout": "strided", "stride_mask": 3},
        "bias": {"layout": "zero_stride_compact", "stride_mask": 2},
        "swapped": {"layout": "unsupported", "stride_mask": 3},
        "product": {"layout": "dense", "stride_mask": 3},
    }
