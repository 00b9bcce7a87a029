"""The picture tabs. They share one chosen tile, so that an element can be followed from one to the next."""

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.roll.plan import Place, Plan
from explorer.core.roll.tiling import Key
from explorer.core.words import counted
from explorer.figures.roll.buffer import buffer_figure
from explorer.figures.roll.cores import cores_figure, describe_tile, tiles_figure
from explorer.figures.roll.elements import Colouring, RolledTensor, elements_figure, sampling_note
from explorer.ui.page import Tab, show_picture
from explorer.ui.pages.roll.tiling_data import show_tiling_data
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.fields import integer, set_widget
from explorer.ui.widgets.text import show_caption, show_formula
from explorer.ui.widgets.window_controls import show_hint, window_controls

OVERVIEW, CLOSE_UP = "Overview", "Close-up"
_COLOURINGS = {f"By {colouring}": colouring for colouring in Colouring}
_LEGENDS = {
    Colouring.VALUE: ("Colours show where an element starts.", "Numbers are source indices."),
    Colouring.CORE: ("Each colour is a core.", "Numbers are source indices."),
    Colouring.TILE: ("Each colour is a tile.", "Every core numbers its own tiles from 0."),
}


def _show_elements(workspace: Workspace) -> None:
    def follow(point: Pick) -> None:
        workspace.marks["element"] = int(point.data) if point.data else None
        workspace.marks.pop("tile", None)

    tensor, picked = RolledTensor.of(workspace.pictured), _picked_element(workspace)
    sizes, colouring = tensor.written.sizes, tensor.telling_colouring
    limits = max(sizes), max(sizes)
    with st.container(horizontal=True, vertical_alignment="center"):
        if tensor.plan:
            colouring = _COLOURINGS[_switch(workspace, "Colours", list(_COLOURINGS), f"By {colouring}")]
        is_small = max(sizes) <= min(tensor.close_up) or (len(sizes) <= 2 and tensor.is_close_up(tensor.overview))
        if not is_small and _switch(workspace, "Zoom", [OVERVIEW, CLOSE_UP], OVERVIEW) == CLOSE_UP:
            limits = tensor.close_up
        legend = st.container()
    hint, start = "Click one to follow it.", None if picked is None else tensor.written.coordinates(picked)
    window = window_controls(workspace, "elements", sizes, *limits, hint, tensor.shifted_dims, start)
    colours, numbers = _LEGENDS[colouring]
    cells = numbers if tensor.is_close_up(window) else sampling_note(window) or "Close-up numbers the elements."
    with legend:
        show_caption(f"{colours} Thick lines are the wraps. {cells}")
    show_chart(elements_figure(tensor, window, colouring, picked), "elements", follow)
    if picked is not None:
        show_formula(_route_text(tensor, picked))


def _switch(workspace: Workspace, label: str, options: list[str], default: str) -> str:
    """Show a row of buttons, which follows `default` until one is pressed."""
    key = f"roll-{label}"
    choice: str = workspace.marks.get(label, default)
    set_widget(key, choice)
    st.segmented_control(
        label,
        options,
        required=True,
        key=key,
        label_visibility="collapsed",
        on_change=lambda: workspace.marks.update({label: st.session_state[key]}),
    )
    return choice


def _route_text(tensor: RolledTensor, position: int) -> str:
    landing = tensor.normalised.destination(position)
    stops = [f"source {tensor.named(position)} (element {position:,})"]
    if tensor.plan:
        place = tensor.plan.place_of(position)
        stops.append(f"core {place.core}, tile {place.number:,}")
    route = " → ".join([*stops, f"result {tensor.named(landing)} (element {landing:,})"])
    return f"{route}\nThe orange tile: {describe_tile(tensor.plan, place.tile)}" if tensor.plan else route


def _show_cores(workspace: Workspace) -> None:
    def choose_core(point: Pick) -> None:
        if point.data:
            workspace.marks["tile"] = int(point.data), 0

    def choose_tile(point: Pick) -> None:
        workspace.marks["tile"] = place.core, int(point.data)

    plan = workspace.pictured.decision.plan
    place = _tile_controls(workspace, plan, "Click a core or a tile.")
    show_chart(cores_figure(plan, workspace.pictured.case.hardware.cores, place.core), "cores", choose_core)
    show_chart(tiles_figure(plan, place), "tiles", choose_tile)


def _show_animation(workspace: Workspace) -> None:
    note = sampling_note(RolledTensor.of(workspace.pictured).overview)
    show_caption(f"Each colour is a core, and the tile outlined in orange is on its way. {note}")
    show_picture(workspace, "roll.tiles_animation")


def _show_buffer(workspace: Workspace) -> None:
    plan = workspace.pictured.decision.plan
    place = _tile_controls(workspace, plan)
    show_chart(buffer_figure(plan, workspace.pictured.case.hardware.ub_bytes, place), "buffer")
    show_caption("With several buffers, one tile can be loaded while another is stored. The order in UB is schematic.")


def _show_moves(workspace: Workspace) -> None:
    use = (
        "Each is a move in the tiling data, with its offsets in elements."
        if workspace.pictured.decision.tiling.key is Key.WHOLE_PLANES
        else f"Only key {Key.WHOLE_PLANES.value} lists them in its tiling data; this kernel finds the wraps itself."
    )
    show_caption(f"The wraps cut a plane into rectangles that change places. {use} Thin ones are drawn wider.")
    show_picture(workspace, "roll.moves")


def _picked_element(workspace: Workspace) -> int | None:
    report = workspace.pictured
    picked: int | None = workspace.marks.get("element", next(iter(report.case.probes), None))
    return picked if picked is not None and picked < report.decision.tiling.axes.elements else None


def _chosen_place(workspace: Workspace, plan: Plan) -> Place:
    """Return the tile last chosen, as far as the plan still has it, or else that of the element being followed."""
    if "tile" not in workspace.marks:
        return plan.place_of(_picked_element(workspace) or 0)
    core, number = workspace.marks["tile"]
    core = min(core, len(plan.core_tiles) - 1)
    return plan.place(core, min(number, plan.core_tiles[core] - 1))


def _tile_controls(workspace: Workspace, plan: Plan, hint: str = "") -> Place:
    """Show the choice of a core and of one of its tiles. Tiles are typed, since there can be billions."""
    place = _chosen_place(workspace, plan)
    count = plan.core_tiles[place.core]

    def choose_core() -> None:
        workspace.marks["tile"] = st.session_state["roll-core"], 0

    def choose_tile() -> None:
        try:
            number = integer(st.session_state["roll-tile"])
            if not -count <= number < count:
                raise CaseError("", f"core {place.core} has {counted(count, 'tile')}, so it has no tile {number}")
            workspace.marks["tile"] = place.core, number % count
        except CaseError as error:
            workspace.marks["tile_problem"] = error.message

    problem = workspace.marks.pop("tile_problem", None)
    set_widget("roll-core", place.core)
    if not problem:
        set_widget("roll-tile", str(place.number))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Core",
            range(len(plan.core_tiles)),
            format_func=lambda core: f"Core {core}",
            key="roll-core",
            on_change=choose_core,
            label_visibility="collapsed",
            width=125,
        )
        st.text("Tile", width="content")
        st.text_input(
            "Tile", key="roll-tile", on_change=choose_tile, label_visibility="collapsed", live=True, width=110
        )
        show_hint(f"{describe_tile(plan, place.tile)}. {hint}", problem)
    return place


TABS = (
    Tab("Observed against ours", "roll.tiling_data", show_tiling_data, when=lambda report: report.case.observed),
    Tab("Source and result", "roll.elements", _show_elements),
    Tab("Checks", "roll.checks"),
    Tab(
        "Normalising",
        "roll.normalising",
        caption="The tiling works on the axes at the bottom. The last one is a row, and the last two a plane.",
    ),
    Tab("Tiling key", "roll.key"),
    Tab("Cores and tiles", "roll.cores", _show_cores),
    Tab("Play", "roll.tiles_animation", _show_animation),
    Tab("Unified buffer", "roll.buffer", _show_buffer),
    Tab("Moves", "roll.moves", _show_moves),
    Tab("Tiling data", "roll.tiling_data", show_tiling_data, when=lambda report: not report.case.observed),
)
