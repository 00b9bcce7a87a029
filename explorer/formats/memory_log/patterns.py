"""How to recognise GE's memory errors."""

from explorer.formats.format import Format, Prefixes, Reader


def _memory_log_reader() -> Reader:
    from explorer.formats.memory_log.reader import read_memory_log

    return read_memory_log


MEMORY_LOG = Format(
    name="memory_log",
    title="GE error log (E19999, continuous memory)",
    how_to_get="copy it from the console, or take the plog file; open a graph dump with it to see the whole graph",
    holds=r"node\s+memory\s+(size\s+)?check\s+fail|need\s+nopadding\s+continuous|512_aligned_size:"
    r"|as\s+(in|out)put\s+nodes\s+for\s|attrs\s+check\s+failed\.\s+graph:"
    r"|Continuous(In|Out)put,\s+(in|out)put\s+nodes",
    load_reader=_memory_log_reader,
    prefixes=Prefixes.KEPT,
)
