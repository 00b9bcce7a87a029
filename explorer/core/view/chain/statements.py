"""The Python statements in a text, however it was copied: indented, from a console, or between sentences."""

import ast
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from explorer.core.expressions import parse_python
from explorer.core.words import shortened

MAX_STATEMENT_LINES = 500

# Only full-width signs are folded: NFKC would also turn 2² into 22.
_PLAIN_SIGNS = {0xFF01 + sign: 0x21 + sign for sign in range(94)} | str.maketrans(
    "\u3000\xa0\u2212\u2018’“”", "  -''\"\"", "\ufeff"
)
FENCE = re.compile(r"\s*+(```|~~~)")
_PROMPT = re.compile(r"\s*+(>>>|In \[\d+\]:|\(Pdb\)|ipdb>) ?")
_NEXT_PROMPT = re.compile(r"\s*+\.\.\.(:|(?= ++[^,\]])|\s*+$) ?")
_LOOSE_STEP = re.compile(r"\s*+\.[A-Za-z]")
_TOKEN = re.compile(r"""#.*|\"\"\"|'''|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[(\[{}\])]""")
# A handler runs only after a failure, and the rest of a `try` always.
_CLAUSES = (
    (re.compile(r"(try|finally|else)\s*+:"), "if True:"),
    (re.compile(r"except\b[^:]*+:"), "if False:"),
    (re.compile(r"elif\b"), "if"),
)
_ASSIGNED = re.compile(r"([A-Za-z_][\w.]*+(?: *+, *+[A-Za-z_][\w.]*+)*+) *+=(?!=)")
_STARTS_AS_CODE = re.compile(r"(?:return +|\(\s*+)?[A-Za-z_]\w*+[.(\[]")
_STRING = re.compile(r"""#.*|"[^"]*+"|'[^']*+'""")
_WORD_PAIR = re.compile(r"\b([A-Za-z]++) ++(?=([A-Za-z]++)\b)")


@dataclass(slots=True)
class Statement:
    """`source` is what the node's positions count in. Damaged code has no node, but an `error` and the `assigned`."""

    line: int
    source: str
    node: ast.stmt | None
    body: list["Statement"] = field(default_factory=list)
    orelse: list["Statement"] = field(default_factory=list)
    error: str = ""
    assigned: tuple[str, ...] = ()

    def written(self, node: ast.expr | ast.keyword, after: ast.expr | None = None) -> str:
        """Return a part's text on one line, or what follows an inner part, such as a method's receiver."""
        lines = self.source.encode().split(b"\n")[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        if after and after.end_lineno:
            lines = lines[after.end_lineno - node.lineno :]
        lines[0] = lines[0][after.end_col_offset if after else node.col_offset :]
        text = " ".join(b" ".join(lines).decode().split())
        return text.lstrip(") \\") if after else text


def statements_in(text: str) -> list[Statement]:
    """Return the outermost statements. Sentences and printed output are left out.

    Only a header opens a block, so a first line that lost its indent does no harm.

    >>> [each.source for each in statements_in("Try (this):\\n>>> x = f(1,\\n... 2)  # two\\n   y = x\\n\\n  .t()")]
    ['x = f(1,\\n2)', 'y = x.t()']
    """
    outermost: list[Statement] = []
    blocks = [(-1, outermost)]
    for indent, is_alternative, statements in _logical_lines(text):
        while indent <= blocks[-1][0]:
            blocks.pop()
        block = blocks[-1][1]
        if is_alternative and block:
            header = block[-1]
            while header.orelse:
                header = header.orelse[-1]
            block = header.orelse if isinstance(header.node, ast.If) else block
        block += statements
        if hasattr(last := statements[-1].node, "body") and not statements[-1].body and last:
            blocks.append((indent, statements[-1].body))
    return outermost


def _logical_lines(text: str) -> Iterator[tuple[int, bool, list[Statement]]]:
    """Yield each line's indent, whether it is an `else` or `elif`, and its statements."""
    lines, may_be_prose = _code_lines(text)
    start = 0
    while start < len(lines):
        first = lines[start].lstrip()
        indent, end = len(lines[start]) - len(first), start + 1
        if first and not first.startswith(("#", "@")):
            source, end = _joined(lines, start)
            is_alternative = re.match(r"else\s*+:|elif\b", source) is not None
            for clause, stand_in in _CLAUSES:
                source = clause.sub(stand_in, source, count=1) if clause.match(source) else source
            try:
                statements = _parsed(source, start + 1)
            except SyntaxError as error:
                end = start + 1
                statements = [] if may_be_prose[start] else list(_damaged(first, start + 1, error))
            if statements:
                yield indent, is_alternative, statements
        start = end


def _code_lines(text: str) -> tuple[list[str], list[bool]]:
    """Return the lines less prompts and fences, and which of them stand outside those, where there are any."""
    lines = text.translate(_PLAIN_SIGNS).expandtabs(4).splitlines()
    is_console = any(map(_PROMPT.match, lines))
    has_fences = sum(FENCE.match(line) is not None for line in lines) > 1
    may_be_prose, is_fenced = [], False
    for number, line in enumerate(lines):
        prompt = _PROMPT.match(line) or _NEXT_PROMPT.match(line)
        if FENCE.match(line):
            is_fenced, line = not is_fenced, ""
        elif prompt and (is_console or line[prompt.end() :].strip()):
            line = line[prompt.end() :]
        lines[number] = re.sub(r"^\s*+`([^`]++)`\s*+$", r"\1", line)
        may_be_prose.append((has_fences and not is_fenced) or (is_console and not prompt))
    return lines, may_be_prose


def _joined(lines: list[str], start: int) -> tuple[str, int]:
    """Return a statement's text less its comments, and the line after it. Loose `.step()` lines belong to it."""
    source, end, depth, quote = "", start + 1, 0, ""
    goes_on = True
    for number in range(start, min(start + MAX_STATEMENT_LINES, len(lines))):
        line, is_loose = lines[number].strip(), _LOOSE_STEP.match(lines[number])
        if not (goes_on or is_loose):
            if line and not line.startswith("#"):
                break
            continue
        line, change, quote = _scanned(line, quote)
        source += f"\n{line}" if source and (depth or goes_on) and not is_loose else line
        depth, end = depth + change, number + 1
        goes_on = depth > 0 or bool(quote) or line.endswith("\\")
        source = source.removesuffix("\\") if _LOOSE_STEP.match("".join(lines[end : end + 1])) else source
        if number == start and goes_on and not _may_go_on(source):
            break
    return source, end


def _scanned(line: str, quote: str) -> tuple[str, int, str]:
    """Return a line less its comment, the change in bracket depth, and the triple quote that is still open."""
    change = position = 0
    while True:
        if quote:
            if (position := line.find(quote, position) + 3) < 3:
                return line, change, quote
            quote = ""
        if not (token := _TOKEN.search(line, position)):
            return line, change, ""
        if token[0].startswith("#"):
            return line[: token.start()].rstrip(), change, ""
        quote = token[0] if token[0] in ('"""', "'''") else ""
        change, position = change + (token[0] in "([{") - (token[0] in ")]}"), token.end()


def _may_go_on(line: str) -> bool:
    """A sentence with an open bracket must not be followed through the rest of the text."""
    first = re.match(r"\w*+", line)
    is_keyword = first and keyword.iskeyword(first[0])
    return bool(is_keyword or re.match(r"""[\w., ]++(:[^=]*+)?=|[\w.]*+[(\[{]|\w?("{3}|'{3})|[\w.]++ *+\\""", line))


def _parsed(source: str, line: int) -> list[Statement]:
    is_header = source.endswith(":")
    module = parse_python(f"{source} pass" if is_header else source, "exec")
    assert isinstance(module, ast.Module)
    statements = [Statement(line, source, node) for node in module.body]
    for statement in [] if is_header else statements:
        statement.body = [Statement(line, source, node) for node in getattr(statement.node, "body", ())]
    return statements


def _damaged(text: str, line: int, error: SyntaxError) -> Iterator[Statement]:
    """Yield a line that is not Python if it was meant to be: passing over it could change the answer."""
    assignment, bare = _ASSIGNED.match(text), _STRING.sub("", text)
    has_words = not bare.isascii() or any(not any(map(keyword.iskeyword, pair)) for pair in _WORD_PAIR.findall(bare))
    if assignment or (_STARTS_AS_CODE.match(text) and not has_words):
        names = tuple(re.split(r"[ ,]+", assignment[1])) if assignment else ()
        message = f"the text is not complete Python ({error.msg}): {shortened(text.strip())}"
        yield Statement(line, text, None, error=message, assigned=names)
