"""How to recognise a profile, and what to say of those that are not read."""

from explorer.formats.format import Format, Prefixes, Reader, unread_format

HOW_TO_TRACE = (
    'Run the model inside "with torch.profiler.profile(record_shapes=True) as prof:", '
    'then open the file that prof.export_chrome_trace("trace.json") writes'
)


def _trace_reader() -> Reader:
    from explorer.formats.profiles.trace import read_trace

    return read_trace


TRACE = Format(
    name="trace",
    title="Trace of torch.profiler (JSON)",
    how_to_get="profile with `record_shapes=True`, and call `export_chrome_trace`",
    starts=r'\s*+(?:\{(?s:.*?)"traceEvents"\s*+:|\[\s*+\{(?:[^{}]|\{[^{}]*+\}){0,2000}?"ph"\s*+:)',
    load_reader=_trace_reader,
    is_verbatim=True,
    is_one_value=True,
    prefixes=Prefixes.KEPT,
)
PROFILER_TABLE = unread_format(
    "profiler_table",
    r"\bName +Self CPU( total)? % +Self CPU",
    f"a profiler's text table has no strides, dtypes or arguments. {HOW_TO_TRACE}",
)
