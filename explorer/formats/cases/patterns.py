"""How to recognise a case file or a link."""

import re

from explorer.core.kinds import KINDS
from explorer.formats.format import SPACES, Format, Reader

_QUOTE = "[\"'“”\u2018’]"
_KEY_END = rf"{_QUOTE}?\s*+[:\uff1a]\s*+"


def _case_reader() -> Reader:
    from explorer.formats.cases.json_text import read_case_json

    return read_case_json


def _link_reader() -> Reader:
    from explorer.formats.cases.link import read_link

    return read_link


def _holds_cases(text: str) -> bool:
    """Tell cases, damaged ones too, from other programs' JSON, which may also have a kind or a version."""
    if re.search(rf"[Kk]ind{_KEY_END}(?!{_QUOTE}(?!(?i:{'|'.join(KINDS)}){_QUOTE}))", text):
        return True
    versions = len(re.findall(rf"[Vv]ersion{_KEY_END}1\b(?!\.)", text))
    has_field = re.search(rf"{_QUOTE}(?:sizes|shape|chain|nodes|axis){_KEY_END}", text) is not None
    if re.search(rf"{_QUOTE}[Kk]ind{_KEY_END}", text):
        return versions > 0 or has_field
    return versions == 1 and has_field


CASE_FILE = Format(
    name="case",
    title="Case file (JSON or JSON Lines)",
    how_to_get="the Share tab of any page, or `cann-explorer convert`",
    starts=r'\s*+(\[\s*+)?\{\s*+"(?!(shape|sizes?|strides?)")'
    r"|[\s\[]*+\{\s*+['\u2018]?(version|kind)['’]?\s*+:",
    holds='^[ \t]*(\\[?\\{.*)?["“”]kind["“”][ \t]*[:\uff1a]',
    confirms=_holds_cases,
    load_reader=_case_reader,
    is_verbatim=True,
    stands_alone=True,
)
LINK = Format(
    name="link",
    title="Share link, or the address of a sample or a comparison",
    how_to_get="the Share tab of any page",
    holds=rf"\A[{SPACES}]*\S*([?&](case|sample)=|compare/?\?[ab]=)\S*[{SPACES}]*\z",
    load_reader=_link_reader,
    gives_pair=True,
)
