from streamlit.testing.v1 import AppTest

SCRIPT = """
from hashlib import shake_128

import streamlit as st

from explorer.core.view.case import ViewCase
from explorer.ui.state.address import open_address, write_address
from explorer.ui.state.workspace import Workspace

if unopened := open_address("view"):
    st.text(str(unopened.errors[0]))
noise = [shake_128(str(number).encode()).hexdigest(8) for number in range({count})]
write_address(Workspace("view", ViewCase(sizes=(2,), strides=(1,)).changed(description=" ".join(noise))))
"""


def test_only_a_case_too_big_for_a_link_says_so_and_offers_its_file():
    small, big = (AppTest.from_string(SCRIPT.format(count=count), default_timeout=60).run() for count in (10, 1000))
    assert not small.exception
    assert not small.sidebar.children
    assert "too big for a link" in big.sidebar.get("html")[0].proto.body
    assert big.sidebar.get("download_button")


def test_reloading_such_a_case_says_what_was_lost():
    app = AppTest.from_string(SCRIPT.format(count=0), default_timeout=60)
    app.query_params["case"] = "left-out"
    assert "too big for the address" in app.run().text[0].value
