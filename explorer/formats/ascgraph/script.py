"""Scripts that build a kernel graph, alone or inside a traceback. They are parsed and walked, never run."""

import ast
import re
from collections.abc import Iterator

from explorer.core.errors import CaseError
from explorer.core.expressions import parse_python
from explorer.core.words import counted, shortened
from explorer.formats.ascgraph.assignments import Script
from explorer.formats.ascgraph.kernel import Kernel, Node, errors_at

TRACEBACK_MARK = "Failed to execute graph code:"
SCHEDULER_SCRIPT_MARK = "# Python code to construct AscGraph"
_PREDICATES = re.compile(r"Eq|Ne|Lt|Le|Gt|Ge|Isnan|IsInf|IsFinite|SignBit|Logical.*")
_MAX_PARSES = 20


def read_script(text: str) -> Iterator[dict[str, object]]:
    """Yield a case for each `HintGraph`."""
    lines = text.rstrip().split("\n")
    marks = [number for number, line in enumerate(lines) if TRACEBACK_MARK in line]
    if marks:
        rest = lines[marks[-1]].rpartition(TRACEBACK_MARK)[2].strip()
        lines = [*[""] * marks[-1], rest if "ascir" in rest else "", *_dedented(lines[marks[-1] + 1 :])]
    tree, last_line = _parse(_dedented(lines), message_follows=bool(marks))

    script = Script()
    _walk(tree, script)
    kernels = script.finished_kernels()
    if script.is_building:
        kernels[-1].check_not_cut_off(last_line)
        if "import Autofuser" in text:
            raise CaseError(f"line {last_line}", "the script is cut off: it ends before the graph is scheduled")
    if marks and not kernels:
        raise CaseError(f"line {last_line}", "the traceback is cut off or damaged before its script builds a graph")

    notes = ["Read from the traceback of a failed compile." if marks else "Read from a script, which was not run."]
    if message := shortened(next((line.strip() for line in lines[last_line:] if line.strip()), ""), 300):
        notes.append(f'The compiler said: "{message}", of the graph before any edit.')
    if SCHEDULER_SCRIPT_MARK in text:
        notes.append("The scheduler's scripts leave out boolean attributes.")
    for kernel in kernels:
        kernel.notes[:0] = notes
        _guess_dtypes(kernel)
        failure = {"exception": message, "other_graphs": len(kernels) - 1}
        yield kernel.document() | ({"failure": failure} if marks else {})


def _dedented(lines: list[str]) -> list[str]:
    first = next((line for line in lines if line.strip()), "")
    margin = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(margin) for line in lines]


def _parse(lines: list[str], message_follows: bool) -> tuple[ast.AST, int]:
    """Return the script and its last line. In a traceback, the first line that is not Python ends it."""
    end, parses = len(lines), 0
    # Python names no line for a NUL, as it does for any other stray character.
    lines = [line.replace("\0", "\N{SYMBOL FOR NULL}") for line in lines]
    while True:
        try:
            return parse_python("\n".join(lines[:end]), "exec"), end
        except SyntaxError as error:
            # The parser may name a later fault first, so what comes before it is parsed again.
            line, parses = min(error.lineno or 1, end), parses + 1
            if not message_follows or not error.lineno or parses == _MAX_PARSES:
                near = f" at {shortened(lines[line - 1].strip())!r}" if error.lineno else ""
                place = f"line {line}" if error.lineno else ""
                raise CaseError(place, f"the script is cut off or damaged{near} ({error.msg})") from None
            end = line - 1


def _walk(block: ast.AST, script: Script) -> None:
    """Read the simple statements in the order written, those in functions and other blocks too."""
    pending = [block]
    while pending:
        part = pending.pop()
        inner = [child for child in ast.iter_child_nodes(part) if isinstance(child, ast.stmt)]
        if isinstance(part, ast.For | ast.While):
            attributes = (each for each in ast.walk(part) if isinstance(each, ast.Attribute))
            if any(each.attr in ("ops", "create_axis") or isinstance(each.ctx, ast.Store) for each in attributes):
                raise CaseError(f"line {part.lineno}", "nodes are built in a loop, and a script is never run")
        elif isinstance(part, ast.FunctionDef) and part is not block:
            with script.inside_function():
                _walk(part, script)
        elif inner:
            pending += reversed(inner)
        elif isinstance(part, ast.stmt):
            with errors_at(f"line {part.lineno}"):
                script.read(part)


def _guess_dtypes(kernel: Kernel) -> None:
    """Give each output without a dtype the one that it inherits, following the inputs without recursion."""
    untyped = [(node, output) for node in kernel.nodes for output in node.outputs if "dtype" not in output]
    for node, output in untyped:
        heirs = []
        while "dtype" not in output:
            # This stands if nothing is inherited, and so it also ends a cycle.
            output["dtype"] = "uint8" if _PREDICATES.fullmatch(node.op) else "float32"
            heirs.append(output)
            if node.inputs and not _PREDICATES.fullmatch(node.op):
                node, number = kernel.output_read_by(node.inputs[_typed_input(node)])
                output = node.outputs[number]
        for heir in heirs:
            heir.update(dtype=output["dtype"], dtype_guessed=True)
    if untyped:
        kernel.notes.append(
            f"The script gives no dtype for {counted(len(untyped), 'tensor')}: those are guessed from the inputs."
        )
    if untyped and any(output["dtype"] == "uint8" for node in kernel.nodes for output in node.outputs):
        kernel.notes.append("A uint8 here may mean bool.")


def _typed_input(node: Node) -> int:
    return 1 if node.op in ("Where", "Select") and len(node.inputs) > 1 else 0
