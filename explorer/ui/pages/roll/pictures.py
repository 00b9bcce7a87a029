"""The picture tabs. They share one chosen tile, so that an element can be followed from one to the next."""

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.roll.plan import Place, Plan
from explorer.core.roll.tiling import Key
from explorer.core.words import counted
from explorer.figures.overview import is_large
from explorer.figures.roll.buffer import buffer_figure
from explorer.figures.roll.cores import cores_figure, describe_tile, tiles_figure
from explorer.figures.roll.elements import Colouring, RolledTensor, elements_figure, sampling_note
from explorer.ui.page import Tab, show_picture
from explorer.ui.pages.roll.marks import RollDocument
from explorer.ui.pages.roll.tiling_data import show_tiling_data
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import bound, choice_control, text_control
from explorer.ui.widgets.parsers import integer
from explorer.ui.widgets.text import show_caption, show_formula
from explorer.ui.widgets.window_controls import move_window, show_hint, window_controls

OVERVIEW, CLOSE_UP = "Overview", "Close-up"
_TYPED_TILE = "tile-number"
_COLOURINGS = {f"By {colouring}": colouring for colouring in Colouring}
_LEGENDS = {
    Colouring.VALUE: ("Colours show where an element starts.", "Numbers are positions in the source."),
    Colouring.CORE: ("Each colour is a core.", "Numbers are positions in the source."),
    Colouring.TILE: ("Each colour is a tile.", "Every core numbers its own tiles from 0."),
}


def _show_elements(document: RollDocument) -> None:
    def follow(point: Pick) -> None:
        if point.is_on_overview:
            move_window(document, window.around(point.coordinates).origin)
            element: int | None = tensor.position(point.coordinates)
        else:
            element = int(point.data) if point.data else None
        document.marks.element, document.marks.probe = element, _probe(document)
        _choose_tile(document, None)

    tensor, picked = RolledTensor.of(document.pictured), _picked_element(document)
    sizes, colouring = tensor.written.sizes, tensor.telling_colouring
    limits = max(sizes), max(sizes)
    with st.container(horizontal=True, vertical_alignment="center"):
        if tensor.plan:
            colouring = _COLOURINGS[_switch(document, "Colours", list(_COLOURINGS), f"By {colouring}")]
        is_small = max(sizes) <= min(tensor.close_up) or (len(sizes) <= 2 and tensor.is_close_up(tensor.overview))
        if not is_small and _switch(document, "Zoom", [OVERVIEW, CLOSE_UP], OVERVIEW) == CLOSE_UP:
            limits = tensor.close_up
        legend = st.container()
    has_maps = is_large(tensor.written.elements) and (is_small or limits == tensor.close_up)
    start = None if picked is None else tensor.written.coordinates(picked)
    window = window_controls(document, sizes, *limits, has_maps, tensor.shifted_dims, start)
    colours, numbers = _LEGENDS[colouring]
    cells = (
        numbers
        if tensor.is_close_up(window)
        else sampling_note(window) or "Choose Close-up to see each element's number."
    )
    with legend:
        show_caption(f"{colours} Thick lines are the wraps. {cells}")
    show_chart(elements_figure(tensor, window, colouring, picked), "elements", follow)
    if picked is not None:
        show_formula(_route_text(tensor, picked))


def _switch(document: RollDocument, label: str, options: list[str], default: str) -> str:
    """Show a row of buttons, which follows `default` until one is pressed."""
    look = {"required": True, "label_visibility": "collapsed"}
    return choice_control(document.view, label.lower(), label, options, default, st.segmented_control, **look)


def _route_text(tensor: RolledTensor, position: int) -> str:
    landing = tensor.normalised.destination(position)
    stops = [f"source {tensor.named(position)} (element {position:,})"]
    if tensor.plan:
        place = tensor.plan.place_of(position)
        stops.append(f"core {place.core}, tile {place.number:,}")
    route = " → ".join([*stops, f"result {tensor.named(landing)} (element {landing:,})"])
    return f"{route}\nThe orange tile: {describe_tile(tensor.plan, place.tile)}" if tensor.plan else route


def _show_cores(document: RollDocument) -> None:
    def choose_core(point: Pick) -> None:
        if point.data:
            _choose_tile(document, (int(point.data), 0))

    def choose_tile(point: Pick) -> None:
        _choose_tile(document, (place.core, int(point.data)))

    plan = document.pictured.decision.plan
    assert plan
    place = _tile_controls(document, plan, "Click a core or a tile.")
    show_chart(cores_figure(plan, document.pictured.case.hardware.cores, place.core), "cores", choose_core)
    show_chart(tiles_figure(plan, place), "tiles", choose_tile)


def _show_animation(document: RollDocument) -> None:
    note = sampling_note(RolledTensor.of(document.pictured).overview)
    show_caption(f"Each colour is a core, and the tile outlined in orange is being moved. {note}")
    show_picture(document, "roll.tiles_animation")


def _show_buffer(document: RollDocument) -> None:
    plan = document.pictured.decision.plan
    assert plan
    place = _tile_controls(document, plan)
    show_chart(buffer_figure(plan, document.pictured.case.hardware.ub_bytes, place), "buffer")
    show_caption("With several buffers, one tile can be loaded while another is stored. The order in UB is schematic.")


def _show_moves(document: RollDocument) -> None:
    assert document.pictured.decision.tiling
    use = (
        "Each is a move in the tiling data, with its offsets in elements."
        if document.pictured.decision.tiling.key is Key.WHOLE_PLANES
        else f"Only key {Key.WHOLE_PLANES.value} lists them in its tiling data; this kernel finds the wraps itself."
    )
    show_caption(f"The wraps cut a plane into rectangles that change places. {use} Thin ones are drawn wider.")
    show_picture(document, "roll.moves")


def _probe(document: RollDocument) -> int | None:
    return next(iter(document.pictured.case.probes), None)


def _picked_element(document: RollDocument) -> int | None:
    """Return the element that was clicked or the one that was typed, whichever came later."""
    marks, tiling = document.marks, document.pictured.decision.tiling
    if marks.probe != _probe(document):
        if marks.element is not None or marks.tile:
            _choose_tile(document, None)
        marks.element, marks.probe = None, _probe(document)
    picked = marks.probe if marks.element is None else marks.element
    return picked if picked is not None and tiling and 0 <= picked < tiling.axes.elements else None


def _choose_tile(document: RollDocument, tile: tuple[int, int] | None) -> None:
    """A click takes the place of a typed tile number."""
    document.marks.tile = tile
    document.view.values.pop(_TYPED_TILE, None)


def _chosen_place(document: RollDocument, plan: Plan) -> Place:
    """Return the tile last chosen, as far as the plan still has it, or else that of the element being followed."""
    picked = _picked_element(document)
    if not document.marks.tile:
        return plan.place_of(picked or 0)
    core, number = map(abs, document.marks.tile)
    core = min(core, len(plan.core_tiles) - 1)
    return plan.place(core, min(number, plan.core_tiles[core] - 1))


def _tile_controls(document: RollDocument, plan: Plan, hint: str = "") -> Place:
    """Show the choice of a core and of one of its tiles. Tiles are typed, since there can be billions."""
    place, problem = _chosen_place(document, plan), ""
    count = plan.core_tiles[place.core]
    with st.container(horizontal=True, vertical_alignment="center"):
        bound(
            st.selectbox,
            "Core",
            document.view.key("core"),
            place.core,
            lambda core: setattr(document.marks, "tile", (core, 0)),
            options=range(len(plan.core_tiles)),
            format_func=lambda core: f"Core {core}",
            label_visibility="collapsed",
            width=125,
        )
        st.text("Tile", width="content")
        look = {"placeholder": str(place.number), "label_visibility": "collapsed", "live": True, "width": 110}
        if text := text_control(document.view, _TYPED_TILE, "Tile", **look).strip():
            try:
                if not -count <= (number := integer(text)) < count:
                    raise CaseError("", f"core {place.core} has {counted(count, 'tile')}, so it has no tile {number}")
                place = plan.place(place.core, number % count)
            except CaseError as error:
                problem = error.message
        show_hint(f"{describe_tile(plan, place.tile)}. {hint}", problem)
    return place


TABS: tuple[Tab[RollDocument], ...] = (
    Tab("Observed and computed", "roll.tiling_data", show_tiling_data, when=lambda report: report.case.observed),
    Tab("Source and result", "roll.elements", _show_elements),
    Tab("Input checks", "roll.checks"),
    Tab(
        "Simplified shape",
        "roll.normalising",
        caption="The tiling works on the axes at the bottom. The last one is a row, and the last two a plane.",
    ),
    Tab("Tiling key", "roll.key"),
    Tab("Cores and tiles", "roll.cores", _show_cores),
    Tab("Animation", "roll.tiles_animation", _show_animation),
    Tab("Unified buffer", "roll.buffer", _show_buffer),
    Tab("Plane moves", "roll.moves", _show_moves),
    Tab("Tiling data", "roll.tiling_data", show_tiling_data, when=lambda report: not report.case.observed),
)
