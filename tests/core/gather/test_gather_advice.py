from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import analyze, suggest
from explorer.core.view.view import View
from tests.conformance import read_vectors
from tests.gathers import gather

CONDITIONAL = "Only if"


@st.composite
def gathers(draw):
    rank = draw(st.integers(1, 3))
    axis = draw(st.integers(-rank, rank - 1))
    output = draw(st.lists(st.integers(1, 5), min_size=rank, max_size=rank))
    source = [size + draw(st.sampled_from([0, 0, 0, 2])) for size in output]
    source[axis] = draw(st.integers(1, 5))
    strides = st.none() | st.lists(st.sampled_from([0, 0, 1, 1, 2, 3, 5, 12, 40]), min_size=rank, max_size=rank)
    return gather(
        axis,
        source,
        output,
        draw(strides),
        draw(strides),
        input={"broadcast": draw(st.booleans()), "dtype": draw(st.sampled_from(["float32", "int8"]))},
        index={"broadcast": draw(st.booleans())},
    )


def offsets(view):
    return np.tensordot(view.strides, np.indices(view.sizes), 1)


def corner(array, sizes):
    return array[tuple(map(slice, sizes))]


def taken(source, index, axis):
    sizes = list(index.shape)
    sizes[axis] = source.shape[axis]
    return np.take_along_axis(corner(source, sizes), index, axis)


def held_in(view, values):
    """Write the values, cut or padded to size, through the view into a new buffer, and read them back."""
    fitted = np.pad(values, [(0, max(new - old, 0)) for old, new in zip(values.shape, view.sizes, strict=True)])
    buffer = np.zeros(offsets(view).max() + 1, int)
    buffer[offsets(view)] = corner(fitted, view.sizes)
    return buffer[offsets(view)]


@settings(max_examples=60)
@given(gathers())
def test_a_gather_refused_for_its_layout_gets_a_suggestion_that_compiles(report):
    if any(finding.code == "gather.layout_refused" for finding in report.findings):
        after = [analyze(each.case) for each in suggest(report) if not each.title.startswith(CONDITIONAL)]
        assert after
        assert all(each.status == "ok" for each in after)


@settings(max_examples=60)
@given(gathers())
def test_a_suggestion_gathers_the_same_values_and_a_free_one_moves_none(report):
    case, random = report.case, np.random.default_rng(0)
    source = offsets(case.input.view) + 1
    index = random.integers(source.shape[case.axis], size=1000)[offsets(case.index.view)]
    expected = taken(source, index, case.axis)
    for suggestion in suggest(report):
        if suggestion.title.startswith(CONDITIONAL):
            continue
        new = suggestion.case
        result = taken(held_in(new.input.view, source), held_in(new.index.view, index), new.axis)
        assert np.array_equal(corner(result, expected.shape), expected)
        if suggestion.cost.startswith("Free"):
            assert np.array_equal(offsets(new.input.view), corner(offsets(case.input.view), new.input.view.sizes))
            assert np.array_equal(offsets(new.index.view), offsets(case.index.view))


def test_every_suggestion_for_the_named_vectors_compiles_and_has_an_effect():
    reports = [analyze(each["case"]) for each in read_vectors("gather") if "random" not in each["name"]]
    suggestions = [each for report in reports for each in suggest(report)]
    assert len(suggestions) > 50
    assert all(each.effect and analyze(each.case).status == "ok" for each in suggestions)


def test_both_operands_change_together_where_one_is_not_enough():
    [both] = suggest(gather(1, [4, 8], [4, 2], [1, 4], [1, 4]))
    assert both.title == "Make x contiguous; make index contiguous"
    assert both.cost.startswith("A copy of 128 B. A copy of 64 B.")
    assert both.pytorch == "x = x.contiguous()\nindex = index.contiguous()"
    assert both.effect.startswith("It compiles. SIMD runs if its buffers fit. SIMD, SIMD Gather API, SIMT and SK are")


def test_a_size_1_stride_of_the_output_is_rewritten_for_free():
    [free] = suggest(gather(1, [1, 8], [1, 4], output={"strides": [0, 1]}))
    assert (free.case.output_view, free.cost) == (View((1, 4), (4, 1)), "This costs nothing, because no data moves.")
    assert free.effect.endswith("SIMT's policy becomes static power of two instead of recursive.")


def test_the_padding_lines_give_the_padded_shapes_and_the_same_result():
    def pad(array, widths):
        pairs = list(zip(widths[::2], widths[1::2], strict=True))[::-1]
        return np.pad(array, [(0, 0)] * (array.ndim - len(pairs)) + pairs)

    torch = SimpleNamespace(
        nn=SimpleNamespace(functional=SimpleNamespace(pad=pad)),
        gather=lambda source, axis, index: np.take_along_axis(source, index, axis),
    )
    source, index = np.arange(42).reshape(2, 7, 3), np.arange(30).reshape(2, 5, 3) % 7
    *paddings, conditional = suggest(gather(1, [2, 7, 3], [2, 5, 3]))
    assert [each.case.index.sizes for each in paddings] == [(2, 5, 4), (2, 8, 4)]
    assert paddings[0].cost.startswith("544 B copied with padding, and 40 B of extra output to discard.")
    for padding in paddings:
        names = {"torch": torch, "x": source, "index": index}
        exec(padding.pytorch, names)  # noqa: S102
        assert (names["x"].shape, names["index"].shape) == (padding.case.input.sizes, padding.case.index.sizes)
        assert np.array_equal(names["y"], np.take_along_axis(source, index, 1))
    assert conditional.title == "Only if the index is the same along dim 2: write it as a broadcast"
    assert conditional.case.index.strides == (5, 1, 0)


def test_a_wrapping_division_is_mended_by_the_row_copy_or_by_two_pieces():
    report = gather(0, [32000, 5120], [524289, 5120], None, [1, 0], index={"broadcast": True})
    row_copy, pieces = suggest(report)
    assert not row_copy.case.index.broadcast
    assert (pieces.title, pieces.effect) == (
        "Split the work into 2 pieces along dim 0",
        "The division no longer overflows.",
    )
    assert "first piece: it has 262,145 of 524,289, and the last has 262,144" in pieces.cost
    assert pieces.pytorch == "index_pieces = index.split(262145, 0)"


def test_a_table_past_32_bits_is_cut_by_columns_at_the_cost_of_a_copy():
    [pieces] = suggest(gather(0, [2**26, 128], [8, 128], None, [1, 0]))
    assert (pieces.case.input.view, pieces.effect) == (
        View((2**26, 64), (64, 1)),
        "Offsets take 32 bits instead of 64.",
    )
    assert "copies 32.00 GiB" in pieces.cost


def test_fixing_the_row_width_alone_reaches_the_embedding_policy():
    both, width = suggest(gather(0, [100, "s1"], ["s0", "s1"], None, [1, 0], values={"s0": 3, "s1": 16}))
    assert (both.title, width.title) == (
        "Use constants for the symbols: s0 = 3, s1 = 16",
        "Use a constant for one symbol: s1 = 16",
    )
    assert width.case.symbols() == ["s0"]
    assert width.effect.startswith("SIMT's policy becomes embedding instead of strided.")


@pytest.mark.parametrize(
    ("axis", "sizes", "title", "new_axis"),
    [(-1, [4, 8], "Write the axis as 1", 1), (63, [1] * 62 + [4, 8], "Drop the size-1 dimensions", 1)],
)
def test_the_axis_follows_a_free_rewrite(axis, sizes, title, new_axis):
    [free] = suggest(gather(axis, sizes, sizes))
    assert (free.title, free.case.axis, free.case.input.sizes) == (title, new_axis, (4, 8))


def test_a_gather_on_the_best_path_gets_none():
    assert suggest(gather(1, [4, 8], [4, 2])) == []


def test_an_empty_gather_is_padded_to_one_element():
    report = analyze({"version": 1, "kind": "gather", "axis": 0, "input": {"sizes": [4]}, "index": {"sizes": [0]}})
    [padded] = suggest(report)
    assert (analyze(padded.case).status, padded.case.index.sizes) == ("ok", (1,))
