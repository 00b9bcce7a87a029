import pytest
from streamlit.testing.v1 import AppTest

from explorer.course.catalogue import FOLDER_VARIABLE, course


def open_lesson(slug):
    app = AppTest.from_string("from explorer.ui.pages.learn import show_learn\nshow_learn()", default_timeout=60)
    app.query_params["lesson"] = slug
    return app.run()


def text_of(app):
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize("slug", course())
def test_every_lesson_opens_whole(slug):
    text = text_of(open_lesson(slug))
    assert "Challenge" in text
    assert not [fault for fault in ('role="alert"', "{{", "(none)", "no picture", "Solved") if fault in text]


def test_a_bad_value_keeps_the_last_good_case_and_what_was_typed():
    app = open_lesson("strides")
    app.text_input[1].set_value("6, 1").run()
    for text, message in [("6, 1, 2", "2 sizes and 3 strides"), ("6, 1*", "is not a complete number")]:
        app.text_input[1].set_value(text).run()
        assert message in text_of(app)
        assert '<span class="live">15</span>' in text_of(app)
        assert app.text_input[1].value == text


def test_a_number_may_be_typed_as_the_page_prints_it():
    app = open_lesson("masks-and-width")
    assert "Solved" in text_of(app.text_input[2].set_value("33,554,432").run())


def test_an_unknown_or_broken_lesson_is_explained(tmp_path, monkeypatch):
    (tmp_path / "notes.md").write_text("Just notes.")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert "did you mean &#x27;strides&#x27;?" in text_of(open_lesson("stride"))
    assert "notes.md, line 1" in text_of(open_lesson("notes"))
