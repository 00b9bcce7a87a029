"""Bare Roll tiling strings, as upstream's unit tests hold them. They name no key, dtype or platform."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, product

from explorer.core.analysis import analyze
from explorer.core.case import CASE_VERSION, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.roll.platform import PRESETS
from explorer.core.roll.tiling_data import MAX_AXES, WORD_NAMES, parse_words, words_text

# Only a dtype's size counts. The commonest comes first, since it is the guess when several fit.
DTYPE_OF_SIZE = {4: "float32", 2: "float16", 8: "int64", 1: "int8"}
MAX_STRINGS = 1000
_LABEL = re.compile(r"^.*[=:]")
_PUNCTUATION = re.compile(r"""[,;"'`()\[\]{}\\]""")


def read_tiling_strings(text: str) -> Iterator[Mapping[str, object] | InvalidCase]:
    """Yield a case for each line, or one for a string that is wrapped over several lines."""
    lines = list(islice(_bare_lines(text), MAX_STRINGS + 1))
    if len(lines) > MAX_STRINGS:
        raise CaseError("", f"the text exceeds the limit of {MAX_STRINGS:,} tiling strings")
    if all(len(line.split()) != len(WORD_NAMES) for _, line in lines):
        lines = [(lines[0][0] if lines else 1, " ".join(line for _, line in lines))]
    for number, line in lines:
        try:
            yield _best_guess(case_of_words(parse_words(line, f"line {number}"), None, f"line {number}"))
        except CaseError as error:
            yield InvalidCase((error,), "roll")


def case_of_words(words: tuple[int, ...], key: int | None, where: str) -> dict[str, object]:
    """Return the case, less dtype and platform, that has this tiling data: a normalised roll normalises to itself."""
    rank = words[WORD_NAMES.index("dimNum")]
    if not 1 <= rank <= MAX_AXES:
        raise CaseError(where, f"this is not Roll's tiling data: its dimNum is {rank}, not 1 to {MAX_AXES}")
    shape, shifts = (list(words[WORD_NAMES.index(first) :][:rank]) for first in ("shape[0]", "shifts[0]"))
    observed = ({} if key is None else {"tiling_key": key}) | {"tiling_data": words_text(words)}
    fields = {"shape": shape, "shifts": shifts, "dims": list(range(rank)), "observed": observed}
    return {"version": CASE_VERSION, "kind": "roll", "name": "roll", **fields}


def _bare_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line that holds more than a label and punctuation, less those, with its number."""
    for number, line in enumerate(re.finditer(r"(?m)^.*", text), start=1):
        if bare := _PUNCTUATION.sub(" ", _LABEL.sub("", line[0])).strip():
            yield number, bare


def _best_guess(case: dict[str, object]) -> dict[str, object]:
    """Complete the case with the dtype and preset whose tiling comes nearest to the string."""
    distances = {
        (preset, dtype): _differing_words(case | {"dtype": dtype, "platform": preset})
        for preset, dtype in product(PRESETS, DTYPE_OF_SIZE.values())
    }
    preset, dtype = min(distances, key=distances.__getitem__)
    if distances[preset, dtype]:
        fit = "which come nearest, though no preset gives this string. Set the real ones to compare."
    else:
        others = [other for other in DTYPE_OF_SIZE.values() if other != dtype and not distances[preset, other]]
        fit = (
            f"which give this very string{f'; so does {others[0]}' if others else ''}. Change them if you know better."
        )
    description = f"A tiling string names no dtype or platform. Assumed: {dtype} on {preset}, {fit}"
    return case | {"description": description, "dtype": dtype, "platform": preset}


def _differing_words(case: dict[str, object]) -> int:
    report = analyze(case)
    if "tiling_data" not in report.result:
        return len(WORD_NAMES)
    return sum(map(str.__ne__, report.result["tiling_data"].split(), report.case.observed.tiling_data.split()))
