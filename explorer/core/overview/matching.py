"""Which row of one run is which of another. Line numbers move between runs, and a fix changes the case itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from explorer.core.overview.row import Row
from explorer.core.tone import VerdictTone

_LINE_NUMBER = re.compile(r"(?:\bline |:)(\d{1,9})\b")
# None for a row that cannot be recognised in this way.
Key = Callable[[Row], Hashable | None]


def matches(before: Sequence[Row], after: Sequence[Row]) -> dict[Row, Row]:
    """Return the earlier row of each later one that has one. Where it is in doubt, a row has none."""
    found: dict[Row, Row] = {}

    def pair(key: Key, candidates: Iterable[Row], *, is_exact: bool) -> None:
        taken = set(found.values())
        earlier = _grouped(key, (row for row in candidates if row not in taken))
        for value, new in _grouped(key, (row for row in after if row not in found)).items():
            old = earlier.get(value, [])
            # Lines move, but keep their order.
            is_clear = len(old) == len(new) and (len(new) == 1 or all(row.usage.lines for row in (*old, *new)))
            if is_exact or is_clear:
                found.update(zip(sorted(new, key=_line_order), sorted(old, key=_line_order), strict=False))

    caseless = [row for row in before if not row.plain_case]
    pair(lambda row: row.question, before, is_exact=True)
    pair(lambda row: (_name(row), _verdict(row)), caseless, is_exact=True)
    for key in (lambda row: (place := _place(row)) and (place, _name(row)), _place, _name):
        pair(key, before, is_exact=False)
    # The compiler numbers its kernels, so one more of them renames the rest.
    pair(_verdict, (row for row in caseless if row.tone is not VerdictTone.UNJUDGED), is_exact=True)
    return found


def _grouped(key: Key, rows: Iterable[Row]) -> dict[Hashable, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        if (value := key(row)) is not None:
            groups[value].append(row)
    return groups


def _name(row: Row) -> Hashable | None:
    name = _LINE_NUMBER.sub("", row.name).strip()
    return (row.kind, name, _modules(row)) if name else None


def _place(row: Row) -> Hashable | None:
    """The operator with its modules and files. Each checkout has folders of its own."""
    files = frozenset(re.split(r"[/\\]", _LINE_NUMBER.sub("", line))[-1] for line in row.usage.lines)
    is_placed = row.usage.operator and (files or row.usage.modules)
    return (row.kind, row.usage.operator, _modules(row), files) if is_placed else None


def _modules(row: Row) -> frozenset[str]:
    """A model with more layers has the same ones."""
    return frozenset(re.sub(r"(?<![A-Za-z\d])\d+", "", module) for module in row.usage.modules)


def _verdict(row: Row) -> Hashable:
    return row.kind, row.summary.verdict, row.summary.faults


def _line_order(row: Row) -> list[int]:
    return sorted(int(number) for line in row.usage.lines for number in _LINE_NUMBER.findall(line))
