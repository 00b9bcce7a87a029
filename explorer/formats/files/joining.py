"""Laying a memory log on the dump of its graph, which it then replaces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.formats import progress
from explorer.formats.files.contents import OnDemand
from explorer.formats.files.opened import JOINED_STAGE, OFFSET_STAGES, Entry, dumped_as
from explorer.formats.files.unpacking import text_of


def with_logs_joined(entries: Sequence[Entry]) -> Sequence[Entry]:
    """A case file is left as it was saved."""
    logs = [entry for entry in entries if entry.format_name == "memory_log" and isinstance(entry.content, Case)]
    if not logs or not any(entry.format_name in ("ge_proto", "ge_onnx") for entry in entries):
        return entries
    from explorer.core.memory.join import join_logs

    read = {id(stage): stage.read() for stage in _stages_for(logs, entries)}
    entries = [each for entry in entries for each in read.get(id(entry), [entry])]
    dumps = _dumps_among(entries)
    shown = join_logs([entry.content for entry in (*logs, *dumps) if isinstance(entry.content, Case)])
    kept = {id(case) for case in shown}
    used = [dump for dump in dumps if id(dump.content) not in kept]
    changed: dict[int, Entry | None] = dict.fromkeys(map(id, used))
    for log, case in zip(logs, shown, strict=False):
        # A log that fits no dump keeps its description, and gains only the list of unmatched names.
        is_joined = isinstance(log.content, Case) and case.description != log.content.description
        source = " + ".join(entry.source for entry in (log, *used))
        changed[id(log)] = Entry(case, source, stage=JOINED_STAGE) if is_joined else replace(log, content=case)
    return [shown_entry for entry in entries if (shown_entry := changed.get(id(entry), entry))]


def _dumps_among(entries: Sequence[Entry]) -> list[Entry]:
    models = (entry for entry in entries if isinstance(entry.content, Case) and dumped_as(entry.content) == "model")
    return [entry for entry in models if entry.format_name in ("ge_proto", "ge_onnx")]


def _stages_for(logs: Sequence[Entry], entries: Sequence[Entry]) -> Iterator[Entry]:
    """Yield the unread stages to try: for each failing node, the latest that names it, at best one with no offsets.

    A text is searched far sooner than it is parsed.
    """
    from explorer.core.memory.case import MemoryCase
    from explorer.core.memory.checks.log_text import CUT_MARK

    cases = (log.content for log in logs if isinstance(log.content, MemoryCase))
    sought = {
        case.logged.node.partition(CUT_MARK)[0] + '"' * (CUT_MARK not in case.logged.node)
        for case in cases
        if case.logged
    }
    stages = sorted(
        (entry for entry in entries if entry.is_model and not entry.damage),
        key=lambda entry: (entry.is_onnx_style, entry.stage in OFFSET_STAGES, -entry.number),
    )
    for done, stage in enumerate(stages):
        if not sought:
            return
        with progress.step(stage.source, done, len(stages)):
            names = _names_in(stage)
        if found := {name for name in sought if f'name: "{name}' in names}:
            yield stage
            if isinstance(stage.case, Case):
                sought -= found


def _names_in(stage: Entry) -> str:
    """Return a text in which each node's name stands as in a dump."""
    if not isinstance(stage.content, OnDemand):
        return "".join(f'name: "{node.name}"' for node in getattr(stage.content, "nodes", ()))
    try:
        return text_of(stage.content.file.whole())
    except CaseError:
        return ""
