from itertools import product

from hypothesis import example, given
from hypothesis import strategies as st

from explorer.core.view.addresses import AddressMap
from explorer.core.view.coverage import Coverage

DIMS = st.lists(st.tuples(st.integers(1, 5), st.integers(-12, 40)), min_size=1, max_size=4)


@given(DIMS)
@example([(4, 10), (4, 3)])
@example([(3, 2), (3, 3)])
def test_the_used_addresses_are_those_that_the_elements_have(dims):
    addresses = AddressMap(*zip(*dims, strict=True))
    lowest, highest = addresses.bounds
    used = {addresses.address(index) - lowest for index in product(*map(range, addresses.sizes))}
    coverage = Coverage.of(addresses)
    found = {address for address in range(coverage.span + 3) if coverage.used_in(range(address, address + 1))}
    assert coverage.span == highest - lowest + 1
    assert found == used if coverage.is_exact else found >= used

    pitch, rows, columns = coverage.folded()
    lines = [[place for place in range(side.span) if side.used_in(range(place, place + 1))] for side in (rows, columns)]
    assert {row * pitch + column for row, column in product(*lines)} == found


def test_sliding_windows_are_counted_exactly():
    coverage = Coverage.of(AddressMap((10**9, 400), (160, 1)))
    assert (coverage.is_exact, coverage.used) == (True, (10**9 - 1) * 160 + 400)


def test_the_fold_is_at_the_widest_gap():
    pitch, rows, columns = Coverage.of(AddressMap((8, 100, 64), (25_600, 192, 1))).folded()
    assert (pitch, rows.used, columns.span) == (25_600, 8, 99 * 192 + 64)  # 192 does not divide 25,600.
    assert Coverage.of(AddressMap((8, 100, 64), (192 * 101, 192, 1))).folded()[0] == 192
