"""What a reader gave, in short."""

from explorer import Case
from explorer.formats.reading import read_text


def brief(case):
    if not isinstance(case, Case):
        return str(case.errors[0])
    if case.kind == "roll":
        return f"{case.dtype} {list(case.shape)} by {list(case.shifts)} along {list(case.dims)}"
    return f"{case.input.element_dtype} {case.input.view} along {case.axis} by {case.index.view}"


def briefs(text):
    return list(map(brief, read_text(text)))
