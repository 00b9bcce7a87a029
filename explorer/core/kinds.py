"""The table of kinds. A topic's module is imported when its first case arrives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

from explorer.core.case import Case
from explorer.core.replay import Replay
from explorer.core.report import AnyReport


@dataclass(frozen=True, slots=True)
class Kind:
    case_type: type[Case]
    analyze: Callable[[Any], AnyReport]
    replay: Callable[[AnyReport], Replay | None] | None = None


KINDS = {
    "view": "explorer.core.view.kind:VIEW",
    "gather": "explorer.core.gather.kind:GATHER",
    "graph": "explorer.core.lowering.kind:GRAPH",
    "roll": "explorer.core.roll.kind:ROLL",
    "split": "explorer.core.split.kind:SPLIT",
    "copy": "explorer.core.api.kind:COPY",
    "reduce": "explorer.core.api.kind:REDUCE",
    "transpose": "explorer.core.api.kind:TRANSPOSE",
    "broadcast": "explorer.core.api.kind:BROADCAST",
    "memory": "explorer.core.memory.kind:MEMORY",
}


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = resolve_name(KINDS[name])
    return kind
