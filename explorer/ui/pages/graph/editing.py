"""The forms that change the chosen node, and the graph's axes."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.graph.builder import axis_edits, node_edits
from explorer.core.graph.builder.inference import dims_of, packed
from explorer.core.graph.builder.palette import dtype_choices, input_count, operator_choices
from explorer.core.graph.case import GraphCase, Node, Tensor
from explorer.core.graph.checks.target import CHIP_TITLES
from explorer.core.graph.operators import GATHER
from explorer.core.lowering.scheduler.roles import Role
from explorer.core.lowering.templates import Template
from explorer.core.view.view import View
from explorer.core.words import counted
from explorer.figures.graph.drawing import port_name
from explorer.ui.pages.graph.nearby import tensors_near
from explorer.ui.pages.graph.viewing import GraphDocument, viewing_of
from explorer.ui.state.draft import as_text
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.editor import Editor
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.network_chart import Cursor
from explorer.ui.widgets.parsers import Parser, expressions, integer, names
from explorer.ui.widgets.text import show_caption

MAX_INPUT_FIELDS = 12
MAX_AXIS_FIELDS = 24


def show_editing(document: GraphDocument, position: int | None) -> None:
    if position is None:
        show_caption("Click a node to edit it.")
        return
    node: Node = document.case.nodes[position]
    cursor = viewing_of(document).cursor
    output = min(cursor.output, max(len(node.outputs) - 1, 0))
    editor = Editor(document, f"{position}-{output}")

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
        editor.text("name", "Name", lambda case: case.nodes[position].name, rename)
    with op_column:
        editor.choice("op", "Operator", node.op, operator_choices(document.case), set_op, accept_new_options=True)
    _input_fields(editor, position, node)
    _output_fields(editor, position, node, cursor)
    with st.container(horizontal=True, gap="xsmall"):
        tip = "Infer the dtype and the view from the inputs."
        editor.button("infer", "Infer view", lambda case: node_edits.infer_again(case, position, output), help=tip)
        editor.button("delete", "Delete node", delete, help="Its consumers get its first input instead.")
    editor.show_refusal("infer")
    editor.show_refusal("delete")
    show_lazy_expander(document, "More", lambda: _more_fields(editor, position, node, output))


def _more_fields(editor: Editor[GraphCase], position: int, node: Node, output: int) -> None:
    _list_field(editor, position, node, output, "vectorized_axes", names)
    _list_field(editor, position, node, output, "vectorized_strides", expressions)
    editor.button("output", "Add an output", lambda case: node_edits.infer_again(case, position, len(node.outputs)))
    _annotation_fields(editor, position, node)


def show_chip(document: GraphDocument) -> None:
    def set_chip(case: GraphCase, platform: str) -> GraphCase:
        return case.changed(platform=platform)

    chips = list(CHIP_TITLES)
    Editor(document).choice("platform", "Chip", document.case.platform, chips, set_chip, format_func=CHIP_TITLES.get)


def show_axes(document: GraphDocument) -> None:
    axes, editor = document.case.axes, Editor(document)
    show_caption("A size is a number, or an expression such as 2*s0. The tensors on an axis follow it.")
    for position in range(len(axes[:MAX_AXIS_FIELDS])):
        _axis_row(editor, position)
    if axes[MAX_AXIS_FIELDS:]:
        show_caption(f"The JSON tab has {counted(len(axes) - MAX_AXIS_FIELDS, 'more axis', 'more axes')}.")
    taken = {axis.name for axis in axes}
    name = next(name for number in range(len(axes) + 1) if (name := f"z{number}") not in taken)
    editor.button("add-axis", "Add axis", lambda case: axis_edits.add_axis(case, name, 16))


def _axis_row(editor: Editor[GraphCase], position: int) -> None:
    def name(case: GraphCase) -> str:
        return case.axes[position].name

    def size(case: GraphCase) -> str:
        return str(case.axes[position].size)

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


def _input_fields(editor: Editor[GraphCase], position: int, node: Node) -> None:
    tensors = tensors_near(editor.document.case, position)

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

        editor.text(
            "gather-axis", "Gather axis", lambda case: str(case.nodes[position].attrs.get("axis", "")), set_axis
        )


def _output_fields(editor: Editor[GraphCase], position: int, node: Node, cursor: Cursor) -> None:
    output = min(cursor.output, max(len(node.outputs) - 1, 0))

    def set_dtype(case: GraphCase, dtype: str) -> GraphCase:
        return node_edits.set_output(case, position, output, {"dtype": dtype})

    if node.outputs[1:]:
        key, numbers = editor.document.view.key(f"output-{position}"), range(len(node.outputs))
        bound(st.selectbox, "Output", key, output, partial(setattr, cursor, "output"), options=numbers)
    _list_field(editor, position, node, output, "sizes", expressions)
    _list_field(editor, position, node, output, "strides", expressions)
    dtype_column, axes_column = st.columns([4, 5], gap="xsmall")
    with dtype_column:
        dtypes = dtype_choices(editor.document.case, node.op, node.inputs) if output == 0 else COMMON_DTYPES
        editor.choice("dtype", "Dtype", _tensor(node, output).dtype, dtypes, set_dtype)
    with axes_column:
        _list_field(editor, position, node, output, "axes", names)


def _list_field(editor: Editor[GraphCase], position: int, node: Node, output: int, field: str, parse: Parser) -> None:
    def reader(name: str) -> Callable[[GraphCase], str]:
        return lambda case: as_text(getattr(_tensor(case.nodes[position], output), name) or None)

    def override(case: GraphCase, text: str) -> GraphCase:
        tensor, fields = _tensor(case.nodes[position], output), {field: parse(text)}
        if field == "strides" and not text:
            fields[field] = View.row_major(tensor.sizes).strides
        elif (typed := editor.typed("strides", reader("strides"))) and typed.text.strip():
            fields.setdefault("strides", tensor.strides)  # Typed ones stay, even if they are row-major.
        return node_edits.set_output(case, position, output, fields)

    dims = dims_of(_tensor(node, output))
    follows = field == "strides" and bool(dims) and dims == packed(dims)
    editor.text(field, field.replace("_", " ").capitalize(), reader(field), override, follows=follows)


def _annotation_fields(editor: Editor[GraphCase], position: int, node: Node) -> None:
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

        outer, axes = str(places.get("outer") or "") or None, [axis.name for axis in editor.document.case.axes]
        editor.choice("outer", "Outer axis", outer, axes, set_outer, index=None, placeholder="none")


def _tensor(node: Node, output: int) -> Tensor:
    return node.outputs[output] if node.outputs else Tensor()
