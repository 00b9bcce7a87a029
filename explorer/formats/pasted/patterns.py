"""How to recognise a printed or generated view, and a failed assertion about one."""

from explorer.formats.format import Format, Reader

MISMATCH = (
    r"expected\s+size\s+(\d{1,19})\s*==\s*(\d{1,19}),\s+stride\s+(\d{1,19})\s*==\s*(\d{1,19})\s+at\s+dim=(\d{1,3})"
)


def _pasted_view_reader() -> Reader:
    from explorer.formats.pasted.reader import read_pasted

    return read_pasted


def _states_view(text: str) -> bool:
    from explorer.formats.pasted.reader import states_view

    return states_view(text)


def _failed_assertion_reader() -> Reader:
    from explorer.formats.pasted.assertion import read_failed_assertion

    return read_failed_assertion


FAILED_ASSERTION = Format(
    name="failed_assertion",
    title="A failed assert_size_stride",
    how_to_get="copy the AssertionError, with the source line above it",
    holds=MISMATCH,
    load_reader=_failed_assertion_reader,
    is_sought_in_folders=False,
    gives_pair=True,
)
PASTED_VIEW = Format(
    name="pasted_view",
    title="Pasted view (PyTorch, Inductor, FX, NumPy, CuTe or MLIR)",
    how_to_get="sizes and strides, as print(x.shape, x.stride()) shows them",
    # These only spare most long texts the search that `confirms` makes.
    starts=r"(?s)(?=.{0,20000}\Z).*?[(\[:<\uff08]",
    holds=r"\b(memref|tensor)<[\w?*]|(_strided\w{0,20}|assert_size_stride|reinterpret_tensor)\("
    r"|\btorch\.Size[(\x{ff08}]|\b(b8|b?f\d\w{0,12}|[iuc]\d{1,3})\["
    r"""|(?i:sizes?|shape|repeats|strides?|形状)(\(\))?['")]?\s*[=:#\x{ff1a}\n]\s*[(\[{\x{ff08}]"""
    r"|\d,?[)\]] ?[,/:]? ?[(\[]+_?\d+[,)]",
    confirms=_states_view,
    load_reader=_pasted_view_reader,
    is_sought_in_folders=False,
)
