"""How to recognise PyTorch or NumPy code."""

from dataclasses import replace

from explorer.formats.format import Format, Reader, unread_format


def _code_reader() -> Reader:
    from explorer.formats.code.reader import read_code

    return read_code


def _states_its_tensors(text: str) -> bool:
    from explorer.formats.code.reader import states_its_tensors

    return states_its_tensors(text)


def _uses_tensors(text: str) -> bool:
    from explorer.formats.code.reader import uses_tensors

    return uses_tensors(text)


_NAME = r"[\pL_][\pL\d_.]*"
CODE = Format(
    name="code",
    title="PyTorch or NumPy code, or a printed FX graph",
    how_to_get="copy the lines that make the tensors, and the gather, lookup, roll or view",
    holds=r"\b(torch|np|numpy|nn|F|aten)\.\w|\bimport (torch|numpy)\b|\bfrom (torch|numpy)\b"
    r"|\.(gather|roll|index_select|take_along_dim|view|reshape|permute|transpose|expand|t|(un)?squeeze|narrow)[(\x{ff08}]"
    rf"|^[ \t>]*({_NAME} ?= ?)?{_NAME}(\[[^\]\n]*[\pL:][^\]\n]*\]|\.m?T)[ \t]*$",
    confirms=_states_its_tensors,
    load_reader=_code_reader,
    is_sought_in_folders=False,
)
# A print of a tensor's sizes says more than code that only uses the tensor, so this comes after the pasted views.
CODE_WITHOUT_SIZES = replace(CODE, confirms=_uses_tensors)
GRAPH_WITHOUT_SIZES = unread_format(
    "graph_without_sizes",
    r"^[ \t]*graph\(\):\n[ \t]*%\w+ : \[(num_|#)users=",
    "this print of an FX graph has no shapes. Use print(exported_program) or graph_module.print_readable(), "
    "not print(graph)",
)
