"""How to recognise a case file or a link."""

from explorer.formats.format import SPACES, Format, Reader


def _case_reader() -> Reader:
    from explorer.formats.cases.json_text import read_case_json

    return read_case_json


def _link_reader() -> Reader:
    from explorer.formats.cases.link import read_link

    return read_link


CASE_FILE = Format(
    name="case",
    title="Case file (JSON or JSON Lines)",
    how_to_get="the Share tab of any page, or `cann-explorer convert`",
    starts=r'\s*+(\[\s*+)?\{\s*+"(?!(shape|sizes?|strides?)")'
    r"|[\s\[]*+\{\s*+['\u2018]?(version|kind)['’]?\s*+:",
    holds='^[ \t]*(\\[?\\{.*)?["“”]kind["“”][ \t]*[:\uff1a]',
    load_reader=_case_reader,
    is_verbatim=True,
)
LINK = Format(
    name="link",
    title="Share link",
    how_to_get="the Share tab of any page",
    holds=rf"\A[{SPACES}]*\S*[?&]case=\S*[{SPACES}]*\z",
    load_reader=_link_reader,
)
