"""From opened files to the rows of their table."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping

from explorer.core.analysis import analyze
from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.overview.ranking import ranked
from explorer.core.overview.row import Row, folded, question_of
from explorer.formats import progress
from explorer.formats.files.opened import Entry, Opened, PassedOver, dumped_as

_ONE_CALL = Usage.model_construct()


def rows_of(
    opened: Opened, edited: Mapping[int, Case] | None = None, known: dict[int, CaseSummary] | None = None
) -> list[Row]:
    """Return the ranked rows: one for each distinct case, each kernel or model, and each call that is not modelled.

    By position, `edited` replaces cases, and `known` keeps the summaries for a later call. Only lead stages are read.
    """
    edited, known = edited or {}, {} if known is None else known
    repeats: dict[Hashable, dict[int, Case | InvalidCase]] = defaultdict(dict)
    for lead in opened.leads:
        case = edited.get(lead) or opened.entries[lead].case
        repeats[question_of(case) if isinstance(case, Case) and not dumped_as(case) else lead][lead] = case
    rows = []
    for done, cases in enumerate(repeats.values()):
        first = next(iter(cases))
        if first not in known:
            with progress.step(f"case {done + 1:,} of {len(repeats):,}", done, len(repeats)):
                known[first] = CaseSummary.of(analyze(cases[first]))
        rows.append(_row(opened, cases, known[first]))
    return ranked([*rows, *_not_modelled_rows(opened.passed_over)])


def search_suggestions(rows: Collection[Row]) -> None:
    """Have each row find its suggestion now, while progress is watched."""
    for done, row in enumerate(rows):
        with progress.step(f"suggestions for row {done + 1:,} of {len(rows):,}", done, len(rows)):
            _ = row.suggestion


def _row(opened: Opened, cases: Mapping[int, Case | InvalidCase], summary: CaseSummary) -> Row:
    first, case = next(iter(cases.items()))
    entries = [opened.entries[position] for position in cases]
    if damage := next(filter(None, (opened.entries[stage].damage for stage in opened.stages_beside(first))), None):
        summary = summary.beside_damage(damage.errors[0])
    name, *others = dict.fromkeys(map(_name, entries))
    usage = folded([each.usage or _ONE_CALL for each in cases.values()])
    lines = tuple(entry.sheet_line for entry in entries if entry.line)
    readable = case if isinstance(case, Case) else None
    return Row(name, case.kind, summary, usage, entries[0].source, readable, first, tuple(others), lines)


def _name(entry: Entry) -> str:
    return entry.title if dumped_as(entry.case) == "model" else entry.kernel or entry.title


def _not_modelled_rows(passed_over: Iterable[PassedOver]) -> Iterable[Row]:
    repeats: dict[tuple[str, str], list[PassedOver]] = defaultdict(list)
    for each in passed_over:
        if each.usage:
            repeats[each.name, each.reason].append(each)
    for (name, reason), calls in repeats.items():
        usage = folded([each.usage for each in calls if each.usage])
        yield Row(name or usage.operator, None, CaseSummary.not_modelled(reason), usage, calls[0].source)
