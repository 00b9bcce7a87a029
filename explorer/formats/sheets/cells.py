"""A cell's text as a field's value, whatever a spreadsheet has made of it. What it has made unsure is refused."""

import re
from decimal import Decimal

from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, split_list, split_typed_list
from explorer.core.words import shortened

# A spreadsheet rounds 1048576 to 1.05E+06. A figure with fewer digits than that was round to begin with.
ROUND_DIGITS = 2
MAX_LIST_LETTERS = 20_000

_FLAGS = dict.fromkeys(("true", "yes", "y", "1", "1.0", "wahr", "vrai", "是"), True) | dict.fromkeys(
    ("false", "no", "n", "0", "0.0", "falsch", "faux", "否"), False
)
_PLAIN_SIGNS = str.maketrans("\uff08\uff09\uff0c\u3010\u3011\u2212\u2013\u00a0\u202f", "(),[]--  ")
_PLAIN_SIGNS |= {0xFF10 + digit: ord(str(digit)) for digit in range(10)}  # Full-width digits.
_DECIMAL = re.compile(r"[+-]?[0-9]{1,40}(\.[0-9]{0,40})?([eE][+-]?[0-9]{1,2})?")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(rf"\d+([-/.])\d+\1\d+( .*)?|\d+[- ]({_MONTHS})(-\d+)?|({_MONTHS})[- ]\d+", re.IGNORECASE)
_RETYPE = "format the column as text, and type it again"


def flag(text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise CaseError("", f"must be TRUE or FALSE, not {shortened(text)!r}")
    return _FLAGS[text.lower()]


def number(text: str) -> int | str:
    """Return a whole number, or an expression's text.

    >>> number("8.0"), number("8,00"), number("1E+06"), number("1,048,576"), number("2*s0")
    (8, 8, 1000000, 1048576, '2*s0')
    """
    text = text.translate(_PLAIN_SIGNS).strip()
    if re.fullmatch(r"[+-]?\d{1,3}[.,]000", text):
        raise CaseError("", f"{text} may be {text[:-4]} or {text[:-4]}000; write one of those")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([, ])\d{3}(\1\d{3})*(\.0+)?", text):
        text = re.sub("[, ]", "", text)
    if _DECIMAL.fullmatch(figure := text.replace(",", ".")):
        return _whole(Decimal(figure), text)
    if _DATE.fullmatch(text):
        raise CaseError("", f"{shortened(text)} is a date; {_RETYPE}")
    value = parse_expression(text)
    return value if isinstance(value, int) else text


def numbers(text: str) -> list[int | str]:
    """Return a list of numbers. A comma always parts two items.

    >>> numbers("2, 3"), numbers("torch.Size([2, s0])"), numbers("2x3 × 4"), numbers("8.0"), numbers("[]")
    ([2, 3], [2, 's0'], [2, 3, 4], [8], [])
    """
    if re.fullmatch(r"-?\d+([, ]\d{3}){0,6}[, ]0\d\d([, ]\d{3}){0,6}|\d+,0+E\+\d+|\d+,00", text):
        cause = "may be one number or several; write a number's digits together, and a list in brackets"
        raise CaseError("", f"{shortened(text)} {cause}")
    if re.fullmatch(r"\([1-9]\d{0,20}\)", text):
        raise CaseError("", f"{text} may be a list or an accountant's -{text[1:-1]}; write [{text[1:-1]}] or that")
    return [number(item) for item in split_typed_list(_list_text(text))]


def names(text: str) -> list[str]:
    return split_list(_list_text(text))


def _list_text(text: str) -> str:
    if len(text) > MAX_LIST_LETTERS:
        raise CaseError("", f"{len(text):,} characters exceed the limit of {MAX_LIST_LETTERS:,}")
    return text.translate(_PLAIN_SIGNS)


def _whole(value: Decimal, text: str) -> int:
    if value != int(value):
        raise CaseError("", f"{text} is not a whole number; if it was a list, {_RETYPE}")
    _, digits, exponent = value.as_tuple()
    if int(exponent) > 0 and any(digits[ROUND_DIGITS:]):
        raise CaseError("", f"{text} has lost its last digits; {_RETYPE}")
    return int(value)
