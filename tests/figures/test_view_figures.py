from hypothesis import given
from hypothesis import strategies as st

from explorer import analyze, figures_of
from explorer.core.view.addresses import AddressMap
from explorer.figures.view.elements import elements_figure
from explorer.figures.window import Window
from tests.drawn import checked


def grid(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def test_memory_shows_used_skipped_and_shared_addresses():
    addresses = AddressMap((2, 2, 2), (3, 0, 1))
    memory = grid(checked(elements_figure(addresses, Window.of(addresses.sizes))), "memory")
    assert list(memory.text[0]) == ["0<br>×2", "1<br>×2", "", "3<br>×2", "4<br>×2"]
    assert "skipped" in memory.hovertext[0][2]


def test_a_click_outlines_the_address_and_all_that_alias_it():
    addresses = AddressMap((3, 4), (0, 1))
    figure = checked(elements_figure(addresses, Window.of(addresses.sizes), picked=(1, 2)))
    outlined = {(shape.xref, shape.x0 + 0.5, shape.y0 + 0.5) for shape in figure.layout.shapes}
    assert outlined == {("x", 2, 0), ("x", 2, 1), ("x", 2, 2), ("x2", 2, 0)}


def test_the_far_end_of_a_huge_view_is_drawn_with_exact_addresses():
    addresses = AddressMap((2**31, 2**31), (2**31 + 1, 1))
    last = (2**31 - 1, 2**31 - 1)
    elements = grid(checked(elements_figure(addresses, Window.of(addresses.sizes).showing(last))), "elements")
    assert elements.hovertext[-1][-1].endswith(f"address {(2**31 - 1) * (2**31 + 2):,}")


EXPRESSIONS = st.sampled_from([-2, 0, 1, 1, 2, 3, 7, 64, 2**62, "s0", "s0/3", "s0 - 9", "2*s1"])


@given(st.lists(st.tuples(EXPRESSIONS, EXPRESSIONS), min_size=1, max_size=5))
def test_any_view_can_be_drawn(dims):
    sizes, strides = zip(*dims, strict=True)
    assert "Mask and density" in figures_of(analyze({"version": 1, "kind": "view", "sizes": sizes, "strides": strides}))


def test_a_step_that_copies_can_also_lose_dense():
    chain = "torch.empty(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)"
    step = figures_of(analyze({"version": 1, "kind": "view", "chain": chain}))["Chain"].data[2].text[1]
    assert "copies the data" in step
    assert "not dense after this" in step
