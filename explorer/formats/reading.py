"""From text to cases, whatever the format."""

import re
from itertools import islice

from explorer.core.case import MAX_NODES, Case, InvalidCase
from explorer.core.collector import collector_paused
from explorer.core.errors import CaseError
from explorer.core.validation import parse_case
from explorer.formats.cases.json_text import MAX_CASES, too_many_cases
from explorer.formats.format import Format
from explorer.formats.log_prefix import as_printed
from explorer.formats.table import FORMATS, HEAD_LENGTH, first_fitting

MAX_LINES = 15_000_000
FORMATS_FOLLOW = " These formats are read:"


def read_text(text: str) -> list[Case | InvalidCase]:
    """Return the cases in a text. There is always at least one, if only an invalid one."""
    try:
        return read_as(recognise(text), text)
    except CaseError as error:
        return [InvalidCase((error,))]


@collector_paused()
def read_as(text_format: Format, text: str) -> list[Case | InvalidCase]:
    """Return the cases in a text of a known format."""
    cases: list[Case | InvalidCase] = []
    try:
        text = _as_plain_lines(text)
        text = text if text_format.is_verbatim else as_printed(text)
        _check_size(text_format, text)
        for document in text_format.load_reader()(text):
            if len(cases) == MAX_CASES:
                raise too_many_cases()
            cases.append(document if isinstance(document, Case | InvalidCase) else parse_case(document))
        if not cases:
            raise CaseError("", f"read as {text_format.title!r}, the text holds no case")
    except CaseError as error:
        cases.append(InvalidCase((error,)))
    return cases


def format_of(text: str, *, in_folder: bool = False) -> Format | None:
    # A graph shows its format at its start, while a log's one telling line may stand anywhere.
    if (
        len(text) > HEAD_LENGTH
        and (found := format_of(text[:HEAD_LENGTH], in_folder=True))
        and (found.node_pattern or found.name == "case")
    ):
        return found
    return first_fitting(as_printed(_as_plain_lines(text)), in_folder=in_folder)


def recognise(text: str) -> Format:
    """Return the text's format, or raise the list of those that are read."""
    if text_format := format_of(text):
        return text_format
    formats = "".join(f"\n- {each.title}: {each.how_to_get}" for each in FORMATS)
    cause = "the text is not recognised" if text and not text.isspace() else "the text is empty"
    raise CaseError("", f"{cause}.{FORMATS_FOLLOW}{formats}")


def _check_size(text_format: Format, text: str) -> None:
    if text.count("\n") > MAX_LINES:
        raise CaseError("", f"the text is past the limit of {MAX_LINES:,} lines")
    if text_format.node_pattern and any(islice(re.finditer(text_format.node_pattern, text), MAX_NODES, None)):
        raise CaseError("", f"the dump is past the limit of {MAX_NODES:,} nodes")


def _as_plain_lines(text: str) -> str:
    """Return the text with Unix line ends, and less the code fence that copying from a chat leaves around it."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(r"(?m)^```\w*+ *+$", "", text) if re.match(r"\s*+```", text) else text
