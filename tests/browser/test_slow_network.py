"""A server that is far away: answers come late, connections drop, and bytes count."""

import json
import random
import re
from contextlib import contextmanager

from playwright.sync_api import expect

from scripts.browser import Visitor, free_port, running_server
from tests.browser.steps import drop


class Network:
    """Stands between the page and its server, and can keep the server's answers waiting."""

    def __init__(self, page):
        self.waiting = None
        page.route_web_socket("**/_stcore/stream", self.connect)

    def connect(self, to_page):
        self.to_page = to_page
        self.to_server = to_page.connect_to_server()
        self.to_server.on_message(self.deliver)

    def deliver(self, message):
        if self.waiting is None:
            self.to_page.send(message)
        else:
            self.waiting.append(message)

    @contextmanager
    def stalled(self):
        self.waiting = []
        yield
        while self.waiting:
            self.to_page.send(self.waiting.pop(0))
        self.waiting = None


def open_long_list(visitor, name):
    """Open 2,000 views whose names hold 200 KB that cannot be compressed."""
    noise = random.Random(name)
    view = {"version": 1, "kind": "view", "sizes": [4, 8], "strides": [8, 1]}
    text = json.dumps([view | {"name": f"{name}_{noise.randbytes(100).hex()}"} for _ in range(2000)])
    drop(visitor, {f"{name}.json": text})
    expect(visitor.main).to_contain_text(f"{name}_")
    visitor.settle()


def test_an_earlier_picture_comes_back_while_answers_are_late(visitor):
    # Streamlit's cache would drop the first picture at the end of the third run, after the fourth has asked for it.
    network = Network(visitor.page)
    visitor.open("/view?sample=reversed_rows")
    sizes = visitor.field("Sizes")
    for rows in (20, 21):
        with visitor.rerun():
            sizes.fill(f"{rows}, 6")
    with network.stalled():
        for rows in (30, 20):
            with visitor.answer():
                sizes.fill(f"{rows}, 6")
    expect(visitor.verdict).to_contain_text("Dim 0 has size 20")
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    visitor.settle()


def test_no_key_is_taken_between_a_restart_and_the_first_answer(browser):
    port = free_port()
    with running_server(port=port) as url:
        visitor = Visitor(browser, url)
        network = Network(visitor.page)
        visitor.open("/view?sample=reversed_rows")
        visitor.type("Sizes", "6, 9")
    with running_server(port=port):
        with network.stalled():
            with visitor.answer():
                expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached()
            expect(visitor.field("Strides")).to_be_disabled()
        expect(visitor.field("Strides")).to_be_enabled()
        visitor.type_slowly("Strides", "9, 1")
        expect(visitor.verdict).to_contain_text("Dense")
    visitor.context.close()


def test_fields_work_again_after_a_dropped_connection(visitor):
    network = Network(visitor.page)
    visitor.open("/view?sample=reversed_rows")
    visitor.type("Sizes", "6, 9")
    with visitor.rerun():
        network.to_server.close()
    visitor.type("Strides", "9, 1")
    expect(visitor.verdict).to_contain_text("Dense")


def test_a_long_list_is_kept_without_being_sent_at_each_edit(visitor):
    visitor.open("/")
    open_long_list(visitor, "earlier")
    open_long_list(visitor, "mine")
    visitor.press("Show this case")
    before = visitor.received_bytes
    with visitor.rerun():
        visitor.field("Sizes").fill("4, 7")
    assert 0 < visitor.received_bytes - before < 200_000
    visitor.reload()
    expect(visitor.field("Sizes")).to_have_value("4, 7")
    expect(visitor.page.get_by_role("combobox", name="Case")).to_have_value(re.compile("^1/2,?000 mine_"))
