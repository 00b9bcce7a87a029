import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.lowering.simt.addresses import Divider
from explorer.core.lowering.simt.element import follow
from explorer.core.lowering.simt.lookup import Launch, Lookup
from tests.gathers import gather


def element(report, coordinates, typed):
    lookup = Lookup.of(report.decision).with_values(0, typed)
    return follow(lookup, Launch.of(report.decision, lookup), coordinates)


def test_a_power_of_two_has_the_magic_number_one():
    assert (Divider(8, 32).magic, Divider(8, 32).shift, Divider(8, 32).first_wrap(2**32)) == (1, 3, None)


@pytest.mark.parametrize("bits", [32, 64])
@given(data=st.data())
def test_magic_division_is_exact_on_the_lower_half_of_the_range(bits, data):
    dividend, divisor = data.draw(st.integers(0, 2 ** (bits - 1))), data.draw(st.integers(1, 2 ** (bits - 1) - 1))
    divider = Divider(divisor, bits)
    assert divider.sum(dividend) % 2**bits >> divider.shift == dividend // divisor


def test_division_first_wraps_at_the_divisors_share_of_its_power_of_two():
    assert Divider(5120, 32).first_wrap(2**32) == 2**32 * 5120 // 8192


def test_the_working_has_the_numbers_put_in():
    followed = element(gather(1, [4, 8], [4, 3]), (1, 2), [0, 0, 0, 0, 0, 7])
    assert [(line.name, line.formula, line.value) for line in followed.working] == [
        ("batch", "5 ÷ 3 as (5 + (5 × 1431655766 >> 32)) >> 2", 1),
        ("column", "5 & 0b0", 0),
        ("input base", "1 × 8 + 0", 8),
        ("index offset", "position", 5),
        ("index value", "index buffer [5]", 7),
        ("input offset", "8 + 7 × 1", 15),
    ]
    assert (followed.source, followed.is_wrong) == ((1, 7), False)


def test_typed_values_fill_the_stored_elements_of_a_gapped_broadcast():
    report = gather(0, [6, 4], [3, 4], index_strides=[2, 0], index={"broadcast": True})
    assert [element(report, (row, 3), [5, 1, 4]).source for row in range(3)] == [(5, 3), (1, 3), (4, 3)]


def test_a_negative_index_value_reads_before_the_row_where_numpy_takes_its_end():
    report = gather(1, [4, 8], [4, 1])
    first, second = (element(report, (row, 0), [-1, -1]) for row in (0, 1))
    assert (first.reads.input_offset, first.offset) == (2**32 - 1, 7)
    assert (second.reads.input_offset, second.offset, second.is_wrong) == (7, 15, True)


def test_an_index_value_past_the_axis_has_no_source():
    followed = element(gather(1, [4, 8], [4, 1]), (0, 0), [8])
    assert (followed.source, followed.reads.input_offset, followed.is_wrong) == (None, 8, True)
