import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explorer.core.view.addresses import AddressMap


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(-6, 12)), min_size=1, max_size=4))
def test_the_elements_at_each_address_are_those_that_numpy_finds_there(dims):
    sizes, strides = zip(*dims, strict=True)
    memory = np.arange(400)
    held = np.lib.stride_tricks.as_strided(memory[100:], sizes, [stride * memory.itemsize for stride in strides])
    addresses = AddressMap(sizes, strides, 100)
    assert addresses.bounds == (held.min(), held.max())
    for address in range(held.min() - 2, held.max() + 3):
        expected = set(map(tuple, np.argwhere(held == address).tolist()))
        found = addresses.aliases(address)
        assert (found.count, found.is_exact) == (len(expected), True)
        assert set(found.first) <= expected
        assert len(found.first) == min(len(expected), 8)


def test_a_search_through_a_huge_overlap_gives_a_lower_bound():
    found = AddressMap((10**6, 10**6), (1, 1)).aliases(500_000)
    assert not found.is_exact
    assert 1 < found.count <= 500_001
