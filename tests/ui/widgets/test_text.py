import pytest
from streamlit.testing.v1 import AppTest


def page(function, text):
    from explorer.ui.widgets import text as widgets

    getattr(widgets, function)(text)


@pytest.mark.parametrize("function", ["show_error", "show_text", "show_caption", "show_formula"])
def test_a_users_text_is_neither_html_nor_markdown(function):
    app = AppTest.from_function(page, args=(function, "<b>s0*s1*s2</b> &lt; 4"), default_timeout=30).run()
    [shown] = app.get("html")
    assert ">&lt;b&gt;s0*s1*s2&lt;/b&gt; &amp;lt; 4<" in shown.proto.body
