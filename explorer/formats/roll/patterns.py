"""How to recognise a Roll's log or tiling string."""

from explorer.formats.format import Format, Prefixes, Reader


def _roll_log_reader() -> Reader:
    from explorer.formats.roll.log import read_roll_log

    return read_roll_log


def _roll_string_reader() -> Reader:
    from explorer.formats.roll.tiling_string import read_tiling_strings

    return read_tiling_strings


ROLL_LOG = Format(
    name="roll_log",
    title="Roll debug log",
    how_to_get="run with `ASCEND_GLOBAL_LOG_LEVEL=0` and take the plog file",
    holds=r"Roll tilingKey is|OpName:\[Roll:|roll_tiling\w{0,20}\.cpp|cacheLineSize_ is: ",
    load_reader=_roll_log_reader,
    prefixes=Prefixes.KEPT,
)
ROLL_STRING = Format(
    name="roll_string",
    title="Roll tiling string (64 integers)",
    how_to_get="the expected tiling data in ops-math's `test_roll_tiling.cpp`",
    starts=r"""\s*+(?:.{0,120}[=:])?[\s"'`(\[{]*+0(?:[\s,;"'\\]++-?\d++){31}""",
    load_reader=_roll_string_reader,
)
