"""From opened files to the rows of their table."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from explorer.core.analysis import analyze
from explorer.core.case import Case, Usage
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.overview.ranking import ranked
from explorer.core.overview.row import Row, folded, question_of
from explorer.formats.files.opened import Opened, PassedOver, dumped_as

# Gives back the groups of repeats one by one, and shows how far the work has got.
Progress = Callable[[list[list[int]]], Iterable[list[int]]]


def rows_of(
    opened: Opened,
    progress: Progress = iter,
    edited: Mapping[int, Case] | None = None,
    known: dict[int, CaseSummary] | None = None,
) -> list[Row]:
    """Return the ranked rows: one for each distinct case, each kernel or model, and each call that is not modelled.

    By position, `edited` replaces cases, and `known` keeps the summaries for a later call. Only lead stages are read.
    """
    cases = {lead: (edited or {}).get(lead) or opened.entries[lead].case for lead in opened.leads}
    repeats: dict[Hashable, list[int]] = defaultdict(list)
    for lead, case in cases.items():
        is_foldable = not opened.entries[lead].stage
        repeats[question_of(case) if isinstance(case, Case) and is_foldable else lead].append(lead)
    summaries = {} if known is None else known
    rows = []
    for group in progress(list(repeats.values())):
        first, case = group[0], cases[group[0]]
        if first not in summaries:
            summaries[first] = CaseSummary.of(analyze(case))
        name, *others = dict.fromkeys(_name(opened, lead) for lead in group)
        usage = folded([cases[lead].usage or _ONE_CALL for lead in group])
        readable = case if isinstance(case, Case) else None
        source = opened.entries[first].source
        rows.append(Row(name, case.kind, summaries[first], usage, source, readable, first, tuple(others)))
    return ranked([*rows, *_not_modelled_rows(opened.passed_over)])


_ONE_CALL = Usage.model_construct()


def _name(opened: Opened, position: int) -> str:
    entry = opened.entries[position]
    return entry.title if dumped_as(entry.case) == "model" else entry.kernel or entry.title


def _not_modelled_rows(passed_over: Iterable[PassedOver]) -> Iterable[Row]:
    repeats: dict[tuple[str, str], list[PassedOver]] = defaultdict(list)
    for each in passed_over:
        if each.usage:
            repeats[each.name, each.reason].append(each)
    for (name, reason), calls in repeats.items():
        usage = folded([each.usage for each in calls if each.usage])
        yield Row(name or usage.operator, None, CaseSummary.not_modelled(reason), usage, calls[0].source)
