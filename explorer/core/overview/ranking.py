"""The order of the rows, and what they add up to."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from explorer.core.overview.row import Row
from explorer.core.tone import VerdictTone
from explorer.core.words import byte_size, counted, duration

# A search for suggestions costs about as much as the case has nodes, and a case without any about as much as this.
PLAIN_CASE_EFFORT = 20
MAX_SEARCHED_ROWS = 100
NOT_SEARCHED = "(not searched)"


class Measure(NamedTuple):
    """What rows are ranked by. `of` is None for a row that has no such figure."""

    title: str
    of: Callable[[Row], float | None]
    words: Callable[[float], str]

    def text(self, row: Row) -> str:
        return "" if (figure := self.of(row)) is None else self.words(figure)


TIME = Measure("measured time", lambda row: row.usage.time_us, duration)
BYTES = Measure("bytes moved", lambda row: row.moved_bytes, lambda figure: byte_size(int(figure)))


def measure_of(rows: Sequence[Row]) -> Measure | None:
    """Return measured time if any row has it, or else bytes moved if any row has those."""
    return next((measure for measure in (TIME, BYTES) if any(map(measure.of, rows))), None)


def ranked(rows: Iterable[Row]) -> list[Row]:
    """Return the failing rows and then the others, each with the most time first, or else the most bytes."""
    return sorted(rows, key=lambda row: (not row.summary.is_failing, -(TIME.of(row) or 0), -(BYTES.of(row) or 0)))


def worth_searching(rows: Sequence[Row], most_green: int = MAX_SEARCHED_ROWS) -> set[Row]:
    """Return the rows whose suggestions a table looks for: the first hundred or so, from those that need attention."""
    chosen, room = set(), MAX_SEARCHED_ROWS * PLAIN_CASE_EFFORT
    green = [row for row in rows if row.tone is VerdictTone.GOOD]
    for row in [*(row for row in rows if row.tone is not VerdictTone.GOOD), *green[:most_green]]:
        effort = max(len(getattr(row.case, "nodes", ())), PLAIN_CASE_EFFORT) if row.case else 0
        if effort <= room:
            chosen.add(row)
            room -= effort
    return chosen


def scope_numbers(rows: Iterable[Row]) -> dict[str, int]:
    """Return a footnote's number for each line that says where some of the verdicts apply."""
    lines = dict.fromkeys(row.summary.scope.line for row in rows if row.summary.scope)
    return {line: number for number, line in enumerate(lines, start=1)}


def tally(rows: Sequence[Row]) -> str:
    """Return how many cases there are, how many need attention, and how many calls got no verdict."""
    judged = [row for row in rows if row.tone is not VerdictTone.UNJUDGED]
    calls, tones = sum(row.usage.calls for row in judged), Counter(row.tone for row in judged)
    cases = counted(len(judged), "case") + f" in {calls:,} calls" * (calls > len(judged))
    parts = [f"{tones[VerdictTone.FAILING]:,} failing" if tones[VerdictTone.FAILING] else "none failing"]
    if cautions := tones[VerdictTone.CAUTION]:
        parts.append(f"{cautions:,} with warnings")
    sentences = [f"{cases}: {', '.join(parts)}" if judged else "No case to analyse"]
    if left_out := sum(row.usage.calls for row in rows) - calls:
        sentences.append(f"{counted(left_out, 'call')} not modelled")
    return " · ".join(sentences)
