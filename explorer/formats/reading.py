"""From text to cases, whatever the format."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from explorer.core.case import MAX_NODES, Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.validation import parse_case
from explorer.formats.cases.json_text import MAX_CASES, too_many_cases
from explorer.formats.format import Format, OnLine, Prefixes
from explorer.formats.log_prefix import FENCE, Log, as_printed, unprefixed
from explorer.formats.table import HEAD_LENGTH, first_fitting
from explorer.formats.unrecognised import why_unrecognised

MAX_LINES = 15_000_000


def read_text(text: str) -> list[Case | InvalidCase]:
    """Return the cases in a text. There is always at least one, if only an invalid one."""
    try:
        return read_as(recognise(text), text)
    except CaseError as error:
        return [InvalidCase((error,))]


@collector_paused()
def read_as(text_format: Format, text: str, lines: dict[int, int] | None = None) -> list[Case | InvalidCase]:
    """Return the cases in a text of a known format. `lines` is given the line of each row of a sheet, by its index."""
    text = _as_plain_lines(text)
    text = text if text_format.is_verbatim else as_printed(text)
    try:
        _check_size(text_format, text)
    except CaseError as error:
        return [InvalidCase((error,))]
    if text_format.prefixes is Prefixes.KEPT:
        return _read(text_format, text)
    log = unprefixed(text)
    whole = _text_for(text_format, text, log)
    if len(set(log.writers) - {""}) > 1 and (readings := list(_read_each_writer(text_format, log))):
        return _last_whole(readings) if text_format.node_pattern else _merged(readings)
    return _read(text_format, whole, lines)


def format_of(text: str, *, in_folder: bool = False) -> Format | None:
    # A graph shows its format at its start, while a log's one telling line may stand anywhere.
    if (
        len(text) > HEAD_LENGTH
        and (found := format_of(text[:HEAD_LENGTH], in_folder=True))
        and (found.node_pattern or found.is_one_value or found.name == "case")
    ):
        return found
    text = as_printed(_as_plain_lines(text))
    # Long texts are logs and dumps, whose patterns hold behind any prefix.
    if len(text) > HEAD_LENGTH:
        return first_fitting(lambda each: text, in_folder=in_folder)
    log = unprefixed(text)
    return first_fitting(lambda each: _text_for(each, text, log), in_folder=in_folder)


def recognise(text: str) -> Format:
    """Return the text's format, or raise what was seen in it and what to paste."""
    if text_format := format_of(text):
        return text_format
    raise CaseError("", why_unrecognised(text[:HEAD_LENGTH]))


def _text_for(text_format: Format, text: str, log: Log) -> str:
    if text_format.prefixes is Prefixes.KEPT or not any(log.prefixes):
        return text
    return log.text if text_format.prefixes is Prefixes.DROPPED or log.is_all_prefixed else text


def _read(text_format: Format, text: str, lines: dict[int, int] | None = None) -> list[Case | InvalidCase]:
    cases: list[Case | InvalidCase] = []
    try:
        text = _fenced_part(text_format, text) if text_format.stands_alone and "```" in text else text
        for document in text_format.load_reader()(text):
            if len(cases) == MAX_CASES:
                raise too_many_cases()
            if isinstance(document, OnLine):
                if lines is not None:
                    lines[len(cases)] = document.line
                document = document.case
            cases.append(document if isinstance(document, Case | InvalidCase) else parse_case(document))
        if not cases:
            raise CaseError("", f"read as {text_format.title!r}, the text contains no case")
    except CaseError as error:
        cases.append(InvalidCase((error,)))
    return cases


def _read_each_writer(text_format: Format, log: Log) -> Iterator[list[Case | InvalidCase]]:
    """Ranks print at the same time, so one's lines may stand between another's."""
    return (_read(text_format, text) for text in log.texts_by_writer() if _fits(text_format, text))


def _last_whole(readings: list[list[Case | InvalidCase]]) -> list[Case | InvalidCase]:
    whole = (cases for cases in reversed(readings) if all(isinstance(case, Case) for case in cases))
    return next(whole, readings[-1])


def _merged(readings: Iterable[list[Case | InvalidCase]]) -> list[Case | InvalidCase]:
    """Return each writer's cases, less those that an earlier writer printed too."""
    merged: list[Case | InvalidCase] = []
    seen: set[str] = set()
    for cases in readings:
        keys = [
            repr(case.document() | {"description": ""} if isinstance(case, Case) else case.errors[0].message)
            for case in cases
        ]
        merged += [case for case, key in zip(cases, keys, strict=True) if key not in seen]
        seen.update(keys)
    return merged


def _fits(text_format: Format, text: str) -> bool:
    return first_fitting(lambda each: text if each is text_format else "") is text_format


def _fenced_part(text_format: Format, text: str) -> str:
    """Return a post's fenced blocks that have the format, on the lines where they stand, or else all of the text."""
    blocks: list[list[str]] = [[]]
    for line in text.split("\n"):
        if FENCE.match(line):
            blocks.append([])
        else:
            blocks[-1].append(line)
    fitting = {at for at in range(1, len(blocks), 2) if _fits(text_format, "\n".join([*blocks[at], ""]))}
    kept = (line if at in fitting else "" for at, block in enumerate(blocks) for line in [*block, ""])
    return "\n".join(kept) if fitting else text


def _check_size(text_format: Format, text: str) -> None:
    if not text_format.is_one_value and text.count("\n") > MAX_LINES:
        raise CaseError("", f"the text exceeds the limit of {MAX_LINES:,} lines")
    if text_format.node_pattern and any(islice(re.finditer(text_format.node_pattern, text), MAX_NODES, None)):
        raise CaseError("", f"the dump exceeds the limit of {MAX_NODES:,} nodes")


def _as_plain_lines(text: str) -> str:
    """Return the text with Unix line ends, and less the one code fence that copying from a chat leaves around it."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    is_one_block = re.match(r"\s*+```", text) and text.rstrip().removesuffix("```").count("```") == 1
    return re.sub(r"(?m)^ *+```\w*+ *+$", "", text) if is_one_block else text
