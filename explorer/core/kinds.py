"""The table of topics. It stands above them, and imports one when its first case arrives."""

from functools import cache
from typing import Literal, NamedTuple

from explorer.core.rules import Rules


class Topic(NamedTuple):
    """What is known of a topic before it is imported. `name` is also the address of its page."""

    name: Literal["view", "gather", "graph", "roll", "split", "api", "memory"]
    title: str
    question: str
    kinds: tuple[str, ...]
    # What a file that the compiler dumps at one of its stages holds. Only such cases have nodes.
    dumped_as: Literal["kernel", "model"] | None = None

    @property
    def has_nodes(self) -> bool:
        return self.dumped_as is not None


TOPICS = (
    Topic("view", "View", "Which layout class does a tensor view get, and which stride decided it?", ("view",)),
    Topic("gather", "Gather", "Which SIMT address policy does a gather get, and what does a thread read?", ("gather",)),
    Topic("graph", "Graph", "Why did a fused kernel fail to compile, or get a slow template?", ("graph",), "kernel"),
    Topic("roll", "Roll", "How is a roll divided among cores and tiles?", ("roll",)),
    Topic("split", "Split", "Where does each slice's element come from, and how is it copied out?", ("split",)),
    Topic(
        "api",
        "API",
        "What does a DMA copy, reduce, transpose or broadcast call really move?",
        ("copy", "reduce", "transpose", "broadcast"),
    ),
    Topic(
        "memory",
        "Memory",
        "Which tensor failed a continuous-memory check, and by how many bytes?",
        ("memory",),
        "model",
    ),
)
KINDS = {kind: topic for topic in TOPICS for kind in topic.kinds}


@cache
def rules_of(kind: str) -> Rules:
    match KINDS[kind].name:
        case "view":
            from explorer.core.view.kind import RULES
        case "gather":
            from explorer.core.gather.kind import RULES
        case "graph":
            from explorer.core.lowering.kind import RULES
        case "roll":
            from explorer.core.roll.kind import RULES
        case "split":
            from explorer.core.split.kind import RULES
        case "api":
            from explorer.core.api.kind import RULES
        case "memory":
            from explorer.core.memory.kind import RULES
    return RULES
