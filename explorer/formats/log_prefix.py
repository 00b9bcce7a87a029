"""Text that was copied out of a log, with a logger's prefix on its lines.

A prefix is a run of fields at the start of a line. A *stamp* is a field that no code or data starts with, such as a
time or `[rank0]:`, and is dropped wherever it stands. Any other field is dropped if most lines have it, whatever its
numbers, unless it is the name in `x = 1` or the caption in `x: [4, 8]`.
"""

import keyword
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

MAX_FIELDS = 16
SAMPLED_LINES = 400
FENCE = re.compile(r"[ \t]*+(?:```++|~~~++)[\w +#-]*+$")

_COLOUR_CODE = re.compile(r"\x1b(?:\[[0-9;]*+[mK]|\(B)")
_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|EVENT|WARNING|WARN|ERROR|CRITICAL|FATAL)\b"
_CLOCK = r"\d\d?:\d\d?:\d\d?(?:[.,:]\d++)*+(?:Z| ?[+-]\d\d:?\d\d\b| ?(?:[AP]M|UTC|CST)\b)?"
_DATE = r"(?:(?:\d{2,4}[-/])?\d\d?[-/]\d\d?|[DIWEFV]\d{4,8}|(?:[A-Z][a-z]{2} ++){1,2}\d\d?)"
_TIME = rf"(?:{_DATE}[ T_-]{{1,2}})?{_CLOCK}"
_PLACE = r"[\w./-]++(?<=[a-z]):\d++"
_PROCESS = r"(?i:(?:rank|pid|default|worker)[ =_:#-]{0,2}\d)"
_INSIDE = r"[^][(){}'\"\n]"
_TELLING = rf"(?={_INSIDE}{{0,80}}?(?:{_LEVEL}|{_PROCESS}|\d:\d\d:\d|[a-z]\.[a-z]{{1,3}}: ?\d))"
# These are known for stamps even behind a few other words, such as a logger's name.
_SURE_STAMP = (
    rf"\[{_TELLING}{_INSIDE}++\](?:\d++ \w++:)?|\({_TELLING}{_INSIDE}++\)(?=[\s:]|$)|{_TIME}(?![\w,])|{_PLACE}\]"
    rf"|{_LEVEL}(?::[\w.]++(?=:))?(?! *+[=.,(])"
)
_FIRST_STAMP = (
    r">(?!>>)(?=[ >]|$)|E(?= {3,}+(?!= )| *+$| ++[\w}.\[#])"
    r"|#\d++ \d++\.\d++(?= |$)|[\w.-]+[-_]\d++ ++\|(?= |$)"
    rf"|\[\d++,\d++\]<std\w++>|\[{_INSIDE}++\](?=:(?: |$))(?<![\d,]\])"
)
_SEPARATOR = r"(?::| *+\|(?= |$)| ++-(?= |$))?+"
_LOGGER = r"(?:[ ]*+(?:[\w./-]++(?:\(\d[\w,.]*+\))?|\[[\w./-]++\])(?: ++[-|](?= )|:|(?=[ \[]))){1,3}?"
_LATER_STAMP = rf"{_LOGGER} *+(?:{_SURE_STAMP})| *+\[[A-Za-z_][\w.]{{2,}}+\](?=[ :])| *+[\w.<>]++:[\w<>]++:\d++(?= )"
_STAMP = rf"[ \t]*+(?:{_SURE_STAMP}|{_FIRST_STAMP}){_SEPARATOR}"
_STAMPS = re.compile(rf"{_STAMP}(?:{_STAMP}|(?:{_LATER_STAMP}){_SEPARATOR})*+")

_FIELD = re.compile(
    rf"[ \t]*+((?:[\w@./+-]++(?:=[\w./:-]++)?|\[{_INSIDE}++\]|\({_INSIDE}++\)|<\w++>)++"
    r"(?::|\||>|(?=\s|$))|[|│>](?=\s|$))"
)
# What follows a variable or a caption, which belong to the text however often they repeat.
_VALUE_OR_OPERATOR = re.compile(
    r"\s*+(?:$|[-+*/%@&^<>!=:,.\"'({\d]|\[[^]]*+\](?!:)|torch\.(?:Size|Tensor)|(?:int|float|bool|str|Tensor)\b"
    r"|(?i:sizes?|shape|strides?|dtype)\b)"
)
_CONTENT = re.compile(r"(?i:size|shape|stride|形状|步长)|^(?:In|Out\[\d++\]:|\.++|//++|print)$|^\[[\w ]*+,.*\]$")
_WRITER = re.compile(rf"{_PROCESS}\d*+|\[\d++,\d++\]<|^[\w.-]+[-_]\d++ ++\|")


@dataclass(frozen=True)
class Log:
    """A text's lines, and the prefix that each has lost. A line keeps its number."""

    lines: list[str]
    prefixes: list[str]

    @cached_property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_all_prefixed(self) -> bool:
        return all(prefix or not line.strip() for prefix, line in zip(self.prefixes, self.lines, strict=True))

    @cached_property
    def writers(self) -> list[str]:
        """The rank or process that printed each line, as far as the prefix names one."""
        writers = [" ".join(_WRITER.findall(prefix)) if prefix else "" for prefix in self.prefixes]
        # Lines that each have a writer of their own cannot be mixed up.
        return writers if len(set(writers) - {""}) * 2 <= sum(map(bool, writers)) else [""] * len(writers)

    def texts_by_writer(self) -> Iterator[str]:
        """Yield what each rank or process printed, with the others' lines blank. The last to print comes last."""
        writers = self.writers
        for writer in reversed(dict.fromkeys(filter(None, reversed(writers)))) if any(writers) else [""]:
            yield "\n".join(line if by in ("", writer) else "" for line, by in zip(self.lines, writers, strict=True))


def as_printed(text: str) -> str:
    """Return the text without a terminal's colour codes, and with a web page's fixed spaces as plain ones."""
    return (_COLOUR_CODE.sub("", text) if "\x1b" in text else text).replace("\N{NO-BREAK SPACE}", " ")


def unprefixed(text: str) -> Log:
    r"""Return the text's lines without their prefixes. Indentation beyond the least one stays.

    >>> unprefixed("job 9 [rank0]: if x:\njob 10 [rank0]:   y = 1").lines
    ['if x:', '  y = 1']
    """
    lines = text.split("\n")
    prefixes = [found[0] if found else "" for found in map(_STAMPS.match, lines)]
    # Prose has no prefix, so each fenced block is judged by itself.
    fences = [at for at, line in enumerate(lines) if FENCE.match(line, len(prefixes[at]))] if "```" in text else []
    for start, end in zip([0, *(at + 1 for at in fences)], [*fences, len(lines)], strict=True):
        for field in _repeated_fields(lines[start:end]):
            _extend(prefixes, lines, range(start, end), field)
    if not any(prefixes):
        return Log(lines, prefixes)
    if any(prefix.endswith("E") for prefix in prefixes):
        _align_failing_lines(lines, prefixes)
    rests = [line[len(prefix) :] for prefix, line in zip(prefixes, lines, strict=True)]
    filled = (rest for prefix, rest in zip(prefixes, rests, strict=True) if prefix and rest.strip())
    margin = min((len(rest) - len(rest.lstrip(" \t")) for rest in filled), default=0)
    return Log([rest[margin:] if prefix else rest for prefix, rest in zip(prefixes, rests, strict=True)], prefixes)


def _extend(prefixes: list[str], lines: list[str], block: range, field: str) -> None:
    """Add a field, and the stamps after it, to each prefix that it follows."""
    match = re.compile(rf"[ \t]*+{field}").match
    for at in block:
        if found := match(lines[at], len(prefixes[at])):
            stamps = _STAMPS.match(lines[at], found.end())
            prefixes[at] = lines[at][: (stamps or found).end()]


def _repeated_fields(lines: list[str]) -> list[str]:
    """Return the pattern of each field, other than stamps, that most lines start with."""
    sample = [line for line in lines[:: len(lines) // SAMPLED_LINES + 1] if _after_stamps(line).strip()]
    rests = list(map(_after_stamps, sample))
    logged = sum(1 for line in sample if _STAMPS.match(line)) or len(sample)
    needed, fields, sure = max(len(rests) // 2 + 1, 2), list[str](), 0
    while len(fields) < MAX_FIELDS:
        found = [field for field in map(_FIELD.match, rests) if field and not _is_content(field[1])]
        patterns = [_any_numbers(field[1]) for field in found]
        [(pattern, count)] = Counter(patterns).most_common(1) or [("", 0)]
        if count < needed:
            break
        fields.append(pattern)
        having = (field for field, each in zip(found, patterns, strict=True) if each == pattern)
        rests = [_after_stamps(field.string[field.end() :]) for field in having]
        # Many lines may start with one word by chance, so a field that no sign ends must be on all that were logged.
        is_marked = not found[patterns.index(pattern)][1][-1].isalpha()
        if (is_marked or count >= logged) and not all(map(_VALUE_OR_OPERATOR.match, rests)):
            sure = len(fields)
    return fields[:sure]


def _after_stamps(line: str) -> str:
    return line[stamps.end() :] if (stamps := _STAMPS.match(line)) else line


def _is_content(field: str) -> bool:
    return keyword.iskeyword(field.removesuffix(":")) or _CONTENT.search(field) is not None


def _any_numbers(field: str) -> str:
    """Return the pattern of a field whose numbers and padding may change."""
    pattern = r" *+\d++(?: ++(?=[])]))?".join(map(re.escape, re.split(r" *+\d++(?: ++(?=[])]))?", field)))
    return pattern if field.endswith((":", "|", ">")) else rf"{pattern}(?!\S)"


def _align_failing_lines(lines: list[str], prefixes: list[str]) -> None:
    """pytest's `>` stands in the indentation of one line of the source, which must stay in line with the others."""
    for at, prefix in enumerate(prefixes):
        if prefix == ">" and lines[at].startswith(">   "):
            lines[at], prefixes[at] = f" {lines[at][1:]}", ""
