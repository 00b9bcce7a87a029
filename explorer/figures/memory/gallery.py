"""A memory case's pictures."""

from collections.abc import Iterator
from functools import partial
from weakref import WeakKeyDictionary

from explorer.core.memory.decision import LayoutKey, MemoryReport
from explorer.core.memory.values import Layout
from explorer.core.memory.wiring import Wiring
from explorer.core.words import shortened
from explorer.figures.memory.address_map import address_map_figure, lanes_around
from explorer.figures.memory.headline import has_bare_headline, headline_figure
from explorer.figures.memory.interleaving import interleaving_figure, interleaving_of
from explorer.figures.memory.lanes import lanes_of
from explorer.figures.memory.layout_status import LayoutStatus, layout_statuses
from explorer.figures.memory.neighbours import neighbourhood, whole_network
from explorer.figures.network.figure import network_figure
from explorer.figures.network.model import Network
from explorer.figures.picture import Gallery, Picture, Titled

SHOWN_LAYOUTS = 8
# All of a report's pictures share one ranking. A decision has no hash, but it has a wiring of its own.
_RANKED: WeakKeyDictionary[Wiring, dict[LayoutKey, LayoutStatus]] = WeakKeyDictionary()


def _has_layout(rank: int, report: MemoryReport) -> bool:
    return rank < len(report.decision.layouts)


def _layout(rank: int, report: MemoryReport) -> tuple[dict[LayoutKey, LayoutStatus], Layout, str]:
    """Return all layouts' statuses, and the layout at a rank among them with its node's name."""
    wiring = report.decision.wiring
    ranked = _RANKED[wiring] = _RANKED.get(wiring) or layout_statuses(report.decision)
    layout = list(ranked.values())[rank].layout
    return ranked, layout, wiring.nodes[layout.node].name


def _address_map(rank: int, report: MemoryReport) -> Titled:
    ranked, layout, name = _layout(rank, report)
    unfolded = lanes_of(report.decision, ranked, layout)
    shown = lanes_around(len(unfolded.lanes), unfolded.culprit)
    title = f"Address map of {shortened(name)}: {ranked[layout.key].summary}"
    title += f" (layout {rank + 1} of {len(ranked):,}, failures first)" if len(ranked) > 1 else ""
    title += f". {len(shown)} of {len(unfolded.lanes):,} tensors" if len(shown) < len(unfolded.lanes) else ""
    return title, address_map_figure(report.decision.wiring, unfolded, shown)


def _interleaves(rank: int, report: MemoryReport) -> bool:
    return _has_layout(rank, report) and bool(interleaving_of(report.decision.wiring, _layout(rank, report)[1]))


def _interleaving(rank: int, report: MemoryReport) -> Titled:
    _, layout, name = _layout(rank, report)
    interleaving = interleaving_of(report.decision.wiring, layout)
    assert interleaving
    return f"Interleaving of {shortened(name)}. {interleaving.caption}", interleaving_figure(interleaving)


def _neighbours(report: MemoryReport) -> Titled:
    ranked, layout, name = _layout(0, report)
    unfolded = lanes_of(report.decision, ranked, layout)
    shown = lanes_around(len(unfolded.lanes), unfolded.culprit)
    network = neighbourhood(report.decision, ranked, layout.node, unfolded.lanes[shown.start : shown.stop])
    return f"{shortened(name)} among its producers and consumers", network_figure(network, focus=[name])


def _of_layout(rank: int) -> Iterator[Picture]:
    id_end, title_end = (f"_{rank + 1}", f" of layout {rank + 1}") if rank else ("", "")
    for name, title, applies, draw in (
        ("address_map", "Address map", _has_layout, _address_map),
        ("interleaving", "Interleaving", _interleaves, _interleaving),
    ):
        yield Picture(f"memory.{name}{id_end}", title + title_end, partial(applies, rank), partial(draw, rank))


def _network(report: MemoryReport) -> Network:
    return whole_network(report.decision, {})


GALLERY = Gallery(
    Picture("memory.headline", "What the log's headline says", has_bare_headline, headline_figure),
    *_of_layout(0),
    Picture("memory.neighbours", "The node among its producers and consumers", partial(_has_layout, 0), _neighbours),
    *(picture for rank in range(1, SHOWN_LAYOUTS) for picture in _of_layout(rank)),
    Picture(
        "memory.nodes",
        "The graph",
        lambda report: not report.decision.layouts,
        lambda report: network_figure(_network(report)),
    ),
    network=_network,
)
