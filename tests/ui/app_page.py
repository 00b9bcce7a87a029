"""A case's page under AppTest, used by its labels. Clicks on pictures and the browser's storage need a browser."""

from html import unescape

from streamlit.testing.v1 import AppTest

from explorer.core.kinds import KINDS
from explorer.formats.samples import load_sample

SCRIPT = """
import streamlit as st

from explorer.core.kinds import KINDS
from explorer.ui.page_table import show_topic_page
from explorer.ui.state.session import session_store

if not session_store().documents:
    session_store().resume({sample!r})
show_topic_page(KINDS[{kind!r}])
"""


class AppPage:
    def __init__(self, sample, **tabs):
        self.kind = load_sample(sample).kind
        self.app = AppTest.from_string(SCRIPT.format(sample=sample, kind=self.kind), default_timeout=60)
        self.run()
        for name, label in tabs.items():
            self.tab(label, name.replace("_", "-"))

    @property
    def store(self):
        return self.app.session_state["store"]

    @property
    def document(self):
        return self.store.latest(KINDS[self.kind].kinds)

    @property
    def case(self):
        return self.document.case

    @property
    def text(self):
        return unescape(" ".join(element.proto.body for element in self.app.get("html")))

    @property
    def alerts(self):
        return unescape(" ".join(each.proto.body for each in self.app.get("html") if 'role="alert"' in each.proto.body))

    def run(self):
        assert not self.app.run().exception
        return self

    def widget(self, label):
        app = self.app
        widgets = [*app.text_input, *app.text_area, *app.selectbox, *app.multiselect, *app.checkbox, *app.toggle]
        return next(widget for widget in widgets if widget.label == label)

    def texts(self, *labels):
        return [self.widget(label).value for label in labels]

    def set(self, label, *values):
        """Give a field each value in turn, as pauses in typing do, and then leave it."""
        for value in values:
            self.widget(label).set_value(value)
            self.run()
        self.document.finish_typing()
        return self

    def press(self, start):
        """Press the button whose label or key starts so."""
        next(each for each in self.app.button if each.label.startswith(start) or each.key == start).click()
        return self.run()

    def tab(self, label, row="tab"):
        self.document.view.values[row] = label
        return self.run()

    def unfold(self, label):
        self.document.aside.values[label] = "open"
        return self.run()
