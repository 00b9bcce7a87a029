"""How to recognise a printed or generated view."""

from explorer.formats.format import DIGITS, SPACES, Format, Reader


def _pasted_view_reader() -> Reader:
    from explorer.formats.pasted.reader import read_pasted

    return read_pasted


PASTED_VIEW = Format(
    name="pasted_view",
    title="Pasted view (PyTorch, Inductor, FX, NumPy, CuTe or MLIR)",
    how_to_get="sizes and strides, as print(x.shape, x.stride()) shows them, or a chain such as torch.empty(4, 8).t()",
    # One list or a colon counts only in a short text; words of a notation, or two lists of numbers, anywhere.
    starts=r"(?m)(?=(?s:.){0,600}\Z)(?s:.*?)((?<!\w)[(\[\uff08]\s*+([\w?*+./-]++\s*+[,\uff0c]|[\d ]*+[)\]])"
    r"|(^|[o=:] )\s*+_?[\d?]++ ?: ?[_(]*+-?[\d?][\d_,() ]*+$|[)\]] ?[/:] ?[(\[]|\d\) \(|\d\] \[\d)",
    holds=r"\b(memref|tensor)<[\w?*]|(_strided\w{0,20}|assert_size_stride|reinterpret_tensor)\("
    r"|\btorch\.(Size|empty|zeros|ones|rand|randn|randint|arange)[(\x{ff08}]|\b(b8|b?f\d\w{0,12}|[iuc]\d{1,3})\["
    rf"""|(?i:sizes?|shape|repeats|strides?)(\(\))?['"]?[{SPACES}]*[=:\x{{ff1a}}][{SPACES}]*[(\[{{\x{{ff08}}]"""
    rf"|[,\x{{ff0c}}] ?_?[{DIGITS}?]{{0,20}}[)\]\x{{ff09}}][{SPACES},/:]{{0,9}}"
    rf"[(\[\x{{ff08}}]+[_-]?[{DIGITS}?]+ ?[,\x{{ff0c}})]",
    load_reader=_pasted_view_reader,
    is_sought_in_folders=False,
)
