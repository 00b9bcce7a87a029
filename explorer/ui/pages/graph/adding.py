"""The form that adds a node behind the chosen one, or on one of its edges."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import streamlit as st

from explorer.core.graph.builder import node_edits
from explorer.core.graph.builder.inference import SPANNING_OPS, TYPED_OPS, Recipe, collapses_axes
from explorer.core.graph.builder.palette import dtype_choices, input_count, operator_choices
from explorer.core.graph.builder.propagation import by_name, tensors_named
from explorer.core.graph.case import GraphCase
from explorer.core.graph.operators import GATHER, INDEX_DTYPES
from explorer.core.tensor_names import tensor_name
from explorer.core.words import shortened
from explorer.ui.pages.graph.nearby import tensors_near
from explorer.ui.pages.graph.viewing import GraphDocument, viewing_of
from explorer.ui.widgets.controls import bound, text_control
from explorer.ui.widgets.editor import Editor

KERNEL_INPUT, KERNEL_OUTPUT = "Input (Data and Load)", "Output (Store and Output)"
FIRST_OPERATOR = "Abs"
MAX_EDGES_OFFERED = 50


def show_adding(document: GraphDocument, position: int | None) -> None:
    case: GraphCase = document.case
    cursor = viewing_of(document).cursor
    chosen = None if position is None else tensor_name(case.nodes[position].name, cursor.output)
    controls = document.aside
    op = controls.values.get("operator", FIRST_OPERATOR) if case.nodes else KERNEL_INPUT
    offered = list(dict.fromkeys([KERNEL_INPUT, KERNEL_OUTPUT, *operator_choices(case), op]))
    look = {"options": offered, "accept_new_options": True, "disabled": not case.nodes}
    bound(
        st.selectbox,
        "Operator",
        controls.key("operator"),
        op,
        lambda name: controls.values.update(operator=name or op),
        **look,
    )
    # The other choices start afresh for each operator and chosen node.
    key = controls.key(f"new-{op}-{chosen}-{document.revision}")
    tensors = tensors_near(case, position or 0)
    inputs = _input_fields(key, op, _likely_inputs(case, op, chosen), tensors)
    recipe = _recipe_fields(key, op, case, inputs)
    feeds = _place_field(key, case, inputs[0]) if inputs and op != KERNEL_OUTPUT else []
    suggested = node_edits.free_name(case, {KERNEL_INPUT: "x", KERNEL_OUTPUT: "y"}.get(op, op))

    def add(case: GraphCase) -> GraphCase:
        name = controls.values.get("new-name", "").strip() or suggested
        if op == KERNEL_INPUT:
            case = node_edits.add_input(case, name, recipe)
            name = case.nodes[-1].name
        elif op == KERNEL_OUTPUT:
            case = node_edits.add_output(case, name, inputs[0])
        else:
            case = node_edits.add_node(case, name, recipe, inputs, feeds)
        cursor.go_to([name])
        controls.values |= {"operator": op, "new-name": ""}
        return case

    editor = Editor(document)
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        text_control(controls, "new-name", "Name", placeholder=suggested)
        editor.button("add", "Add node", add, type="primary", disabled=op == KERNEL_OUTPUT and not inputs)
    editor.show_refusal("add")


def _likely_inputs(case: GraphCase, op: str, chosen: str | None) -> list[str]:
    """Return the chosen tensor, then the latest that nothing reads yet. A gather's index is the integer one."""
    read = {chosen, *(tensor for node in case.nodes for tensor in node.inputs)}
    loose = [node.name for node in reversed(case.nodes) if node.name not in read and node.op != "Output"]
    likely = [chosen, *loose] if chosen else loose
    if op != GATHER:
        return likely
    nodes = by_name(case.nodes)
    return sorted(likely[:2], key=lambda name: any(each.dtype in INDEX_DTYPES for each in tensors_named([name], nodes)))


def _input_fields(key: str, op: str, likely: Sequence[str], tensors: Sequence[str]) -> list[str]:
    count = {KERNEL_INPUT: 0, "Concat": 2}.get(op, input_count(op))
    count = 1 if count is None else count
    labels = (
        ["Gather from", "Index"] if op == GATHER else ["After", "Second input", "Third input", "Fourth input"][:count]
    )
    positions = [tensors.index(name) for name in likely[:count] if name in tensors] or [0]
    names = [
        st.selectbox(label, tensors, position, key=f"{key}-{label}", accept_new_options=True)
        for label, position in zip(labels, cycle(positions))
    ]
    return [name for name in names if name]


def _recipe_fields(key: str, op: str, case: GraphCase, inputs: Sequence[str]) -> Recipe:
    recipe, declared = Recipe(op), list(dict.fromkeys(axis.name for axis in case.axes))
    given = [axis for tensor in tensors_named(inputs[:1], by_name(case.nodes)) for axis in dict.fromkeys(tensor.axes)]

    def axes_field(label: str, axes: Sequence[str], default: Sequence[str], tip: str) -> tuple[str, ...]:
        return tuple(
            st.multiselect(label, axes, default, key=f"{key}-{label}-{inputs[:1]}", help=tip, placeholder="none")
        )

    if op in TYPED_OPS or op == KERNEL_INPUT:
        dtypes = dtype_choices(case, "Load" if op == KERNEL_INPUT else op, inputs)
        recipe = replace(recipe, dtype=st.selectbox("Dtype", dtypes, key=f"{key}-dtype"))
    if op in SPANNING_OPS or op == KERNEL_INPUT:
        axes = axes_field("Axes", declared, declared, "Outermost first. Change the sizes afterwards, under Edit.")
        tip = "These get size 1 and stride 0, as the ids of an embedding do along its rows. Follow it with a Broadcast."
        return replace(recipe, axes=axes, collapsed=axes_field("Constant along", axes, [], tip))
    if op == "Transpose":
        return replace(recipe, axes=axes_field("New order", given, given[:-2] + given[:-3:-1], "Outermost first."))
    if collapses_axes(op):
        return replace(recipe, collapsed=axes_field("Reduce over", given, given[-1:], "These get size 1 and stride 0."))
    if op == GATHER and given:
        return replace(recipe, gather_axis=given.index(st.selectbox("Along", given, key=f"{key}-axis-{inputs[0]}")))
    return recipe


def _place_field(key: str, case: GraphCase, tensor: str) -> list[node_edits.Use]:
    if not (uses := node_edits.uses_of(case, tensor)):
        return []
    places = {f"On all its edges ({len(uses):,})": uses} if uses[1:] else {}
    for position, port in uses[:MAX_EDGES_OFFERED]:
        consumer = case.nodes[position]
        which = f", input {port}" if consumer.inputs[1:] else ""
        places[f"On the edge to {shortened(consumer.name, 30)}{which}"] = [(position, port)]
    places["On a new branch"] = []
    return places[st.selectbox("Place", places, key=f"{key}-place-{tensor}")]
