"""The Memory page's sidebar: the node, one of its tensors, and its flags."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.core.analysis import analyze
from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.memory.case import FUSION_STRIDES, SLICE_DIM, MemoryCase, Port
from explorer.core.memory.edits import (
    with_attribute,
    with_input_added,
    with_input_removed,
    with_list_entry,
    with_node_renamed,
    with_tensor,
    with_tensor_deleted,
)
from explorer.core.memory.values import Constraint, Mode, StrideSource
from explorer.core.words import shortened
from explorer.figures.memory.lanes import Blame, Lane
from explorer.ui.pages.memory.focus import Focus, MemoryDocument
from explorer.ui.state.draft import as_text
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.editor import Editor
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.parsers import Parser, integer, integers
from explorer.ui.widgets.text import show_caption

MAX_OPTIONS = 2000
_FLAG_LABELS = {
    Constraint.CONTINUOUS_INPUT: "Continuous inputs",
    Constraint.CONTINUOUS_OUTPUT: "Continuous outputs",
    Constraint.CONCAT: "Phony concat",
    Constraint.SPLIT: "Phony split",
}


def show_form(document: MemoryDocument) -> None:
    focus = Focus(document)
    if (node := focus.marks.node) is None:
        return
    editor = Editor(document, f"node-{node}")
    _layout_choice(focus, node)
    if lane := focus.lane:
        _lane_choice(focus)
        if lane.row.tensor:
            _tensor_fields(Editor(document, "tensor-{}-{}".format(*lane.row.tensor)), focus, lane, lane.row.tensor)
    _input_buttons(editor, focus, node)
    show_lazy_expander(document, "Flags of the node", lambda: _flag_fields(editor, node), is_in_use=not focus.layout)


def _layout_choice(focus: Focus, node: int) -> None:
    keys, layout = list(focus.statuses)[:MAX_OPTIONS], focus.layout
    if layout and layout.key not in keys:
        keys.append(layout.key)
    labels = []
    for position, (each, constraint) in enumerate(keys, start=1):
        symbol, name = focus.statuses[each, constraint].state.symbol, shortened(focus.wiring.nodes[each].name, 80)
        labels.append(f"{position}. {symbol} {name} ({constraint.side}s)")
    chosen = keys.index(layout.key) if layout else None
    if labels:
        _choice("Constrained node", labels, chosen, lambda position: focus.choose_node(*keys[position]))
    if layout is None:
        show_caption(f"Editing the node {shortened(focus.wiring.nodes[node].name)!r}, which has no constraint here.")


def _lane_choice(focus: Focus) -> None:
    lanes, chosen = focus.unfolded.lanes, focus.marks.lane or 0
    first = chosen - chosen % MAX_OPTIONS
    labels = []
    for lane in lanes[first : first + MAX_OPTIONS]:
        name = shortened(focus.wiring.name(lane.row.tensor), 80) if lane.row.tensor else "none"
        owner = "" if lane.layout is focus.layout else f" of {shortened(focus.wiring.nodes[lane.layout.node].name, 80)}"
        labels.append(f"{'✖ ' * (lane.blame is Blame.GUILTY)}{name} ({lane.role}{owner})")
    _choice("Tensor", labels, chosen - first, lambda position: focus.choose_lane(first + position))


def _choice(label: str, options: list[str], chosen: int | None, choose: Callable[[int], None]) -> None:
    """The options are the labels themselves, so that the box follows when an edit changes one."""

    def commit(option: str | None) -> None:
        if option is not None:
            choose(options.index(option))

    value = None if chosen is None else options[chosen]
    bound(st.selectbox, label, f"memory-choice-{label}", value, commit, options=options, placeholder="Search by name")


def _tensor_fields(editor: Editor[MemoryCase], focus: Focus, lane: Lane, port: Port) -> None:
    node = editor.document.case.nodes[port.node]
    tensor = node.outputs[port.number]

    def tensor_field(name: str, parse: Parser, tip: str) -> None:
        def edit(case: MemoryCase, value: object) -> MemoryCase:
            return with_tensor(case, port, **{name: value})

        _field(
            editor,
            name.capitalize(),
            lambda case: getattr(case.nodes[port.node].outputs[port.number], name),
            parse,
            edit,
            tip,
        )

    def rename(case: MemoryCase, name: str) -> MemoryCase:
        case = with_node_renamed(case, port.node, name)
        for cursor in (focus.marks.cursor, focus.marks.whole):
            cursor.chosen = name if cursor.chosen == node.name else cursor.chosen
        return case

    left, right = st.columns(2, gap="xsmall")
    with left:
        editor.text(
            "name",
            "Name",
            lambda case: case.nodes[port.node].name,
            rename,
            help="The name of the node that produces the tensor.",
        )
    with right:
        editor.choice(
            "dtype", "Dtype", tensor.dtype, COMMON_DTYPES, lambda case, dtype: with_tensor(case, port, dtype=dtype)
        )
    left, right = st.columns(2, gap="xsmall")
    with left:
        tensor_field("offset", integer, "Where the tensor starts, in bytes. A sum such as 1048576 + 512 works too.")
    with right:
        tensor_field("size", integer, "The size that GE recorded: usually the data, rounded up to 32, plus 32.")
    tensor_field("shape", integers, f"The shape, in {tensor.dtype} elements. It sets the stride in a concat or split.")
    if lane.index is not None and lane.layout.mode is Mode.OFFSET_LIST:

        def set_entry(case: MemoryCase, entry: int | None) -> MemoryCase:
            return with_list_entry(case, port, lane.layout.constraint, entry or 0)

        def entry_in(case: MemoryCase) -> int | None:
            decision = focus.decision if case is editor.document.case else analyze(case).decision
            layout = decision.layouts.get(lane.layout.key)
            return next((row.entry for row in layout.rows if row.tensor == port), None) if layout else None

        _field(editor, "List entry", entry_in, integer, set_entry, "Its distance from the base, in bytes.")
    if lane.row.stride_source is StrideSource.FUSION:

        def set_strides(case: MemoryCase, strides: object) -> MemoryCase:
            return with_attribute(case, port.node, FUSION_STRIDES, strides)

        tip = f"`{FUSION_STRIDES}` of the producer: a stride for each of its outputs."
        _field(
            editor,
            "Fusion strides",
            lambda case: case.nodes[port.node].attrs.get(FUSION_STRIDES),
            integers,
            set_strides,
            tip,
        )
    tip = "Remove the tensor from the graph and from every node that reads it."
    editor.button("delete", "Delete tensor", partial(with_tensor_deleted, tensor=port), width="stretch", help=tip)
    editor.show_refusal("delete")


def _field(
    editor: Editor[MemoryCase],
    label: str,
    read: Callable[[MemoryCase], object],
    parse: Parser,
    edit: Callable[[MemoryCase, Any], MemoryCase],
    tip: str,
) -> None:
    def change(case: MemoryCase, text: str) -> MemoryCase:
        return edit(case, parse(text) if text else None)

    editor.text(label, label, lambda case: as_text(read(case)), change, help=tip, live=True)


def _input_buttons(editor: Editor[MemoryCase], focus: Focus, node: int) -> None:
    lane = focus.lane
    owner = lane.layout.node if lane else node
    number = lane.index if lane and lane.layout.constraint.on_inputs else None
    if number is None and (inputs := len(focus.wiring.sources[owner])):
        number = inputs - 1

    def add(case: MemoryCase) -> MemoryCase:
        case = with_input_added(case, owner)
        focus.marks.cursor.go_to([case.nodes[-1].name, case.nodes[owner].name])
        return case

    with st.container(horizontal=True, gap="xsmall"):
        tip = "A new tensor like the last input, right after it."
        editor.button("add-input", "Add input", add, width="stretch", help=tip)
        editor.button(
            "remove-input",
            "Remove input" if number is None else f"Remove input {number}",
            lambda case: with_input_removed(case, owner, number or 0),
            width="stretch",
            disabled=number is None,
        )
    editor.show_refusal("add-input")


def _flag_fields(editor: Editor[MemoryCase], node: int) -> None:
    attrs = editor.document.case.nodes[node].attrs

    def set_flag(flag: str, case: MemoryCase, is_set: bool) -> MemoryCase:
        return with_attribute(case, node, flag, is_set or None)

    for constraint, label in _FLAG_LABELS.items():
        flag = constraint.flag
        editor.field(st.checkbox, flag, label, bool(attrs.get(flag)), partial(set_flag, flag), help=f"`{flag}`")

    def set_slice_dim(case: MemoryCase, dim: int | None) -> MemoryCase:
        return with_attribute(case, node, SLICE_DIM, dim)

    tip = f"`{SLICE_DIM}`: the dimension on which a concat joins or a split cuts. It is 0 if empty."
    _field(editor, "Slice dimension", lambda case: case.nodes[node].attrs.get(SLICE_DIM), integer, set_slice_dim, tip)
