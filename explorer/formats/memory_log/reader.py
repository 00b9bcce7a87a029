"""From a log to one `memory` case for each failure that it states."""

import re
from collections.abc import Mapping

from explorer.core.case import CASE_VERSION, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.words import shortened
from explorer.formats.cases.json_text import check_case_count
from explorer.formats.ge.dtypes import with_known_dtypes
from explorer.formats.memory_log.entries import Entry, read_entries
from explorer.formats.memory_log.graph import GraphBuilder, LogTooLargeError
from explorer.formats.memory_log.messages import FAILURE_TEXT, NO_HEADLINE

_ASK_FOR_DUMP = "Run again with DUMP_GE_GRAPH=2 and DUMP_GRAPH_LEVEL=1, and open the last graph dump (ge_proto_*.txt)."


def read_memory_log(text: str) -> list[Mapping[str, object] | InvalidCase]:
    """Return all cases at once, so that a log with too many ports is refused before any is validated."""
    check_case_count({found[0] for found in FAILURE_TEXT.finditer(text)})
    text, notes = with_known_dtypes(text)
    entries, builder = read_entries(text), GraphBuilder()
    if not entries:
        raise _why_no_case(text)
    check_case_count(entries)
    open_line = text.count("\n") + 1 if text[-1].isdigit() else None
    return [_case(entry, builder, notes, is_open_ended=entry.headline.line == open_line) for entry in entries]


def _case(
    entry: Entry, builder: GraphBuilder, notes: list[str], *, is_open_ended: bool
) -> Mapping[str, object] | InvalidCase:
    name = shortened(entry.node.name)
    try:
        nodes = builder.nodes(entry)
    except LogTooLargeError:
        raise
    except CaseError as error:
        return InvalidCase((error,), "memory", name)
    about = {"name": name, "description": " ".join([_description(entry, is_open_ended=is_open_ended), *notes])}
    logged = {"logged": entry.logged()} | ({"logged_tensor": entry.tensor} if entry.tensor else {})
    return {"version": CASE_VERSION, "kind": "memory", **about, **logged, "nodes": nodes}


def _description(entry: Entry, *, is_open_ended: bool) -> str:
    doubt = " The text ends in that line's last number, which may be cut short." if is_open_ended else ""
    return (
        f"Read from the error at line {entry.headline.line:,} of a log, which shows only a piece of the graph.{doubt}"
    )


def _why_no_case(text: str) -> CaseError:
    if found := NO_HEADLINE.search(text):
        quoted = re.split(r"\[FUNC:", found[0])[0].strip()
        line = text.count("\n", 0, found.start()) + 1
        cause = "a memory check failed, but the log has no headline with numbers for it"
        return CaseError(f"line {line}", f'{cause}: "{quoted}". If the log is whole, GE printed none. {_ASK_FOR_DUMP}')
    return CaseError(
        "",
        "this looks like a log of GE's memory checks, but its headline (such as \"continuous input node memory check "
        f'failed. node: …") is missing, wrapped or cut short. Paste the log from that line on. {_ASK_FOR_DUMP}',
    )
