"""How to recognise a sheet of shapes."""

from explorer.formats.format import Format, Prefixes, Reader, in_any_order

# A line with a cell that names a shape and a cell that names another field. Code has an assignment or a call.
_CELLS, _SEPARATOR, _PADDING = r"(?:[^=(\n]|\B\()*", r"[,;|\t]", r"""[ "']*"""
SHAPE_SHEET_HEADER = (
    rf"(?im)^(?:{_CELLS}{_SEPARATOR})?{_PADDING}"
    + in_any_order(
        r"(?:(?:input|src|dst)[ ._-]*)?(?:sizes?|shape|chain)",
        f"{_PADDING}{_SEPARATOR}(?:{_CELLS}{_SEPARATOR})?{_PADDING}",
        r"kind|name|axis|dtype|shifts?|sections|indices|strides?|(?:input|index)[ ._-]*strides?|index.sizes",
    )
    + rf"{_PADDING}(?:{_SEPARATOR}{_CELLS})?\n"
)


def _shape_sheet_reader() -> Reader:
    from explorer.formats.sheets.shapes import read_shape_sheet

    return read_shape_sheet


SHAPE_SHEET = Format(
    name="shape_sheet",
    title="Sheet of shapes (CSV), a case a row",
    how_to_get="fill in the template on the home page; the columns are named after a case's fields",
    holds=SHAPE_SHEET_HEADER,
    load_reader=_shape_sheet_reader,
    prefixes=Prefixes.DROPPED_IF_ON_ALL_LINES,
    stands_alone=True,
)
