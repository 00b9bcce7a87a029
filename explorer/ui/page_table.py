"""The table of pages that edit a case. A page's module is imported on its first visit."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class PageEntry:
    """The page at `/path`, whose code is `PAGE` in `explorer.ui.pages.<path>`."""

    path: str
    title: str
    question: str
    kinds: tuple[str, ...]


CASE_PAGES = (
    PageEntry("view", "View", "Which layout class does a tensor view get, and which stride decided it?", ("view",)),
    PageEntry(
        "gather", "Gather", "Which SIMT address policy does a gather get, and what does a thread read?", ("gather",)
    ),
    PageEntry("graph", "Graph", "Why did a fused kernel fail to compile, or get a slow template?", ("graph",)),
    PageEntry("roll", "Roll", "How is a roll cut over cores and buffer tiles?", ("roll",)),
    PageEntry("split", "Split", "Where does each slice's element come from, and how is it copied out?", ("split",)),
    PageEntry(
        "api",
        "API",
        "What does a DMA copy, reduce, transpose or broadcast call really move?",
        ("copy", "reduce", "transpose", "broadcast"),
    ),
    PageEntry("memory", "Memory", "Which tensor broke a continuous-memory check, and by how many bytes?", ("memory",)),
)
PAGE_OF_KIND = {kind: entry for entry in CASE_PAGES for kind in entry.kinds}
