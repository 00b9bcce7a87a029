"""The chosen node: its findings, its tensors, and what the candidate makes of it."""

from html import escape

import streamlit as st

from explorer.core.dtypes import UNDEFINED
from explorer.core.graph.builder.propagation import tensors_named
from explorer.core.graph.case import Node, Tensor
from explorer.core.lowering.scheduler.refusals import OPERAND_NAMES
from explorer.core.lowering.scheduler.roles import BEHAVIOUR_MEANINGS, ROLE_MEANINGS
from explorer.core.lowering.simt.loads import LoadPlan
from explorer.core.lowering.templates import TEMPLATE_TITLES
from explorer.core.tensor_names import tensor_name
from explorer.core.view.case import ViewCase
from explorer.core.view.findings import LAYOUT_TITLES, layout_reason
from explorer.core.view.layout import Layout
from explorer.core.words import counted, listed, named_values, shortened
from explorer.documents.text_html import with_terms
from explorer.figures.graph.colouring import classified
from explorer.figures.graph.drawing import port_name
from explorer.figures.graph.scene import Scene
from explorer.figures.theme import LAYOUT_COLOURS
from explorer.ui.pages.api.call import show_node_call
from explorer.ui.pages.graph.viewing import Viewing
from explorer.ui.state.session import open_case
from explorer.ui.widgets.report_parts import show_findings
from explorer.ui.widgets.text import show_caption, show_text

MAX_TENSORS = 6
MAX_FINDINGS = 3


def show_inspector(viewing: Viewing) -> None:
    scene, cursor = viewing.scene, viewing.cursor
    if (node := scene.nodes.get(cursor.chosen or "")) is None:
        show_caption("Click a node to see its tensors, and what the compiler does with it.")
        return
    st.html(
        f'<div class="text node-title"><b>{escape(shortened(node.op))}</b> {escape(shortened(node.name, 120))}</div>'
    )
    if node.attrs:
        show_caption(shortened(named_values(node.attrs), 300))
    if findings := scene.findings.get(node.name):
        show_findings(sorted(findings, key=lambda finding: finding != scene.finding)[:MAX_FINDINGS], scene.report)
    if change := scene.changes.get(node.name):
        show_text(f"Rewritten, it is {change}.")
    show_node_call(scene.report, node.name)
    outputs = sorted(range(len(node.outputs)), key=lambda number: number != cursor.output)
    for number in outputs[:MAX_TENSORS]:
        title = f"Output {number}" if node.outputs[1:] else "Output"
        _show_tensor(scene, title, tensor_name(node.name, number), node.outputs[number])
    _show_plan(scene, node)
    for number, name in enumerate(node.inputs[:MAX_TENSORS]):
        for tensor in tensors_named([name], scene.nodes):
            port = port_name(node, number)
            _show_tensor(
                scene,
                f"{f'Input {port}' if port.isdigit() else port.capitalize()}: {shortened(name, 40)}",
                name,
                tensor,
            )
    if left_out := len(outputs[MAX_TENSORS:]) + len(node.inputs[MAX_TENSORS:]):
        show_caption(f"And {counted(left_out, 'more tensor')}. Click a label in the drawing to see one.")


def _show_tensor(scene: Scene, title: str, name: str, tensor: Tensor) -> None:
    dtype = f'<span class="identifier">{tensor.dtype}{" (guessed)" * tensor.dtype_guessed}</span>'
    if not tensor.has_view:
        lists = {"axes": tensor.axes, "sizes": tensor.sizes, "strides": tensor.strides}
        given = named_values({key: value for key, value in lists.items() if value}) or "It has no view."
        st.html(f'{_heading(title, dtype)}<div class="text caption">{escape(given)}</div>')
        return
    view, classification = tensor.view, classified(tensor.view)
    reason = f"{layout_reason(view, classification)} The stride mask is {view.stride_mask}."
    st.html(
        f"{_heading(title, dtype, _layout_badge(classification.layout))}{_dimension_table(tensor)}"
        f'<div class="text caption">{with_terms(reason)}</div>'
    )
    values = {"values": scene.case.values} if scene.case.values else {}
    fields = {"name": name, "sizes": view.sizes, "strides": view.strides, **values}
    case = ViewCase.model_validate(fields | ({} if tensor.dtype == UNDEFINED else {"dtype": tensor.dtype}))
    st.button("Open on the View page", key=f"graph-open-{title}", type="tertiary", on_click=open_case, args=(case,))


def _dimension_table(tensor: Tensor) -> str:
    in_ub = dict(zip(tensor.vectorized_axes, tensor.vectorized_strides, strict=False))
    axes = (*tensor.axes, *["?"] * len(tensor.sizes))
    rows = [["axis", "size", "stride", "mask bit", *["UB stride"] * bool(in_ub)]] + [
        [
            shortened(axis, 16),
            str(size),
            str(stride),
            str(tensor.view.stride_mask >> dim & 1),
            *[str(in_ub.get(axis, ""))] * bool(in_ub),
        ]
        for dim, (axis, (size, stride)) in enumerate(zip(axes, tensor.view.dims, strict=False))
    ]
    cells = ("".join(f"<td>{escape(shortened(cell, 80))}</td>" for cell in row) for row in rows)
    return f'<div class="dimensions"><table><tr>{"</tr><tr>".join(cells)}</tr></table></div>'


def _show_plan(scene: Scene, node: Node) -> None:
    candidate, gather = scene.candidate, scene.gather
    if not candidate or not gather:
        return
    title, lowering = f"In {TEMPLATE_TITLES[candidate.template]}", scene.lowering
    badges: list[str] = []
    facts: list[str] = []
    if lowering and (plan := lowering.nodes.get(node.name)):
        badges.append(f'<span class="identifier">{plan.role}</span>')
        facts += [ROLE_MEANINGS[plan.role], *(BEHAVIOUR_MEANINGS[behaviour] for behaviour in plan.behaviours)]
        facts += ["Its tensors get no UB buffer."] * plan.skips_tpipe
        facts += ["Is vectorized along the input's inner axes."] * plan.input_inner_vectorization
        facts += ["Is the post-reduce: the first reduction after the gather."] * (node.name == gather.post_reduce)
    if lowering and (simt := lowering.simt):
        loads = (load for load in simt.loads if load.node == node.name)
        facts = [*dict.fromkeys(map(_load_fact, loads)), *facts]
    if node.name == gather.name and candidate.operands:
        for name, operand in zip(OPERAND_NAMES, candidate.operands, strict=True):
            facts.append(f"Sees the {name} as {operand.view}: {LAYOUT_TITLES[operand.layout].lower()}.")
        facts += [f"The candidate scores {lowering.score}."] if lowering else []
    if not lowering:
        badges.append('<span class="badge rejected">refused</span>')
        facts.append("A refused candidate gives no roles.")
    if facts:
        items = "".join(f"<li>{with_terms(fact)}</li>" for fact in facts)
        st.html(f'{_heading(title, *badges)}<ul class="text plan">{items}</ul>')


def _load_fact(load: LoadPlan) -> str:
    right = f" Its axes need the strides {listed(load.right_strides)}." if load.right_strides else ""
    return f"Each thread reads it {load.addressing}.{right}"


def _heading(title: str, *badges: str) -> str:
    return f'<div class="part-title"><b>{with_terms(title)}</b>{"".join(badges)}</div>'


def _layout_badge(layout: Layout) -> str:
    return f'<span class="badge" style="background:{LAYOUT_COLOURS[layout]}">{LAYOUT_TITLES[layout]}</span>'
