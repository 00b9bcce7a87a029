"""Numbers and lists as they stand in messages, labels and verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from explorer.core.symbolic import Expr, Symbolic

BYTE_UNITS = ("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB")


def byte_size(size_bytes: int) -> str:
    """Return a size in the largest binary unit that fits.

    >>> byte_size(262144), byte_size(1536), byte_size(1000), byte_size(1025)
    ('256 KiB', '1.5 KiB', '1000 B', '1.00 KiB')
    """
    power = max(abs(size_bytes).bit_length() - 1, 0) // 10
    if power >= len(BYTE_UNITS):
        return f"about 2^{size_bytes.bit_length() - 1} B"
    figure = f"{size_bytes / 1024**power:.2f}"
    # Trailing zeros stay on a rounded figure, so that it does not pass for an exact one.
    exact = size_bytes * 100 % 1024**power == 0
    return f"{figure.rstrip('0').rstrip('.') if exact else figure} {BYTE_UNITS[power]}"


def duration(time_us: float) -> str:
    """Return a time in the largest unit that fits.

    >>> duration(12.34), duration(4567), duration(2.5e7)
    ('12.3 µs', '4.57 ms', '25.00 s')
    """
    if time_us < 1000:
        return f"{time_us:.1f} µs"
    return f"{time_us / 1e3:.2f} ms" if time_us < 1e6 else f"{time_us / 1e6:,.2f} s"


def first_and_more(items: Sequence[str], most: int) -> str:
    """Return the first few items, and how many follow.

    >>> first_and_more(["a", "b", "c"], 1), first_and_more(["a", "b"], 2)
    ('a and 2 more', 'a, b')
    """
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def counted(count: Expr, noun: str, plural: str = "") -> str:
    """Return a count, which may be symbolic, with its noun.

    >>> counted(1, "tile"), counted(4096, "tile"), counted(2, "axis", "axes")
    ('1 tile', '4,096 tiles', '2 axes')
    """
    number = str(count) if isinstance(count, Symbolic) else f"{count:,}"
    return f"{number} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object]) -> str:
    """Return sizes, strides or coordinates in brackets.

    >>> listed([2, "s0"])
    '[2, s0]'
    """
    return f"[{', '.join(map(str, items))}]"


def named_values(values: Mapping[str, object]) -> str:
    """Return the values of a step as a phrase.

    >>> named_values({"inner_span": 64, "sizes": (2, 3)})
    'inner span = 64, sizes = [2, 3]'
    """
    return ", ".join(
        f"{name.replace('_', ' ')} = {listed(value) if isinstance(value, tuple | list) else value}"
        for name, value in values.items()
    )


def shortened(text: str, length: int = 60) -> str:
    """Return the text, less its middle if it is too long: generated names differ at both ends.

    >>> shortened("layer_0/attention/query", 12)
    'layer_…query'
    """
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"


def clipped(text: str, length: int) -> str:
    """Return the start of a sentence that is too long, in whole words where it has spaces.

    >>> clipped("The input is transposed.", 15)
    'The input is…'
    """
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"


def nearest_hint(word: str, known: Iterable[str]) -> str:
    """Return a question that offers the known word nearest to a mistyped one.

    >>> nearest_hint("Stride", ["sizes", "strides"])
    "did you mean 'strides'?"
    """
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(shortened(word).lower(), by_lower_case, n=1, cutoff=0)
    return f"did you mean {by_lower_case[nearest[0]]!r}?" if nearest else "there is none to choose from"


def percentage(part: int, whole: int) -> str:
    """Return a percentage that is never rounded to none or to all.

    >>> percentage(1, 8), percentage(8, 8), percentage(1, 5000), percentage(4999, 5000)
    ('12.5%', '100%', 'under 0.1%', 'over 99.9%')
    """
    if 0 < part * 1000 < whole:
        return "under 0.1%"
    return "over 99.9%" if 0 < (whole - part) * 1000 < whole else f"{100 * part / whole:.1f}".removesuffix(".0") + "%"
