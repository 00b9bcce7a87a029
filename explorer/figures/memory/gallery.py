"""All of a memory case's figures."""

from collections.abc import Iterator
from itertools import islice

from explorer.core.memory.decision import MemoryReport
from explorer.core.words import shortened
from explorer.figures.figure import Figure
from explorer.figures.memory.address_map import address_map_figure, lanes_around
from explorer.figures.memory.headline import bare_headline, headline_figure
from explorer.figures.memory.interleaving import interleaving_figure, interleaving_of
from explorer.figures.memory.lanes import lanes_of
from explorer.figures.memory.layout_status import layout_statuses
from explorer.figures.memory.neighbours import neighbourhood, whole_network
from explorer.figures.network.figure import network_figure

SHOWN_LAYOUTS = 8


def gallery(report: MemoryReport) -> Iterator[tuple[str, Figure]]:
    decision, wiring = report.decision, report.decision.wiring
    if failure := bare_headline(decision):
        yield "What the log's headline says", headline_figure(failure)
    ranked = layout_statuses(decision)
    for rank, status in enumerate(islice(ranked.values(), SHOWN_LAYOUTS)):
        layout, name = status.layout, wiring.nodes[status.layout.node].name
        unfolded = lanes_of(decision, ranked, layout)
        shown = lanes_around(len(unfolded.lanes), unfolded.culprit)
        title = f"Address map of {shortened(name)}: {status.summary}"
        title += f" (layout {rank + 1} of {len(ranked):,}, failures first)" if len(ranked) > 1 else ""
        title += f". {len(shown)} of {len(unfolded.lanes):,} tensors" if len(shown) < len(unfolded.lanes) else ""
        yield title, address_map_figure(wiring, unfolded, shown)
        if interleaving := interleaving_of(wiring, layout):
            yield f"Interleaving of {shortened(name)}. {interleaving.caption}", interleaving_figure(interleaving)
        if rank == 0:
            network = neighbourhood(decision, ranked, layout.node, unfolded.lanes[shown.start : shown.stop])
            yield f"{shortened(name)} among its producers and consumers", network_figure(network, focus=[name])
    if not ranked:
        yield "The graph", network_figure(whole_network(decision, ranked))
