from streamlit.testing.v1 import AppTest

from explorer.documents.text_html import with_terms

SCRIPT = """
import streamlit as st

from explorer.ui.pages.compare import show_compare
from explorer.ui.state.keeper import session_keeper

session_keeper().asked = st.query_params.to_dict()
show_compare()
"""


def open_pair(a, b):
    app = AppTest.from_string(SCRIPT, default_timeout=60)
    app.query_params.update(a=a, b=b)
    return app.run()


def captions(app):
    assert not app.exception
    return [body for html in app.get("html") if (body := html.proto.body).startswith('<div class="caption"><span')]


def test_a_whole_picture_is_paired_with_its_excerpt():
    app = open_pair("softmax_row_max", "packed_rows_max")
    shown = captions(app)
    assert [with_terms("Folded tile") in each for each in shown] == [True, True]
    assert sum("(an excerpt)" in each for each in shown) == 1
    assert app.selectbox(key="app-compare-Picture").options == ["Folded tile", "Folding"]


def test_sides_with_no_picture_in_common_choose_their_own():
    app = open_pair("small_image_roll", "sliced_rows")
    assert [box.value for box in app.selectbox if box.label.startswith("Picture")] == ["roll.elements", "view.elements"]
