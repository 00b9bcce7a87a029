"""The tensor list as a column of memory words, with the path of one lookup."""

from collections.abc import Sequence

from explorer.core.split.tensor_list import TENSOR_NUMBERS, WORD_BYTES, Lookup
from explorer.figures.bars import Bar, bars_trace
from explorer.figures.figure import Figure, Trace, labelled_axis, scatter
from explorer.figures.theme import BAD, CHOSEN, DATA, HIDDEN_AXIS, NEUTRAL, PAPER, SHARED, TEXT, new_figure
from explorer.figures.window import with_gaps

MOST_WORDS = 11
ROW_PIXELS = 32
WORD_WIDTH = 0.4
EXAMPLE_TENSORS = 8
EXAMPLE_TENSOR_BYTES = 4096


def example_words(tensors: int) -> tuple[int, ...]:
    """Return a list for a case that gives none: the offset word, one word of description, and made-up addresses."""
    count = min(max(tensors, 1), EXAMPLE_TENSORS)
    return (2 * WORD_BYTES, 0, *(EXAMPLE_TENSOR_BYTES * (tensor + 1) for tensor in range(count)))


def lookup_arithmetic(words: Sequence[int], lookup: Lookup) -> str:
    word = f"words[{words[0]} // {WORD_BYTES} + {lookup.tensor} mod {TENSOR_NUMBERS}] = words[{lookup.word}]"
    if lookup.address is None:
        return f"Tensor {lookup.tensor} is at {word}, which is past the last word, {len(words) - 1}."
    return f"Tensor {lookup.tensor} is at {word} = {lookup.address}."


def tensor_list_figure(words: Sequence[int], lookup: Lookup) -> Figure:
    rows = _rows(len(words), lookup)
    shown = {word: row for row, word in enumerate(rows) if word is not None}
    bars = [_word_bar(words, lookup, word, row) for word, row in shown.items()]
    table_row, last_row = shown[lookup.table_word], shown[lookup.word]
    number = lookup.tensor % TENSOR_NUMBERS
    step = f"{lookup.tensor} mod {TENSOR_NUMBERS} = {number}" if lookup.wraps else f"tensor {number}"
    found = "past the end: undefined data" if lookup.address is None else f"address {lookup.address}"
    hops = (0, table_row, 0.03), (table_row, last_row, 0.06)
    notes = [
        f"<b>1.</b> offset {words[0]} // {WORD_BYTES}: the table starts at word {lookup.table_word}",
        f"<b>2.</b> {step}: word {lookup.table_word} + {number} = {lookup.word}",
        f"<b>3.</b> {found}",
    ]
    # Each note stands beside its hop's end, or on the next free row.
    note_rows = [table_row / 2, max((table_row + last_row) / 2, table_row / 2 + 0.8)]
    note_rows.append(max(last_row, note_rows[1] + 0.8))
    labels = [
        {"text": note, "x": WORD_WIDTH + 0.075, "y": row, "xanchor": "left"}
        for note, row in zip(notes, note_rows, strict=True)
    ]
    labels += [{"text": "⋮", "x": WORD_WIDTH / 2, "y": row} for row, word in enumerate(rows) if word is None]
    names = [f"word {word}, byte {word * WORD_BYTES}" for word in shown]
    height = max(len(rows), note_rows[2] + 1)
    return new_figure(
        [bars_trace("words", bars, PAPER, 1), *(_arrow(*hop) for hop in hops if hop[0] != hop[1])],
        round(ROW_PIXELS * height) + 30,
        annotations=labels,
        xaxis=HIDDEN_AXIS | {"range": [0, 1]},
        yaxis=labelled_axis(shown.values(), names, range=[height - 0.5, -0.5], ticklabelstandoff=6),
        margin={"t": 20},
        showlegend=False,
    )


def _rows(count: int, lookup: Lookup) -> list[int | None]:
    """Return the words to draw, with None where some are skipped."""
    near = (0, 1, lookup.table_word, lookup.table_word + 1, lookup.word - 1, lookup.word + 1, count - 1)
    inside = range(count) if count <= MOST_WORDS else [word for word in near if 0 <= word < count]
    words = {*inside, lookup.table_word, lookup.word}
    return with_gaps(words, max(words) + 1)


def _word_bar(words: Sequence[int], lookup: Lookup, word: int, row: int) -> Bar:
    tensor = word - lookup.table_word
    if word >= len(words):
        colour, label = BAD, "outside the list"
    elif word == 0:
        colour, label = SHARED, f"byte offset of the table: {words[0]}"
    elif 0 <= tensor < TENSOR_NUMBERS:
        colour, label = DATA, f"address of tensor {tensor}: {words[word]}"
    else:
        colour, label = NEUTRAL, f"not read: {words[word]}"
    is_found, pick = word == lookup.word < len(words), str(tensor) if 0 <= tensor < TENSOR_NUMBERS else ""
    return Bar(row, 0, WORD_WIDTH, CHOSEN if is_found else colour, label, label, pick, 0.92, bold=is_found)


def _arrow(start: int, end: int, reach: float) -> Trace:
    xs = [WORD_WIDTH, WORD_WIDTH + reach, WORD_WIDTH + reach, WORD_WIDTH + 0.005]
    head = {"symbol": "triangle-left", "size": [0, 0, 0, 11], "color": TEXT, "opacity": 1, "line": {"width": 0}}
    ys = [start + 0.15, start + 0.15, end - 0.15, end - 0.15]
    return scatter("lines+markers", zip(xs, ys, strict=True), line={"color": TEXT, "width": 2}, marker=head)
