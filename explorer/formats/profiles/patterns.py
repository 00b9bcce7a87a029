"""How to recognise a profile, and what to say of those that are not read."""

from explorer.formats.format import BEFORE_JSON, Format, Prefixes, Reader, in_any_order, unread_format

HOW_TO_TRACE = (
    'Run the model inside "with torch.profiler.profile(record_shapes=True) as prof:", '
    'then open the file that prof.export_chrome_trace("trace.json") writes'
)
ONNX_ADVICE = (
    "an ONNX model is not read, since it has no strides. Open the model that it came from: "
    "use explorer.scan(model, *inputs), the text of print(torch.export.export(model, inputs)), or a profile of it"
)


def _trace_reader() -> Reader:
    from explorer.formats.profiles.trace import read_trace

    return read_trace


TRACE = Format(
    name="trace",
    title="Trace of torch.profiler (JSON)",
    how_to_get="profile with `record_shapes=True`, and call `export_chrome_trace`",
    starts=BEFORE_JSON + r'(?:\{(?s:.*?)"traceEvents"\s*+:|\[\s*+\{(?:[^{}]|\{[^{}]*+\}){0,2000}?"ph"\s*+:)',
    load_reader=_trace_reader,
    is_verbatim=True,
    is_one_value=True,
    stands_alone=True,
    prefixes=Prefixes.KEPT,
)
PROFILER_TABLE = unread_format(
    "profiler_table",
    r"\bName +Self CPU( total)? % +Self CPU",
    f"a profiler's text table has no strides, dtypes or arguments. {HOW_TO_TRACE}",
)


def _kernel_table_reader() -> Reader:
    from explorer.formats.profiles.ascend import read_kernel_table

    return read_kernel_table


_SEPARATOR = r"""[ "']*[,;|\t][ "']*"""
KERNEL_TABLE_HEADER = (
    r"""(?im)^(?:.*[,;|\t])?[ "']*"""
    + in_any_order(
        r"(?:op[ _]?)?type", rf"{_SEPARATOR}(?:.*[,;|\t][ \"']*)?", r"(?:task[ _]?)?duration ?\(?[nuµμm]s\)?"
    )
    + r"""[ "']*(?:[,;|\t]|$)"""
)
KERNEL_TABLE = Format(
    name="kernel_table",
    title="Ascend profiler's kernel_details.csv or op_summary_*.csv",
    how_to_get="profile with `record_shapes=True` at `Level1`, and look in `ASCEND_PROFILER_OUTPUT`",
    holds=KERNEL_TABLE_HEADER,
    load_reader=_kernel_table_reader,
    prefixes=Prefixes.KEPT,
    stands_alone=True,
)
OTHER_ASCEND_TABLE = unread_format(
    "other_ascend_table",
    r"(?i)Host Self Duration ?\(us\)|OP Type[,;\t]Core Type[,;\t]Count",
    "this table of the Ascend profiler has no dtypes. Open kernel_details.csv or op_summary_*.csv from the same folder",
)
ONNX_TEXT = unread_format("onnx_text", r'\A\s*ir_version: \d+\n(?s:.*)op_type: "[A-Z]\w*"', ONNX_ADVICE)
