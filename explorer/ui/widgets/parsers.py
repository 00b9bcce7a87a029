"""What turns a field's text into a value for the case, or raises `CaseError`.

Numbers are typed as text, since a browser rounds integers past 2^53.
"""

import re
from collections.abc import Callable

from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, split_list, split_typed_list
from explorer.core.words import shortened

Parser = Callable[[str], object]


def expression(text: str) -> int | str:
    text = _without_grouping(text)
    value = parse_expression(text)
    return value if isinstance(value, int) else text.strip()


def integer(text: str) -> int:
    value = parse_expression(_without_grouping(text))
    if not isinstance(value, int):
        raise CaseError("", f"{shortened(text.strip())!r} is not a whole number")
    return value


def _without_grouping(text: str) -> str:
    """Pages print 1,024, and so it gets typed. Inside brackets a comma may part arguments instead.

    >>> _without_grouping("1,048,576 + 512"), _without_grouping("Max(2,128)")
    ('1048576 + 512', 'Max(2,128)')
    """
    return text if "(" in text else re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)


def list_of(parse_item: Parser, split: Callable[[str], list[str]] = split_typed_list) -> Parser:
    # Lists are often pasted from a Chinese keyboard.
    return lambda text: [parse_item(item) for item in split(text.translate(_FULL_WIDTH))]


_FULL_WIDTH = str.maketrans("\uff08\uff09\uff0c\u3010\u3011", "(),[]")
expressions, integers, names = list_of(expression), list_of(integer), list_of(str, split_list)
