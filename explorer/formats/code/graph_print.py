"""What a printed FX graph says of its calls beside their operands: source lines, modules and hidden submodules."""

import re
from collections.abc import Iterator

from explorer.formats.model_calls.folding import Sighting
from explorer.formats.model_calls.source_lines import as_imported

FX_ANNOTATION = re.compile(r""": ?(?:Tensor )?["']\w+\[""")
_FORWARD = re.compile(r"^[ \t]*+def forward\(self\b", re.MULTILINE)
_RETURN = re.compile(r"^[ \t]*+return\b", re.MULTILINE)
_RESULT = re.compile(r"""[ \t]*+\w++(?:: "[^"\n]*+")? = (?:torch\.ops\.\w++\.(\w++)|[\w.]*?(\w++)\()""")
_FILE = re.compile(r"[ \t]*+#.*?\bFile: (.*?):(\d++)")
_NEW_PLACE = re.compile(r"[ \t]*+(?:def |#.*(?:No stacktrace|File: ))")
_MODULE_STACK = re.compile(r"nn_module_stack.*\('([\w.]*+)', '[^']*+'\)")
_PARAMETER = re.compile(r"^[ \t]*+(\w++): (?:PARAMETER|BUFFER) target='([\w.]+)\.\w+'", re.MULTILINE)
_ATTRIBUTE = re.compile(r"""^[ \t]*+(\w++): "[^"\n]*+" = self\.([\w.]+)\.\w+$""", re.MULTILINE)
_CLASS = re.compile(r"^[ \t]*+class (\w++)\(", re.MULTILINE)
_FIRST_ARGUMENT = re.compile(r"\((\w++)")
_SUBMODULE_CALL = re.compile(r"""[ \t]*+\w++(?:: "[^"\n]*+")? = (self\.(?!_)[\w.]++|getattr\(self.*?"\)[\w.]*+)\(""")
_HIDDEN = "the print does not show what is inside it; print the result of torch.export.export, or use explorer.scan"


def is_whole_graph(text: str) -> bool:
    return all(pattern.search(text) for pattern in (_FORWARD, FX_ANNOTATION, _RETURN))


def operators_in(text: str) -> Iterator[str]:
    return (found[1] or found[2] for found in map(_RESULT.match, text.splitlines()) if found)


class Places:
    """Where in the model each line of a print comes from."""

    def __init__(self, text: str) -> None:
        self._lines = text.splitlines()
        self._owners = dict(_PARAMETER.findall(text) + _ATTRIBUTE.findall(text))
        self._classes = set(_CLASS.findall(text))
        self._places: list[tuple[str, str]] = []
        place = ("", "")
        for line in self._lines:
            if _NEW_PLACE.match(line):
                file, stack = _FILE.match(line), _MODULE_STACK.search(line)
                # A print names only the innermost line, even if that is PyTorch's own.
                place = f"{as_imported(file[1])}:{file[2]}" if file else "", stack[1] if stack else ""
            self._places.append(place)

    def placed(self, sighting: Sighting, number: int, written: str) -> Sighting:
        """Return the sighting of the call that is written on a line. With no module printed, it is its table's."""
        line, module = self._places[number - 1]
        table = _FIRST_ARGUMENT.search(written)
        module = module or (self._owners.get(table[1], "") if table else "")
        return sighting._replace(place=f"line {number}", line=line, module=module)

    def submodule_calls(self) -> Iterator[Sighting]:
        for number, found in enumerate(map(_SUBMODULE_CALL.match, self._lines), start=1):
            if found and found[1].rpartition(".")[2] not in self._classes:
                module = re.sub(r'getattr\(|[")]', "", found[1]).replace(", ", ".").removeprefix("self.")
                yield self.placed(Sighting("a submodule", _HIDDEN), number, "")._replace(module=module)
