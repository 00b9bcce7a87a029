"""The forms that change the chosen node, and the graph's axes."""

from functools import partial

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.graph.builder import axis_edits, node_edits
from explorer.core.graph.builder.palette import dtype_choices, input_count, operator_choices
from explorer.core.graph.case import GraphCase, Node, Tensor
from explorer.core.graph.checks.target import CHIP_TITLES
from explorer.core.graph.operators import GATHER
from explorer.core.lowering.scheduler.roles import Role
from explorer.core.lowering.templates import Template
from explorer.figures.graph.drawing import port_name
from explorer.ui.pages.graph.nearby import tensors_near
from explorer.ui.pages.graph.viewing import viewing_of
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.editor import Editor
from explorer.ui.widgets.fields import Parser, expressions, integer, names
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.text import show_caption

MAX_INPUT_FIELDS = 12
MAX_AXIS_FIELDS = 24


def show_editing(workspace: Workspace, position: int | None) -> None:
    if position is None:
        show_caption("Click a node to edit it.")
        return
    node: Node = workspace.case.nodes[position]
    cursor = viewing_of(workspace).cursor
    output = min(cursor.output, max(len(node.outputs) - 1, 0))
    editor = Editor(workspace, (position, output))

    def rename(case: GraphCase, name: str) -> GraphCase:
        case = node_edits.rename_node(case, position, name)
        cursor.chosen = name
        return case

    def delete(case: GraphCase) -> GraphCase:
        cursor.chosen = next(iter(node.inputs), None)
        return node_edits.delete_node(case, position)

    def set_op(case: GraphCase, op: str | None) -> GraphCase:
        return node_edits.set_op(case, position, op or node.op)

    name_column, op_column = st.columns(2, gap="xsmall")
    with name_column:
        editor.text("name", "Name", node.name, rename)
    with op_column:
        editor.choice("op", "Operator", node.op, operator_choices(workspace.case), set_op, accept_new_options=True)
    _input_fields(editor, position, node)
    _output_fields(editor, position, node, output)
    with st.container(horizontal=True, gap="xsmall"):
        tip = "Work the dtype and the view out from the inputs."
        editor.button("infer", "Infer view", lambda case: node_edits.infer_again(case, position, output), help=tip)
        editor.button("delete", "Delete node", delete, help="Its consumers get its first input instead.")
    editor.show_refusal("infer")
    editor.show_refusal("delete")
    show_lazy_expander(workspace.page, "More", lambda: _more_fields(editor, position, node, output))


def _more_fields(editor: Editor, position: int, node: Node, output: int) -> None:
    _list_field(editor, position, node, output, "vectorized_axes", names)
    _list_field(editor, position, node, output, "vectorized_strides", expressions)
    editor.button("output", "Add an output", lambda case: node_edits.infer_again(case, position, len(node.outputs)))
    _annotation_fields(editor, position, node)


def show_chip(workspace: Workspace) -> None:
    def set_chip(case: GraphCase, platform: str) -> GraphCase:
        return case.changed(platform=platform)

    chips = list(CHIP_TITLES)
    Editor(workspace).choice("platform", "Chip", workspace.case.platform, chips, set_chip, format_func=CHIP_TITLES.get)


def show_axes(workspace: Workspace) -> None:
    axes, editor = workspace.case.axes, Editor(workspace)
    show_caption("A size is a number, or an expression such as 2*s0. The tensors on an axis follow it.")
    for position, axis in enumerate(axes[:MAX_AXIS_FIELDS]):
        _axis_row(editor, position, axis.name, str(axis.size))
    if axes[MAX_AXIS_FIELDS:]:
        show_caption(f"The other {len(axes) - MAX_AXIS_FIELDS:,} axes are under JSON.")
    taken = {axis.name for axis in axes}
    name = next(name for number in range(len(axes) + 1) if (name := f"z{number}") not in taken)
    editor.button("add-axis", "Add axis", lambda case: axis_edits.add_axis(case, name, 16))


def _axis_row(editor: Editor, position: int, name: str, size: str) -> None:
    def rename(case: GraphCase, text: str) -> GraphCase:
        return axis_edits.rename_axis(case, position, text)

    def resize(case: GraphCase, text: str) -> GraphCase:
        return axis_edits.resize_axis(case, position, text)

    name_column, size_column, delete_column = st.columns([5, 5, 1], gap="xsmall")
    with name_column:
        editor.text(f"axis-{position}", f"Name of axis {position}", name, rename, label_visibility="collapsed")
    with size_column:
        editor.text(f"size-{position}", f"Size of axis {position}", size, resize, label_visibility="collapsed")
    with delete_column:
        delete = partial(axis_edits.delete_axis, position=position)
        editor.button(f"delete-{position}", ":material/delete:", delete, type="tertiary", help="Delete this axis")
    editor.show_refusal(f"delete-{position}")


def _input_fields(editor: Editor, position: int, node: Node) -> None:
    tensors = tensors_near(editor.workspace.case, position)

    def field(port: int) -> None:
        def rewire(case: GraphCase, tensor: str | None) -> GraphCase:
            return node_edits.rewire(case, (position, port), tensor)

        name, value = port_name(node, port), next(iter(node.inputs[port:]), None)
        label = f"Input {name}" if name.isdigit() else name.capitalize()
        editor.choice(
            f"input-{port}", label, value, tensors, rewire, index=None, placeholder="none", accept_new_options=True
        )

    # An operator that may take any number of inputs always gets a spare field.
    count = input_count(node.op)
    for port in range(min(max(len(node.inputs), len(node.inputs) + 1 if count is None else count), MAX_INPUT_FIELDS)):
        field(port)
    if node.op == GATHER:

        def set_axis(case: GraphCase, text: str) -> GraphCase:
            return node_edits.set_attr(case, position, "axis", integer(text) if text else None)

        editor.text("gather-axis", "Gather axis", str(node.attrs.get("axis", "")), set_axis)


def _output_fields(editor: Editor, position: int, node: Node, output: int) -> None:
    def set_dtype(case: GraphCase, dtype: str) -> GraphCase:
        return node_edits.set_output(case, position, output, {"dtype": dtype})

    if node.outputs[1:]:
        cursor, key = viewing_of(editor.workspace).cursor, editor.workspace.key(f"output-{position}-{output}")
        numbers = range(len(node.outputs))
        st.selectbox(
            "Output", numbers, output, key=key, on_change=lambda: setattr(cursor, "output", st.session_state[key])
        )
    _list_field(editor, position, node, output, "sizes", expressions)
    _list_field(editor, position, node, output, "strides", expressions)
    dtype_column, axes_column = st.columns([4, 5], gap="xsmall")
    with dtype_column:
        dtypes = dtype_choices(editor.workspace.case, node.op, node.inputs) if output == 0 else COMMON_DTYPES
        editor.choice("dtype", "Dtype", _tensor(node, output).dtype, dtypes, set_dtype)
    with axes_column:
        _list_field(editor, position, node, output, "axes", names)


def _list_field(editor: Editor, position: int, node: Node, output: int, field: str, parse: Parser) -> None:
    def override(case: GraphCase, text: str) -> GraphCase:
        return node_edits.set_output(case, position, output, {field: parse(text)})

    value = ", ".join(map(str, getattr(_tensor(node, output), field)))
    editor.text(field, field.replace("_", " ").capitalize(), value, override)


def _annotation_fields(editor: Editor, position: int, node: Node) -> None:
    def field(key: str, label: str, choices: list[str]) -> None:
        def annotate(case: GraphCase, value: str | None) -> GraphCase:
            return node_edits.set_attr(case, position, key, value)

        value = str(node.attrs[key]) if key in node.attrs else None
        editor.choice(key, label, value, choices, annotate, index=None, placeholder="none")

    show_caption("With a template on the gather, only that candidate is tried, with the roles given here.")
    field("role", "Role", [role.value for role in Role])
    if node.op == GATHER:
        field("template", "Template", [template.value for template in Template])
        given = node.attrs.get("template_axes")
        places = given if isinstance(given, dict) else {}

        def set_outer(case: GraphCase, axis: str | None) -> GraphCase:
            return node_edits.set_attr(case, position, "template_axes", places | {"outer": axis})

        outer, axes = str(places.get("outer") or "") or None, [axis.name for axis in editor.workspace.case.axes]
        editor.choice("outer", "Outer axis", outer, axes, set_outer, index=None, placeholder="none")


def _tensor(node: Node, output: int) -> Tensor:
    return node.outputs[output] if node.outputs else Tensor()
