"""Whether an operator takes a node's dtypes, and what it gives where the graph does not say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from explorer.core.dtypes import COMMON_DTYPES, UNDEFINED
from explorer.core.graph.case import Tensor
from explorer.core.graph.checks.target import Target
from explorer.core.graph.findings import joined
from explorer.core.graph.signatures import VARIABLE, Family, Release, Row

# The dtypes that a tensor may have. With none, nothing is known, and it fits any row.
Choices = tuple[str, ...]
_RELEASE_TITLES = {Release.ASCEND950: "later", Release.ASCEND950_JULY: "July 2026"}


@dataclass(frozen=True, slots=True)
class Fit:
    """The releases that take a node's dtypes, and the dtypes that its outputs may then have."""

    releases: tuple[Release, ...]
    outputs: tuple[Choices, ...]


def stated(tensor: Tensor) -> Choices:
    return () if tensor.dtype_guessed or tensor.dtype == UNDEFINED else (tensor.dtype,)


@lru_cache(maxsize=4096)
def fit(target: Target, op: str, inputs: tuple[Choices, ...], outputs: tuple[Choices, ...]) -> Fit:
    """Match a node against its operator's rows. Nothing is ever promoted."""
    rows = {
        release: [row for row in signature.rows if _fits(inputs, row.inputs) and _fits(outputs, row.outputs)]
        for release, signature in target.signatures(op).items()
    }
    found = [row for each in rows.values() for row in each]
    if op == "Cast" and (kept := _kept_by_cast(inputs[0], outputs)) is not None:
        return Fit(target.judges, (outputs[0] or (kept and in_order([*kept, *_column(found, 0)])),))
    given = tuple(own or _column(found, number) for number, own in enumerate(outputs))
    return Fit(tuple(release for release, each in rows.items() if each), given)


def rows_of(target: Target, op: str) -> list[Row]:
    """Return the rows that every release takes, or failing any, those that one of them takes."""
    first, *others = [signature.rows for signature in target.signatures(op).values()] or [()]
    return [row for row in first if all(row in rows for rows in others)] or list(first)


def in_order(dtypes: Iterable[str]) -> Choices:
    """Return the distinct dtypes, in the order of every list that a user sees."""
    return tuple(sorted(set(dtypes), key=lambda dtype: ((*COMMON_DTYPES, dtype).index(dtype), dtype)))


def unsupported_reason(target: Target, op: str, inputs: Sequence[Choices], outputs: Sequence[Choices]) -> str:
    """Return what follows a node's label: its dtypes, and those that its operator does take."""
    signatures = target.signatures(op).values()
    rows = [row for signature in signatures for row in signature.rows]
    has, where = _signature_words(inputs, outputs), f"On {target.title}"
    if fitting := [row for row in rows if inputs and _fits(inputs, row.inputs)]:
        results = alternatives(list(dict.fromkeys(" and ".join(row.outputs) for row in fitting)))
        return f"{has}. {where}, {op} converts {_each(inputs)} only to {results}."
    if op == "Cast":
        mask = " Declare a mask as uint8." if inputs[0] == ("bool",) else ""
        return f"{has}. {where}, no Cast accepts {_each(inputs)}.{mask}"
    families: dict[Row, list[str]] = {}
    for family in (family for signature in signatures for family in signature.families):
        families.setdefault(family.pattern, []).extend(family.dtypes)
    takes = _takes_words([Family(pattern, in_order(dtypes)) for pattern, dtypes in families.items()])
    mixed = " There is no automatic type promotion, so a Cast is needed." if len(set(inputs)) > 1 else ""
    return f"{has}. {where}, {op} {takes}.{mixed}"


def release_reason(taker: Release, inputs: Sequence[Choices], outputs: Sequence[Choices]) -> str:
    other = next(title for release, title in _RELEASE_TITLES.items() if release is not taker)
    return (
        f"{_signature_words(inputs, outputs)}. Of the two versions of the compiler that were read, the "
        f"{_RELEASE_TITLES[taker]} one supports this, and the {other} one does not."
    )


def odd_inputs(target: Target, op: str, inputs: Sequence[Choices], outputs: Sequence[Choices]) -> tuple[int, ...]:
    """Return the inputs that differ from the nearest row."""

    def misfits(given: Sequence[Choices], wanted: Sequence[str]) -> list[int]:
        return [at for at, (each, one) in enumerate(zip(given, wanted, strict=False)) if not _fits([each], [one])]

    rows = [row for signature in target.signatures(op).values() for row in signature.rows]
    nearest = min(rows, key=lambda row: (len(misfits(inputs, row.inputs)), len(misfits(outputs, row.outputs))))
    return tuple(misfits(inputs, nearest.inputs))


def alternatives(words: Sequence[str]) -> str:
    """Return the words as a choice.

    >>> alternatives(["int8"]), alternatives(["int8", "int16", "int32"])
    ('int8', 'int8, int16 or int32')
    """
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _fits(given: Sequence[Choices], row: Sequence[str]) -> bool:
    return len(given) <= len(row) and all(not each or one in each for each, one in zip(given, row, strict=False))


def _column(rows: Sequence[Row], number: int) -> Choices:
    return in_order(row.outputs[number] for row in rows)


def _kept_by_cast(source: Choices, outputs: Sequence[Choices]) -> Choices | None:
    """The scheduler removes a Cast to its input's own dtype, so that needs no row."""
    is_kept = len(outputs) == 1 and (not source or not outputs[0] or outputs[0][0] in source)
    return source if is_kept else None


def _each(tensors: Sequence[Choices]) -> str:
    return joined(alternatives(choices) if 0 < len(choices) < 3 else "an unknown dtype" for choices in tensors)


def _signature_words(inputs: Sequence[Choices], outputs: Sequence[Choices]) -> str:
    if not inputs:
        return f"is {_each(outputs)}"
    return f"gets {_each(inputs)}, and gives {_each(outputs)}" if any(outputs) else f"gets {_each(inputs)}"


def _takes_words(families: Sequence[Family]) -> str:
    """The inputs fit no row, so families that differ only in their outputs are merged."""
    by_inputs: dict[tuple[str, ...], list[str]] = {}
    for family in families:
        by_inputs.setdefault(family.pattern.inputs, []).extend(family.dtypes)
    by_dtypes: dict[Choices, list[tuple[str, ...]]] = {}
    for inputs, dtypes in by_inputs.items():
        by_dtypes.setdefault(in_order(dtypes), []).append(inputs)
    phrases = []
    for choices, patterns in by_dtypes.items():
        if set(patterns[0]) <= {VARIABLE} and not patterns[1:]:
            phrases.append(f"{'inputs of one dtype: ' if patterns[0][1:] else 'only '}{alternatives(choices)}")
        else:
            shapes = alternatives([f"({', '.join(pattern)})" for pattern in patterns])
            phrases.append(f"{shapes}, where {VARIABLE} is {alternatives(choices)}")
    return f"{'takes' if families[0].pattern.inputs else 'can be'} {'; or '.join(phrases)}"
