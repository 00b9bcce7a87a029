"""The script that Streamlit runs for every event."""

from functools import partial

import streamlit as st

from explorer.core.case import InvalidCase
from explorer.core.kinds import TOPICS
from explorer.core.words import shortened
from explorer.documents.report_html import REPORT_STYLE
from explorer.ui.component import mount, read_assets
from explorer.ui.page_table import show_topic_page
from explorer.ui.pages.compare import show_compare
from explorer.ui.pages.home import show_home
from explorer.ui.pages.reference import show_reference
from explorer.ui.state.address import open_address
from explorer.ui.state.compared_pair import COMPARE_PATH
from explorer.ui.state.freeing import free_what_is_gone
from explorer.ui.state.keeper import session_keeper
from explorer.ui.state.session import finish_reading, go_to, open_served, session_store, take_destination
from explorer.ui.widgets.progress import shown_reading
from explorer.ui.widgets.text import show_error

_STYLE = REPORT_STYLE + read_assets("style.css")
_SCRIPT = read_assets("load_plotly.js", "paste_limit.js", "page.js")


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
    if not (keeper := session_keeper()).is_restored:
        keeper.ask()
        return
    free_what_is_gone()
    keeper.arrive(page.url_path)
    if keeper.is_first_visit:
        keeper.is_first_visit = False
        open_served(page.url_path)
    unopened = _open_address(page.url_path, keeper.take_asked()) if page.url_path != COMPARE_PATH else None
    st.html(f"<style>{_STYLE}</style>")
    with shown_reading():
        damage = finish_reading()
    if (destination := take_destination()) not in (None, page.url_path):
        st.switch_page(pages[destination or ""])
    if unopened:
        show_error(f"This address could not be opened. {unopened.errors[0]}")
    if damage:
        show_error(
            f"That stage could not be opened, so the page is unchanged. {shortened(str(damage.errors[0]), 1000)}"
        )
    page.run()
    if losses := keeper.keep():
        with st.container(key="losses"):
            show_error("\n".join(losses))


def _open_address(path: str, asked: dict[str, str]) -> InvalidCase | None:
    kinds = next((topic.kinds for topic in TOPICS if topic.name == path), ())
    if isinstance(opened := open_address(session_store(), kinds, asked), InvalidCase):
        return opened
    if opened:
        go_to(opened.page)
    return None


def _show_learn() -> None:
    from explorer.ui.pages.learn import learn_page  # It draws every topic, and no other page should wait for that.

    learn_page()
