"""The script that Streamlit runs for every event."""

from functools import partial

import streamlit as st

from explorer.core.kinds import TOPICS
from explorer.documents.report_html import REPORT_STYLE
from explorer.ui.component import mount, read_assets
from explorer.ui.page_table import show_topic_page
from explorer.ui.pages.compare import show_compare
from explorer.ui.pages.home import show_home
from explorer.ui.pages.reference import show_reference
from explorer.ui.state.address import open_address
from explorer.ui.state.compared_pair import COMPARE_PATH
from explorer.ui.state.oversized_case import awaits_tab
from explorer.ui.state.session import take_destination
from explorer.ui.state.session_files import open_served
from explorer.ui.widgets.text import show_error

_STYLE = REPORT_STYLE + read_assets("style.css")
_SCRIPT = read_assets("load_plotly.js", "page.js")


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=310)
    pages = {"": st.Page(show_home, title="CANN Explorer", default=True)} | {
        topic.name: st.Page(partial(show_topic_page, topic), title=topic.title, url_path=topic.name) for topic in TOPICS
    }
    pages[COMPARE_PATH] = st.Page(show_compare, title="Compare", url_path=COMPARE_PATH)
    pages["learn"] = st.Page(_show_learn, title="Learn", url_path="learn")
    pages["reference"] = st.Page(show_reference, title="Reference", url_path="reference")
    page = st.navigation(list(pages.values()), position="top")
    mount("page", _SCRIPT, "page", None)
    open_served(page.url_path)
    if awaits_tab(page.url_path):
        return
    unopened = open_address(page.url_path)
    if (destination := take_destination()) not in (None, page.url_path):
        st.switch_page(pages[destination or ""])
    st.html(f"<style>{_STYLE}</style>")
    if unopened:
        show_error(f"This address could not be opened. {unopened.errors[0]}")
    page.run()


def _show_learn() -> None:
    from explorer.ui.pages.learn import learn_page  # It draws every topic, and no other page should wait for that.

    learn_page()
