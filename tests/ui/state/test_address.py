from hashlib import shake_128
from urllib.parse import parse_qsl

import pytest

from explorer.ui.state.address import LOST, address_query, open_address
from explorer.ui.state.session import blank_for
from explorer.ui.state.store import Store
from tests.ui.app_page import AppPage


def opened(query, store=None):
    return open_address(store or Store(blank_for), ("view",), dict(parse_qsl(query.removeprefix("?"))))


def test_the_address_holds_the_tab_the_window_and_the_element():
    query = "?sample=sliced_rows&tab=Stride+checks&start=1,2&element=%5B2,3%5D"
    document = opened(query)
    assert (document.view.values, document.marks.element) == ({"tab": "Stride checks", "start": "1,2"}, (2, 3))
    assert address_query(document) == query


@pytest.mark.parametrize("element", ["x", "[1.5]", "[2,3"])
def test_a_damaged_mark_does_not_stop_the_case(element):
    document = opened(f"?sample=sliced_rows&element={element}")
    assert (document.sample, document.marks.element) == ("sliced_rows", None)


def test_a_case_too_big_for_a_link_says_so_and_only_its_own_tab_has_it():
    page = AppPage("sliced_rows")
    assert "too big for a link" not in page.text
    noise = " ".join(shake_128(str(number).encode()).hexdigest(8) for number in range(1000))
    document = page.store.open(page.case.changed(description=noise))
    assert "too big for a link" in page.run().text
    assert page.app.sidebar.get("download_button")
    assert address_query(document) == "?case=left-out"
    assert (opened("?case=left-out", page.store), opened("?case=left-out")) == (document, LOST)
